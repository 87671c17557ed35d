package header

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDeclarations(t *testing.T) {
	for text, want := range map[string]string{
		`#define A(x) x`: "macro A",
		"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(int a);\n#ifdef __cplusplus\n}\n#endif": "function f/1",
		`DEPRECATED(why) API status f(void (*g)(int, int), pair<int, int> b = {});`:                "function f/2",
		`inline struct extent make(int w) { return {w}; } int g();`:                                "function make/1, function g/0",
		`typedef enum E_enum { A = 1 << 2, B } E;`:                                                 "tag E_enum, alias E, enumerator A, enumerator B",
		`typedef struct { int a, b[2]; union { int c; }; } S, *P;`:                                 "alias S, alias P, variable S::a, variable S::b, variable S::c",
		`typedef void (CALL *callback)(int x); struct opaque;`:                                     "alias callback, tag opaque",
		`struct ALIGN(16) V : Base<int> { public: static int f(); };`:                              "tag V, function V::f/0",
		`BEGIN namespace n { template <class T, int N = 2> T f(T x) { int y; } using U = int; }`:   "function n::f/1, alias n::U",
		`const int x = f(1); extern "C" int g(int) __attribute__((pure));`:                         "variable x, function g/1",
	} {
		contents, err := Read(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range contents.Declarations {
			line := fmt.Sprintf("%s %s", d.Form, within(d.Scope, d.Name))
			if d.Form == Function {
				line += fmt.Sprintf("/%d", len(d.Parameters))
			}
			got = append(got, line)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\ndeclares %q, want %s", text, got, want)
		}
	}
}

func TestCommentsAndStringsHaveNoWords(t *testing.T) {
	contents, _ := Read(`/* gone */ const char *kept = "gone";`)
	if slices.Contains(contents.Words, "gone") || !slices.Contains(contents.Words, "kept") {
		t.Errorf("the words are %q", contents.Words)
	}
}
