package confirm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Findings returns what the walks confirmed in a file, in order, each place once.
func (j *Judge) Findings(node *units.File) (findings []source.Finding) {
	f := &j.files[node.ID]
	if f.refusal != nil && !j.Model.Config.Exclude.Match(j.Tree.Rel(node.Path)) {
		findings = append(findings, f.refusal.Finding)
	}
	for state := range f.readings {
		reading := &f.readings[state]
		failed := map[string]bool{}
		for n, c := range reading.candidates {
			if reading.confirmed[n] != nil && c.Explains != "" {
				failed[c.Explains] = true
			}
		}
		for n, c := range reading.candidates {
			if reading.confirmed[n] != nil && !c.Explained(failed) {
				findings = append(findings, reading.confirmed[n].Finding)
			}
		}
	}
	order := func(a, b source.Finding) int {
		return cmp.Or(a.Line-b.Line, a.Span.Start-b.Span.Start, cmp.Compare(a.Rule.Name, b.Rule.Name))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b source.Finding) bool { return order(a, b) == 0 })
}

// Condense leaves the first of a file's findings that have one cause, with the fixes of all.
func (j *Judge) Condense(findings []source.Finding) (kept []source.Finding) {
	type cause struct {
		rule  *source.Rule
		cause string
	}
	first, others := map[cause]int{}, map[int]int{}
	for _, finding := range findings {
		key := cause{finding.Rule, finding.Cause}
		everyPlace := j.Thorough && (finding.Rule == lint.CUDAOnlyName || finding.Rule == lint.NotInRelease)
		if n, seen := first[key]; seen && finding.Cause != "" && !everyPlace {
			kept[n].Fix = append(kept[n].Fix, finding.Fix...)
			others[n]++
		} else {
			first[key], kept = len(kept), append(kept, finding)
		}
	}
	for n, count := range others {
		kept[n].Message += fmt.Sprintf(" (%d more in this file)", count)
	}
	return kept
}

// SurelyReads reports whether the walks surely read a line of a file that has suppressions.
func (j *Judge) SurelyReads(node *units.File, line int) bool {
	branch := preproc.Branch(0)
	next, exact := slices.BinarySearchFunc(node.Steps, line, func(step preproc.Step, line int) int { return int(step.Line) - line })
	if exact {
		branch = node.Steps[next].In
	} else if next > 0 {
		branch = node.Steps[next-1].After
	}
	sure := j.files[node.ID].sure
	return sure != nil && sure[branch]
}

// HiddenLines returns how many lines each unknown macro kept from being judged.
func (j *Judge) HiddenLines() map[string]int {
	lines := map[string]int{}
	for hidden := range j.hidden {
		steps := hidden.File.Steps
		end := steps[steps[hidden.Step].Group].Last
		lines[hidden.Macro] += max(0, int(steps[end].Line-steps[hidden.Step].Line)-1)
	}
	return lines
}
