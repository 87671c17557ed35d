package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "complex-overflow",
		Severity: source.Warning,
		Summary:  "HIP's complex division of floats overflows where CUDA's does not.",
		Why: `cuCdivf scales its operands first. hipCdivf squares the divisor as it is, and gives NaN, zero or infinity once that is above 1e19
or below 1e-19, as a small pivot may be. For doubles the limits are so far out that there is no finding.

` + "`convert`" + ` calls a helper that scales, so this is for other converters, and for C.`,
		Bad: `__device__ hipFloatComplex ratio(hipFloatComplex a, hipFloatComplex b) { return hipCdivf(a, b); }`,
		Good: `__device__ hipFloatComplex ratio(hipFloatComplex a, hipFloatComplex b) {
  return hipComplexDoubleToFloat(hipCdiv(hipComplexFloatToDouble(a), hipComplexFloatToDouble(b)));
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkComplexDivision,
})

func checkComplexDivision(p *Pass) {
	for i := range p.unconvertedCalls(rules.Words().Values.ScalingDivisions...) {
		c := p.Report(token.At(i), "HIP's complex division does not scale, and fails for a divisor above 1e19 or below 1e-19",
			"divide in double precision, or scale both operands by the size of the divisor first")
		c.UnlessDeclared(p.Text(i)).Cause = "complex division"
	}
}
