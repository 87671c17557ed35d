package outline

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// start returns the offset of a node. The library counts columns in characters, which are bytes here since the text is ASCII.
func (y *yamlParser) start(n *yaml.Node) int {
	return min(y.lineStart(n)+n.Column-1, len(y.text))
}

func (y *yamlParser) lineStart(n *yaml.Node) int { return y.lines[min(n.Line, len(y.lines))-1] }

// nextStart returns where the sibling after the i-th starts, or end for the last.
func (y *yamlParser) nextStart(siblings []*yaml.Node, i, end int) int {
	if i+1 < len(siblings) {
		return min(y.start(siblings[i+1]), end)
	}
	return end
}

// extent finds the text of a scalar, of which the library only tells where it starts.
func (y *yamlParser) extent(n *yaml.Node, around yamlContext) source.Span {
	const prefix = 64 // room for an anchor, a tag and a quote
	start := min(y.start(n), around.end)
	isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	near, _, _ := strings.Cut(y.text[start:min(around.end, start+prefix+len(n.Value))], "\n")
	switch at := strings.Index(near, n.Value); {
	case isBlock:
		first := min(lineEnd(y.text[:around.end], start)+1, around.end)
		return span(first, max(first, y.indentedEnd(n, around)))
	case at >= 0:
		return span(start+at, start+at+len(n.Value))
	case n.Style != 0:
		return y.quoted(start, around.end)
	}
	return y.untilComment(span(start, y.indentedEnd(n, around)))
}

// untilComment ends a scalar without quotes, which cannot hold a comment, before the first.
func (y *yamlParser) untilComment(text source.Span) source.Span {
	for at := text.Start + 1; at < text.End; at++ {
		if y.text[at] == '#' && isBlank(y.text[at-1]) {
			return y.trim(span(text.Start, at))
		}
	}
	return y.trim(text)
}

// indentedEnd returns the end of a scalar that takes all lines below it that are indented further.
func (y *yamlParser) indentedEnd(n *yaml.Node, around yamlContext) int {
	text := y.text[:around.end]
	first := y.text[y.lineStart(n):y.start(n)]
	indent := max(around.keyColumn-1, len(first)-len(strings.TrimLeft(first, " ")))
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || indent == n.Column-1 {
		indent = min(indent, n.Column-2)
	}
	end := lineEnd(text, min(y.start(n), around.end))
	for end < len(text) {
		next := text[end+1 : lineEnd(text, end+1)]
		if body := strings.TrimLeft(next, " "); body != "" && len(next)-len(body) <= indent {
			break
		}
		end += 1 + len(next)
	}
	return end
}

// quoted returns what lies between the quote at start and its partner.
func (y *yamlParser) quoted(start, end int) source.Span {
	if start == end || y.text[start] != '"' && y.text[start] != '\'' {
		return span(start, start)
	}
	quote := y.text[start]
	for at := start + 1; at < end; at++ {
		switch {
		case quote == '"' && y.text[at] == '\\', quote == '\'' && strings.HasPrefix(y.text[at:], "''"):
			at++
		case y.text[at] == quote:
			return span(start+1, at)
		}
	}
	return span(start, start)
}
