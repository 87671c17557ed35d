package eval

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// condition reads a command as a test. Results are kept, because each step of a && b && c needs the test of all before it.
func (r shellReader) condition(n *outline.Node) *Condition {
	if r.conditions[n] == nil {
		r.conditions[n] = r.newCondition(n)
	}
	return r.conditions[n]
}

func (r shellReader) newCondition(n *outline.Node) *Condition {
	syntax := testSyntax{shellLogic, r.simpleTest(false)}
	switch {
	case n.Kind == "list" && len(n.Children) == 3:
		return join(shellLogic(r.Slice(n.Children[1].Span)), r.condition(n.Children[0]), r.condition(n.Children[2]))
	case n.Kind == "negated_command" && len(n.Children) == 2:
		return not(r.condition(n.Children[1]))
	case n.Kind == "subshell" && len(n.Children) == 3:
		return r.condition(n.Children[1])
	case strings.HasPrefix(r.Slice(n.Span), "(("):
		syntax.simple = r.simpleTest(true)
		fallthrough
	case n.Kind == "test_command":
		if words := r.testWords(n, nil); len(words) > 2 {
			return r.test(words[1:len(words)-1], syntax, 0)
		}
	case n.Kind == "command" && r.name(n) == "test":
		return r.test(r.testWords(n, nil)[1:], syntax, 0)
	case n.Kind == "command" && len(n.Children) == 1:
		return r.isSet(Operand{Text: r.name(n)}, n.Span)
	}
	return r.opaque(n.Span)
}

// testWords returns the words of a test. Its tree is of no use, as the grammar gets the precedence wrong.
func (r shellReader) testWords(n *outline.Node, words []source.Span) []source.Span {
	for _, child := range n.Children {
		switch child.Kind {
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

func (r shellReader) operand(word source.Span) Operand { return operandOf(r.Slice(word)) }

func (r shellReader) simpleTest(arithmetic bool) func([]source.Span) *Condition {
	return func(words []source.Span) *Condition {
		at, first := spanOf(words), r.Slice(words[0])
		switch {
		case len(words) == 1, len(words) == 2 && (first == "-n" || first == "-v"):
			return r.isSet(Operand{Text: r.operand(words[len(words)-1]).Text}, at)
		case len(words) == 2 && first == "-z":
			return not(r.isSet(r.operand(words[1]), at))
		case len(words) == 3:
			meaning, left := shellRelation(r.Slice(words[1])), r.operand(words[0])
			meaning.asText = meaning.asText && !arithmetic
			if !meaning.asText && isName(first) {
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
