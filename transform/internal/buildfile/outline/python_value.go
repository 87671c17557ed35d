package outline

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func (r *pythonReader) expressionStatement(n *node) {
	switch n.kind {
	case "assignment", "augmented_assignment":
		effect := Set
		if operator := n.child("operator").kind; operator == "+=" || operator == "|=" {
			effect = Append
		} else if operator != "" {
			effect = Edit
		}
		s := r.store(n.child("left"), effect)
		r.value(s, n.child("right"))
		keepIfSelfRead(s)
	case "call":
		function := n.child("function")
		switch r.callee(n) {
		case "append", "extend", "insert", "add", "update":
			r.arguments(r.store(function.child("object"), Append), n)
		case "remove", "discard", "pop", "clear":
			r.store(function.child("object"), Edit)
		case "exit", "skip", "skipTest":
			r.exit(nil)
		default:
			r.value(&Statement{}, n)
		}
	case "boolean_operator", "conditional_expression", "comparison_operator":
		r.value(&Statement{}, n)
	}
}

// store starts a statement that writes to a name, an attribute or a key.
func (r *pythonReader) store(target *node, effect Effect) *Statement {
	key := target.child("subscript")
	if key.kind != "string" {
		return r.add(Statement{Start: target.Start, Variable: r.slice(target.Span), Effect: effect})
	}
	holder := r.store(target.child("value"), Append)
	return r.add(Statement{Start: target.Start, Variable: r.operand(key).Text, Effect: effect, Keyed: true, Holder: holder})
}

// callee returns the last name of what a call calls.
func (r *pythonReader) callee(call *node) string {
	function := call.child("function")
	if function.kind == "attribute" {
		function = function.child("attribute")
	}
	return r.slice(function.Span)
}

// value adds to s what an expression is made of.
func (r *pythonReader) value(s *Statement, n *node) {
	switch n.kind {
	case "string_content", "float", "integer", "true":
		s.Words = append(s.Words, n.Span)
	case "identifier", "attribute":
		s.Reads = append(s.Reads, Read{Name: r.slice(n.Span), Start: n.Start})
	case "pair":
		r.keyed(s, r.operand(n.child("key")).Text, n)
	case "keyword_argument":
		r.keyed(s, r.slice(n.child("name").Span), n)
	case "call":
		r.call(s, n)
	case "conditional_expression":
		if parts := n.namedChildren(); len(parts) == 3 {
			test := r.condition(parts[1])
			r.when(test, func() { r.value(r.fork(s, n), parts[0]) })
			r.when(not(test), func() { r.value(r.fork(s, n), parts[2]) })
		}
	case "list_comprehension", "generator_expression", "set_comprehension":
		if parts := n.namedChildren(); len(parts) == 2 { // no filter
			r.value(r.add(Statement{Start: n.Start, Variable: r.slice(parts[1].child("left").Span), Effect: Append}), parts[1].child("right"))
			r.value(s, parts[0])
		}
	case "boolean_operator":
		if n.child("operator").kind == "or" && n.child("right").kind != "comparison_operator" {
			r.value(s, n.child("left"))
			r.value(s, n.child("right"))
			return
		}
		fallthrough
	case "comparison_operator", "not_operator":
		r.condition(n)
	case "binary_operator":
		if operator := n.child("operator").kind; operator != "+" && operator != "%" && operator != "|" {
			return
		}
		fallthrough
	case "string", "concatenated_string", "interpolation", "list", "tuple", "set", "dictionary", "expression_list",
		"parenthesized_expression", "list_splat", "dictionary_splat":
		for _, child := range n.children {
			r.value(s, child)
		}
	}
}

// fork returns a statement that adds to s, in the current scope.
func (r *pythonReader) fork(s *Statement, at *node) *Statement {
	return r.add(Statement{Start: at.Start, Variable: s.Variable, Effect: Append, Unit: s.Unit, Keyed: s.Keyed, Holder: s.Holder, Command: s.Command})
}

func (r *pythonReader) keyed(holder *Statement, key string, pair *node) {
	s := r.add(Statement{Start: pair.Start, Variable: key, Effect: Append, Keyed: true, Holder: holder, Command: holder.Command})
	r.value(s, pair.child("value"))
}

// call passes the arguments on to s only if the function is known to keep them all.
func (r *pythonReader) call(s *Statement, n *node) {
	name, object := r.callee(n), n.child("function").child("object")
	s.Reads = append(s.Reads, Read{Name: name, Start: n.Start})
	switch {
	case slices.Contains([]string{"split", "strip", "copy", "format"}, name) && object.kind != "":
		r.value(s, object)
		fallthrough
	case r.passesOn[name], slices.Contains([]string{"list", "tuple", "set", "dict", "sorted", "str", "join"}, name):
		r.arguments(s, n)
	case r.isEnvironmentLookup(n):
		if arguments := n.child("arguments").namedChildren(); len(arguments) == 2 {
			r.value(s, arguments[1])
		}
	case slices.Contains([]string{"print", "warn", "warning", "info", "debug", "error", "startswith", "endswith", "match", "search"}, name):
		// messages and patterns
	default:
		r.arguments(r.add(Statement{Start: n.Start, Command: name}), n)
	}
}

func (r *pythonReader) arguments(s *Statement, call *node) {
	arguments := call.child("arguments")
	if arguments.kind == "generator_expression" {
		r.value(s, arguments)
		return
	}
	for _, argument := range arguments.children {
		r.value(s, argument)
	}
}

func (r *pythonReader) isEnvironmentLookup(call *node) bool {
	function := r.slice(call.child("function").Span)
	return strings.HasSuffix(function, "getenv") || strings.HasSuffix(function, "environ.get")
}

// noteWritten records every call and string of an expression, whatever becomes of their values.
func (r *pythonReader) noteWritten(n *node) {
	switch n.kind {
	case "string":
		r.Strings = append(r.Strings, String{unquoted(n), r.scope})
	case "call":
		r.Calls = append(r.Calls, Call{Scope: r.scope, Start: n.Start, Name: r.slice(n.child("function").Span)})
	}
	for _, child := range n.children {
		r.noteWritten(child)
	}
}

func unquoted(literal *node) source.Span {
	if len(literal.children) < 2 {
		return literal.Span
	}
	return span(literal.children[0].End, literal.children[len(literal.children)-1].Start)
}
