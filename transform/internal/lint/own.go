package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// meanings is what the project declares under one name, as far as a file can see it.
type meanings struct {
	here      []*units.Declared // in this file, in order
	inherited []*units.Declared // the globals of the files that this one includes, and its own
	global    bool
	owners    syntax.Owners
}

// IsOwn reports whether a declaration of the project's is in scope for the identifier at i.
func (p *Pass) IsOwn(i int) bool { return p.DeclaredAt(i, p.Text(i)) }

// DeclaredAt reports whether a name, written at token i, would mean a declaration of the project's.
func (p *Pass) DeclaredAt(i int, name string) bool {
	m := p.meaningsOf(name)
	own := m.here
	if len(own) > 0 && own[0].IsMacro() && own[0].At != i && p.Porting() && (i < own[0].At && !p.InDirective(i) || own[0].Value.Contains(i)) {
		// A macro reaches neither back, nor into its own body.
		return slices.ContainsFunc(m.inherited, func(d *units.Declared) bool { return d != own[0] })
	}
	// Locals are sorted and nested, so only the nearest few before i can reach it.
	const deepestShadowing = 64
	next, _ := slices.BinarySearchFunc(own, i+1, func(d *units.Declared, at int) int { return d.At - at })
	for _, d := range own[max(0, next-deepestShadowing):next] {
		if d.At == i || d.Local.Contains(i) && p.Qualifier(i) == "" {
			return true
		}
	}
	return m.global || p.Sees(i, m.owners)
}

// HasOverload reports whether the project declares a global of a name, other than as a macro.
func (p *Pass) HasOverload(name string) bool {
	return slices.ContainsFunc(p.meaningsOf(name).inherited, func(d *units.Declared) bool { return !d.IsMacro() })
}

func (p *Pass) meaningsOf(name string) meanings {
	m, known := p.meanings[name]
	if known {
		return m
	}
	m.here = p.declarationsOf(name)
	var inherited []*units.Declared
	if p.Inherited != nil {
		inherited = p.Inherited(name)
	}
	var owners []string
	for _, d := range slices.Concat(m.here, inherited) {
		if d.Owner != "" {
			owners = append(owners, d.Owner)
		} else if !d.IsLocal() {
			m.global = true
		}
	}
	m.inherited = slices.DeleteFunc(inherited, func(d *units.Declared) bool { return d.Owner != "" })
	if len(owners) > 0 {
		m.owners = p.Owners(name, owners...)
	}
	p.meanings[name] = m
	return m
}

func (p *Pass) declarationsOf(name string) []*units.Declared {
	if p.declared == nil {
		p.declared, p.meanings = map[string][]*units.Declared{}, map[string]meanings{}
		for n := range p.Node.Declared {
			// Without a conversion, a global may be one platform's: the unit decides, through UnlessDeclared.
			if d := &p.Node.Declared[n]; d.IsLocal() || d.Owner != "" || p.Stands != nil && p.Stands(d) {
				p.declared[d.Name] = append(p.declared[d.Name], d)
			}
		}
	}
	return p.declared[name]
}
