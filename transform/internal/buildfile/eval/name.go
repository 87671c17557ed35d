package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// Name is the words of an identifier or an expression, in lower case.
// Build files have no declarations, so what a variable is for can only be read from its name.
type Name []string

// NameOf splits a text such as USE_ROCM, isHip or torch.version.hip.
func NameOf(text string) (name Name) {
	text = strings.ReplaceAll(text, "ROCm", "Rocm")
	start := 0
	for i := range len(text) + 1 {
		separator := i == len(text) || text[i] == '_' || !outline.IsNameByte(text[i])
		if separator || i > 0 && 'A' <= text[i] && text[i] <= 'Z' && text[i-1] >= 'a' {
			if i > start {
				name = append(name, strings.ToLower(text[start:i]))
			}
			if start = i; separator {
				start++
			}
		}
	}
	return name
}

var (
	rocmWords     = []string{"rocm", "hip", "amd"}                                // the platform
	amdWords      = []string{"rocm", "hip", "amd", "hipcc", "amdgpu"}             // and its tools
	cudaWords     = []string{"cuda", "nvidia"}                                    // the platform
	nvidiaWords   = []string{"cuda", "nvidia", "nvcc", "nv", "cu", "cudatoolkit"} // and its tools
	versionWords  = []string{"version", "versions", "ver", "release", "major", "minor"}
	negativeWords = []string{"no", "not", "non", "skip", "disable", "disabled", "without", "unless"}
	// switchWords make a switch of a name, as in USE_ROCM and is_hip.
	switchWords = []string{"is", "has", "have", "use", "using", "on", "with", "if", "build", "available", "enabled"}

	// plainROCmWords are all that a name may have to be about ROCm as a whole, and not about one of its features.
	plainROCmWords = slices.Concat(amdWords, switchWords, []string{
		"building", "enable", "found", "running", "test", "gpu", "platform", "backend", "home", "path", "root", "dir",
		"self", "args", "os", "env", "environ", "torch", "version", "cmake", "compiler", "extension", "pytorch", "current",
	})
	// plainCUDAWords are the same for CUDA.
	plainCUDAWords = slices.Concat(nvidiaWords, []string{"use", "with", "build", "enable"})
	// plainVersionWords are the same for ROCm's version, as against that of one of its libraries.
	plainVersionWords = slices.Concat(versionWords, []string{
		"rocm", "hip", "int", "dev", "str", "string", "full", "torch", "get", "clean", "short", "num", "number", "flat", "arr", "array", "tuple",
		"self", "args", "env", "environ", "os", "matrix", "inputs", "current", "installed", "detected", "parsed", "split", "0", "1", "2",
	})
)

// has reports whether n has one of the words.
func (n Name) has(words ...string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(words, word) })
}

// only reports whether n has no other words than these.
func (n Name) only(words ...string) bool {
	return !slices.ContainsFunc(n, func(word string) bool { return !slices.Contains(words, word) })
}

// endsIn reports whether the last word of n that says something is one of a platform's, and none negates it.
func (n Name) endsIn(platform []string) bool {
	for _, word := range slices.Backward(n) {
		if !slices.Contains([]string{"build", "enable", "enabled", "found", "backend", "platform"}, word) {
			return slices.Contains(platform, word) && !n.has(negativeWords...)
		}
	}
	return false
}

// NamesROCm reports whether n is about the platform itself, as USE_HIP and HIP_BUILD are, and not about an option of it, as HIP_GRAPHS is.
func (n Name) NamesROCm() bool { return n.endsIn(rocmWords) }

func (n Name) namesCUDA() bool { return n.endsIn(cudaWords) }

// NamesGPU reports whether n is about GPU code as a whole, as USE_GPU and WITH_CUDA are.
func (n Name) NamesGPU() bool { return n.endsIn([]string{"gpu", "cuda"}) }

// IsVersion reports whether n is a version, or a part of one.
func (n Name) IsVersion() bool { return n.has(versionWords...) }

// HasNegation reports whether n has a word such as "no" or "disable".
func (n Name) HasNegation() bool { return n.has(negativeWords...) }

// MentionsAMD reports whether n has a word for ROCm or its tools.
func (n Name) MentionsAMD() bool { return n.has(amdWords...) }

// IsROCmTest reports whether n is a name such as is_hip or TEST_WITH_ROCM.
func (n Name) IsROCmTest() bool { return n.has(rocmWords...) && n.has(switchWords...) }

// IsROCmVersion reports whether n is the version of ROCm or HIP, or a part of it.
func (n Name) IsROCmVersion() bool {
	return n.has("rocm", "hip") && (n.has(versionWords...) || n.has("int")) && n.only(plainVersionWords...)
}

// HoldsTargets reports whether n is a name for GPU targets.
func (n Name) HoldsTargets() bool {
	return n.has("arch", "archs", "arches", "architecture", "architectures", "target", "targets", "gfx", "gfxs")
}

// ChoosesTargets reports whether compilers or build tools compile for what an option or a variable of this name lists.
func (n Name) ChoosesTargets() bool {
	joined := strings.Join(n, "_")
	return strings.HasSuffix("_"+joined, "_rocm_arch") || slices.Contains([]string{
		"gpu_targets", "amdgpu_targets", "amdgpu_target", "hcc_amdgpu_target", "gpu_archs", "gpu_arch_list", "hip_architectures",
		"cmake_hip_architectures", "hip_arch", "hip_archs", "rocm_archs", "rocm_targets", "offload_arch",
	}, joined)
}

// namesSomeReleases reports whether n singles out some releases or GPUs, as OLD_ROCM, ROCM6 and is_mi300 do.
func (n Name) namesSomeReleases() bool {
	return n.has("old", "older", "new", "newer", "legacy", "recent", "latest", "modern") || slices.ContainsFunc(n, func(word string) bool {
		return strings.HasPrefix(word, "gfx") || strings.HasPrefix(word, "rocm") && word != "rocm" ||
			len(word) > 2 && word[:2] == "mi" && isDigit(word[2])
	})
}

// mayConcernRelease reports whether what n names may differ between releases or GPUs.
func (n Name) mayConcernRelease() bool {
	return n.namesSomeReleases() || n.has("support", "supports", "supported")
}

// mayConcernROCm reports whether n may tell GPUs, their compilers or their releases apart.
func (n Name) mayConcernROCm() bool {
	return n.has(amdWords...) || n.has(nvidiaWords...) || n.has(versionWords...) || n.has("clang", "llvm", "compiler", "gpu", "vendor", "backend") ||
		n.mayConcernRelease() || slices.ContainsFunc(n, func(word string) bool { return strings.HasPrefix(word, "hip") })
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
