package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/build"
)

// Mention is a token that means a name of the CUDA toolkit.
type Mention struct {
	At  int
	Key string // the name as the rules spell it, such as thrust::cuda
	*rules.Name
}

// Mentions returns the file's uses of toolkit names that differ on some ROCm release, in order.
// It leaves out the project's own names, and the macros that only conditions test.
func (p *Pass) Mentions() []Mention {
	if p.mentions != nil {
		return p.mentions
	}
	p.mentions = []Mention{}
	for _, word := range p.Node.Notable {
		if name, ok := p.Rules.Name(word); ok && (name.HIP != word || !name.Includes(p.Matrix.Oldest)) {
			for i := range p.Uses(word) {
				if p.isNamespaceUse(i, name) && p.MeansToolkit(i) {
					p.mentions = append(p.mentions, Mention{i, word, &name})
				}
			}
		}
		for _, qualifier := range p.Rules.Qualifiers(word) {
			name, _ := p.Rules.Name(qualifier + "::" + word)
			for i := range p.Uses(word) {
				if p.Qualifier(i) == qualifier && p.InCode(i) && (qualifier != "system" || p.Qualifier(i-2) == "thrust") {
					p.mentions = append(p.mentions, Mention{i, qualifier + "::" + word, &name})
				}
			}
		}
	}
	slices.SortFunc(p.mentions, func(a, b Mention) int { return a.At - b.At })
	return p.mentions
}

// isNamespaceUse is true of anything but a namespace's name, such as cub, in another role.
func (p *Pass) isNamespaceUse(i int, name rules.Name) bool {
	return name.Kind != rules.Namespace || p.Is(i+1, "::") || p.Is(i-1, "namespace") || p.Is(i-3, "namespace") && p.Is(i-1, "=") ||
		p.Is(i-1, "::") && p.Is(i-2, "namespace")
}

// MeansToolkit reports whether the identifier at i is in code, and is the toolkit's name
// rather than a member, a part of a pasted name, or something that the project declares.
func (p *Pass) MeansToolkit(i int) bool {
	if p.IsMember(i) || p.IsPasted(i) || !p.InCode(i) {
		return false
	}
	if qualifier := p.Qualifier(i); qualifier != "" && qualifier != "::" {
		// An enumerator may be qualified by its type.
		if owner, ok := p.Rules.Name(qualifier); !ok || owner.Kind != rules.Type {
			return false
		}
	}
	return !p.IsOwn(i)
}

// IsOwn reports whether a declaration of the project's is in scope for the identifier at i.
func (p *Pass) IsOwn(i int) bool { return p.DeclaredAt(i, p.Text(i)) }

// DeclaredAt reports whether a name, written at token i, would mean a declaration of the project's.
func (p *Pass) DeclaredAt(i int, name string) bool {
	own := p.declarationsOf(name)
	if len(own) > 0 && own[0].IsMacro() && own[0].At != i && p.Porting() && (i < own[0].At && !p.InDirective(i) || own[0].Value.Contains(i)) {
		// A macro reaches neither back, nor into its own body.
		return slices.ContainsFunc(p.Inherited(name), func(d *build.Declared) bool { return d != own[0] && d.Owner == "" })
	}
	// Locals are sorted and nested, so only the nearest few before i can reach it.
	const deepestShadowing = 64
	next, _ := slices.BinarySearchFunc(own, i+1, func(d *build.Declared, at int) int { return d.At - at })
	for n := next - 1; n >= max(0, next-deepestShadowing); n-- {
		if own[n].At == i || own[n].Local.Contains(i) && p.Qualifier(i) == "" || own[n].Owner != "" && p.Sees(i, own[n].Owner) {
			return true
		}
	}
	reaches := func(d *build.Declared) bool { return !d.IsLocal() && (d.Owner == "" || p.Sees(i, d.Owner)) }
	return slices.ContainsFunc(own[:min(len(own), deepestShadowing)], reaches) || p.Inherited != nil && slices.ContainsFunc(p.Inherited(name), reaches)
}

func (p *Pass) declarationsOf(name string) []*build.Declared {
	if p.declared == nil {
		p.declared = map[string][]*build.Declared{}
		for n := range p.Node.Declared {
			// Without a conversion, a global may be one platform's: the unit decides, through UnlessDeclared.
			if d := &p.Node.Declared[n]; d.IsLocal() || d.Owner != "" || p.Stands != nil && p.Stands(d) {
				p.declared[d.Name] = append(p.declared[d.Name], d)
			}
		}
	}
	return p.declared[name]
}
