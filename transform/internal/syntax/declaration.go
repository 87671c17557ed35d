package syntax

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Form is how a name is declared.
type Form uint8

// The forms of declarations.
const (
	Definition Form = iota // of a variable, function, type or enumerator
	Prototype              // a function without a body, or `struct S;`
	Alias                  // typedef, using, or a namespace alias
	Macro
)

// Declaration is a place that gives a name a meaning.
type Declaration struct {
	Form Form
	// Local is the tokens that see a parameter or a local. It is empty for anything else.
	Local token.Range
	// Owner is the class, namespace or scoped enum that it belongs to; empty if it is global.
	Owner string
	// Type is the tokens of its type, or of what an alias names.
	Type token.Range
	// Value is its initializer, or a macro's replacement.
	Value token.Range
}

// IsLocal reports whether only a part of this file sees the name.
func (d Declaration) IsLocal() bool { return d.Local.Len() > 0 }

// IsMacro reports whether it is a #define.
func (d Declaration) IsMacro() bool { return d.Form == Macro }

// Declaration returns the declaration whose name is the identifier at i, if it is one.
func (f *File) Declaration(i int) (Declaration, bool) {
	if directive, inside := f.DirectiveOf(i); inside {
		if directive.Name != "define" {
			return Declaration{}, false
		}
		switch body, parameters := f.MacroBody(directive); {
		case i == directive.First+2:
			return Declaration{Form: Macro, Local: token.Nowhere, Type: token.Nowhere, Value: body}, true
		case parameters.Contains(i):
			return Declaration{Local: directive.Range, Type: token.Nowhere, Value: token.Nowhere}, true
		}
	}
	if !f.mayDeclare(i) {
		return Declaration{}, false
	}
	known, asked := f.declarations[i]
	if !asked {
		f.parseAround(i, func(s snippet, leaf *sitter.Node) {
			if d, ok := f.declaredBy(s, leaf, i); ok {
				known = &d
			}
		})
		f.declarations[i] = known
	}
	if known == nil {
		return Declaration{}, false
	}
	return *known, true
}

// mayDeclare rules out, by its neighbours, what cannot be a declared name. Few uses pass.
func (f *File) mayDeclare(i int) bool {
	outer := f.Outer(i)
	if f.Is(outer, "[") && (f.Is(outer-1, "auto") || f.Is(outer-1, "&", "&&") && f.Is(outer-2, "auto", "const")) {
		return true // a structured binding
	}
	if !f.Is(i+1, "(", "=", ";", ",", ")", "[", "{", ":", "}", ">", "__attribute__") && f.Kind(i+1) != token.DirectiveEnd {
		return false
	}
	switch before := f.Text(i - 1); before {
	case "*", "&", "&&", ">", ">>":
		return !f.Is(i-2, "(", ",") || f.Is(i-2, ",") && f.holdsStatements(outer) || f.Is(i+1, ")") && f.Is(i+2, "(")
	case "using", "namespace", "typename":
		return !f.Is(i-2, "using")
	case "struct", "class", "union", "enum":
		return f.Is(i+1, "{", ":", ";")
	case "const":
		return f.Is(i-2, "*")
	case "}":
		return f.Partner(i-1) >= 0 && f.continuesAfter(f.Partner(i-1))
	case "{":
		return f.Block(outer).Kind == Enum
	case ",":
		return f.holdsStatements(outer)
	default:
		return f.Kind(i-1) == token.Identifier && !token.IsKeyword(before)
	}
}

func (f *File) holdsStatements(open int) bool {
	return open < 0 || f.Is(open, "{") && f.Block(open).Kind != Initializer
}

