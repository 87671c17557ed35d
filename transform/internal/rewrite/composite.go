package rewrite

import (
	"cmp"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// composite replaces some tokens by a text that has parts of them in it, with those parts converted.
type composite struct {
	span  source.Span
	text  []string // one longer than parts
	parts []token.Range
}

func (e *editor) compose(whole token.Range, text []string, parts []token.Range) {
	e.composites = append(e.composites, composite{e.SpanOf(whole), text, parts})
}

// applyComposites takes the edits inside each composite into it, inner ones first.
func (e *editor) applyComposites() {
	if len(e.composites) == 0 {
		return
	}
	slices.SortFunc(e.composites, func(a, b composite) int { return cmp.Or(a.span.End-b.span.End, b.span.Start-a.span.Start) })
	done, pending := make([]source.Edit, 0, len(e.Edits)), e.Edits
	for _, c := range e.composites {
		for len(pending) > 0 && pending[0].Start < c.span.End {
			done, pending = append(done, pending[0]), pending[1:]
		}
		first := len(done)
		for first > 0 && done[first-1].End > c.span.Start {
			first--
		}
		text := c.text[0]
		for n, part := range c.parts {
			span := e.SpanOf(part)
			inner := slices.DeleteFunc(slices.Clone(done[first:]), func(edit source.Edit) bool { return edit.Start < span.Start || edit.End > span.End })
			converted, _ := source.Apply(e.Source.Text, span, inner) // they lie in the span, and claims keep them apart
			text += converted + c.text[n+1]
		}
		done = append(done[:first], source.Edit{Span: c.span, Text: text})
	}
	e.Edits = slices.Concat(done, pending)
}
