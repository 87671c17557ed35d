package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Path is a name as it is written, such as ::a::B<int>::C. It shares no memory with the file.
// A path without parts stands for what has no name of its own, such as int or decltype(a).
type Path struct {
	Global bool // it starts with "::"
	Parts  []PathPart
	// Dependent is set if it mentions a template parameter, and Parameter if it starts with one.
	Dependent, Parameter bool
}

// PathPart is one name of a path, with its template arguments.
type PathPart struct {
	Name      string
	Arguments string // as they are spelled, with their brackets
	Classes   []Path // those arguments that are names
}

func plainPath(name string) Path { return Path{Parts: []PathPart{{Name: strings.Clone(name)}}} }

// qualifier returns the path without its last part.
func (p Path) qualifier() Path {
	p.Parts = p.Parts[:max(0, len(p.Parts)-1)]
	return p
}

func (p Path) last() PathPart {
	if len(p.Parts) == 0 {
		return PathPart{}
	}
	return p.Parts[len(p.Parts)-1]
}

// scopeName spells a path for the name of a scope. Only the last part keeps its arguments, which tell a specialization.
func (p Path) scopeName() (name string) {
	for _, part := range p.Parts {
		name = within(name, part.Name)
	}
	return name + p.last().Arguments
}

// pathOf reads a name from the tree.
func (f *File) pathOf(t *tree, n *node) Path {
	const deepestArguments = 4
	return f.nestedPathOf(t, n, deepestArguments)
}

func (f *File) nestedPathOf(t *tree, n *node, depth int) Path {
	switch {
	case n.is("identifier", "type_identifier", "namespace_identifier", "field_identifier", "destructor_name", "operator_name", "operator_cast"):
		return plainPath(f.Text(t.tokensOf(n).First))
	case n.is("template_type", "template_function"):
		part := PathPart{Name: strings.Clone(f.Text(t.tokensOf(n).First)), Arguments: strings.Join(f.Texts(t.tokensOf(n.child("arguments"))), "")}
		for _, argument := range n.child("arguments").all() {
			if depth > 0 {
				part.Classes = append(part.Classes, f.nestedPathOf(t, argument, depth-1))
			}
		}
		return Path{Parts: []PathPart{part}}
	case n.is("qualified_identifier", "nested_namespace_specifier"):
		path := Path{Global: f.Is(t.tokensOf(n).First, "::")}
		for _, child := range n.children {
			parts := f.nestedPathOf(t, child, depth).Parts
			if len(parts) == 0 {
				return Path{}
			}
			path.Parts = append(path.Parts, parts...)
		}
		return path
	case n.is("struct_specifier", "class_specifier", "union_specifier"):
		return f.nestedPathOf(t, n.child("name"), depth)
	case n.is("type_descriptor") && n.child("declarator") == nil:
		return f.nestedPathOf(t, n.child("type"), depth)
	case n.is("dependent_type", "dependent_name") && len(n.children) == 1:
		return f.nestedPathOf(t, n.children[0], depth)
	}
	return Path{}
}

// typePathOf is pathOf for a base or an alias, where it matters what depends on a template parameter.
func (f *File) typePathOf(t *tree, n *node) Path {
	path := f.pathOf(t, n)
	if !f.Has("template") {
		return path
	}
	var parameters []string
	for written, i := t.tokensOf(n), t.tokensOf(n).First; i <= written.Last && !f.Is(i, "{"); i++ {
		if d, ok := f.DeclarationOf(i); ok && d.Form == TemplateParameter && !f.Is(i-1, "::") {
			parameters = append(parameters, f.Text(i))
		}
	}
	path.markParameters(parameters)
	path.Dependent = len(parameters) > 0
	return path
}

func (p *Path) markParameters(parameters []string) {
	p.Parameter = !p.Global && len(p.Parts) > 0 && slices.Contains(parameters, p.Parts[0].Name)
	for _, part := range p.Parts {
		for n := range part.Classes {
			part.Classes[n].markParameters(parameters)
		}
	}
}

// pathEndingAt returns the a::b<T>::c of which token i is the last name.
func (f *File) pathEndingAt(i int) Path {
	t, n := f.nodeAt(i)
	for n != nil && n.parent.is("qualified_identifier", "template_type", "template_function") && n.isField("name") {
		n = n.parent
	}
	if path := f.pathOf(t, n); len(path.Parts) > 1 || f.Kind(i-2) != token.Identifier || !f.Is(i-1, "::") {
		return path
	}
	return Path{Parts: []PathPart{{Name: f.Text(i - 2)}, {Name: f.Text(i)}}} // the parser is lost
}

// ownerAt returns the a::B of `int a::B::f(...) {...}`, if token i comes after that name in the declaration.
func (f *File) ownerAt(i int) Path {
	t, n := f.nodeAt(i)
	if class := n.above("base_class_clause"); class != nil { // as in `struct a::B : C {`
		return f.pathOf(t, class.parent).qualifier()
	}
	for !n.isFrame() && !n.parent.is("function_definition", "declaration") {
		n = n.parent
	}
	if n.isFrame() {
		return Path{}
	}
	if !n.isField("declarator") {
		n = n.parent.child("declarator")
	}
	for n != nil && !n.is("qualified_identifier") {
		n = n.innerDeclarator()
	}
	name := n
	for name.is("qualified_identifier") {
		name = name.child("name")
	}
	if name == nil || i < t.tokensOf(name).First {
		return Path{}
	}
	return f.pathOf(t, n).qualifier()
}
