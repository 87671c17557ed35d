package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file reads a declaration from the tree around its name.

// readDeclaration returns the declaration of the name at i, or nil. The tree of the statement decides, unless it has a fault.
// Then that of a part of the statement does, or else whatever can be read.
func (f *File) readDeclaration(i int) *Declaration {
	if f.Block(f.brace(i)).Kind == Enum && f.Is(f.Outer(i), "{") {
		return f.readEnumerator(i)
	}
	t, name := f.nodeAt(i)
	d, sure := f.declarationOfNode(t, name, i), name != nil && !t.root.faulty
	if sure && (d != nil || !f.Is(i+1, "=", ")")) { // `T *x = a` and `int (*x)()` may parse as expressions
		return d
	}
	if inPart, sureOfPart := f.declarationInControl(i); sureOfPart {
		return inPart
	}
	if sure || d != nil {
		return d
	}
	return f.guessDeclaration(i)
}

func (f *File) readEnumerator(i int) *Declaration {
	if !f.Is(f.previous(i), "{", ",") {
		return nil
	}
	d := NewDeclaration(i, Definition)
	f.placeInBlock(&d, f.treeAround(i).Last)
	return &d
}

// declarationOfNode returns the declaration whose name is the node of token i, or nil.
func (f *File) declarationOfNode(t *tree, name *node, i int) *Declaration {
	d := NewDeclaration(i, Definition)
	if !f.describe(&d, t, name) {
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
	for declarator.parent.isDeclarator() {
		if declarator.isField("size") {
			return false
		}
		declarator = declarator.parent
	}
	holder := declarator.parent
	if capture := captureOf(name); capture != nil {
		d.Value = token.Range{First: d.At + 1, Last: t.tokensOf(capture).Last}
		if f.Is(d.Value.First, "=") {
			d.Value.First++
		}
		f.makeLocal(d, t.tokensOf(capture.parent).Last, t.tokensOf(capture.parent.parent).Last)
		return true
	}
	if parameter := f.bracketedParameter(t, name); parameter != nil {
		d.Doubt, declarator, holder = MayBeType, parameter.child("declarator"), parameter
	}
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
	if f.mayBeCall(d, t) {
		d.Doubt = MayBeCall
	}
	f.place(d, t, holder, declarator)
	return true
}

// captureOf returns the capture of a lambda that declares a name: [x = 1], [&x = a], [x(1)] or [x{1}].
func captureOf(name *node) *node {
	capture := name
	if capture.parent.is("pointer_expression") {
		capture = capture.parent
	}
	if !capture.isField("left", "function", "type") {
		return nil
	}
	if capture = capture.parent; capture.parent.is("pointer_expression") {
		capture = capture.parent
	}
	if !capture.parent.is("lambda_capture_specifier") {
		return nil
	}
	return capture
}

// bracketedParameter returns the parameter that a name is in `void f(int (x)) {`, which the grammar takes for a type.
// Only a body tells that from the arguments of a constructor.
func (f *File) bracketedParameter(t *tree, name *node) *node {
	inner := name.parent
	if !inner.is("parameter_declaration") || inner.first != inner.last || !f.Is(t.tokensOf(name).First-1, "(") {
		return nil
	}
	function := inner.parent.parent
	if !function.is("abstract_function_declarator") || function.child("declarator") != nil || !function.parent.is("parameter_declaration") {
		return nil
	}
	if ownerOfParameters(function.parent.parent).isDeclarator() {
		return nil
	}
	return function.parent
}

// setForm tells what kind of declaration holds a declarator, and fails if it is none.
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
	if (inCode || inMacro) && likeOperator && name.parent.is("function_declarator") && d.Form == Prototype {
		return true
	}
	// A macro's body may be any fragment, such as some arguments. The semicolon that ends it here is not its own.
	unfinished := holder.last >= len(t.words) && d.Value.Len() <= 0 && keywords[f.Text(d.Type.Last)] != typeKeyword
	return inMacro && (holder.faulty || t.root.faulty && t.brace < 0 || unfinished || likeOperator && d.Value.Len() <= 0 && t.brace < 0 && d.Form != Definition)
}

// mayBeCall reports whether `MACRO x(a);` stands where it may be a call after a macro that needs no semicolon.
func (f *File) mayBeCall(d *Declaration, t *tree) bool {
	inCode := f.Block(t.brace).Kind >= Statements || f.InDirective(d.At)
	return inCode && d.Type == token.At(d.At-1) && IsMacroCase(f.Text(d.At-1)) && f.Is(d.At+1, "(") && f.Is(f.Partner(d.At+1)+1, ";")
}
