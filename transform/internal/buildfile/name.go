package buildfile

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// name is the words of an identifier or an expression, in lower case.
// Build files have no declarations, so what a variable is for can only be read from its name.
type name []string

func nameOf(text string) name { return outline.NameWords(text) }

// has reports whether n has one of the words in a list that spaces separate.
func (n name) has(list string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return inList(word, list) })
}

// only reports whether all words of n are in the list.
func (n name) only(list string) bool {
	return !slices.ContainsFunc(n, func(word string) bool { return !inList(word, list) })
}

func inList(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if word == listed {
			return true
		}
	}
	return false
}

const (
	amdWords     = "rocm hip amd hipcc amdgpu"
	nvidiaWords  = "cuda nvidia nvcc nv cu cudatoolkit"
	versionWords = "version versions ver release major minor"
	negatives    = "no not non skip disable disabled without unless"
)

// isROCmVersion reports whether n is the version of ROCm or HIP, or a number of it.
func (n name) isROCmVersion() bool {
	return n.has("rocm hip") && n.has(versionWords+" int") &&
		n.only("rocm hip "+versionWords+" int dev str string full torch get clean short num number flat arr array tuple "+
			"self args env environ os matrix inputs current installed detected parsed split 0 1 2")
}

// isROCmTest reports whether n is a name such as is_hip or TEST_WITH_ROCM.
func (n name) isROCmTest() bool {
	return n.has("rocm hip amd") && n.has("is has have use using on with if build available enabled")
}

// holdsTargets reports whether n is a name for GPU targets.
func (n name) holdsTargets() bool {
	return n.has("arch archs arches architecture architectures target targets gfx gfxs")
}

// choosesTargets reports whether compilers or build tools compile for what an option or a variable of this name lists.
func (n name) choosesTargets() bool {
	joined := "_" + strings.Join(n, "_")
	return strings.HasSuffix(joined, "_rocm_arch") || inList(joined[1:], "gpu_targets amdgpu_targets amdgpu_target hcc_amdgpu_target "+
		"gpu_archs gpu_arch_list hip_architectures cmake_hip_architectures hip_arch hip_archs rocm_archs rocm_targets offload_arch")
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
