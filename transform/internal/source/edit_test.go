package source_test

import (
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func TestApply(t *testing.T) {
	const text = "0123456"
	whole := source.Span{End: len(text)}
	edits := []source.Edit{source.Insert(4, ")"), {Span: source.Span{Start: 2, End: 4}, Text: "x"}, source.Insert(2, "f"), source.Insert(2, "(")}
	source.SortEdits(edits)
	if got, err := source.Apply(text, whole, edits); got != "01f(x)456" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	edits = append(edits, source.Insert(3, "inside"))
	source.SortEdits(edits)
	if got, err := source.Apply(text, whole, edits); err == nil {
		t.Errorf("overlapping edits give %q", got)
	}
}
