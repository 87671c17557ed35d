package syntax_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// marked tokenizes code, and returns the token that follows its "@".
func marked(t *testing.T, code string) (*syntax.File, int) {
	t.Helper()
	tokens, err := token.Scan(&source.File{Text: strings.Replace(code, "@", "", 1)})
	if err != nil {
		t.Fatal(err)
	}
	f := syntax.New(tokens)
	return f, f.IndexAt(strings.Index(code, "@"))
}

func spell(f *syntax.File, r token.Range) string { return strings.Join(f.Texts(r), " ") }

func TestDeclarations(t *testing.T) {
	type declared struct {
		form              syntax.Form
		local             bool
		owner, typ, value string
	}
	for code, want := range map[string]declared{
		"static const unsigned @x = 1 << 2;":                            {typ: "unsigned", value: "1 << 2"},
		"int a[] = {1, 2}, *@x;":                                        {typ: "int"},
		"struct { int a; } @x;":                                         {typ: "struct { int a ; }"},
		"__device__ __forceinline__ T @x(int a) { return a; }":          {typ: "T"},
		"__global__ void __launch_bounds__(256) k(int @x) {}":           {form: syntax.Parameter, local: true, typ: "int"},
		`extern "C" { err_t @x(void *); }`:                              {form: syntax.Prototype, typ: "err_t"},
		"struct S { T @x() { return 1; } };":                            {owner: "S", typ: "T"},
		"static __any_inline__ uint32_t @x(const a::b c) { return 1; }": {typ: "uint32_t"},
		"MY_API err_t *@x(int a);":                                      {form: syntax.Prototype, typ: "err_t"},
		"err_t CALLBACK @x(int a);":                                     {form: syntax.Prototype, typ: "err_t"},
		"void f() { const DWORD @x = 1; }":                              {local: true, typ: "DWORD", value: "1"},
		"MY_API err_t CALLBACK @x(int a) {}":                            {typ: "err_t"},
		"struct @x;":                                                    {form: syntax.Prototype},
		"typedef struct S *@x;":                                         {form: syntax.Alias, typ: "S"},
		"typedef void (*@x)(int);":                                      {form: syntax.Alias, typ: "void"},
		"using @x = a::b<int>;":                                         {form: syntax.Alias, typ: "a :: b < int >"},
		"#define @x(a) a + 1\n":                                         {form: syntax.Macro, value: "a + 1"},
		"#define F(@x) x\n":                                             {form: syntax.Parameter, local: true},
		"#define F int @x = 1;\n":                                       {local: true, typ: "int", value: "1"},
		"enum { a, @x = 2 };":                                           {},
		"enum class E : int { @x };":                                    {owner: "E"},
		"namespace a { namespace { int @x; } }":                         {owner: "a::(anonymous)", typ: "int"},
		"struct __align__(8) S final : B { public: int @x = 3; };":      {owner: "S", typ: "int", value: "3"},
		"void f() { k<<<1, 2>>>(); auto @x = g(); }":                    {local: true, typ: "auto", value: "g ( )"},
		"void f() { for (int @x = 0;;) {} }":                            {local: true, typ: "int", value: "0"},
		"void f() { for (auto &@x : all) {} }":                          {local: true, typ: "auto"},
		"template <int @x> void f() {}":                                 {form: syntax.TemplateParameter, local: true, typ: "int"},
		"#if A\nstatic\n#endif\nint @x;":                                {typ: "int"},
	} {
		f, i := marked(t, code)
		d, ok := f.Declaration(i)
		if got := (declared{d.Form, d.IsLocal(), d.Scope, spell(f, d.Type), spell(f, d.Value)}); !ok || got != want {
			t.Errorf("%s: got %+v (%t), want %+v", code, got, ok, want)
		}
	}
}

func TestUsesAreNoDeclarations(t *testing.T) {
	for _, code := range []string{
		"@x a;", "int a = b * @x;", "int a[2 * @x];", "void f(int a = b & @x);", "void f() { return @x(1); }", "void f() { g(a * @x); }",
		"void f() { T t(a & @x); }", "void f() { if (a > @x) {} }", "using namespace @x;", "namespace a = @x;", "struct @x *p;",
		"int a[] = {b, @x};", "auto a = T{b, @x};", "void f() { a = b && @x; }", "#if A && @x\n", "struct S : public @x {};",
	} {
		f, i := marked(t, code)
		if d, ok := f.Declaration(i); ok {
			t.Errorf("%s: taken for %+v", code, d)
		}
	}
}

func TestNearestDeclaration(t *testing.T) {
	for code, value := range map[string]string{
		"int x = 1; void f() { int x = 2; { int x = 3; } g(@x); }":              "2",
		"int x = 1; void e() { int x = 2; } void f() { g(@x); int x = 3; }":     "1",
		"void f() { int x = 1; " + strings.Repeat("g(y);", 5000) + " g(@x); }":  "1",
		"namespace a { int x = 1; } namespace b { int x = 2; } void f() {@x; }": "",
	} {
		f, i := marked(t, code)
		if d, ok := f.NearestDeclaration(i); ok != (value != "") || ok && spell(f, d.Value) != value {
			t.Errorf("%.80s: got %q (%t), want %q", code, spell(f, d.Value), ok, value)
		}
	}
}
