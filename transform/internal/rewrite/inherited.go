package rewrite

import (
	"maps"
	"slices"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// inheritable is a declaration outside any function, with the files that see it.
type inheritable struct {
	*units.Declared
	in     *units.File
	seenBy func() []bool
}

func (port *Port) indexDeclarations() {
	port.declared, port.sharedNames = map[string]map[string][]inheritable{}, map[string]bool{}
	for _, file := range port.model.Graph.Files {
		if len(file.Declared) == 0 || !port.Reads(file) {
			continue
		}
		view := port.viewOf(file)
		surely := sync.OnceValue(func() []bool { return port.includers(file, func(a units.Activity) units.Set { return a.Sure }) })
		possibly := sync.OnceValue(func() []bool { return port.includers(file, func(a units.Activity) units.Set { return a.Possible }) })
		for n := range file.Declared {
			d := &file.Declared[n]
			if d.Form == syntax.Definition && view.shared[d.Branch] && units.LooksLikeHIP(d.Name) {
				port.sharedNames[d.Name] = true
			}
			switch {
			case d.IsLocal() || !view.stands(d):
			case isAlias(d) || d.Owner != "":
				port.declare(inheritable{d, file, possibly})
			default:
				port.declare(inheritable{d, file, surely})
			}
		}
	}
}

func (port *Port) declare(d inheritable) {
	if port.declared[d.Name] == nil {
		port.declared[d.Name] = map[string][]inheritable{}
	}
	port.declared[d.Name][d.Owner] = append(port.declared[d.Name][d.Owner], d)
}

// includers marks the files that include one, directly or not, on ROCm. An include counts as
// sure if it is as sure as the file that has it.
func (port *Port) includers(of *units.File, where func(units.Activity) units.Set) []bool {
	return port.model.Graph.Spread([]*units.File{of}, func(file *units.File, visit func(*units.File)) {
		for _, includer := range file.Includers {
			if coverage := port.coverage[includer.ID]; coverage != nil && slices.ContainsFunc(includer.Includes, func(edge units.Edge) bool {
				branch := includer.Steps[edge.Step].In
				return edge.To == file && (includer.IsTop(branch) || where(coverage[branch]).Meets(port.model.Matrix.ROCm))
			}) {
				visit(includer)
			}
		}
	})
}

// inheritedBy returns the declarations of a name that a file sees, but for members of what it never names.
func (port *Port) inheritedBy(p *lint.Pass) func(string) []*units.Declared {
	const fewOwners = 64 // of more, it is quicker to go by the file's words
	return func(name string) (seen []*units.Declared) {
		byOwner := port.declared[name]
		if byOwner == nil {
			return nil
		}
		add := func(owner string) {
			for _, d := range byOwner[owner] {
				if d.in == p.Node || len(d.in.Includers) > 0 && d.seenBy()[p.Node.ID] {
					seen = append(seen, d.Declared)
				}
			}
		}
		add("")
		owners := p.Words()
		if len(byOwner) < fewOwners {
			owners = maps.Keys(byOwner)
		}
		for owner := range owners {
			if p.Has(owner) {
				add(owner)
			}
		}
		return seen
	}
}

// isAlias reports whether a declaration gives a CUDA name a HIP meaning.
func isAlias(d *units.Declared) bool {
	return slices.ContainsFunc(d.ValueWords, units.LooksLikeHIP) || slices.ContainsFunc(d.TypeWords, units.LooksLikeHIP)
}
