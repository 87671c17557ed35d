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
	isExtension := f.Language == outline.Python && containsAny(f.Text, "extra_compile_args", "extra_cuda_cflags") &&
		(mayTestForROCm(f) || f.hasROCmSources())
	if !isExtension && !mayCallHIPCompiler(f) {
		return
	}
	uses := findNVCCFlags(f.Text)
	if len(uses) == 0 {
		return
	}
	b := f.script().in(situation{onROCm: true, defaults: true})
	if b.hipccIsNVCC() {
		return
	}
	direct, extension := b.flowToHIPCompiler(), b.newFlow()
	if isExtension && (b.testsForROCm() || f.hasROCmSources()) {
		extension = b.in(situation{onROCm: true, defaults: true, intended: true}).flowToExtension()
	}
	for _, use := range uses {
		s := b.statementAt(use.Start)
		if !direct.arrives[s] && !extension.arrives[s] {
			continue
		}
		message := f.Slice(use.Span) + " is an option of nvcc, and reaches hipcc"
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

func mayTestForROCm(f *file) bool {
	for line := range f.amdLines() {
		if nameOf(line).has(amdWords) {
			return true
		}
	}
	return false
}

func mayCallHIPCompiler(f *file) bool {
	for line := range f.amdLines() {
		if strings.Count(line, "hipcc") > strings.Count(line, "hipcc_") || strings.Contains(line, "hipcc_") && containsAny(line, "flags", "options") ||
			containsAny(line, "amdclang", "compile_language:", "hipflags", "hip_flags", "hip_clang_flags") {
			return true
		}
	}
	return f.Language == outline.CMake && strings.Contains(f.Text, "CLANG_OPTIONS")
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
