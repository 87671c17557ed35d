package analysis

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// meanings is what the project declares under one name, as far as a file can see it.
//
// Where hipshift does not convert, a global may be declared for one platform only. It is then
// left out here, and the translation unit decides: see UnlessDeclared in package lint.
type meanings struct {
	tokens  token.Ranges // that declare it, or see a local of that name
	globals []*units.Declared
	macro   *units.Declared // if this file's first declaration is a #define
	members syntax.Visibility
	classes []string // that have a member of that name
}

// IsOwn reports whether the identifier at i means a declaration of the project's.
func (f *File) IsOwn(i int) bool { return f.declaredAt(i, f.Text(i)) }

// declaredAt reports whether a name, written at token i, would mean a declaration of the project's.
func (f *File) declaredAt(i int, name string) bool {
	m := f.meaningsOf(name)
	if d := m.macro; d != nil && d.At != i && (i < d.At && !f.InDirective(i) || d.Value.Contains(i)) {
		// A macro does not apply to the code before it, nor in its own body.
		return len(m.globals) > 1
	}
	return len(m.globals) > 0 || f.Qualifier(i) == "" && (m.tokens.Contains(i) || f.Sees(i, m.members))
}

// HasOverload reports whether the project declares a global of a name, other than as a macro.
func (f *File) HasOverload(name string) bool {
	return slices.ContainsFunc(f.meaningsOf(name).globals, func(d *units.Declared) bool { return !d.IsMacro() })
}

// Collides reports whether the HIP name of a mention would mean something of the project's own there.
func (f *File) Collides(m Mention) bool {
	return m.HIP != m.Key && f.program.exports.hipNames[m.HIP] && f.declaredAt(m.At, m.HIP)
}

var noMeanings = &meanings{}

func (f *File) meaningsOf(name string) *meanings {
	m := f.meanings[name]
	if m != nil {
		return m
	}
	here, inherited := f.declarationsOf(name), f.inherited(name)
	if len(here)+len(inherited) == 0 {
		f.meanings[name] = noMeanings
		return noMeanings
	}
	m = &meanings{}
	var ranges []token.Range
	var members []syntax.Member
	macros := map[string]bool{}
	for n, d := range slices.Concat(here, inherited) {
		member := syntax.Member{Scope: d.Scope}
		if n < len(here) {
			if ranges = append(ranges, token.At(d.At), d.Local); !d.InClass {
				member.At = d.At
			}
		}
		switch {
		case d.ByMacro != "":
			macros[d.ByMacro] = true
		case d.InClass:
			members, m.classes = append(members, member), append(m.classes, d.Scope)
		case d.Scope != "":
			members = append(members, member)
		case !d.IsLocal():
			m.globals = append(m.globals, d)
		}
	}
	for macro := range macros {
		for use := range f.Uses(macro) {
			if !f.InDirective(use) {
				ranges = append(ranges, f.ReachOfMacro(use))
			}
		}
	}
	if m.tokens = token.Union(ranges); len(here) > 0 && here[0].IsMacro() {
		m.macro = here[0]
	}
	if len(members) > 0 {
		m.members = syntax.NewVisibility(name, members, f.visibleImports(name, len(inherited) > 0))
	}
	f.meanings[name] = m
	return m
}

// visibleImports returns the bases, usings and aliases that may bring a member of a name into scope.
func (f *File) visibleImports(name string, inherited bool) []syntax.Import {
	imports := slices.Clone(f.Imports())
	if !inherited {
		return imports
	}
	// Only a file that sees such a member can pass it on.
	seeing := f.program.seeing(name)
	for _, file := range f.includedFiles(possibly) {
		if seeing[file.ID] {
			imports = append(imports, file.Imports()...)
		}
	}
	return imports
}

func (f *File) declarationsOf(name string) []*units.Declared {
	if f.declared == nil {
		f.declared = map[string][]*units.Declared{}
		for n := range f.Node.Declared {
			if d := &f.Node.Declared[n]; d.IsLocal() || d.Scope != "" && !d.Redeclares || f.Converting() && f.program.hidesToolkit(f.Node, f.branches, d) {
				f.declared[d.Name] = append(f.declared[d.Name], d)
			}
		}
	}
	return f.declared[name]
}
