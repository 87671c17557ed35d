package emit

import (
	"cmp"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// applyRebuilds makes one edit of each rebuilt call or statement, with the edits of its parts inside. Inner ones go first.
func (e *emitter) applyRebuilds() {
	if len(e.rebuilds) == 0 {
		return
	}
	slices.SortFunc(e.rebuilds, func(a, b change.Change) int { return cmp.Or(a.At.Last-b.At.Last, b.At.First-a.At.First) })
	done, pending := make([]source.Edit, 0, len(e.edits)), e.edits
	for _, c := range e.rebuilds {
		whole, rebuild := e.SpanOf(c.At), c.Intent.(change.Rebuild)
		for len(pending) > 0 && pending[0].Start < whole.End {
			done, pending = append(done, pending[0]), pending[1:]
		}
		first := len(done)
		for first > 0 && done[first-1].End > whole.Start {
			first--
		}
		text := rebuild.Text[0]
		for n, part := range rebuild.Parts {
			span := e.SpanOf(part)
			inner := slices.DeleteFunc(slices.Clone(done[first:]), func(edit source.Edit) bool { return edit.Start < span.Start || edit.End > span.End })
			converted, _ := source.Apply(e.Source.Text, span, inner) // they lie in the span, and no two changes have one token
			text += converted + rebuild.Text[n+1]
		}
		done = append(done[:first], source.Edit{Span: whole, Text: text})
	}
	e.edits = slices.Concat(done, pending)
}
