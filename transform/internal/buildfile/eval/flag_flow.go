package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// hipFlagVariables are the variables and keywords from which build tools take options for the HIP compiler.
var hipFlagVariables = []string{
	"CMAKE_HIP_FLAGS", "CMAKE_HIP_FLAGS_RELEASE", "CMAKE_HIP_FLAGS_DEBUG", "HIP_CLANG_FLAGS", "HIP_HIPCC_FLAGS",
	"HIPCC_OPTIONS", "CLANG_OPTIONS", "HIPFLAGS", "HIP_FLAGS", "HIPCC_FLAGS", "HIPCCFLAGS", "HIPCC_COMPILE_FLAGS_APPEND",
}

// HIPCCIsNVCC reports whether the file has hipcc hand its work to nvcc, as it does for NVIDIA GPUs.
func (b *Build) HIPCCIsNVCC() bool {
	return slices.ContainsFunc(b.writers["HIP_PLATFORM"], func(s *Statement) bool {
		return b.Enters(s.Scope) != No && slices.ContainsFunc(s.Words, func(w source.Span) bool { return containsAny(b.Slice(w), "nvidia", "nvcc") })
	})
}

// FlowToHIPCompiler returns the statements whose values become options of hipcc.
func (b *Build) FlowToHIPCompiler() *Flow {
	f, compilers := b.newFlow(), map[string]bool{}
	for _, s := range b.Statements {
		if _, seen := compilers[s.Command]; !seen {
			compilers[s.Command] = b.isHIPCompiler(s.Command)
		}
		if compilers[s.Command] || b.Language != outline.Python && slices.Contains(hipFlagVariables, s.Variable) || b.startsWithHIPCompiler(s) {
			f.add(s)
		}
	}
	return f
}

func namesHIPCompiler(text string) bool {
	return slices.Contains([]string{"hipcc", "amdclang++", "amdclang"}, strings.ToLower(path.Base(strings.Trim(text, `"'`))))
}

// isHIPCompiler reports whether a command is hipcc, or a variable that is set to it in this build.
func (b *Build) isHIPCompiler(command string) bool {
	if len(b.writers[command]) == 0 {
		return namesHIPCompiler(command)
	}
	for _, s := range slices.Backward(b.writers[command]) {
		if b.Enters(s.Scope) != No {
			return b.runs(s) && len(s.Words) > 0 && namesHIPCompiler(b.Slice(s.Words[len(s.Words)-1]))
		}
	}
	return false
}

// startsWithHIPCompiler reports whether Python runs a command line such as ["hipcc", ...].
func (b *Build) startsWithHIPCompiler(s *Statement) bool {
	if b.Language != outline.Python || len(s.Words) == 0 {
		return false
	}
	program, _, _ := strings.Cut(b.Slice(s.Words[0]), " ")
	return namesHIPCompiler(program) &&
		(s.Variable != "" || slices.Contains([]string{"run", "call", "check_call", "check_output", "system", "Popen"}, s.Command))
}

// FlowToExtension returns the statements whose values PyTorch hands to its device compiler:
// the "nvcc" entry of an extension's extra_compile_args, and the extra_cuda_cflags of load().
func (b *Build) FlowToExtension() *Flow {
	tables, options := b.newFlow(), b.newFlow()
	for _, s := range b.writers["extra_compile_args"] {
		if s.Keyed && s.Command != "" {
			tables.add(s)
		}
	}
	for _, s := range b.writers["nvcc"] {
		if tables.Has(s.Holder) {
			options.add(s)
		}
	}
	for _, s := range b.writers["extra_cuda_cflags"] {
		if s.Keyed {
			options.add(s)
		}
	}
	return options
}
