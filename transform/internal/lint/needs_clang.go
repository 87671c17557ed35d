package lint

import (
	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "needs-clang",
		Severity: source.Warning,
		Summary:  "A C++ source reads the project's own operators on vector types, which only clang can tell from HIP's.",
		Why: `HIP has operators on float2 and its kin, and CUDA has none, so projects write their own. ` + "`convert`" + ` marks those
HIPSHIFT_PREFERRED, which lets them win. That is an attribute of clang's. Builds give a .cpp file to the host's compiler,
mostly g++, and there a use of such an operator is ambiguous. The finding's chain names such a file.

If your build compiles C++ with clang, turn this rule off.`,
		Bad: `// in a.cpp, or a header that it includes
#include <cuda_runtime.h>
inline float3 operator*(float3 a, float3 b) { return make_float3(a.x * b.x, a.y * b.y, a.z * b.z); }`,
		Good: `// in a.cpp, or a header that it includes
#include <cuda_runtime.h>
inline float3 multiply(float3 a, float3 b) { return make_float3(a.x * b.x, a.y * b.y, a.z * b.z); }`,
	},
	Applies: WherePorted,
	Cue:     onlyGPUCode,
	Check:   checkPreferredOperators,
})

func checkPreferredOperators(p *Pass) {
	for _, c := range p.Changes.Changes {
		if _, prefers := c.Intent.(change.Prefer); !prefers {
			continue
		}
		if operator := p.Find(c.At, "operator"); operator >= 0 && !p.Is(operator-1, ".", "->") {
			p.Report(token.Range{First: operator, Last: operator + 1}, "only clang prefers this operator to HIP's; in a C++ source that g++ compiles, its uses are ambiguous",
				"compile that source with clang, as by -DCMAKE_CXX_COMPILER=amdclang++, or make the operator a named function").OnlyIf(isForHostCompiler).Cause = "operator"
		}
	}
}

// isForHostCompiler is the test for a unit whose source builds do not give to the GPU's compiler.
func isForHostCompiler(unit *units.Unit) matrix.Set {
	if unit.Source.Language == project.HostSource && !unit.Source.HasKernels {
		return unit.Model.Matrix.ROCm
	}
	return matrix.Set{}
}
