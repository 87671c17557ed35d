package token_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Each text has a name "declared", and the names "yes" and "no" where a build can or cannot read it too.
func TestWhatIsReadTogether(t *testing.T) {
	for _, text := range []string{
		"declared\n#if A\nyes\n#else\nyes\n#endif\nyes",
		"#if A\ndeclared yes\n#elif B\nno\n#else\nno\n#endif\nyes",
		"#if A\n#if B\ndeclared\n#else\nno\n#endif\nyes\n#else\n#if C\nno\n#endif\n#endif\nyes",
		"#if 0\ndeclared yes\n#endif\nno",
		"#if 0\n#else\ndeclared\n#endif\nyes",
		"#if A\ndeclared\n#else\nyes", // without an #endif it is no group
	} {
		f, err := token.Scan(&source.File{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		declared := f.IndexAt(strings.Index(text, "declared"))
		read := token.Union(f.ReadWith(declared, token.Range{First: declared + 1, Last: f.Len() - 1}))
		for use := range f.Uses("yes", "no") {
			if want := f.Is(use, "yes"); f.MayReadBoth(declared, use) != want || read.Contains(use) != want {
				t.Errorf("%q: token %d: want %t", text, use, want)
			}
		}
	}
}
