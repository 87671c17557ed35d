package syntax

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Form is how a name is declared.
type Form uint8

// The forms of declarations.
const (
	Definition Form = iota // of a variable, function, type, namespace or enumerator
	Prototype              // a function without a body, or `struct S;`
	Alias                  // typedef or using
	Macro
	Parameter // of a function, a lambda, a catch or a macro
	TemplateParameter
)

// Declaration is a place that gives a name a meaning.
type Declaration struct {
	At   int // the token that is its name
	Form Form
	// Local is the tokens that see a parameter or a local. It is empty for anything else.
	Local token.Range
	// Scope is the class, namespace or scoped enum that it belongs to, such as "a::B"; empty if it is global or local.
	Scope string
	// InClass is set for a member of a class, which the class sees before its declaration too.
	InClass bool
	// ByMacro is the macro whose body declares it for the code that follows each use of the macro.
	ByMacro string
	// Specifiers is the tokens before the first declarator: its type, with const, __shared__ and the like.
	Specifiers token.Range
	// Type is the tokens of its type, or of what an alias names.
	Type token.Range
	// Value is its initializer, or a macro's replacement.
	Value token.Range

	local bool
}

// NewDeclaration returns a global declaration without a type or a value.
func NewDeclaration(at int, form Form) Declaration {
	return Declaration{At: at, Form: form, Local: token.Nowhere, Specifiers: token.Nowhere, Type: token.Nowhere, Value: token.Nowhere}
}

// IsLocal reports whether only a part of this file sees the name.
func (d Declaration) IsLocal() bool { return d.local }

// IsMacro reports whether it is a #define.
func (d Declaration) IsMacro() bool { return d.Form == Macro }

// IsConstant reports whether a declaration says const or constexpr.
func (f *File) IsConstant(d Declaration) bool { return f.Find(d.Specifiers, "const", "constexpr") >= 0 }

// Declaration returns the declaration whose name is the identifier at i, if it is one.
func (f *File) Declaration(i int) (Declaration, bool) {
	if directive, inside := f.DirectiveOf(i); inside {
		if directive.Name != "define" {
			return Declaration{}, false
		}
		switch body, parameters := f.MacroBody(directive); {
		case i == directive.First+2:
			d := NewDeclaration(i, Macro)
			d.Value = body
			return d, true
		case parameters.Contains(i):
			d := NewDeclaration(i, Parameter)
			d.Local, d.local = directive.Range, true
			return d, true
		}
	}
	if f.Kind(i) != token.Identifier || !f.mayDeclare(i) {
		return Declaration{}, false
	}
	known, asked := f.declarations[i]
	if !asked {
		known = f.readDeclaration(i)
		f.declarations[i] = known
	}
	if known == nil {
		return Declaration{}, false
	}
	return *known, true
}

// mayDeclare rules out, by its neighbours, what cannot be a declared name. Few uses pass, so few are parsed.
func (f *File) mayDeclare(i int) bool {
	outer := f.Outer(i)
	switch {
	case f.Is(outer, "[") && f.Is(i-1, "[", ",", "&"): // a structured binding, or a lambda's capture
		return f.Is(i+1, "=", "{", "(") && f.Is(f.Partner(outer)+1, "(", "{", "mutable", "->", "__device__", "__host__") ||
			f.Is(outer-1, "auto", "const", "&", "&&") && f.Is(f.Partner(outer)+1, "=", ":", "{", "(")
	case f.Kind(i+1) == token.Identifier: // it is followed by an attribute or by a macro for one, or else it is a type
		return (f.Is(i+1, "final") || f.isAttribute(i+1) || IsMacroCase(f.Text(i+1))) && f.followsType(i)
	case !f.Is(i+1, "(", "=", ";", ",", ")", "[", "{", ":", "}", ">", "#") && f.Kind(i+1) != token.DirectiveEnd:
		return false
	}
	before := f.beforeDirectives(i)
	switch f.Text(before) {
	case "*", "&", "&&", ">", ">>", ">>>", "...":
		return !f.Is(before-1, "(", ",") || f.Is(before-1, ",") && f.mayListDeclarators(outer) || f.Is(i+1, ")") && f.Is(i+2, "(", "[")
	case "(":
		return f.Is(i+1, ")") && keywords[f.Text(before-1)] == typeKeyword && f.Is(i+2, "=", ";") // int (x);
	case ")":
		return f.Is(f.Partner(before)-1, "decltype") || f.isAttribute(f.Partner(before)-1) || f.Is(i+1, "=", ";", "[") && IsMacroCase(f.Text(f.Partner(before)-1))
	case "using", "namespace", "typename":
		return !f.Is(before-1, "using")
	case "struct", "class", "union", "enum":
		return f.Is(i+1, "{", ":", ";") || f.Is(before, "class") && f.Is(i+1, ",", ">", "=")
	case "const", "volatile":
		return f.Is(before-1, "*", ">") || f.followsType(before)
	case "}":
		return !f.Is(i+1, "(")
	case "{":
		return f.Is(i+1, ",", "=", "}", "#") && f.Has("enum") && f.Block(outer).Kind == Enum
	case ",":
		return f.mayListDeclarators(outer)
	}
	return f.followsType(i)
}

