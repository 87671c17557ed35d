package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "narrow-mask-in-text",
			Severity: source.Warning,
			Summary:  "Kernel code in a Python string gives a warp function a 32-bit mask.",
			Why: "HIP's `__shfl_sync` and its kin accept only a 64-bit mask, so the text fails when it is compiled at run time.\n\n" +
				"It is reported once for each string, at its start, in a Python or Cython file that knows of ROCm. " +
				"There is no finding under an `#if` in the string, under a test of the platform, or if the file defines that function as a macro.",
			Language: "python",
			Bad:      "width = 64 if is_hip else 32\ncode = f\"x += __shfl_down_sync(0xffffffff, x, 1, {width});\"",
			Good:     "mask = \"0xffffffffffffffffull\" if is_hip else \"0xffffffff\"\ncode = f\"x += __shfl_down_sync({mask}, x, 1);\"",
		},
		checkFile: checkMasksInText,
	})
}

func checkMasksInText(p *pass) {
	if p.Language != outline.Python && p.Language != outline.Cython || len(p.amd) == 0 || !strings.Contains(p.Text, "_sync(0") || !mayTestForROCm(p) {
		return
	}
	functions := slices.DeleteFunc(slices.Clone(rules.Words().Warp.Masked), func(name string) bool { return strings.Contains(p.Text, "define "+name) })
	for _, literal := range outline.PythonStrings(p.File) {
		function, at := firstNarrowMask(p.Slice(literal), functions)
		if at < 0 || p.Language == outline.Python && !p.isTextForROCm(literal) {
			continue
		}
		p.report(source.Span{Start: literal.Start, End: literal.Start + 1},
			fmt.Sprintf("on line %d, this kernel code gives %s a 32-bit mask, and HIP accepts only 64 bits", p.Line(literal.Start+at), function),
			"on ROCm, put 0xffffffffffffffffull in its place, if the code suits 64 lanes")
	}
}

// isTextForROCm leaves out a docstring, and what a test may keep from ROCm.
func (p *pass) isTextForROCm(literal source.Span) bool {
	spot := p.script().SpotAt(literal.Start)
	return spot.Around(2).Kind != "expression_statement" && p.script().In(eval.Situation{OnROCm: true}).Enters(spot.Scope) >= eval.Maybe
}

// firstNarrowMask returns the first call in some C++ that is under no #if and has the full mask of 32 lanes, and its offset; or -1.
func firstNarrowMask(code string, functions []string) (function string, at int) {
	depth := 0
	for line := range strings.Lines(code) {
		if directive := strings.TrimSpace(line); strings.HasPrefix(directive, "#if") {
			depth++
		} else if strings.HasPrefix(directive, "#endif") {
			depth--
		}
		statement, _, _ := strings.Cut(strings.ToLower(line), "//")
		for _, name := range functions {
			if depth <= 0 && containsAny(statement, name+"(0xffffffff,", name+"(0xffffffffu,") {
				return name, at
			}
		}
		at += len(line)
	}
	return "", -1
}
