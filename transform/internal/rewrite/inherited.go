package rewrite

import (
	"slices"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// inheritable is a declaration outside any function, with the files that see it.
type inheritable struct {
	*build.Declared
	in     *build.File
	seenBy func() []bool
}

func (port *Port) indexDeclarations() {
	port.declared, port.sharedNames = map[string][]inheritable{}, map[string]bool{}
	for _, file := range port.model.Graph.Files {
		if len(file.Declared) == 0 || !port.Reads(file) {
			continue
		}
		view := port.viewOf(file)
		surely := sync.OnceValue(func() []bool { return port.includers(file, func(a build.Activity) build.Set { return a.Sure }) })
		possibly := sync.OnceValue(func() []bool { return port.includers(file, func(a build.Activity) build.Set { return a.Possible }) })
		for n := range file.Declared {
			d := &file.Declared[n]
			if d.Form == syntax.Definition && view.shared[d.Branch] && build.LooksLikeHIP(d.Name) {
				port.sharedNames[d.Name] = true
			}
			switch {
			case d.IsLocal() || !view.stands(d):
			case isAlias(d) || d.Owner != "":
				port.declared[d.Name] = append(port.declared[d.Name], inheritable{d, file, possibly})
			default:
				port.declared[d.Name] = append(port.declared[d.Name], inheritable{d, file, surely})
			}
		}
	}
}

// includers marks the files that include one, directly or not, on ROCm. An include counts as
// sure if it is as sure as the file that has it.
func (port *Port) includers(of *build.File, where func(build.Activity) build.Set) []bool {
	return port.model.Graph.Spread([]*build.File{of}, func(file *build.File, visit func(*build.File)) {
		for _, includer := range file.Includers {
			if coverage := port.coverage[includer.ID]; coverage != nil && slices.ContainsFunc(includer.Includes, func(edge build.Edge) bool {
				branch := includer.Steps[edge.Step].In
				return edge.To == file && (includer.IsTop(branch) || where(coverage[branch]).Meets(port.model.Matrix.ROCm))
			}) {
				visit(includer)
			}
		}
	})
}

func (port *Port) inheritedBy(file *build.File) func(string) []*build.Declared {
	return func(name string) (seen []*build.Declared) {
		for _, d := range port.declared[name] {
			if d.in == file || len(d.in.Includers) > 0 && d.seenBy()[file.ID] {
				seen = append(seen, d.Declared)
			}
		}
		return seen
	}
}

// isAlias reports whether a declaration gives a CUDA name a HIP meaning.
func isAlias(d *build.Declared) bool {
	return slices.ContainsFunc(d.ValueWords, build.LooksLikeHIP) || slices.ContainsFunc(d.TypeWords, build.LooksLikeHIP)
}
