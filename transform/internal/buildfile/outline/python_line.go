package outline

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// pythonLine is a logical line: a simple statement, or the head of a compound one. Finding these is
// a hundred times cheaper than parsing, so the parser can be given only those that a rule needs.
type pythonLine struct {
	source.Span     // from the start of its indentation
	indent      int // bytes
	parent      int // the line that opens its block, or -1
	first       int // for an elif, else or except, the line that starts its statement; otherwise itself
	keyword     string
}

// pythonLines returns the logical lines up to the first top-level statement that starts after an offset.
func pythonLines(text string, until int) (lines []pythonLine) {
	previous := -1
	for at := 0; at < len(text); {
		code := at
		for code < len(text) && (text[code] == ' ' || text[code] == '\t') {
			code++
		}
		end := logicalLineEnd(text, code)
		if code < end && text[code] != '#' {
			line := pythonLine{Span: span(at, end), indent: code - at, first: len(lines), keyword: LeadingName(text[code:end])}
			for ; previous >= 0 && lines[previous].indent >= line.indent; previous = lines[previous].parent {
				switch line.keyword {
				case "elif", "else", "except", "finally":
					line.first = lines[previous].first
				}
			}
			if at > until && previous < 0 && line.first == len(lines) {
				break
			}
			line.parent, previous = previous, len(lines)
			lines = append(lines, line)
		}
		at = end + 1
	}
	return lines
}

func logicalLineEnd(text string, at int) int {
	for open := 0; at < len(text); at++ {
		switch text[at] {
		case '\n':
			if open <= 0 {
				return at
			}
		case '\\':
			at++
		case '#':
			at = lineEnd(text, at) - 1
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		case '"', '\'':
			at = stringEnd(text, at) - 1
		}
	}
	return len(text)
}

func stringEnd(text string, start int) int {
	quote := text[start : start+1]
	if start+2 < len(text) && text[start+1] == quote[0] && text[start+2] == quote[0] {
		quote = text[start : start+3]
	}
	for at := start + len(quote); at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '\n' && len(quote) == 1:
			return at
		case c == quote[0] && strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		}
	}
	return len(text)
}

// PythonStrings returns the string literals of Python or Cython, with their quotes. It parses nothing.
func PythonStrings(file *source.File) []source.Span {
	literals, _ := pythonStrings(file.Text)
	return literals
}

func pythonStrings(text string) (literals, comments []source.Span) {
	for at := 0; at < len(text); at++ {
		switch start := at; text[at] {
		case '#':
			at = lineEnd(text, at) - 1
			comments = append(comments, span(start, at+1))
		case '"', '\'':
			at = stringEnd(text, at) - 1
			literals = append(literals, span(start, at+1))
		}
	}
	return literals, comments
}
