package units

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// Use is a place that names one of the project's macros.
type Use struct {
	Branch preproc.Branch
	Macro  string // the macro whose body it is in, if any
}

// Expands returns the configurations in which code of the unit surely uses a macro, directly or
// through others. A macro that is never used cannot break a build, whatever its body has.
func (u *Unit) Expands(macro string) matrix.Set {
	in, ok := u.expanded[macro]
	if ok {
		return in
	}
	if u.expanded == nil {
		u.expanded = map[string]matrix.Set{}
	}
	u.expanded[macro] = matrix.Set{} // ends a cycle
	for _, visit := range u.Visits {
		for _, use := range visit.File.words()[macro] {
			active := visit.Branches[use.Branch].Sure
			if use.Macro != "" && !active.IsEmpty() {
				active = active.And(u.Expands(use.Macro))
			}
			in = in.Or(active)
		}
	}
	u.expanded[macro] = in
	return in
}

// indexUses reads a file again, which only a finding inside a macro calls for.
func (g *Graph) indexUses(file *File) map[string][]Use {
	f, refusal := file.Reread(g.tree)
	if refusal != nil {
		return nil
	}
	defer f.Release()
	index := map[string][]Use{}
	for word := range f.Words() {
		facts := g.macros[word]
		if facts == nil {
			continue
		}
		var uses []Use
		for i := range f.Uses(word) {
			use := Use{Branch: file.BranchAt(f.File, i)}
			if f.InDirective(i) {
				step := file.Steps[f.DirectivesBefore(i)]
				if use.Macro = step.Operand; step.Op != preproc.Define || step.Operand == word {
					continue
				}
			}
			uses = append(uses, use)
		}
		index[facts.name] = slices.Compact(uses)
	}
	return index
}
