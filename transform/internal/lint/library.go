package lint

import (
	"cmp"

	"github.com/hipshift/hipshift/rules"
)

// alternative says where to turn when a name or header of a library has no HIP form.
func alternative(library rules.Library) string {
	return cmp.Or(rules.Words().Alternatives[library], "give ROCm its own way to do this")
}

const guardIt = "guard it with #ifndef __HIP_PLATFORM_AMD__"

// guardInclude also holds at the top of a file. There hipcc has not defined __HIP_PLATFORM_AMD__ yet, which comes from HIP's headers or a flag.
const guardInclude = "guard it with #if !defined(__HIPCC__) && !defined(__HIP_PLATFORM_AMD__)"

// coreLibrary counts the parts of CUDA that cuda_runtime.h brings along as one library.
func coreLibrary(library string) string {
	switch library {
	case "driver", "device", "torch":
		return "runtime"
	}
	return library
}

// converterName is how messages speak of what ran on the file.
func (p *Pass) converterName() string {
	switch {
	case p.Converter().IsTorch():
		return "PyTorch's hipify"
	case p.Converter() == rules.Perl:
		return "hipify-perl"
	}
	return string(p.Converter())
}
