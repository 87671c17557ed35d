package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

func (r *pythonReader) condition(n *outline.Node) *Condition {
	parts := n.NamedChildren()
	switch {
	case n.Kind == "boolean_operator":
		operator := Or
		if n.Child("operator").Kind == "and" {
			operator = And
		}
		return join(operator, r.condition(n.Child("left")), r.condition(n.Child("right")))
	case n.Kind == "not_operator":
		return not(r.condition(n.Child("argument")))
	case n.Kind == "parenthesized_expression" && len(parts) == 1:
		return r.condition(parts[0])
	case n.Kind == "comparison_operator":
		var all *Condition
		for i := 1; i < len(parts); i++ {
			operator := strings.Join(strings.Fields(r.Slice(span(parts[i-1].End, parts[i].Start))), " ")
			all = join(And, all, r.comparison(parts[i-1], operator, parts[i]))
		}
		if all != nil {
			return all
		}
	case n.Kind == "call" && r.callee(n) == "startswith":
		if arguments := n.Child("arguments").NamedChildren(); len(arguments) == 1 {
			return r.oneOf(n.Child("function").Child("object"), arguments[0])
		}
	case n.Kind == "call" && r.callee(n) == "bool":
		if arguments := n.Child("arguments").NamedChildren(); len(arguments) == 1 {
			return r.condition(arguments[0])
		}
	case n.Kind == "call" && len(n.Child("arguments").Children) > 2 && !r.isEnvironmentLookup(n) && r.callee(n) != "getattr":
		// The name of a function says too little about a call with arguments.
	case n.Kind == "call", n.Kind == "identifier", n.Kind == "attribute", n.Kind == "true":
		return r.isSet(r.operand(n), n.Span)
	}
	return r.opaque(n.Span)
}

func (r *pythonReader) comparison(left *outline.Node, operator string, right *outline.Node) *Condition {
	at := span(left.Start, right.End)
	meaning := relation{asText: left.Kind == "string" || right.Kind == "string"}
	switch operator {
	case "not in":
		return not(r.comparison(left, "in", right))
	case "!=", "is not":
		return not(r.comparison(left, "==", right))
	case "in":
		return r.oneOf(left, right)
	case "==", "is":
		if right.Kind == "none" {
			return not(r.isSet(r.operand(left), at))
		}
		meaning = relation{operator: Equal}
	case "<":
		meaning.operator = Less
	case "<=":
		meaning.operator = LessOrEqual
	case ">":
		meaning.operator = Greater
	case ">=":
		meaning.operator = GreaterOrEqual
	default:
		return r.opaque(at)
	}
	if left.Kind == "call" && r.isVersionWrapper(left) || right.Kind == "call" && r.isVersionWrapper(right) {
		meaning.asText = false
	}
	return r.compare(r.operand(left), meaning, r.operand(right), at)
}

// oneOf tests subject against each item of a list, or against a single value.
func (r *pythonReader) oneOf(subject, choices *outline.Node) *Condition {
	items := []*outline.Node{choices}
	if choices.Kind == "tuple" || choices.Kind == "list" || choices.Kind == "set" {
		items = choices.NamedChildren()
	}
	meaning := relation{operator: Equal, loose: subject.Kind == "string"} // as in "cuda" in backends
	test := &Condition{Operator: Or}
	for _, item := range items {
		test.Parts = append(test.Parts, r.compare(r.operand(subject), meaning, r.operand(item), span(subject.Start, choices.End)))
	}
	return test
}

// isVersionWrapper reports whether a call turns its one argument into a version or a number, as Version(text) does.
func (r *pythonReader) isVersionWrapper(call *outline.Node) bool {
	name := r.callee(call)
	return (strings.HasSuffix(name, "Version") || strings.HasPrefix(name, "parse") || name == "int") &&
		len(call.Child("arguments").NamedChildren()) == 1
}

func (r *pythonReader) operand(n *outline.Node) Operand {
	arguments := n.Child("arguments").NamedChildren()
	switch {
	case n.Kind == "string" && !n.Has(func(n *outline.Node) bool { return n.Kind == "interpolation" }):
		return Operand{Text: r.Slice(unquoted(n)), Literal: true}
	case slices.Contains([]outline.Kind{"integer", "float", "true", "false", "tuple"}, n.Kind):
		return Operand{Text: r.Slice(n.Span), Literal: n.Kind != "tuple" || strings.Trim(r.Slice(n.Span), "(0123456789, )") == ""}
	case n.Kind == "call" && r.isVersionWrapper(n):
		return r.operand(arguments[0])
	case n.Kind == "call" && r.isEnvironmentLookup(n) && len(arguments) > 0:
		return Operand{Text: r.operand(arguments[0]).Text}
	case n.Kind == "call" && len(arguments) == 0:
		return Operand{Text: r.Slice(n.Child("function").Span)}
	}
	return Operand{Text: r.Slice(n.Span)}
}
