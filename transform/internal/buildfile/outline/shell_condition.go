package outline

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// condition reads a command as a test. Each step of a list asks for all before it, so the answers are kept.
func (r shellReader) condition(n *node) *Condition {
	if r.conditions[n] == nil {
		r.conditions[n] = r.newCondition(n)
	}
	return r.conditions[n]
}

func (r shellReader) newCondition(n *node) *Condition {
	syntax := testSyntax{shellLogic, r.simpleTest(false)}
	switch {
	case n.kind == "list" && len(n.children) == 3:
		return join(shellLogic(n.children[1].kind), r.condition(n.children[0]), r.condition(n.children[2]))
	case n.kind == "negated_command" && len(n.children) == 2:
		return not(r.condition(n.children[1]))
	case n.kind == "subshell" && len(n.children) == 3:
		return r.condition(n.children[1])
	case strings.HasPrefix(r.slice(n.Span), "(("):
		syntax.simple = r.simpleTest(true)
		fallthrough
	case n.kind == "test_command":
		if words := r.testWords(n, nil); len(words) > 2 {
			return r.test(words[1:len(words)-1], syntax, 0)
		}
	case n.kind == "command" && r.name(n) == "test":
		return r.test(r.testWords(n, nil)[1:], syntax, 0)
	case n.kind == "command" && len(n.children) == 1:
		return r.isSet(Operand{Text: r.name(n)}, n.Span)
	}
	return r.opaque(n.Span)
}

// testWords flattens a test, whose tree does not follow the shell's precedence.
func (r shellReader) testWords(n *node, words []source.Span) []source.Span {
	for _, child := range n.children {
		switch child.kind {
		case "binary_expression", "unary_expression", "parenthesized_expression", "command_name", "arithmetic_expansion":
			words = r.testWords(child, words)
		default:
			words = append(words, child.Span)
		}
	}
	return words
}

func shellLogic(word string) Operator {
	switch word {
	case "&&", "-a":
		return And
	case "||", "-o":
		return Or
	case "!":
		return Not
	}
	return Opaque
}

func (r shellReader) operand(word source.Span) Operand { return operandOf(r.slice(word)) }

func (r shellReader) simpleTest(arithmetic bool) func([]source.Span) *Condition {
	return func(words []source.Span) *Condition {
		at, first := spanOf(words), r.slice(words[0])
		switch {
		case len(words) == 1, len(words) == 2 && (first == "-n" || first == "-v"):
			return r.isSet(Operand{Text: r.operand(words[len(words)-1]).Text}, at)
		case len(words) == 2 && first == "-z":
			return not(r.isSet(r.operand(words[1]), at))
		case len(words) == 3:
			meaning, left := shellRelation(r.slice(words[1])), r.operand(words[0])
			if meaning.asText = meaning.asText && !arithmetic; !meaning.asText && leadingName(first) == first && first > "9" {
				left.Literal = false // numbers are compared, so a bare name is a variable
			}
			if meaning.operator != Opaque {
				return r.compare(left, meaning, r.operand(words[2]), at)
			}
		}
		return r.opaque(at)
	}
}

func shellRelation(word string) relation {
	switch word {
	case "=", "==", "=~", "-eq":
		return relation{operator: Equal}
	case "!=", "-ne":
		return relation{operator: Equal, negated: true}
	case "<", `\<`, "-lt":
		return relation{operator: Less, asText: word != "-lt"}
	case ">", `\>`, "-gt":
		return relation{operator: Greater, asText: word != "-gt"}
	case "<=", "-le":
		return relation{operator: LessOrEqual}
	case ">=", "-ge":
		return relation{operator: GreaterOrEqual}
	}
	return relation{}
}
