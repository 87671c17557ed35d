package syntax

import (
	sitter "github.com/smacker/go-tree-sitter"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// NeedsConstant reports whether the name at i stands where C++ wants a constant expression.
func (f *File) NeedsConstant(i int) (needs bool) {
	statement, ok := f.Statement(i)
	if !ok || f.Find(statement, "constexpr", "static_assert", "case", "enum", "__launch_bounds__", "[", "<") < 0 {
		return false
	}
	if f.Is(f.Outer(i)-1, "__launch_bounds__") {
		return true
	}
	f.parseAround(i, func(s snippet, node *sitter.Node) {
		for parent := node.Parent(); parent != nil && !needs; node, parent = parent, parent.Parent() {
			switch parent.Type() {
			case "array_declarator", "case_statement", "enumerator":
				needs = isField(parent, node, "size", "value")
			case "template_argument_list":
				// `i < warpSize && j > (k)` parses as a template too.
				needs = !s.root.HasError() && f.Find(s.tokensOf(parent), "&&", "||", "?") < 0
			case "static_assert_declaration":
				needs = true
			case "declaration", "field_declaration":
				needs = f.Find(token.Range{First: s.tokensOf(parent).First, Last: i}, "constexpr") >= 0
				return
			case "if_statement":
				needs = f.Is(s.tokensOf(parent).First+1, "constexpr") && isField(parent, node, "condition")
				return
			case "sizeof_expression", "decltype", "compound_statement":
				return
			}
		}
	})
	return needs
}

// Destination is where a value goes.
type Destination struct {
	Type     token.Range // of the variable, cast or function result that takes it; may be empty
	Variable int         // the token that names that variable, or -1
	Function int         // the token that names the function that it is an argument of, or -1
	Cast     bool
}

// DestinationOf follows the result of the call whose name is at i, through parentheses and bit operators.
func (f *File) DestinationOf(i int) Destination {
	to := Destination{Type: token.Nowhere, Variable: -1, Function: -1}
	f.parseAround(i, func(s snippet, node *sitter.Node) {
		for node != nil && node.Type() != "call_expression" {
			node = node.Parent()
		}
		for node != nil && f.passesOn(s, node.Parent()) {
			node = node.Parent()
		}
		if node != nil && node.Parent() != nil {
			f.describe(&to, s, node.Parent(), i)
		}
	})
	if to.Variable >= 0 && to.Type.Len() <= 0 {
		if declaration, ok := f.DeclarationOf(to.Variable); ok {
			to.Type = declaration.Type
		}
	}
	return to
}

func (f *File) passesOn(s snippet, node *sitter.Node) bool {
	if node == nil {
		return false
	}
	switch node.Type() {
	case "binary_expression":
		return f.Is(s.tokensOf(node.ChildByFieldName("left")).Last+1, "&", "|", "^")
	case "unary_expression":
		return f.Is(s.tokensOf(node).First, "~")
	}
	return node.Type() == "parenthesized_expression"
}

func (f *File) describe(to *Destination, s snippet, receiver *sitter.Node, i int) {
	single := func(field string) int {
		if r := s.tokensOf(receiver.ChildByFieldName(field)); r.Len() == 1 {
			return r.First
		}
		return -1
	}
	switch receiver.Type() {
	case "init_declarator":
		to.Variable, to.Type = single("declarator"), s.tokensOf(receiver.Parent().ChildByFieldName("type"))
	case "assignment_expression":
		to.Variable = single("left")
	case "cast_expression":
		to.Type, to.Cast = s.tokensOf(receiver.ChildByFieldName("type")), true
	case "argument_list":
		callee := s.tokensOf(receiver.Parent().ChildByFieldName("function"))
		if f.Is(callee.First, "static_cast") {
			to.Type, to.Cast = token.Range{First: callee.First + 2, Last: callee.Last - 1}, true
		} else if callee.Len() > 0 {
			to.Function = callee.Last
		}
	case "return_statement":
		if function := f.Function(i); function >= 0 {
			head := f.Block(function).Head
			if open := f.Find(head, "("); open >= 0 && f.Find(head, "#") < 0 && f.Find(f.Inside(function), "[") < 0 { // a lambda has its own result
				to.Type = token.Range{First: max(head.First, open-3), Last: open - 2}
			}
		}
	}
}

// Operand returns the postfix expression that ends with token i: a.b[0].c, or ns::k<T>.
func (f *File) Operand(i int) (operand token.Range, ok bool) {
	f.parseAround(i, func(s snippet, node *sitter.Node) {
		for ; node != nil && node.StartByte() >= s.offsets[0] && s.tokensOf(node).Last == i && !node.HasError(); node = node.Parent() {
			switch node.Type() {
			case "identifier", "field_expression", "qualified_identifier", "template_function", "subscript_expression", "parenthesized_expression", "call_expression":
				operand, ok = s.tokensOf(node), true
			}
		}
	})
	return operand, ok && !f.IsMember(operand.First)
}
