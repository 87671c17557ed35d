package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "type-probe",
		Severity: source.Warning,
		Summary:  "Code asks for a type by a macro that only CUDA's header defines.",
		Why: `cuda_fp8.h defines __CUDA_FP8_TYPES_EXIST__, and the headers of half and bfloat16 have such a macro too. HIP's headers
have the types and not the macros, so the code for them drops out, and no compiler says so. ` + "`convert`" + ` tests HIP's header instead.

It is not reported if the test names ROCm, or if the code under it could not compile there.`,
		Bad: `#include <hip/hip_bf16.h>
#ifdef __CUDA_BF16_TYPES_EXIST__
int narrowest_bits() { return 16; }
#endif`,
		Good: `#include <hip/hip_bf16.h>
#if defined(__CUDA_BF16_TYPES_EXIST__) || defined(__HIP_PLATFORM_AMD__)
int narrowest_bits() { return 16; }
#endif`,
	},
	Cue:   onlyGPUCode,
	Check: checkTypeProbes,
})

func checkTypeProbes(p *Pass) {
	for _, word := range p.Node.Notable {
		header, isProbe := rules.RuntimeWords().TypeProbes[word]
		if !isProbe || !p.Includes(header) {
			continue
		}
		for i := range p.Uses(word) {
			if p.InCode(i) || !p.Changes.Untouched(i) {
				continue
			}
			step := p.DirectivesBefore(i)
			if p.Node.Steps[step].Condition != nil && !p.Node.MentionsROCm(step) && !analysis.NeedsNVIDIA(p.File.File, p.Rules(), p.branchOf(step)) {
				p.Report(token.At(i), word+" is undefined on ROCm, although HIP has the types, so the code for them is left out",
					"add || defined(__HIP_PLATFORM_AMD__) to the test").UnlessDeclared(word).Cause = word
			}
		}
	}
}
