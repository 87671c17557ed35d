//go:build unix

package transform_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

// Each of these shapes tempts a search of all earlier scopes or branches for each repetition. The end of the file must still be reached.
func TestHostileScopes(t *testing.T) {
	t.Parallel()
	const repetitions, members = 2000, "namespace n0 { int cudaFree; struct B0 { int cudaSuccess; }; }\n"
	for name, parts := range map[string][3]string{
		"else-if":            {"void f() { if (a) {}", "else if (int cudaFree = @) g(cudaFree);\n", "}"},
		"macros":             {"", "REGISTER(a * cudaFree, @)\n", ";"},
		"chain of usings":    {"", "namespace n$ { using namespace n@; int a = cudaFree; }\n", ""},
		"chain of imports":   {"", "namespace n$ { using n@::cudaFree; int a = cudaFree; }\n", ""},
		"cycle of usings":    {"", "namespace n$ { using namespace n@; } namespace n0 { using namespace n$; int a = cudaSuccess; }\n", ""},
		"diamonds":           {"using n0::B0;", "struct L@ : B@ {}; struct B$ : B@, L@ { int a = cudaFree; };\n", ""},
		"aliases":            {"using A = n0::B0;", "struct B$ {}; using A = B$; struct D@ : A { int a = cudaSuccess; };\n", ""},
		"specializations":    {"template <int> struct T {};", "template <> struct T<@> { int cudaFree; }; struct D@ : T<$> { int a = cudaFree; };\n", ""},
		"branches in a list": {"void f(\n", "#if A@\nint warpSize,\n#else\nT *cudaFree,\n#endif\n", "int) {}"},
		"a body in each":     {"void f(int warpSize)\n#if A\n{}\n", "#elif B == @\n{ int cudaFree; }\n", "#endif\n"},
	} {
		t.Run(name, func(t *testing.T) {
			text := members + parts[0] + numberedCopies(repetitions, parts[1]) + parts[2] + "\ncudaStream_t last;"
			if got, _ := convertTree(t, files{"k.cu": text}, transform.ConvertOptions{}); !strings.HasSuffix(got["k.cu"], "\nhipStream_t last;") {
				t.Error("the last line was not converted")
			}
		})
	}
}
