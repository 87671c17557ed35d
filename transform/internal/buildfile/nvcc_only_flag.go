package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

var nvccOnlyFlag = &source.Rule{
	Name:     "nvcc-only-flag",
	Severity: source.Error,
	Summary:  "An option that only nvcc has reaches hipcc.",
	Why: "hipcc is clang, and stops at an option such as `--use_fast_math`, `-gencode` or `--expt-relaxed-constexpr`. " +
		"hipshift follows the option through the file's variables to a `hipcc` command, to a variable such as `CMAKE_HIP_FLAGS`, " +
		"or to the `\"nvcc\"` list of a PyTorch extension, which goes to hipcc unchanged on ROCm.\n\n" +
		"For a PyTorch extension it is a warning, because the file alone does not show that the extension is built on ROCm. " +
		"It is given only if the file tests for ROCm, or the configuration has ROCm sources beside it.",
	Language: "cmake",
	Bad:      "set(GPU_FLAGS -O3 --use_fast_math)\nlist(APPEND CMAKE_HIP_FLAGS ${GPU_FLAGS})",
	Good:     "set(GPU_FLAGS -O3)\nif(NOT USE_ROCM)\n  list(APPEND GPU_FLAGS --use_fast_math)\nendif()\nlist(APPEND CMAKE_HIP_FLAGS ${GPU_FLAGS})",
}

type flagUse struct {
	source.Span
	rules.Flag
}

func checkNVCCFlags(f *file) {
	isExtension := f.language == pythonLanguage && (f.nvcc || len(f.amd) > 0) && containsAny(f.text, "extra_compile_args", "extra_cuda_cflags") &&
		(len(f.amd) > 0 || f.hasROCmSources())
	if !isExtension && !mayCallHIPCompiler(f) {
		return
	}
	uses := findNVCCFlags(f.text)
	if len(uses) == 0 {
		return
	}
	b := f.script().in(situation{onROCm: true, defaults: true})
	if b.hipccIsNVCC() {
		return
	}
	direct, extension := b.flowToHIPCompiler(), b.newFlow()
	if isExtension && (b.testsForROCm() || f.hasROCmSources()) {
		extension = b.flowToExtension()
	}
	for _, use := range uses {
		s := b.statementAt(use.Start)
		if !direct.arrives[s] && !extension.arrives[s] {
			continue
		}
		message := f.slice(use.Span) + " is an option of nvcc, and reaches hipcc"
		if !direct.arrives[s] {
			message += " when this extension is built on ROCm"
		}
		if finding := f.report(nvccOnlyFlag, use.Span, message, flagHelp(use.Flag)); !direct.arrives[s] || use.Accepted {
			finding.Severity = source.Warning
		}
	}
}

func flagHelp(flag rules.Flag) string {
	help := "pass it only to nvcc"
	if flag.Clang != "" {
		help += ", and " + flag.Clang + " to hipcc"
	}
	if flag.Note != "" {
		help += "; " + flag.Note
	}
	return help
}

func mayCallHIPCompiler(f *file) bool {
	for line := range f.amdLines() {
		if containsAny(line, "hipcc", "amdclang", "language:", "_options") || strings.Contains(line, "hip") && strings.Contains(line, "flags") {
			return true
		}
	}
	return false
}

func findNVCCFlags(text string) (uses []flagUse) {
	const separators = " \t\n\"';(,:"
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '-')
		if skipped < 0 {
			return uses
		}
		start := at + skipped
		length := strings.IndexAny(text[start:], separators+")>\\")
		if length < 0 {
			length = len(text) - start
		}
		if at = start + length; start == 0 || strings.IndexByte(separators+"=", text[start-1]) >= 0 {
			if flag, ok := rules.NVCCFlag(text[start:at]); ok {
				uses = append(uses, flagUse{source.Span{Start: start, End: at}, flag})
			}
		}
	}
}

// hipccIsNVCC reports whether the file has hipcc hand its work to nvcc, as it does for NVIDIA GPUs.
func (b *build) hipccIsNVCC() bool {
	return slices.ContainsFunc(b.writers["HIP_PLATFORM"], func(s *outline.Statement) bool {
		return b.enters(s.Scope) != no && slices.ContainsFunc(s.Words, func(w source.Span) bool { return containsAny(b.text[w.Start:w.End], "nvidia", "nvcc") })
	})
}

func (b *build) flowToHIPCompiler() *flow {
	f, compilers := b.newFlow(), map[string]bool{}
	for _, s := range b.Statements {
		if _, seen := compilers[s.Command]; !seen {
			compilers[s.Command] = b.isHIPCompiler(s.Command)
		}
		if compilers[s.Command] || b.language != pythonLanguage && holdsHIPFlags(s) || b.startsWithHIPCompiler(s) {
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
			return b.runs(s) && len(s.Words) > 0 && namesHIPCompiler(b.text[s.Words[len(s.Words)-1].Start:s.Words[len(s.Words)-1].End])
		}
	}
	return false
}

// startsWithHIPCompiler reports whether Python runs a command line such as ["hipcc", ...].
func (b *build) startsWithHIPCompiler(s *outline.Statement) bool {
	if b.language != pythonLanguage || len(s.Words) == 0 {
		return false
	}
	program, _, _ := strings.Cut(b.text[s.Words[0].Start:s.Words[0].End], " ")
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

// hasROCmSources reports whether the configuration has PyTorch convert a CUDA source in or below the file's folder.
func (f *file) hasROCmSources() bool {
	if f.Config.Converter != rules.Torch && f.Config.Converter != rules.TorchV1 {
		return false
	}
	folder, files := path.Dir(f.Path)+"/", f.Tree.Listing().Files
	first, _ := slices.BinarySearch(files, folder)
	for _, file := range files[first:] {
		if !strings.HasPrefix(file, folder) {
			break
		}
		relative := f.Tree.Rel(file)
		if project.LanguageOf(file) == project.CUDASource && (len(f.Config.Sources) == 0 || f.Config.Sources.Match(relative)) &&
			!f.Config.CUDAOnly.Match(relative) && !f.Config.Exclude.Match(relative) {
			return true
		}
	}
	return false
}
