package transform_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

// bindingCases are small programs in which an "@" marks each use of the toolkit's. A "|" ends a header, which the rest includes.
var bindingCases = map[string]string{
	"alias template":                 "template <class cudaStream_t> using A = cudaStream_t; @cudaStream_t s;",
	"default of a template's type":   "template <class cudaStream_t = const @cudaStream_t *> void f(cudaStream_t);",
	"pointer to a function":          "void f() { int (*cudaFree)(long) = 0; cudaFree(0); } int (*p)(Int *warpSize); int a = @warpSize;",
	"prototype with such parameters": "int f(Int &warpSize, int (*cudaFree)(long)); int a = @warpSize;",
	"pointer to a member":            "int f(int Pair::*warpSize) { return pair.*warpSize; }",
	"name in parentheses":            "int f(int (warpSize), int (@cudaStream_t)) { int (cudaSuccess); return warpSize + cudaSuccess; }",
	"cast in arguments":              "void f() { Number n(int(@warpSize) + 1); plain = int(@warpSize); }",
	"variable in its initializer":    "void f() { int warpSize(warpSize); }",
	"captures":                       "auto f = [warpSize{@warpSize}, cudaSuccess(@cudaSuccess)] { return warpSize + cudaSuccess; };",
	"default argument in braces":     "int f(Int &warpSize, Pair p = {}) { return warpSize; }",
	"call operator":                  "struct S { int operator()(@cudaStream_t, Int &warpSize) { return warpSize; } using cudaStream_t = int; };",
	"after a label":                  "void f() { again: Int warpSize(plain); take(warpSize, 0); goto again; }",
	"after a qualifier":              "__device__ ::@cudaStream_t f();",

	"condition of a for":        "void f() { for (; Function *cudaFree = 0;) cudaFree(0); @cudaFree(0); }",
	"product in such a one":     "void f() { for (int a = 0, b = @warpSize; int c = plain * @warpSize; @warpSize) plain = (plain ? b : @warpSize); }",
	"product in a condition":    "void f() { if (plain * @warpSize) FOREVER { take(@warpSize, 0); } }",
	"declaration under an if":   "void f() { if (plain) int warpSize = 1; else Int warpSize{2}; take(@warpSize, 0); }",
	"do under an if":            "void f() { if (int warpSize = 1) do take(0, 0); while (warpSize); else take(warpSize, 0); take(@warpSize, 0); }",
	"macros that open loops":    "void f() { for (int warpSize = 0;;) FOR_EACH(a, 2) FOR_EACH(b, 2) { take(warpSize, 0); } (void)@warpSize; }",
	"loop macro before an else": "void f() { if (auto [warpSize, b] = pair; b) FOR_EACH(a, b * 2) plain = 0; else { plain = warpSize; } (void)@warpSize; }",
	"call after a macro":        "void f() { TRACE @cudaFree(0); if (plain) {} else { TRACE @cudaFree(0); } }",
	"macros before a namespace": "namespace n { int warpSize; } REGISTER(a) REGISTER(b) namespace n { int c = warpSize; }",
	"macro before a global":     "REGISTER(a) ::@CUdevice f(Int &warpSize);",
	"macro after a name":        "void f() { Int CUDA_ERROR_INVALID_VALUE UNUSED = 1; take(CUDA_ERROR_INVALID_VALUE, 0); }",
	"macro before a conversion": "struct S { int warpSize; operator int(); }; HOST_DEVICE S::operator int() { return warpSize; }",

	"other branch":      "void f() {\n#if VARIANT\nint warpSize;\n#else\ntake(@warpSize, 0);\n#endif\n}",
	"disabled branch":   "void f() {\n#if 0\nint warpSize;\n#endif\ntake(@warpSize, 0); }",
	"branches of bases": "struct B { int warpSize; }; struct D\n#if VARIANT\n: B\n#else\n: public B\n#endif\n{ int f(Int &cudaSuccess) { return warpSize + cudaSuccess; } };",

	"before a member":           "struct S { @cudaStream_t a; void f() { cudaStream_t b; } int c = sizeof(cudaStream_t); typedef int cudaStream_t; };",
	"member of its own name":    "struct S { @cudaStream_t cudaStream_t; }; namespace n { enum { cudaSuccess = @cudaSuccess }; }",
	"static members":            "struct S { static int warpSize, a; }; int S::a = warpSize, b = @warpSize;",
	"nested class out of line":  "struct S { typedef int CUdevice; struct I; }; struct S::I : Box<CUdevice> { CUdevice a; };",
	"same last name":            "namespace n { struct B { int warpSize; }; } struct B {}; struct D : B { int a = @warpSize; }; struct E : n::B { int a = warpSize; };",
	"class through a directive": "namespace n { struct S { int warpSize, f(); }; } using namespace n; int S::f() { return warpSize; }",
	"dependent base":            "template <class X> struct B { int warpSize; }; template <class X> struct M : B<X> { int a = @warpSize; }; struct D : M<int> { int b = warpSize; };",
	"base inside a template":    "template <class X> struct O { struct B { int warpSize; }; struct D : B { int a = @warpSize; }; };",
	"base as an argument":       "struct B { int warpSize; }; template <class X> struct M : X {}; struct D : M<B> { int a = warpSize; };",
	"alias by branch":           "struct A {}; struct B { int warpSize; };\n#if VARIANT\nusing C = A;\n#else\nusing C = B;\n#endif\nstruct D : C {\n#if !VARIANT\nint a = warpSize;\n#endif\n};",
	"specialization":            "template <class X> struct S { int warpSize; }; template <> struct S<int> { int a = @warpSize; };",
	"base's own name":           "namespace n { struct cudaStream_t {}; } struct D : n::cudaStream_t { cudaStream_t *p; };",
	"enumerator of an own type": "namespace n { enum class cudaStream_t { cudaSuccess }; auto a = cudaStream_t::cudaSuccess; }",

	"anonymous namespace":     "int a = @cudaFree(0); namespace { int cudaFree(long); int b = cudaFree(0L) + ::@cudaFree(0); }",
	"inline namespace":        "namespace n { inline namespace v { namespace d { int warpSize; } } namespace d { int a = warpSize; } }",
	"inline before anonymous": "namespace n { namespace { namespace d { int cudaFree(long); } } inline namespace v { namespace d {} } } using namespace n::d; int a = @cudaFree(0);",
	"directive in a branch":   "namespace n { namespace m { int warpSize; }\n#if VARIANT\nusing namespace m;\n#else\nint a = @warpSize;\nusing namespace m;\nint b = warpSize;\n#endif\n}",
	"directive in a block":    "namespace n { namespace m { int warpSize; } void f() { { using namespace m; take(warpSize, 0); } take(@warpSize, 0); } }",
	"toolkit imported":        "namespace n { int cudaFree(long); namespace m { using ::@cudaFree; int a = @cudaFree(0); } } int b = n::m::@cudaFree(0) + n::cudaFree(0);",
	"imported over a local":   "void f(int cudaSuccess) { { using ::@cudaSuccess; take(@cudaSuccess, 0); { int cudaSuccess = 1; take(cudaSuccess, 0); } } }",

	"imported by a header":      "namespace n { using ::@cudaFree; } using n::@cudaFree;|int a = n::@cudaFree(0) + @cudaFree(0);",
	"bases across headers":      "struct A { int warpSize; };|struct B : A {};|struct C : B { int a = warpSize; }; int b = @warpSize;",
	"header that needs another": "struct A { int warpSize; };|struct B : A { int a = warpSize; };|",
}

