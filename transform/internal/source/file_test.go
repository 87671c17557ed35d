package source_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func TestPlace(t *testing.T) {
	long := strings.Repeat("é", 2000)
	for before, want := range map[string][2]int{
		"": {1, 1}, source.ByteOrderMark + "a": {1, 2}, "a\nb\r\nc\r\td": {4, 3}, "\r\r\n\n": {4, 1}, "é日\f": {1, 4}, "\xe9\xb0x": {1, 4}, "\n" + long: {2, 2001},
	} {
		f := &source.File{Text: before + "@" + long + "\r\n"}
		place := f.Place(source.Span{Start: len(before), End: len(before) + 1})
		if got := [2]int{place.Line, place.Column}; got != want || place.EndColumn != place.Column+1 {
			t.Errorf("after %.20q: got %v to column %d, want %v", before, got, place.EndColumn, want)
		}
		if shown := []rune(place.Excerpt); shown[place.Column-place.ExcerptColumn] != '@' || shown[len(shown)-1] != 'é' {
			t.Errorf("after %.20q: the excerpt from column %d is %q", before, place.ExcerptColumn, place.Excerpt)
		}
	}
}
