package outline

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// makefile returns a node for each line with its continuations, and one for all lines of a define.
// The list is flat: ifeq and endif are commands, and a rule's recipes follow it.
func (p *parser) makefile() []*Node {
	m := &makeParser{parser: p}
	for at := 0; at < len(p.text); {
		end := lineEnd(p.text, at)
		for end < len(p.text) && end > at && p.text[end-1] == '\\' {
			end = lineEnd(p.text, end+1)
		}
		m.line(span(at, end))
		at = end + 1
	}
	return m.nodes
}

type makeParser struct {
	*parser
	nodes  []*Node
	define *Node // the one that is open
	inRule bool  // a line that starts with a tab is a recipe
}

func (m *makeParser) line(line source.Span) {
	isRecipe := m.inRule && strings.HasPrefix(m.slice(line), "\t")
	comment := m.find(line, "#")
	if isRecipe || m.define != nil {
		comment = m.shellComment(line)
	}
	if comment < line.End {
		m.comments = append(m.comments, span(comment, line.End))
	}
	line = m.trimWords(span(line.Start, comment))
	keyword := LeadingName(m.slice(line))
	switch {
	case line.Start == line.End:
	case m.define != nil:
		m.continueDefine(line, keyword)
	case isRecipe:
		m.nodes = append(m.nodes, branch(Recipe, "", m.words(Argument, line)...))
	case keyword == "define":
		m.define = branch(Define, "", m.directive(line))
		m.nodes = append(m.nodes, m.define)
	case isMakeConditional(keyword), keyword == "else", keyword == "endif":
		m.nodes = append(m.nodes, m.directive(line))
	default:
		statement := m.statement(line)
		m.nodes, m.inRule = append(m.nodes, statement), statement.Kind == Rule
	}
}

func (m *makeParser) continueDefine(line source.Span, keyword string) {
	define := m.define
	define.End = line.End
	if keyword == "endef" {
		define.Children, m.define = append(define.Children, m.directive(line)), nil
	} else {
		define.Children = append(define.Children, m.phrase(Body, line))
	}
}

func isMakeConditional(word string) bool {
	return slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, word)
}

// directive reads a line that starts with a keyword. In "else ifeq ...", the ifeq is the Body of the else.
func (m *makeParser) directive(line source.Span) *Node {
	keyword := LeadingName(m.slice(line))
	name := leaf(Word, Name, span(line.Start, line.Start+len(keyword)))
	switch rest := m.trimWords(span(name.End, line.End)); {
	case rest.Start == rest.End:
		return branch(Command, "", name)
	case isMakeConditional(keyword):
		return branch(Command, "", name, m.condition(keyword, rest))
	case keyword == "else" && isMakeConditional(LeadingName(m.slice(rest))):
		body := m.directive(rest)
		body.Role = Body
		return branch(Command, "", name, body)
	default:
		return branch(Command, "", append([]*Node{name}, m.words(Argument, rest)...)...)
	}
}

// condition reads NAME, (left,right) or "left" "right". Any other text is only Arguments.
func (m *makeParser) condition(keyword string, text source.Span) *Node {
	if strings.HasSuffix(keyword, "def") {
		return branch(Condition, Test, m.phrase(Left, text))
	}
	if m.text[text.Start] == '(' && m.text[text.End-1] == ')' {
		if comma := m.find(text, ","); comma < text.End {
			return branch(Condition, Test,
				leaf(Punctuation, "", span(text.Start, text.Start+1)), m.phrase(Left, span(text.Start+1, comma)),
				leaf(Punctuation, "", span(comma, comma+1)), m.phrase(Right, span(comma+1, text.End-1)),
				leaf(Punctuation, "", span(text.End-1, text.End)))
		}
	}
	words := m.words(Argument, text)
	if len(words) == 2 {
		return branch(Condition, Test, m.phrase(Left, words[0].Span), m.phrase(Right, words[1].Span))
	}
	return branch(Condition, Test, words...)
}

// statement reads an assignment, a rule, or a line such as "include a.mk" or "$(error text)".
func (m *makeParser) statement(line source.Span) *Node {
	if assignment := m.assignment(line); assignment != nil {
		return assignment
	}
	if colon := m.find(line, ":"); colon < line.End {
		operator := span(colon, line.End-len(strings.TrimLeft(m.text[colon:line.End], ":")))
		return branch(Rule, "", slices.Concat(m.words(Target, span(line.Start, colon)),
			[]*Node{leaf(Punctuation, Operator, operator)}, m.words(Argument, span(operator.End, line.End)))...)
	}
	words := m.words(Argument, line)
	words[0].Role = Name
	for _, word := range words {
		m.findEval(word)
	}
	return branch(Command, "", words...)
}

// assignment returns nil for a line that is none. Words such as export and override are Arguments.
func (m *makeParser) assignment(line source.Span) *Node {
	equals := m.find(line, "=")
	if equals == line.End {
		return nil
	}
	left := span(line.Start, line.Start+len(strings.TrimRight(m.text[line.Start:equals], "+?:!")))
	var children []*Node
	if colon := m.find(left, ":"); colon < left.End {
		if m.find(span(colon, left.End), ";") < left.End {
			return nil // a rule with its recipe on the same line
		}
		children = append(m.words(Target, span(left.Start, colon)), leaf(Punctuation, "", span(colon, colon+1)))
		left.Start = colon + 1
	}
	names := m.words(Argument, left)
	if len(names) == 0 {
		return nil
	}
	names[len(names)-1].Role = Name
	return branch(Assignment, "", slices.Concat(children, names,
		[]*Node{leaf(Punctuation, Operator, span(left.End, equals+1)), m.phrase(Value, span(equals+1, line.End))})...)
}

// findEval makes the assignment in a word such as $(foreach a,$(ALL),$(eval FLAGS += $(a))) a child of that word.
func (m *makeParser) findEval(word *Node) {
	const opening = "$(eval "
	if at := strings.Index(m.slice(word.Span), opening); at >= 0 {
		start := word.Start + at
		end := m.referenceEnd(start, word.End) - 1
		if assignment := m.assignment(span(start+len(opening), max(start+len(opening), end))); assignment != nil {
			word.Children = []*Node{assignment}
		}
	}
}
