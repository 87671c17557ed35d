package transform

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// concerned returns the findings that the files of the focus cause or suffer.
//
// A file plainly has to do with what is in it, in what it includes, and under the macros that it defines.
// But an edit may also have taken something out, and the file then shows nothing of it. Git tells which other
// findings are new. Where it cannot, each finding counts that something missing from a source of the focus could cause.
func (c *checker) concerned(sinceFollows bool) ([]confirm.Finding, error) {
	graph, all := c.outcome.Graph, c.outcome.Findings
	if c.job.Focus == nil {
		return all, nil
	}
	files := graph.Where(func(file *units.File) bool { return c.outcome.InFocus[file.ID] })
	below, defined := graph.Spread(files, units.Down), map[string]bool{}
	for _, file := range graph.Where(func(file *units.File) bool { return below[file.ID] }) {
		for _, step := range file.Steps {
			if step.Op == preproc.Define || step.Op == preproc.Undef {
				defined[step.Operand] = defined[step.Operand] || c.outcome.InFocus[file.ID]
			}
		}
	}
	testsAny := func(f confirm.Finding, directly bool) bool {
		return slices.ContainsFunc(f.Macros, func(macro string) bool { own, known := defined[macro]; return own || known && !directly })
	}
	isPlain := func(f confirm.Finding) bool {
		return f.File == nil || c.outcome.InFocus[f.File.ID] || f.Preferred && below[f.File.ID] || testsAny(f, true)
	}
	mayBeCaused := func(f confirm.Finding) bool {
		return len(files) > 0 && len(c.Paths) > 0 && (f.OnAbsence || len(f.Macros) > 0)
	}

	var others []source.Finding
	for _, f := range all {
		if !isPlain(f) && mayBeCaused(f) {
			others = append(others, f.Finding)
		}
	}
	isNew := func(f confirm.Finding) bool { return f.Preferred && (f.OnAbsence || testsAny(f, false)) }
	switch {
	case sinceFollows:
		isNew = func(confirm.Finding) bool { return true }
	case len(others) > 0 && c.allDiffer(files):
		known, err := c.knownFindings(others, nil)
		if err != nil {
			return nil, err
		}
		isNew = func(f confirm.Finding) bool {
			at := place{f.Path, identity(f.Finding)}
			return known[at] == 0 || !f.Folds() && !take(known, at)
		}
	}
	return slices.DeleteFunc(all, func(f confirm.Finding) bool { return !isPlain(f) && (!mayBeCaused(f) || !isNew(f)) }), nil
}

// allDiffer reports whether git's HEAD shows each of some files as it was before its edit.
func (c *checker) allDiffer(files []*units.File) bool {
	before, err := c.before()
	return err == nil && !slices.ContainsFunc(files, func(file *units.File) bool { return !before.Overlays(file.Path) })
}