// followsType reports whether the token before i can end a type.
func (f *File) followsType(i int) bool {
	before := f.beforeDirectives(i)
	class := keywords[f.Text(before)]
	return f.Kind(before) == token.Identifier && (class == noKeyword || class == typeKeyword || f.Is(before, "struct", "class", "union"))
}

// beforeDirectives returns the token before i, or the code before the directives that are there.
func (f *File) beforeDirectives(i int) int {
	before := i - 1
	if f.InDirective(i) && !f.bounds(i).Contains(before) {
		return -1
	}
	for n := 0; n < mostDirectivesInARow && f.Kind(before) == token.DirectiveEnd; n++ {
		directive, _ := f.DirectiveOf(before)
		if before = directive.First - 1; directive.OpensAlternative() {
			group, _ := f.Group(directive)
			before = group.First - 1
		}
	}
	return before
}

// mayListDeclarators reports whether a comma right inside a bracket can come before a declared name.
func (f *File) mayListDeclarators(open int) bool {
	return open < 0 || f.Is(open, "{") && !f.Is(open-1, "=", ",", "(") || f.Is(open-1, "for", "if", "switch", "constexpr")
}

func (f *File) readDeclaration(i int) *Declaration {
	d := NewDeclaration(i, Definition)
	if f.Block(f.brace(i)).Kind == Enum && f.Is(f.Outer(i), "{") {
		if !f.Is(f.beforeDirectives(i), "{", ",") {
			return nil
		}
		t := f.treeAround(i)
		f.placeInBlock(&d, t.Last)
		return &d
	}
	t, name := f.nodeAt(i)
	if name == nil || name.above("ERROR") != nil && !f.describe(new(Declaration), t, name) {
		return f.guessDeclaration(i)
	}
	if !f.describe(&d, t, name) {
		if t.root.faulty {
			return f.guessDeclaration(i)
		}
		return nil
	}
	return &d
}

// describe fills in a declaration from the node of its name, and fails if that declares nothing.
func (f *File) describe(d *Declaration, t *tree, name *node) bool {
	if !name.is("identifier", "field_identifier", "type_identifier", "namespace_identifier") {
		return false
	}
	declarator := name // the whole of it, without an initializer
	for strings.HasSuffix(declarator.parent.kind, "_declarator") && !declarator.parent.is("init_declarator") {
		if declarator.isField("size") {
			return false
		}
		declarator = declarator.parent
	}
	holder := declarator.parent
	if declarator.isField("type", "value", "default_value", "default_type", "right", "base") {
		return false
	}
	if holder.is("init_declarator") {
		d.Value, holder = t.tokensOf(holder.child("value")), holder.parent
	}
	d.Type = t.tokensOf(holder.child("type"))
	if d.Type.Len() > 0 {
		d.Specifiers = token.Range{First: t.writtenOut(holder).First, Last: d.Type.Last}
		for f.Is(d.Specifiers.Last+1, "const", "constexpr", "volatile") || f.isQualifier(d.Specifiers.Last+1) {
			d.Specifiers.Last++
		}
	}
	if !f.setForm(d, t, holder, declarator) || f.mayBeExpression(d, t, holder, name) {
		return false
	}
	f.place(d, t, holder, declarator)
	return true
}

