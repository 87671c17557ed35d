package transform

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/coverage"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Gap is GPU code that a check did not judge, for one cause.
type Gap struct {
	Lines int `json:"lines"`
	// One of these is set: the macro of unknown value that the code hangs on, or a glob for its files, which no source reaches.
	Macro string `json:"macro,omitempty"`
	Files string `json:"files,omitempty"`
	// Help gives the line of hipshift.toml that mends it.
	Help string `json:"help"`
}

func (s *Summary) addCoverage(report *coverage.Report) {
	const mostGaps = 5
	s.GPULines, s.GPULinesJudged, s.GPULinesElsewhere = report.Lines, report.Judged, report.OtherLines
	for _, gap := range report.Gaps[:min(len(report.Gaps), mostGaps)] {
		s.Gaps = append(s.Gaps, Gap{gap.Lines, gap.Macro, gap.Files, helpFor(gap)})
	}
}

func helpFor(gap coverage.Gap) string {
	switch {
	case gap.Files != "":
		return fmt.Sprintf("add %q to sources or, if only NVIDIA builds it, to cuda_only", gap.Files)
	case strings.HasPrefix(strings.ToLower(gap.Macro), "__gfx"):
		return `name the GPUs, as in targets = ["gfx942"]`
	case gap.IsDerived:
		return "settle the condition under which the project defines it, with targets, defines or undefines"
	case gap.Macro == "":
		return "settle the macros of its conditions with defines or undefines"
	case eval.NameOf(gap.Macro).IsVersion():
		return fmt.Sprintf(`set defines = ["%s=N"], with the oldest version to build with`, gap.Macro)
	case units.MentionsROCm(gap.Macro):
		return fmt.Sprintf("set defines = [%q]", gap.Macro)
	}
	return fmt.Sprintf("set defines = [%[1]q] or undefines = [%[1]q]", gap.Macro)
}

// nothingJudged returns the finding for a check that guards nothing, or none.
func (c *checker) nothingJudged(report *coverage.Report) []source.Finding {
	if report.Judged > 0 || report.Lines == 0 {
		return nil
	}
	gap := report.Gaps[0]
	file, _ := c.Tree.Load(gap.File.Path) // if it is gone by now, the finding is at its start
	at := min(gap.Offset, len(file.Text))
	finding := lint.NothingJudged(file.Place(source.Span{Start: at, End: file.LineAt(at).End}), report.Lines, "in hipshift.toml, "+helpFor(gap))
	if finding.Severity = cmp.Or(c.Config.Severity[finding.Rule.Name], finding.Severity); finding.Severity == source.Off {
		return nil
	}
	return []source.Finding{finding}
}
