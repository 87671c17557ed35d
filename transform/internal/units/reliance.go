package units

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// Reliance is what the reading of a branch rests on, outside the files that lead to it.
type Reliance struct {
	// Macros are the project's macros that the conditions on the way test, directly or through others.
	Macros []string
	// OnAbsence is set if something that the unit lacks may matter. Any of its files could have had that.
	OnAbsence bool
}

// RelianceOf returns what it rests on that the unit reads a branch in one of its visits.
func (u *Unit) RelianceOf(visit *Visit, branch preproc.Branch) Reliance {
	const mostSteps = 1000 // past them, it is taken to rest on anything
	var r Reliance
	var pending []string
	steps := 0
	addWay := func(visit *Visit, branch preproc.Branch) {
		for ; steps < mostSteps; steps++ {
			for opener := range visit.File.Around(branch) {
				tests, _ := visit.File.Tests(opener)
				for _, test := range tests {
					if test <= opener && test != visit.File.GuardStep() && steps < mostSteps {
						pending, steps = append(pending, visit.File.ConditionIn(test, visit.State != Raw)...), steps+1
					}
				}
			}
			if visit.Parent < 0 {
				return
			}
			step := visit.Step
			visit = &u.Visits[visit.Parent]
			branch = visit.File.Steps[step].In
		}
	}
	for addWay(visit, branch); len(pending) > 0 && steps < mostSteps; pending = pending[1:] {
		macro := pending[0]
		if !preproc.IsIdentifier(macro) || macro == "defined" || slices.Contains(r.Macros, macro) ||
			u.Model.Graph.macros[macro] == nil && u.Model.predefinedMacro(macro) != nil {
			continue
		}
		r.Macros = append(r.Macros, macro)
		definitions := 0
		for n := range u.Visits {
			definer := &u.Visits[n]
			for _, step := range definer.File.definesOf(macro) {
				if define := definer.File.Steps[step]; !definer.Branches[define.In].Possible.IsEmpty() {
					pending, definitions = append(pending, define.Macro.Body()...), definitions+1
					addWay(definer, define.In)
				}
			}
		}
		r.OnAbsence = r.OnAbsence || definitions == 0
	}
	r.OnAbsence = r.OnAbsence || steps >= mostSteps
	return r
}
