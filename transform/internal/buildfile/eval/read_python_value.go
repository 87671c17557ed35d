package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func (r *pythonReader) expressionStatement(n *outline.Node) {
	switch n.Kind {
	case "assignment", "augmented_assignment":
		effect := Set
		if operator := n.Child("operator").Kind; operator == "+=" || operator == "|=" {
			effect = Append
		} else if operator != "" {
			effect = Edit
		}
		s := r.store(n.Child("left"), effect)
		r.value(s, n.Child("right"))
		keepIfSelfRead(s)
	case "call":
		function := n.Child("function")
		switch r.callee(n) {
		case "append", "extend", "insert", "add", "update":
			r.arguments(r.store(function.Child("object"), Append), n)
		case "remove", "discard", "pop", "clear":
			r.store(function.Child("object"), Edit)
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
func (r *pythonReader) store(target *outline.Node, effect Effect) *Statement {
	key := target.Child("subscript")
	if key.Kind != "string" {
		return r.add(Statement{Start: target.Start, Variable: r.Slice(target.Span), Effect: effect})
	}
	holder := r.store(target.Child("value"), Append)
	return r.add(Statement{Start: target.Start, Variable: r.operand(key).Text, Effect: effect, Keyed: true, Holder: holder})
}

// callee returns the last name of what a call calls.
func (r *pythonReader) callee(call *outline.Node) string {
	function := call.Child("function")
	if function.Kind == "attribute" {
		function = function.Child("attribute")
	}
	return r.Slice(function.Span)
}

// value adds to s what an expression is made of.
func (r *pythonReader) value(s *Statement, n *outline.Node) {
	switch n.Kind {
	case "string_content", "float", "integer", "true":
		s.Words = append(s.Words, n.Span)
	case "identifier", "attribute":
		s.Reads = append(s.Reads, Read{Name: r.Slice(n.Span), Start: n.Start})
	case "pair":
		r.keyed(s, r.operand(n.Child("key")).Text, n)
	case "keyword_argument":
		r.keyed(s, r.Slice(n.Child("name").Span), n)
	case "call":
		r.call(s, n)
	case "conditional_expression":
		if parts := n.NamedChildren(); len(parts) == 3 {
			test := r.condition(parts[1])
			r.when(test, func() { r.value(r.fork(s, n), parts[0]) })
			r.when(not(test), func() { r.value(r.fork(s, n), parts[2]) })
		}
	case "list_comprehension", "generator_expression", "set_comprehension":
		if parts := n.NamedChildren(); len(parts) == 2 { // it has no if, so every item is kept
			r.value(r.add(Statement{Start: n.Start, Variable: r.Slice(parts[1].Child("left").Span), Effect: Append}), parts[1].Child("right"))
			r.value(s, parts[0])
		}
	case "boolean_operator":
		if n.Child("operator").Kind == "or" && n.Child("right").Kind != "comparison_operator" {
			r.value(s, n.Child("left"))
			r.value(s, n.Child("right"))
			return
		}
		fallthrough
	case "comparison_operator", "not_operator":
		r.condition(n)
	case "binary_operator":
		if operator := n.Child("operator").Kind; operator != "+" && operator != "%" && operator != "|" {
			return
		}
		fallthrough
	case "string", "concatenated_string", "interpolation", "list", "tuple", "set", "dictionary", "expression_list",
		"parenthesized_expression", "list_splat", "dictionary_splat":
		for _, child := range n.Children {
			r.value(s, child)
		}
	}
}

// fork returns a statement that adds to the variable of s, for a part of its value that has a condition of its own.
func (r *pythonReader) fork(s *Statement, at *outline.Node) *Statement {
	return r.add(Statement{Start: at.Start, Variable: s.Variable, Effect: Append, Unit: s.Unit, Keyed: s.Keyed, Holder: s.Holder, Command: s.Command})
}

// keyed reads an entry of a dictionary, or a keyword argument.
func (r *pythonReader) keyed(holder *Statement, key string, pair *outline.Node) {
	s := r.add(Statement{Start: pair.Start, Variable: key, Effect: Append, Keyed: true, Holder: holder, Command: holder.Command})
	r.value(s, pair.Child("value"))
}

// call passes the arguments on to s only if the function is known to keep them all.
func (r *pythonReader) call(s *Statement, n *outline.Node) {
	name, object := r.callee(n), n.Child("function").Child("object")
	s.Reads = append(s.Reads, Read{Name: name, Start: n.Start})
	switch {
	case slices.Contains([]string{"split", "strip", "copy", "format"}, name) && object.Exists():
		r.value(s, object)
		fallthrough
	case r.passesOn[name], slices.Contains([]string{"list", "tuple", "set", "dict", "sorted", "str", "join"}, name):
		r.arguments(s, n)
	case r.isEnvironmentLookup(n):
		if arguments := n.Child("arguments").NamedChildren(); len(arguments) == 2 {
			r.value(s, arguments[1])
		}
	case slices.Contains([]string{"print", "warn", "warning", "info", "debug", "error", "startswith", "endswith", "match", "search"}, name):
		// Their arguments are messages and patterns, not settings.
	default:
		r.arguments(r.add(Statement{Start: n.Start, Command: name}), n)
	}
}

func (r *pythonReader) arguments(s *Statement, call *outline.Node) {
	arguments := call.Child("arguments")
	if arguments.Kind == "generator_expression" {
		r.value(s, arguments)
		return
	}
	for _, argument := range arguments.Children {
		r.value(s, argument)
	}
}

func (r *pythonReader) isEnvironmentLookup(call *outline.Node) bool {
	function := r.Slice(call.Child("function").Span)
	return strings.HasSuffix(function, "getenv") || strings.HasSuffix(function, "environ.get")
}

// noteWritten records every call and string of an expression, whatever becomes of their values.
func (r *pythonReader) noteWritten(n *outline.Node) {
	switch n.Kind {
	case "string":
		r.literals = append(r.literals, literal{unquoted(n), r.scope})
	case "call":
		r.calls = append(r.calls, call{scope: r.scope, start: n.Start, name: r.Slice(n.Child("function").Span)})
	}
	for _, child := range n.Children {
		r.noteWritten(child)
	}
}

func unquoted(n *outline.Node) source.Span {
	if len(n.Children) < 2 {
		return n.Span
	}
	return span(n.Children[0].End, n.Children[len(n.Children)-1].Start)
}