func (f *File) setForm(d *Declaration, t *tree, holder, declarator *node) bool {
	switch holder.kind {
	case "declaration", "field_declaration":
		if value := holder.child("default_value"); value != nil {
			d.Value = t.tokensOf(value)
		} else if value := holder.child("value"); value != nil { // in a condition
			d.Value = t.tokensOf(value)
		}
		if isFunctionHead(declarator) && f.Is(d.Value.First, "{") && d.Value.Len() > 0 {
			d.Value = token.Nowhere // an emptied body parses as an initializer
		} else if isFunctionHead(declarator) {
			d.Form = Prototype
		}
		return d.Type.Len() > 0 && !holder.parent.is("friend_declaration")
	case "function_definition":
		return d.Type.Len() > 0
	case "for_range_loop":
		return declarator.isField("declarator")
	case "type_definition", "alias_declaration":
		d.Form = Alias
	case "namespace_alias_definition", "namespace_definition":
		return declarator.isField("name")
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if holder.child("body") == nil {
			d.Form = Prototype
			return f.Is(d.At+1, ";", ":") && !f.Is(d.At-2, "friend")
		}
	case "parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration",
		"type_parameter_declaration", "optional_type_parameter_declaration", "variadic_type_parameter_declaration":
		if d.Form = Parameter; holder.above("parameter_list", "template_parameter_list").is("template_parameter_list") {
			d.Form = TemplateParameter
		}
	case "assignment_expression": // [x = 1]
		d.Value = t.tokensOf(holder.child("right"))
		return holder.parent.is("lambda_capture_specifier")
	default:
		return false
	}
	return true
}

// mayBeExpression reports whether what parsed as a declaration is as likely a product, a mask or a call.
// The grammar prefers declarations, as in `T x(a * b);`, and a toolkit's name must not be lost to that.
func (f *File) mayBeExpression(d *Declaration, t *tree, holder, name *node) bool {
	bareType := d.Specifiers == d.Type && d.Type.Len() > 0 && keywords[f.Text(d.Type.First)] == noKeyword
	likeOperator := bareType && f.Is(d.At-1, "*", "&", "&&", ">")
	inCode, inMacro := f.Block(t.brace).Kind >= Statements, f.InDirective(d.At)
	if d.Form == Parameter {
		function := holder.above("lambda_expression", "catch_clause", "function_definition", "declaration")
		return likeOperator && !function.is("lambda_expression", "catch_clause") &&
			(inCode || function.is("function_definition") && function.child("type") == nil && f.Block(t.brace).Kind == Namespace && !f.Is(f.Outer(d.At)-2, "::"))
	}
	// `MACRO f(a);` in a function is a call after a macro that needs no semicolon.
	if (inCode || inMacro) && name.parent.is("function_declarator") && d.Form == Prototype && (likeOperator || bareType && IsMacroCase(f.Text(d.Type.Last))) {
		return true
	}
	// A macro's body may be any fragment, such as some arguments. The semicolon that ends it here is not its own.
	unfinished := holder.last >= len(t.words) && d.Value.Len() <= 0 && keywords[f.Text(d.Type.Last)] != typeKeyword
	return inMacro && (holder.faulty || t.root.faulty && t.brace < 0 || unfinished || likeOperator && d.Value.Len() <= 0 && t.brace < 0 && d.Form != Definition)
}

// guessDeclaration serves where the parser is lost. It takes only what no expression can be: a name right after a type.
func (f *File) guessDeclaration(i int) *Declaration {
	last := i - 1
	for f.Is(last, "*", "&", "const") || f.isQualifier(last) {
		last--
	}
	named := last == i-1 && f.followsType(i) && !f.InDirective(i) && !f.Is(i+1, "(") && !IsMacroCase(f.Text(last))
	if keywords[f.Text(last)] != typeKeyword && !named || f.Kind(i+1) == token.Identifier {
		return nil
	}
	d := NewDeclaration(i, Definition)
	d.Type, d.Specifiers = token.At(last), token.At(last)
	open := f.Outer(i)
	if !f.Is(open, "(") {
		f.placeInBlock(&d, i)
		return &d
	}
	end := f.excerptAround(i, cuts{}).Last
	if f.Is(end, "{") {
		end = f.closer(end)
	}
	d.Form = Parameter
	f.makeLocal(&d, i, end)
	return &d
}
