package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "inline-ptx",
		Severity: source.Error,
		Summary:  "The ROCm build compiles NVIDIA assembly.",
		Why: `PTX is NVIDIA's instruction set, and the AMD back end cannot assemble it. ` + "`convert`" + ` replaces the one-line
statements that have an exact equivalent; the rest need a portable branch.

It is a warning in a header's function whose operands are all "r" or "n": that compiles until some kernel calls the function.`,
		Bad: `__device__ float recip(float x) {
  float r;
  asm("rcp.approx.f32 %0, %1;" : "=f"(r) : "f"(x));
  return r;
}`,
		Good: `__device__ float recip(float x) {
#ifdef __HIP_PLATFORM_AMD__
  return 1.0f / x;
#else
  float r;
  asm("rcp.approx.f32 %0, %1;" : "=f"(r) : "f"(x));
  return r;
#endif
}`,
	},
	Cue:   hasWord(analysis.AsmKeywords...),
	Check: checkPTX,
})

func checkPTX(p *Pass) {
	for i := range p.Uses(analysis.AsmKeywords...) {
		a, ok := p.AssemblyAt(i)
		if !ok || !p.Changes.Untouched(i) || !a.IsPTX() && !p.mustBePTX(a) {
			continue
		}
		c := p.Report(token.Range{First: i, Last: a.Open - 1}, "inline PTX cannot be assembled for an AMD GPU",
			"add a branch for __HIP_PLATFORM_AMD__ with portable C++ or an __builtin_amdgcn intrinsic")
		if c.Library = "device"; p.Node.Language == project.Header && !p.Ported() && c.Macro == "" && !p.hasConstraint(a, nvidiaConstraints) {
			c.Severity = source.Warning
			c.Message += "; the build fails once a kernel calls this function"
		}
	}
}

// mustBePTX reports whether assembly that macros build is PTX all the same: in code that has only ever run on NVIDIA GPUs, any device assembly is.
func (p *Pass) mustBePTX(a analysis.Assembly) bool {
	return p.Ported() && !p.hasConstraint(a, amdConstraints) && p.Shared(a.First) &&
		(strings.TrimSpace(a.Template) != "" || p.Kind(a.Open+1) == token.Identifier) &&
		!strings.Contains(a.Template, "v_") && !strings.Contains(a.Template, "s_") && p.RunsOnlyOnDevice(a.First)
}

// The letters of the operand constraints that only one vendor has.
const nvidiaConstraints, amdConstraints = "fldhc", "vsa"

func (p *Pass) hasConstraint(a analysis.Assembly, letters string) bool {
	for i := a.Operands; i < a.Last; i++ {
		if p.Kind(i) == token.String && p.Is(i+1, "(") && strings.ContainsAny(p.Text(i), letters) {
			return true
		}
	}
	return false
}
