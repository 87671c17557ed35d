package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	size := within.End - within.Start
	for _, edit := range edits {
		size += len(edit.Text)
	}
	var out strings.Builder
	out.Grow(size)
	at := within.Start
	for _, edit := range edits {
		if edit.Start < at || edit.End > within.End {
			return "", fmt.Errorf("two changes overlap at byte %d", edit.Start)
		}
		out.WriteString(text[at:edit.Start])
		out.WriteString(edit.Text)
		at = edit.End
	}
	out.WriteString(text[at:within.End])
	return out.String(), nil
}
