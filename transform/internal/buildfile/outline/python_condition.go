package outline

import (
	"slices"
	"strings"
)

func (r *pythonReader) condition(n *node) *Condition {
	parts := n.namedChildren()
	switch {
	case n.kind == "boolean_operator":
		operator := Or
		if n.child("operator").kind == "and" {
			operator = And
		}
		return join(operator, r.condition(n.child("left")), r.condition(n.child("right")))
	case n.kind == "not_operator":
		return not(r.condition(n.child("argument")))
	case n.kind == "parenthesized_expression" && len(parts) == 1:
		return r.condition(parts[0])
	case n.kind == "comparison_operator":
		var all *Condition
		for i := 1; i < len(parts); i++ {
			operator := strings.Join(strings.Fields(r.slice(span(parts[i-1].End, parts[i].Start))), " ")
			all = join(And, all, r.comparison(parts[i-1], operator, parts[i]))
		}
		if all != nil {
			return all
		}
	case n.kind == "call" && r.callee(n) == "startswith":
		if arguments := n.child("arguments").namedChildren(); len(arguments) == 1 {
			return r.oneOf(n.child("function").child("object"), arguments[0])
		}
	case n.kind == "call" && r.callee(n) == "bool":
		if arguments := n.child("arguments").namedChildren(); len(arguments) == 1 {
			return r.condition(arguments[0])
		}
	case n.kind == "call" && len(n.child("arguments").children) > 2 && !r.isEnvironmentLookup(n) && r.callee(n) != "getattr":
	case n.kind == "call", n.kind == "identifier", n.kind == "attribute":
		return r.isSet(r.operand(n), n.Span)
	}
	return r.opaque(n.Span)
}

func (r *pythonReader) comparison(left *node, operator string, right *node) *Condition {
	at := span(left.Start, right.End)
	meaning := relation{asText: left.kind == "string" || right.kind == "string"}
	switch operator {
	case "not in":
		return not(r.comparison(left, "in", right))
	case "!=", "is not":
		return not(r.comparison(left, "==", right))
	case "in":
		return r.oneOf(left, right)
	case "==", "is":
		if right.kind == "none" {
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
	if left.kind == "call" && r.isVersionWrapper(left) || right.kind == "call" && r.isVersionWrapper(right) {
		meaning.asText = false
	}
	return r.compare(r.operand(left), meaning, r.operand(right), at)
}

// oneOf tests subject against each item of a list, or against a single value.
func (r *pythonReader) oneOf(subject, choices *node) *Condition {
	items := []*node{choices}
	if choices.kind == "tuple" || choices.kind == "list" || choices.kind == "set" {
		items = choices.namedChildren()
	}
	meaning := relation{operator: Equal, loose: subject.kind == "string"} // as in "cuda" in backends
	test := &Condition{Operator: Or}
	for _, item := range items {
		test.Parts = append(test.Parts, r.compare(r.operand(subject), meaning, r.operand(item), span(subject.Start, choices.End)))
	}
	return test
}

// isVersionWrapper reports whether a call makes a comparable version of its one argument.
func (r *pythonReader) isVersionWrapper(call *node) bool {
	name := r.callee(call)
	return (strings.HasSuffix(name, "Version") || strings.HasPrefix(name, "parse") || name == "int") &&
		len(call.child("arguments").namedChildren()) == 1
}

func (r *pythonReader) operand(n *node) Operand {
	arguments := n.child("arguments").namedChildren()
	switch {
	case n.kind == "string" && !n.contains(func(n *node) bool { return n.kind == "interpolation" }):
		return Operand{Text: r.slice(unquoted(n)), Literal: true}
	case slices.Contains([]string{"integer", "float", "true", "false", "tuple"}, n.kind):
		return Operand{Text: r.slice(n.Span), Literal: n.kind != "tuple" || strings.Trim(r.slice(n.Span), "(0123456789, )") == ""}
	case n.kind == "call" && r.isVersionWrapper(n):
		return r.operand(arguments[0])
	case n.kind == "call" && r.isEnvironmentLookup(n) && len(arguments) > 0:
		return Operand{Text: r.operand(arguments[0]).Text}
	case n.kind == "call" && len(arguments) == 0:
		return Operand{Text: r.slice(n.child("function").Span)}
	}
	return Operand{Text: r.slice(n.Span)}
}
