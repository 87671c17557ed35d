package source_test

import (
	"slices"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

func TestIgnoreCoversOneLine(t *testing.T) {
	for text, want := range map[string]int{
		"x; // hipshift: ignore a, b -- c\ny;":                      1,
		"/* hipshift: ignore a b */ x;\ny;":                         1,
		source.ByteOrderMark + "// hipshift: ignore a,b\r\nx;":      2,
		"  // hipshift: ignore a, b -- the reason\r// goes on\rx;":  3,
		"#define M \\\n /* hipshift: ignore a, b -- c */ \\\n x;\n": 3,
	} {
		f, err := token.Scan(&source.File{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		got := source.ReadSuppressions(f.Source, f.Comments).Ignores
		if len(got) != 1 || got[0].Target != want || !slices.Equal(got[0].Rules, []string{"a", "b"}) {
			t.Errorf("%q gives %+v, want a and b on line %d", text, got, want)
		}
	}
}
