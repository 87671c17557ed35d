package eval

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func (r cmakeReader) condition(command *outline.Node) *Condition {
	return r.test(command.Child(outline.Test).Spans(outline.Argument), testSyntax{cmakeLogic, r.simpleTest}, 0)
}

func cmakeLogic(word string) Operator {
	switch word {
	case "AND":
		return And
	case "OR":
		return Or
	case "NOT":
		return Not
	}
	return Opaque
}

func (r cmakeReader) simpleTest(words []source.Span) *Condition {
	at := spanOf(words)
	subject := func(word source.Span) Operand {
		text := r.Slice(word)
		if outline.StartsAsName(text) { // without quotes, a name is its variable
			return Operand{Text: withoutEnv(text)}
		}
		return operandOf(text)
	}
	switch {
	case len(words) == 1:
		return r.isSet(subject(words[0]), at)
	case len(words) == 2 && r.Slice(words[0]) == "DEFINED":
		return r.compare(subject(words[1]), relation{operator: IsSet, loose: true}, Operand{}, at)
	case len(words) == 3:
		if meaning := cmakeRelation(r.Slice(words[1])); meaning.operator != Opaque {
			left, right := subject(words[0]), operandOf(r.Slice(words[2]))
			if left.Literal {
				right = subject(words[2])
			}
			return r.compare(left, meaning, right, at)
		}
	}
	return r.opaque(at)
}

func cmakeRelation(word string) relation {
	word, asText := strings.CutPrefix(strings.TrimPrefix(word, "VERSION_"), "STR")
	switch word {
	case "EQUAL", "MATCHES":
		return relation{operator: Equal}
	case "LESS":
		return relation{operator: Less, asText: asText}
	case "LESS_EQUAL":
		return relation{operator: LessOrEqual, asText: asText}
	case "GREATER":
		return relation{operator: Greater, asText: asText}
	case "GREATER_EQUAL":
		return relation{operator: GreaterOrEqual, asText: asText}
	}
	return relation{}
}
