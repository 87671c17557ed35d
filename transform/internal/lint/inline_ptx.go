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

A statement whose operands are all "r" or "n" fails only when code is generated for it. So it is a warning in a header's function, and in one
that its source never calls; and no finding under an ` + "`if constexpr`" + ` that is seen to be false on ROCm.`,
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
		if !ok || !p.Changes.Untouched(i) || !a.IsPTX() && !p.hasPTXOperands(a) && !p.mustBePTX(a) {
			continue
		}
		c := p.Report(token.Range{First: i, Last: a.Open - 1}, "inline PTX cannot be assembled for an AMD GPU",
			"add a branch for __HIP_PLATFORM_AMD__ with portable C++ or an __builtin_amdgcn intrinsic")
		if c.Library = "device"; p.hasConstraint(a, nvidiaConstraints) {
			continue // the compiler rejects those as it parses
		}
		p.unlessCompiledOut(c, i)
		if !p.Ported() && c.Macro == "" && p.mayBeUncalled(i) {
			c.Severity = source.Warning
			c.Message += "; the build fails once a kernel calls this function"
		}
	}
}

// mayBeUncalled reports whether token i is in a header, or in a function of a source that nothing there calls.
// A kernel counts as called, unless it is a header's template.
func (p *Pass) mayBeUncalled(i int) bool {
	body := p.Function(i)
	if p.Find(p.Block(body).Head, "__global__") >= 0 {
		return p.Node.Language == project.Header && p.isInTemplate(i)
	}
	name := p.FunctionName(body)
	return p.Node.Language == project.Header || name >= 0 && !p.AnyUse(p.Text(name), "is no declaration", func(use int) bool {
		_, declares := p.Declaration(use)
		return !declares
	})
}

// hasPTXOperands reports whether device code has a constraint that only NVIDIA's compiler takes, whatever macros make of the instruction.
func (p *Pass) hasPTXOperands(a analysis.Assembly) bool {
	return p.hasConstraint(a, nvidiaConstraints) && p.RunsOnlyOnDevice(a.First)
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
		if p.Kind(i) == token.String && p.Is(i+1, "(") && strings.ContainsAny(p.Text(i), letters) && !strings.Contains(p.Text(i), "{") { // "{exec}" names a register
			return true
		}
	}
	return false
}
