package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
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