func (f *File) declaredBy(s snippet, node *sitter.Node, i int) (Declaration, bool) {
	d := Declaration{Local: token.Nowhere, Type: token.Nowhere, Value: token.Nowhere}
	parent := node.Parent()
	function := parent != nil && parent.Type() == "function_declarator"
	for ; parent != nil && strings.HasSuffix(parent.Type(), "_declarator"); node, parent = parent, parent.Parent() {
		if isField(parent, node, "value", "size") {
			return d, false
		}
		if parent.Type() == "init_declarator" {
			d.Value = s.tokensOf(parent.ChildByFieldName("value"))
		}
	}
	if parent == nil || isField(parent, node, "type", "value", "default_value", "right", "base") {
		return d, false
	}
	d.Type = s.tokensOf(parent.ChildByFieldName("type"))
	switch parent.Type() {
	case "declaration", "field_declaration":
		if value := parent.ChildByFieldName("default_value"); value != nil {
			d.Value = s.tokensOf(value)
		}
		if function && d.Value.Len() > 0 && f.Is(d.Value.First, "{") {
			d.Value = token.Nowhere // an emptied body parses as an initializer
		} else if function {
			d.Form = Prototype
		}
	case "function_definition", "for_range_loop", "enumerator":
	case "type_definition", "alias_declaration":
		d.Form = Alias
	case "namespace_alias_definition", "namespace_definition":
		if !isField(parent, node, "name") {
			return d, false
		}
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if f.Is(i+1, ";") {
			d.Form = Prototype
		}
	case "parameter_declaration", "optional_parameter_declaration", "type_parameter_declaration":
		return d, f.scopeParameter(&d, i)
	default:
		return d, false
	}
	f.scope(&d, i)
	return d, true
}

func (f *File) scopeParameter(d *Declaration, i int) bool {
	statement, _ := f.Statement(i)
	d.Local = token.Range{First: i, Last: statement.Last}
	// In a function, `T x(a & b);` makes an object, although it parses as a prototype.
	return f.Function(i) < 0 || f.Find(d.Local, "{") >= 0
}

func (f *File) scope(d *Declaration, i int) {
	for open := f.Outer(i); open >= 0; open = f.Outer(open) {
		if !f.Is(open, "{") {
			if f.Is(open-1, "for", "if", "while", "switch") {
				statement, _ := f.Statement(i)
				d.Local = token.Range{First: i, Last: statement.Last}
				return
			}
			continue
		}
		switch block := f.Block(open); {
		case block.Kind == Body:
			d.Local = token.Range{First: i, Last: f.Inside(open).Last}
			return
		case block.Kind == Class && block.Name == "":
			d.Local = f.Inside(open)
			return
		case block.Name != "":
			d.Owner = block.Name
			return
		}
	}
	if f.InDirective(i) {
		d.Local = token.Range{First: i, Last: f.bounds(i).Last}
	}
}

// DeclarationOf finds the nearest declaration, before token i and in its function, of the name at i.
func (f *File) DeclarationOf(i int) (Declaration, bool) {
	function := f.Function(i)
	if function < 0 {
		return Declaration{}, false
	}
	const mostUsesBetween = 256
	uses, first := f.placesOf(f.Text(i)), f.Block(function).Head.First
	own, _ := slices.BinarySearch(uses, i)
	for n := own - 1; n >= max(0, own-mostUsesBetween) && uses[n] >= first; n-- {
		if d, ok := f.Declaration(uses[n]); ok && d.Local.Contains(i) {
			return d, true
		}
	}
	return Declaration{}, false
}

// NearestDeclaration is DeclarationOf, and failing that the file's one declaration of the name, if it has just one.
func (f *File) NearestDeclaration(i int) (Declaration, bool) {
	if d, ok := f.DeclarationOf(i); ok {
		return d, true
	}
	name := f.Text(i)
	globals, known := f.globals[name]
	if !known {
		for at := range f.Uses(name) {
			if f.Is(at+1, "=") && f.Function(at) < 0 && !f.InDirective(at) {
				if d, ok := f.Declaration(at); ok && !d.IsLocal() {
					globals = append(globals, d)
				}
			}
		}
		f.globals[name] = globals
	}
	if len(globals) != 1 {
		return Declaration{}, false
	}
	return globals[0], true
}

// IsTagOfUse reports whether token i is the struct, enum or union of `struct S *p`, which only names a type.
func (f *File) IsTagOfUse(i int) bool {
	opensBody := func(i int) bool { return f.Is(i, "{", ":", "final", "<") }
	return f.Is(i, "struct", "enum", "union") && !f.Is(i-1, "struct", "enum", "union") &&
		f.Kind(i+1) == token.Identifier && !token.IsKeyword(f.Text(i+1)) && !f.Is(i+2, ";") && !opensBody(i+2) &&
		!f.Is(i+1, "alignas", "__align__", "__attribute__", "__declspec", "__builtin_align__") &&
		(f.Kind(i+2) != token.Identifier || !IsMacroCase(f.Text(i+1)) || !opensBody(i+3)) && // struct API S {
		(!f.Is(i+2, "(") || !IsMacroCase(f.Text(i+1))) // struct ALIGN(8) S {
}
