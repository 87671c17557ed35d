package analysis

import "github.com/hipshift/hipshift/transform/internal/syntax"

// MeansCUB reports whether the name at i is CUB's or hipCUB's: through the namespace, an alias of it, or a using in some header.
func (f *File) MeansCUB(i int) bool {
	if !f.program.usesCUB[f.Node.ID] || f.IsMember(i) {
		return false
	}
	if qualifier := f.Qualifier(i); qualifier != "" {
		return f.Is(i-2, "cub", "hipcub") || f.AnyUse(qualifier, "is an alias of cub", func(alias int) bool {
			return f.Is(alias-1, "namespace") && f.Is(alias+1, "=") && f.Is(alias+2, "cub", "hipcub")
		})
	}
	name := f.Text(i)
	if f.AnyUse(name, "declares it", func(use int) bool { _, declares := f.Declaration(use); return declares }) {
		return false
	}
	if f.program.opensCUB[f.Node.ID] {
		return true
	}
	m := f.meanings["cub::"+name]
	if m == nil {
		m = &meanings{members: syntax.NewVisibility(name, []syntax.Member{{Scope: "cub"}, {Scope: "hipcub"}}, f.Imports())}
		f.meanings["cub::"+name] = m
	}
	return f.Sees(i, m.members)
}
