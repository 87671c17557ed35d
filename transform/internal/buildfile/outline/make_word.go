package outline

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// words splits text at white space. A reference such as $(filter a b,$(C)) is never split.
func (m *makeParser) words(role Role, text source.Span) (words []*Node) {
	for at := text.Start; at < text.End; {
		start := at
		for at < text.End && !m.separates(at) {
			at = m.next(at, text.End)
		}
		if at > start {
			words = append(words, leaf(Word, role, span(start, at)))
		} else {
			at++
		}
	}
	return words
}

func (m *makeParser) separates(at int) bool { return isBlank(m.text[at]) || continuesLine(m.text, at) }

// trimWords takes white space and continuations off both ends of a span.
func (m *makeParser) trimWords(s source.Span) source.Span {
	for s.Start < s.End && m.separates(s.Start) {
		s.Start++
	}
	for s.Start < s.End && m.separates(s.End-1) {
		s.End--
	}
	return s
}

// phrase returns the words of a text as one node. Without words, it is empty and marks where they would be.
func (m *makeParser) phrase(role Role, text source.Span) *Node {
	if words := m.words(Argument, text); len(words) > 0 {
		return branch(Phrase, role, words...)
	}
	return leaf(Phrase, role, span(text.Start, text.Start))
}

// find returns the offset of the first of some characters that is neither escaped nor in a reference, or the end of text.
func (m *makeParser) find(text source.Span, characters string) int {
	at := text.Start
	for at < text.End && strings.IndexByte(characters, m.text[at]) < 0 {
		at = m.next(at, text.End)
	}
	return at
}

// next returns the offset after one character, an escaped # or a whole reference.
func (m *makeParser) next(at, end int) int {
	switch rest := m.text[at:end]; {
	case strings.HasPrefix(rest, `\#`):
		return at + 2
	case strings.HasPrefix(rest, "$("), strings.HasPrefix(rest, "${"):
		return m.referenceEnd(at, end)
	}
	return at + 1
}

// referenceEnd returns the offset after the $(...) or ${...} at start, or end if it is not closed.
func (m *makeParser) referenceEnd(start, end int) int {
	opening, closing := m.text[start+1], byte(')')
	if opening == '{' {
		closing = '}'
	}
	depth := 0
	for at := start + 1; at < end; at++ {
		switch m.text[at] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return end
}

// shellComment returns where the comment of a recipe starts, or the end of the line.
// Make leaves those to the shell, for which # must start a word, outside quotes.
func (m *makeParser) shellComment(line source.Span) int {
	var quote byte
	for at := line.Start; at < line.End; at = m.next(at, line.End) {
		switch c := m.text[at]; {
		case c == '\\' && quote != '\'' && at+1 < line.End:
			at++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && (at == line.Start || strings.IndexByte(" \t\n;@", m.text[at-1]) >= 0):
			return at
		}
	}
	return line.End
}
