package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file tells where the members of a class or namespace can be named without a qualifier.
// A name that the code spells out, such as a base's, is matched by its end: B stands for any a::B.

// Import is something that makes the members of one scope visible in another place:
// a base class, a using, or an alias of a namespace or class.
type Import struct {
	From   string // the scope, as it is written
	Member string // the only one that a using-declaration brings; otherwise empty
	// Into is the scope that gains them, from the token At on. Inside a function, Local has the tokens that do.
	Into  string
	At    int
	Local token.Range
}

// Imports returns those that the file has.
func (f *File) Imports() []Import {
	if f.imports != nil {
		return f.imports
	}
	f.imports = []Import{}
	for i := range f.Uses("using", "namespace", "typedef") {
		if found, ok := f.importAt(i); ok && found.From != "" {
			f.imports = append(f.imports, found)
		}
	}
	for i := range f.Uses("struct", "class") {
		f.imports = append(f.imports, f.basesAt(i)...)
	}
	return f.imports
}

func (f *File) importAt(keyword int) (Import, bool) {
	found := Import{At: keyword, Local: token.Nowhere}
	var name token.Range
	alias := ""
	switch {
	case f.Is(keyword, "using") && f.Is(keyword+1, "namespace", "enum"):
		name = f.qualifiedName(keyword + 2)
	case f.Is(keyword+2, "="):
		name, alias = f.qualifiedName(keyword+3), f.path(token.At(keyword+1))
	case f.Is(keyword, "typedef"):
		name = f.qualifiedName(keyword + 1)
		alias = f.path(token.At(name.Last + 1))
	case f.Is(keyword, "using"):
		name = f.qualifiedName(keyword + 1)
		found.Member, name.Last = f.path(token.At(name.Last)), name.Last-2
	default:
		return found, false
	}
	if name.Len() <= 0 {
		return found, false
	}
	block := f.Block(f.brace(keyword))
	switch found.From, found.Into = f.path(name), block.Scope; {
	case alias != "":
		found.Into, found.At = within(block.Scope, alias), 0
	case block.Kind >= Statements || f.InDirective(keyword):
		found.Local = f.ReachOfMacro(keyword)
	case block.Kind == Class:
		found.At = 0
	}
	return found, true
}

// qualifiedName returns the tokens of a name such as ::a::B<int>::C that starts at i.
func (f *File) qualifiedName(i int) token.Range {
	name := token.Range{First: i, Last: i - 1}
	for f.Is(i, "::", "typename", "struct") {
		i++
	}
	for f.Kind(i) == token.Identifier && !isKeyword(f.Text(i)) {
		if name.Last = i; f.Is(i+1, "<") {
			_, end, _ := f.TemplateArguments(i)
			name.Last = max(i, f.IndexAt(end))
		}
		if i = name.Last + 2; !f.Is(i-1, "::") {
			break
		}
	}
	return name
}

// basesAt returns the bases of the class whose keyword is at i.
func (f *File) basesAt(keyword int) (imports []Import) {
	open, derives := keyword, false
	for !f.Is(open, "{", ";", "") && open < keyword+longestExcerpt && !f.Is(keyword-1, "<", ",") {
		derives, open = derives || f.Is(open, ":"), max(open, f.Partner(open))+1
	}
	if !derives || !f.Is(open, "{") {
		return nil
	}
	class := f.Block(open)
	for _, base := range class.bases {
		if !f.isDependent(base) {
			imports = append(imports, Import{From: f.path(base), Into: class.Scope, Local: token.Nowhere})
		}
	}
	return imports
}

// isDependent reports whether a base names a template parameter. A plain name is not looked up in such a base.
func (f *File) isDependent(base token.Range) bool {
	for i := base.First; i <= base.Last; i++ {
		if d, ok := f.DeclarationOf(i); ok && d.Form == TemplateParameter {
			return true
		}
	}
	return false
}

