package transform

import (
	"path"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// focus is the files and folders that a check was asked about. Nil means the whole project.
type focus map[string]bool

func (c *checker) newFocus(paths []string) focus {
	asked := focus{}
	for _, file := range paths {
		asked[file] = true
	}
	// A change of the configuration can cause a finding anywhere.
	for _, file := range slices.Concat([]string{project.ConfigName}, c.config.RuleFiles, c.config.ConverterMaps) {
		if asked[c.tree.Abs(file)] {
			return nil
		}
	}
	if len(asked) == 0 || asked[c.tree.Root] {
		return nil
	}
	return asked
}

func (f focus) has(file string) bool {
	for ; f != nil && !f[file]; file = path.Dir(file) {
		if file == path.Dir(file) {
			return false
		}
	}
	return true
}

func (f focus) hasAny(files []string) bool { return slices.ContainsFunc(files, f.has) }

// unlisted returns the code that was asked for by name although the tree leaves it out.
func (f focus) unlisted(w *workspace, tree *project.Tree) (files []string) {
	for file := range f {
		if project.IsDir(file) {
			files = append(files, tree.Below(file).Files...)
		} else if tree.Find(file) != "" {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return w.code(files)
}

// addDeleted brings in deleted files and those that still include them, since a hook is never told of a deletion.
func (f focus) addDeleted(graph *units.Graph, deleted []string, find func(string, project.Include) string) {
	if f == nil {
		return
	}
	for _, file := range deleted {
		f[file] = true
	}
	for _, file := range graph.Files {
		if slices.ContainsFunc(file.Includes, func(edge units.Edge) bool { return edge.To == nil && find(file.Path, edge.Include) != "" }) {
			f[file.Path] = true
		}
	}
}

// scope is a focus laid over the include graph. Its slices go by file ID.
type scope struct {
	focus
	above    []bool // it is, or includes, a file of the focus
	below    []bool // the focus includes it, or defines a macro that decides whether it is read
	standIns bool   // the focus gives toolkit names a meaning, as an alias header does
}

func (f focus) on(graph *units.Graph) *scope {
	s := &scope{focus: f}
	if f == nil {
		return s
	}
	files := graph.Where(func(file *units.File) bool { return f.has(file.Path) })
	defined := map[string]bool{}
	for _, file := range files {
		s.standIns = s.standIns || slices.ContainsFunc(file.Declared, func(d units.Declared) bool { return !d.IsLocal() })
		for _, step := range file.Steps {
			if step.Op == preproc.Define || step.Op == preproc.Undef {
				defined[step.Operand] = true
			}
		}
	}
	steered := graph.Where(func(file *units.File) bool {
		return slices.ContainsFunc(file.Steps, func(step preproc.Step) bool {
			return slices.ContainsFunc(step.Condition, func(word string) bool { return defined[word] })
		})
	})
	s.above, s.below = graph.Spread(files, units.Up), graph.Spread(append(files, steered...), units.Down)
	return s
}

func (s *scope) walks(root units.Root) bool {
	return s.focus == nil || s.above[root.File.ID] || s.hasAny(root.Includes)
}

// concerns reports whether the focus causes or suffers a finding in a unit that reads some of it.
func (s *scope) concerns(file *units.File, finding source.Finding) bool {
	return s.focus == nil || s.below[file.ID] || s.standIns && dependsOnDeclarations(finding.Rule)
}

func dependsOnDeclarations(rule *source.Rule) bool {
	return slices.Contains([]*source.Rule{lint.CUDAOnlyName, lint.NarrowWarpMask, lint.OversizedBlock, lint.ConstantWarpSize, lint.MixedWarpWidth}, rule)
}
