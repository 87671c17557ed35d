package eval

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// Operator is what a condition does with its parts or operands.
type Operator uint8

// The operators.
const (
	Opaque Operator = iota // a test that the reader cannot take apart; Left has its text
	And
	Or
	Not
	IsSet // Left is neither empty nor false
	Equal // Left equals Right, or matches it as a pattern
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// Condition is a test. Conditions share parts, so a walk must remember those that it has seen.
type Condition struct {
	Operator    Operator
	Parts       []*Condition // of And, Or and Not
	Left, Right Operand      // if only one is a literal, it is Right
	AsText      bool         // the operands are ordered as strings, not as numbers
	Loose       bool         // IsSet holds for any defined value, and Equal if Right is one of several items
	Span        source.Span
}

// Operand is the name of a variable, a literal without its quotes, or else an expression as written.
type Operand struct {
	Text    string
	Literal bool
}

// join combines two conditions, either of which may be missing.
func join(operator Operator, a, b *Condition) *Condition {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return &Condition{Operator: operator, Parts: []*Condition{a, b}}
}

func not(c *Condition) *Condition { return &Condition{Operator: Not, Parts: []*Condition{c}} }

// unknown stands for a test that is not in the text, such as one lost to a syntax error.
func unknown() *Condition { return &Condition{} }

// never is false: an Or without parts.
func never() *Condition { return &Condition{Operator: Or} }

// relation is what a language means by one of its operators.
type relation struct {
	operator               Operator
	negated, asText, loose bool
}

// compare records a test of two operands, with a lone literal on the right.
func (r *reader) compare(left Operand, how relation, right Operand, at source.Span) *Condition {
	if left.Literal && !right.Literal && how.operator >= Equal {
		left, right = right, left
		switch how.operator {
		case Less, LessOrEqual:
			how.operator += Greater - Less
		case Greater, GreaterOrEqual:
			how.operator -= Greater - Less
		}
	}
	c := &Condition{Operator: how.operator, Left: left, Right: right, AsText: how.asText, Loose: how.loose, Span: at}
	r.Comparisons = append(r.Comparisons, c)
	if how.negated {
		return not(c)
	}
	return c
}

func (r *reader) isSet(what Operand, at source.Span) *Condition {
	return r.compare(what, relation{operator: IsSet}, Operand{}, at)
}

func (r *reader) opaque(at source.Span) *Condition {
	const longest = 400 // enough to tell what it is about; tests nest, so keeping all of each would be quadratic
	return r.compare(Operand{Text: r.Slice(span(at.Start, min(at.End, at.Start+longest)))}, relation{}, Operand{}, at)
}

// operandOf reads a word in which a dollar sign starts a variable.
func operandOf(word string) Operand {
	word = strings.Trim(word, `"'`)
	if name, length := variableAt(word); name != "" && length == len(word) {
		return Operand{Text: name}
	}
	return Operand{Text: word, Literal: !strings.ContainsAny(strings.TrimSuffix(word, "$"), "$`")}
}

// testSyntax is a language whose tests are a list of words, as those of CMake and of the shell are.
type testSyntax struct {
	logical func(word string) Operator // And, Or or Not; otherwise Opaque
	simple  func(words []source.Span) *Condition
}

// test reads such a list. Parentheses are words of their own.
func (r *reader) test(words []source.Span, syntax testSyntax, depth int) *Condition {
	const deepest = 20
	if len(words) == 0 || depth > deepest {
		return unknown()
	}
	for _, operator := range []Operator{Or, And} {
		if parts := r.splitAt(words, operator, syntax); len(parts) > 1 {
			joined := &Condition{Operator: operator}
			for _, part := range parts {
				joined.Parts = append(joined.Parts, r.test(part, syntax, depth+1))
			}
			return joined
		}
	}
	switch first := r.Slice(words[0]); {
	case syntax.logical(first) == Not:
		return not(r.test(words[1:], syntax, depth+1))
	case first == "(" && r.Slice(words[len(words)-1]) == ")":
		return r.test(words[1:len(words)-1], syntax, depth+1)
	}
	return syntax.simple(words)
}

func (r *reader) splitAt(words []source.Span, operator Operator, syntax testSyntax) (parts [][]source.Span) {
	first, open := 0, 0
	for i, word := range words {
		switch text := r.Slice(word); {
		case text == "(":
			open++
		case text == ")":
			open--
		case open == 0 && syntax.logical(text) == operator:
			parts, first = append(parts, words[first:i]), i+1
		}
	}
	return append(parts, words[first:])
}

func spanOf(words []source.Span) source.Span { return span(words[0].Start, words[len(words)-1].End) }