// Visibility is where some scopes' members of one name are visible.
type Visibility struct {
	scopes map[string]int // the first token from which each scope has one
	ends   map[string]int // the same for each way to end a scope's name
	locals token.Ranges
	// inFunction is set if one of the scopes is a class inside a function.
	inFunction bool
}

// Member is a scope that declares a name, at a token of this file or, for 0, before it.
type Member struct {
	Scope string
	At    int
}

// NewVisibility follows some members through the imports, so that [File.Sees] costs the same for any number of either.
func NewVisibility(name string, members []Member, imports []Import) Visibility {
	v := Visibility{scopes: map[string]int{}, ends: map[string]int{}}
	bySource := map[string][]Import{}
	for _, found := range imports {
		if found.Member == "" || found.Member == name {
			bySource[found.From] = append(bySource[found.From], found)
		}
	}
	for pending := slices.Clone(members); len(pending) > 0; pending = pending[1:] {
		member := pending[0]
		if earlier, known := v.scopes[member.Scope]; known && earlier <= member.At {
			continue
		}
		v.scopes[member.Scope] = member.At
		v.inFunction = v.inFunction || strings.Contains(member.Scope, "{")
		for end, more := member.Scope, member.Scope != ""; more; _, end, more = strings.Cut(end, "::") {
			if earlier, known := v.ends[end]; known && earlier <= member.At {
				continue
			}
			v.ends[end] = member.At
			for _, found := range bySource[end] {
				if found.Local.Len() > 0 {
					v.locals = append(v.locals, token.Range{First: max(found.Local.First, member.At), Last: found.Local.Last})
				} else {
					pending = append(pending, Member{found.Into, max(found.At, member.At)})
				}
			}
		}
	}
	v.locals = token.Union(v.locals)
	return v
}

// HasScope reports whether a class or namespace of this name has one of the members.
func (v Visibility) HasScope(name string) bool {
	_, has := v.ends[name]
	return has
}

// Sees reports whether a name without a qualifier, at token i, finds one of the members.
func (f *File) Sees(i int, v Visibility) bool {
	if len(v.scopes) == 0 {
		return false
	}
	has := func(scopes map[string]int, scope string) bool {
		for {
			if from, ok := scopes[scope]; ok && from <= i {
				return true
			}
			if scope == "" {
				return false
			}
			scope = scope[:max(0, strings.LastIndex(scope, "::"))]
		}
	}
	if v.locals.Contains(i) {
		return true
	}
	// Blocks inside a function matter only if a class in a function has such a member.
	at := i
	if function := f.Function(i); function >= 0 && !v.inFunction {
		at = function
	}
	if has(v.scopes, f.Block(f.brace(at)).Scope) {
		return true
	}
	for ; at >= 0; at = f.brace(at) {
		if owner := f.ownerOfDeclarator(at); owner != "" && has(v.ends, owner) {
			return true
		}
	}
	return false
}

// ownerOfDeclarator returns the a::B of `int a::B::f(...) {...}`, if token i comes after that name in the declaration.
func (f *File) ownerOfDeclarator(i int) string {
	if f.Function(i) >= 0 {
		return ""
	}
	t, n := f.nodeAt(i)
	declarator := n.above("function_definition", "declaration").child("declarator")
	for declarator != nil && !declarator.is("qualified_identifier") {
		if next := declarator.child("declarator"); next != nil || len(declarator.children) == 0 {
			declarator = next
		} else {
			declarator = declarator.children[0]
		}
	}
	owner := t.tokensOf(declarator)
	for ; declarator.is("qualified_identifier"); declarator = declarator.child("name") {
		owner.Last = t.tokensOf(declarator.child("scope")).Last
	}
	if owner.Len() <= 0 || i <= owner.Last {
		return ""
	}
	return f.path(owner)
}

// isNamed reports whether a scope's last name is name.
func isNamed(scope, name string) bool { return scope == name || strings.HasSuffix(scope, "::"+name) }
