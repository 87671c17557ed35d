package lint

import "github.com/hipshift/hipshift/rules"

// alternative says where to turn when a name or header of a library has no HIP form.
func alternative(library rules.Library) string {
	advice, ok := map[rules.Library]string{
		"blas":     "see whether rocBLAS has a counterpart",
		"blaslt":   "see what hipBLASLt offers in its place",
		"cub":      "see whether rocPRIM has a counterpart",
		"cutlass":  "port it to Composable Kernel",
		"device":   "write it with portable C++ or an __builtin_amdgcn intrinsic",
		"dnn":      "port it to MIOpen (miopen/miopen.h)",
		"fft":      "see whether rocFFT has a counterpart",
		"libcu++":  "use libhipcxx, or std:: and HIP's own atomics and barriers",
		"npp":      "port it to RPP",
		"nvtx":     "use the plain ranges and marks of ROCTX",
		"rand":     "see whether rocRAND has a counterpart",
		"rtc":      "see what hiprtc offers in its place",
		"solver":   "see whether rocSOLVER has a counterpart",
		"sparse":   "see whether rocSPARSE has a counterpart",
		"tensor":   "see what hipTensor offers in its place",
		"wmma":     "port it to rocWMMA (rocwmma/rocwmma.hpp)",
		"sparselt": "see what hipSPARSELt offers in its place",
	}[library]
	if !ok {
		return "give ROCm its own way to do this"
	}
	return advice
}

const guardIt = "guard it with #ifndef __HIP_PLATFORM_AMD__"

// coreLibrary joins the parts of CUDA that one header, such as cuda_runtime.h, brings along.
func coreLibrary(library string) string {
	switch library {
	case "driver", "device", "torch":
		return "runtime"
	}
	return library
}

// Explained reports whether c is a name that fails only because the include of another finding does.
func (c *Candidate) Explained(failed map[string]bool) bool {
	return c.Rule == CUDAOnlyName && failed[coreLibrary(c.Library)]
}

// converterName is how messages speak of what ran on the file.
func (p *Pass) converterName() string {
	switch {
	case p.Converter.IsTorch():
		return "PyTorch's hipify"
	case p.Converter == rules.Perl:
		return "hipify-perl"
	}
	return string(p.Converter)
}
