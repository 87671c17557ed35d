package source

import (
	"cmp"
	"fmt"
	"slices"
)

// Edit replaces a span of the original text.
type Edit struct {
	Span
	Text string
}

// Insert returns an edit that adds text at an offset.
func Insert(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// SortEdits orders edits by position. Insertions at one offset keep their order,
// and come before a replacement that starts there.
func SortEdits(edits []Edit) {
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
}

// Apply returns a span of text with the edits made. They must be sorted, and it rejects overlaps.
func Apply(text string, within Span, edits []Edit) (string, error) {
	if len(edits) == 0 {
		return text[within.Start:within.End], nil
	}
	out, err := ApplyToBytes(text, within, edits)
	return string(out), err
}

// ApplyToBytes is [Apply] for a caller that needs bytes.
func ApplyToBytes(text string, within Span, edits []Edit) ([]byte, error) {
	size := within.End - within.Start
	for _, edit := range edits {
		size += len(edit.Text)
	}
	out := make([]byte, 0, size)
	at := within.Start
	for _, edit := range edits {
		if edit.Start < at || edit.End > within.End {
			return nil, fmt.Errorf("two changes overlap at byte %d", edit.Start)
		}
		out, at = append(append(out, text[at:edit.Start]...), edit.Text...), edit.End
	}
	return append(out, text[at:within.End]...), nil
}
