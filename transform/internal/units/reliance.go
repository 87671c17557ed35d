package units

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// Reliance is what the reading of a branch rests on, outside the files that lead to it.
type Reliance struct {
	// Macros are the project's macros that the conditions on the way test, directly or through others.
	Macros []string
	// OnUnit is set if any file of the unit may matter, by what it defines or once defined.
	OnUnit bool
	// OnHeaders is set if what the file includes may matter, since that decides how the file is converted.
	OnHeaders bool
	// OnProject is set if files that the unit does not read may matter, such as those that decide how a header is converted.
	OnProject bool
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
		for n := range u.Visits {
			definer := &u.Visits[n]
			for _, step := range definer.File.definesOf(macro) {
				if define := definer.File.Steps[step]; !definer.Branches[define.In].Possible.IsEmpty() {
					pending = append(pending, define.Macro.Body()...)
					addWay(definer, define.In)
				}
			}
		}
	}
	r.OnUnit = len(r.Macros) > 0 || steps >= mostSteps
	return r
}
