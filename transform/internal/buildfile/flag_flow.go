package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// hipccIsNVCC reports whether the file has hipcc hand its work to nvcc, as it does for NVIDIA GPUs.
func (b *build) hipccIsNVCC() bool {
	return slices.ContainsFunc(b.writers["HIP_PLATFORM"], func(s *outline.Statement) bool {
		return b.enters(s.Scope) != no && slices.ContainsFunc(s.Words, func(w source.Span) bool { return containsAny(b.Slice(w), "nvidia", "nvcc") })
	})
}

func (b *build) flowToHIPCompiler() *flow {
	f, compilers := b.newFlow(), map[string]bool{}
	for _, s := range b.Statements {
		if _, seen := compilers[s.Command]; !seen {
			compilers[s.Command] = b.isHIPCompiler(s.Command)
		}
		if compilers[s.Command] || b.Language != outline.Python && holdsHIPFlags(s) || b.startsWithHIPCompiler(s) {
			f.from(s)
		}
	}
	return f
}

func holdsHIPFlags(s *outline.Statement) bool {
	return inList(s.Variable, "CMAKE_HIP_FLAGS CMAKE_HIP_FLAGS_RELEASE CMAKE_HIP_FLAGS_DEBUG HIP_CLANG_FLAGS HIP_HIPCC_FLAGS "+
		"HIPCC_OPTIONS CLANG_OPTIONS HIPFLAGS HIP_FLAGS HIPCC_FLAGS HIPCCFLAGS HIPCC_COMPILE_FLAGS_APPEND")
}

func namesHIPCompiler(text string) bool {
	return inList(strings.ToLower(path.Base(strings.Trim(text, `"'`))), "hipcc amdclang++ amdclang")
}

// isHIPCompiler reports whether a command is hipcc, or a variable that is set to it in this build.
func (b *build) isHIPCompiler(command string) bool {
	if len(b.writers[command]) == 0 {
		return namesHIPCompiler(command)
	}
	for _, s := range slices.Backward(b.writers[command]) {
		if b.enters(s.Scope) != no {
			return b.runs(s) && len(s.Words) > 0 && namesHIPCompiler(b.Slice(s.Words[len(s.Words)-1]))
		}
	}
	return false
}

// startsWithHIPCompiler reports whether Python runs a command line such as ["hipcc", ...].
func (b *build) startsWithHIPCompiler(s *outline.Statement) bool {
	if b.Language != outline.Python || len(s.Words) == 0 {
		return false
	}
	program, _, _ := strings.Cut(b.Slice(s.Words[0]), " ")
	return namesHIPCompiler(program) && (s.Variable != "" || inList(s.Command, "run call check_call check_output system Popen"))
}

// flowToExtension follows the options that PyTorch hands to its device compiler.
func (b *build) flowToExtension() *flow {
	tables, options := b.newFlow(), b.newFlow()
	for _, s := range b.writers["extra_compile_args"] {
		if s.Keyed && s.Command != "" {
			tables.from(s)
		}
	}
	for _, s := range b.writers["nvcc"] {
		if tables.arrives[s.Holder] {
			options.from(s)
		}
	}
	for _, s := range b.writers["extra_cuda_cflags"] {
		if s.Keyed {
			options.from(s)
		}
	}
	return options
}

func (s *script) testsForROCm() bool {
	return slices.ContainsFunc(s.Comparisons, func(c *outline.Condition) bool {
		m := s.meaningOf(c)
		return m.onROCm == yes && m.elsewhere == no || m.onROCm == no && m.elsewhere == yes
	})
}
