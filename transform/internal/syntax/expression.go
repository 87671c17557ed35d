package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// NeedsConstant reports whether the name at i stands where C++ wants a constant expression.
func (f *File) NeedsConstant(i int) bool {
	if f.isAttribute(f.Outer(i) - 1) {
		return true
	}
	t, n := f.nodeAt(i)
	for ; n != nil && n.parent != nil; n = n.parent {
		switch parent := n.parent; parent.kind {
		case "array_declarator", "case_statement", "enumerator":
			if n.isField("size", "value") {
				return true
			}
		case "template_argument_list":
			// `i < warpSize && j > (k)` parses as a template too.
			if !t.root.faulty && f.Find(t.tokensOf(parent), "&&", "||", "?") < 0 {
				return true
			}
		case "static_assert_declaration":
			return true
		case "declaration", "field_declaration":
			if parent.isFrame() { // it is an element of an initializer
				return f.NeedsConstant(t.brace)
			}
			return f.Find(token.Range{First: t.tokensOf(parent).First, Last: i}, "constexpr") >= 0
		case "if_statement":
			return f.Is(t.tokensOf(parent).First+1, "constexpr") && n.isField("condition")
		case "sizeof_expression", "decltype", "compound_statement", "lambda_expression":
			return false
		}
	}
	return false
}

// Destination is where a value goes.
type Destination struct {
	Type     token.Range // of the variable, cast or function result that takes it; may be empty
	Variable int         // the token that names that variable, or -1
	Function int         // the token that names the function that it is an argument of, or -1
}

// DestinationOf follows the result of the call whose name is at i, through parentheses and bit operators.
func (f *File) DestinationOf(i int) Destination {
	to := Destination{Type: token.Nowhere, Variable: -1, Function: -1}
	t, n := f.nodeAt(i)
	value := n.above("call_expression")
	for value != nil && f.passesOn(t, value.parent) {
		value = value.parent
	}
	if value == nil {
		return to
	}
	receiver := value.parent
	single := func(field string) int {
		if r := t.tokensOf(receiver.child(field)); r.Len() == 1 {
			return r.First
		}
		return -1
	}
	switch receiver.kind {
	case "init_declarator":
		to.Variable, to.Type = single("declarator"), t.tokensOf(receiver.parent.child("type"))
	case "assignment_expression":
		to.Variable = single("left")
		if declaration, ok := f.DeclarationOf(to.Variable); ok {
			to.Type = declaration.Type
		}
	case "cast_expression":
		to.Type = t.tokensOf(receiver.child("type"))
	case "argument_list":
		callee := t.tokensOf(receiver.parent.child("function"))
		if f.Is(callee.First, "static_cast") {
			to.Type = token.Range{First: callee.First + 2, Last: callee.Last - 1}
		} else if callee.Len() > 0 {
			to.Function = callee.Last
		}
	case "return_statement":
		open := f.brace(i)
		for open >= 0 && f.Block(open).Kind != Function {
			open = f.brace(open)
		}
		if f.Find(f.Block(open).Head, "#") < 0 { // or each platform has its own type
			to.Type = f.Block(open).Result
		}
	}
	return to
}

func (f *File) passesOn(t *tree, n *node) bool {
	switch {
	case n.is("binary_expression"):
		return f.Is(t.tokensOf(n.child("left")).Last+1, "&", "|", "^")
	case n.is("unary_expression"):
		return f.Is(t.tokensOf(n).First, "~")
	}
	return n.is("parenthesized_expression")
}

// Operand returns the postfix expression that ends with token i: a.b[0].c, or ns::k<T>.
func (f *File) Operand(i int) (operand token.Range, ok bool) {
	t, n := f.nodeAt(i)
	for ; !n.isFrame() && t.tokensOf(n).Last == i && !n.faulty; n = n.parent {
		if n.is("identifier", "field_expression", "qualified_identifier", "template_function", "subscript_expression", "parenthesized_expression", "call_expression") {
			operand, ok = t.tokensOf(n), true
		}
	}
	return operand, ok && !f.IsMember(operand.First)
}

// IsLabel reports whether the name at i is a label that goto can jump to.
func (f *File) IsLabel(i int) bool {
	if !f.Is(i+1, ":") || !f.Is(i-1, ";", "{", "}") {
		return f.Is(i-1, "goto")
	}
	_, n := f.nodeAt(i)
	return n.is("statement_identifier")
}

// Qualifier returns the name before "::" before token i; for a global name it is "::", as in `__device__ ::T f()`.
func (f *File) Qualifier(i int) string {
	if f.Is(i-1, "::") && (isKeyword(f.Text(i-2)) || f.isQualifier(i-2)) {
		return "::"
	}
	return f.File.Qualifier(i)
}

// IsQualifiedByTemplate tells the x of `A<int>::x` and `decltype(a)::x` from that of `a > ::x`, which is global.
func (f *File) IsQualifiedByTemplate(i int) bool {
	if !f.Is(i-1, "::") || !f.Is(i-2, ">", ">>", ">>>", ")") {
		return false
	}
	_, n := f.nodeAt(i)
	return n.above("qualified_identifier").child("scope") != nil
}
