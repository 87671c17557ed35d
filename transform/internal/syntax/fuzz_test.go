package syntax_test

import (
	"testing"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// FuzzQuestions asks every question at every token. None may panic, and no answer may depend on those before it.
func FuzzQuestions(f *testing.F) {
	for _, seed := range []string{
		"namespace a::b { inline namespace v { int x; } namespace { using ::x; } using namespace v; namespace c = a; int y = b::x; }",
		"template <class T = U *, int x> struct API S : T, B<x>::C { API __device__ S(int (x)) try : a{x}, b(x) {} catch (T &x) {} using A = S; int x; };",
		"template <> struct S<int> {}; typedef struct { union { int x; }; } N; struct N::I : S<N> {}; M(a) M(b) API N::operator int() { return x; }",
		"void f(T &x = {}) { l: if (auto [x, y] = g(); x) EACH(a) {} else for (; T *x = 0;) do int (*x)(long); while (x); k<<<1, x>>>([x{1}] __device__ {}); }",
		"#if A\nvoid f(int x) {\n#elif 0\n__device__ void f(\n#if B\nT *x\n#endif\n) {\n#else\nstruct D : B {\n#endif\nx; }\nenum class E : int { x, y = x };",
		"#define M(a) using namespace n; int x = a; struct S { int x; }; for (int x;;)\nM(1) int operator()(int S::*x);",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		tokens, err := token.Scan(&source.File{Text: code})
		if err != nil || tokens.Len() > 200 {
			t.Skip()
		}
		type answers struct {
			declaration        syntax.Declaration
			space              syntax.Space
			onDevice, declares bool
		}
		ask := func(file *syntax.File, i int) (a answers) {
			a.declaration, a.declares = file.Declaration(i)
			a.space, a.onDevice = file.SpaceOf(i), file.RunsOnlyOnDevice(i)
			return a
		}
		forwards, backwards := syntax.New(tokens), syntax.New(tokens)
		var members []syntax.Member
		first := make([]answers, tokens.Len())
		for i := range first {
			if first[i] = ask(forwards, i); first[i].declaration.Scope != "" {
				members = append(members, syntax.Member{Scope: first[i].declaration.Scope, At: first[i].declaration.KnownAfter})
			}
		}
		lookup := forwards.NewLookup(forwards.Imports())
		lookup.Declare("x", members)
		for i := len(first) - 1; i >= 0; i-- {
			if tokens.Kind(i) != token.Identifier || !tokens.InCode(i) {
				continue
			}
			if again := ask(backwards, i); again != first[i] {
				t.Errorf("token %d gives %+v, and in the other order %+v", i, first[i], again)
			}
			lookup.Hides(i, "x", -1)
			lookup.FindsToolkit(i)
			lookup.NamesClassWith(token.At(i), "x")
			forwards.DeclarationOf(i)
			forwards.IsImported(i)
			forwards.IsLabel(i)
			forwards.NeedsConstant(i)
			forwards.DestinationOf(i)
			forwards.Statement(i)
		}
	})
}