// caseFiles splits a case into its files. The source includes each header, and they include nothing.
func caseFiles(code string) files {
	tree, parts, includes := files{}, strings.Split(code, "|"), ""
	for n, header := range parts[:len(parts)-1] {
		name := string(rune('a'+n)) + ".cuh"
		tree[name], includes = header+"\n", includes+`#include "`+name+"\"\n"
	}
	tree[mainFile] = includes + parts[len(parts)-1] + "\n"
	return tree
}

func TestBindingCases(t *testing.T) {
	t.Parallel()
	marked := regexp.MustCompile(`@\w+`)
	for name, code := range bindingCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			converted, _ := convertTree(t, caseFiles(strings.ReplaceAll(code, "@", "")), transform.ConvertOptions{Options: transform.Options{Warp: "32"}})
			for path, text := range caseFiles(marked.ReplaceAllStringFunc(code, func(use string) string { return hipSpellings[use[1:]] })) {
				if got, want := eitherSpelling.FindAllString(converted[path], -1), eitherSpelling.FindAllString(text, -1); strings.Join(got, " ") != strings.Join(want, " ") {
					t.Errorf("got\n%s\nwant\n%s", converted[path], text)
				}
			}
			// With only HIP's names, a use of the toolkit's that lacks its mark does not compile.
			t.Run("compiled", func(t *testing.T) {
				if rejection := rejectionAsHIP(t, converted); rejection != "" {
					t.Error(rejection)
				}
			})
		})
	}
}

// A search gives up after some hundred scopes. It must not take that for the absence of a member.
func TestBindingPastTheLimitIsLeftAlone(t *testing.T) {
	t.Parallel()
	var code strings.Builder
	code.WriteString("struct B0 { int cudaSuccess; };\n")
	for n := range 1000 {
		fmt.Fprintf(&code, "struct B%d : B%d { int a = cudaSuccess; };\n", n+1, n)
	}
	if converted, _ := convertTree(t, files{mainFile: code.String()}, transform.ConvertOptions{}); strings.Contains(converted[mainFile], "hipSuccess") {
		t.Error("an inherited member was converted")
	}
}

func TestBindingInFilesIncludedInsideBraces(t *testing.T) {
	t.Parallel()
	const use = "int a = cudaSuccess;\n"
	converted, _ := convertTree(t, files{
		mainFile: "void f(int cudaSuccess) {\n#include \"local.h\"\n}\nvoid g() {\n#include \"toolkit.h\"\n}\n" +
			"template <int cudaSuccess> int h() {}\n#include \"toolkit.h\"\n;\n" +
			"struct S {\n#include \"member.h\"\nint cudaSuccess; };\n",
		"local.h": use, "member.h": use, "toolkit.h": use,
	}, transform.ConvertOptions{})
	for name, want := range map[string]bool{"local.h": false, "member.h": false, "toolkit.h": true} {
		if strings.Contains(converted[name], "hipSuccess") != want {
			t.Errorf("%s is now %q", name, converted[name])
		}
	}
}
