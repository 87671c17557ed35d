package confirm

import (
	"cmp"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Findings returns what the walks confirmed, and what the rules conclude from the facts of all units.
// The findings of a file are in order, and have each place once.
func (w *Walks) Findings(linkage *analysis.Linkage) map[*units.File][]Finding {
	findings, evidence := map[*units.File][]Finding{}, map[*units.File][]source.Finding{}
	var facts []lint.Fact
	for _, file := range w.model.Graph.Files {
		found, exported := w.confirmedIn(file)
		for _, finding := range found {
			evidence[file] = append(evidence[file], finding.Finding)
		}
		if facts = append(facts, exported...); len(found) > 0 {
			findings[file] = found
		}
	}
	for _, concluded := range lint.Conclude(w.model, linkage, facts, evidence) {
		// An edit to any file may have caused it.
		file := w.model.Graph.File(concluded.Path)
		findings[file] = append(findings[file], Finding{Finding: concluded, File: file, Preferred: w.files[file.ID].reachedByPreferred, Reliance: units.Reliance{OnProject: true}})
	}
	order := func(a, b Finding) int {
		return cmp.Or(a.Line-b.Line, a.Span.Start-b.Span.Start, cmp.Compare(a.Rule.Name, b.Rule.Name))
	}
	for file, found := range findings {
		slices.SortStableFunc(found, order)
		findings[file] = slices.CompactFunc(found, func(a, b Finding) bool { return order(a, b) == 0 })
	}
	return findings
}

func (w *Walks) confirmedIn(file *units.File) (findings []Finding, facts []lint.Fact) {
	walked := &w.files[file.ID]
	if walked.refusal != nil && !w.model.IsExcluded(file.Path) {
		findings = append(findings, walked.refusal.Finding)
	}
	for state, witnesses := range walked.witnesses {
		if witnesses == nil {
			continue
		}
		candidates, explained := w.candidates(file, units.State(state)), map[string]bool{}
		for n, c := range candidates {
			if c.Explains != "" {
				explained[c.Explains] = explained[c.Explains] || witnesses[n] != nil
			}
		}
		for n, c := range candidates {
			switch {
			case witnesses[n] == nil || explained[c.ExplainedBy]:
			case c.Fact != "":
				facts = append(facts, lint.Fact{Finding: witnesses[n].Finding.Finding, Name: c.Fact, File: file, IsPossible: c.IsPossible})
			default:
				finding := witnesses[n].Finding
				if _, mayBeExplained := explained[c.ExplainedBy]; mayBeExplained {
					finding.OnProject = true // by any unit that read the include
				}
				findings = append(findings, finding)
			}
		}
	}
	return findings, facts
}
