package token_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

func scan(t *testing.T, text string) *token.File {
	t.Helper()
	f, err := token.Scan(&source.File{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"a<<<b>>>c->d<<=1":               "a|<<<|b|>>>|c|->|d|<<=|1",
		"1'000 0x1p-3 1.e+2f a+.5":       "1'000|0x1p-3|1.e+2f|a|+|.5",
		`"a\"//" '"' L'\\' u8"b"c`:       `"a\"//"|'"'|L'\\'|u8"b"|c`,
		"R\"x()\"\n)x\" b":               "R\"x()\"\n)x\"|b",
		"a // b \\\r\n c\rd /*/ e */ f":  "a|d|f",
		"cuda\\\r\nFree":                 "cudaFree",
		"\u00a0a\u00a0µs_µ":              "a|µs_µ",
		"don't\nb'c'":                    "don|'|t|b|'c'",
		"\xef\xbb\xbf\f#include <a//b>c": "#|include|<a//b>|c|",
		"#define A /*\n*/ <b> \\ \nc\nd": "#|define|A|<|b|>|c||d",
		"// \x95\\\na":                   "a",
	} {
		f := scan(t, text)
		if got := strings.Join(f.Texts(token.Range{Last: f.Len() - 1}), "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestEachBranchStartsFromTheSameBrackets(t *testing.T) {
	f := scan(t, "{\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n#define B {\n( } } x")
	if last := f.Len() - 1; f.Partner(0) != last-1 || f.Outer(last) != -1 {
		t.Errorf("the first brace closes at token %d of %d", f.Partner(0), f.Len())
	}
}

func TestNestingLimit(t *testing.T) {
	for opener, limited := range map[string]bool{"(": true, "{": true, "#ifdef A\n": true, "#iffy\n": false, "{(}": false} {
		scan(t, strings.Repeat(opener, token.MaxNesting))
		_, err := token.Scan(&source.File{Text: strings.Repeat(opener, token.MaxNesting+1)})
		if errors.As(err, new(*token.NestingError)) != limited {
			t.Errorf("one more %q gives %v", opener, err)
		}
	}
}

func TestATableOfNumbersIsOneTokenUpToTheNextName(t *testing.T) {
	rows := strings.Repeat("{1, -0x2p+3, {3.5f}},\r\n", 5000)
	f := scan(t, "T a[] = {"+rows+"{4, cudaSuccess}, 5};\n#define A 6\n")
	name := slices.Collect(f.Uses("cudaSuccess"))
	if f.Len() > 300 || len(name) != 1 {
		t.Fatalf("there are %d tokens, and the name is at %v", f.Len(), name)
	}
	if row := f.Outer(name[0]); !f.Is(row+1, "4") || f.Outer(row) != 5 || !f.Is(f.Partner(5)+1, ";") || len(f.Directives) != 1 {
		t.Errorf("after the table come %q", f.Texts(token.Range{First: row, Last: f.Len() - 1}))
	}
	if _, err := token.Scan(&source.File{Text: "{" + rows + "1," + strings.Repeat("{", token.MaxNesting)}); !errors.As(err, new(*token.NestingError)) {
		t.Errorf("a table that is nested too deep gives %v", err)
	}
}
