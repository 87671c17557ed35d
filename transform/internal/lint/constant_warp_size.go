package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "constant-warp-size",
		Severity: source.Error,
		Summary:  "warpSize stands where a constant expression is needed.",
		Why: `Up to ROCm 6.4 warpSize was constexpr, so AMD-only code used it for array bounds and template arguments.
From ROCm 7.0 on it is a run-time value, as in CUDA.`,
		Bad: `__global__ void k() { __shared__ float slots[warpSize]; }`,
		Good: `constexpr int kWidestWave = 64;
__global__ void k() { __shared__ float slots[kWidestWave]; }`,
	},
	Cue:          namesWarpWidth,
	FollowsWidth: true,
	Check:        checkConstantWarpSize,
})

func checkConstantWarpSize(p *Pass) {
	const noLongerConstant = 70000
	affected := p.Matrix().Since(noLongerConstant)
	report := func(i int, what string) *Candidate {
		c := p.Report(token.At(i), what+" is not a constant expression from ROCm 7.0 on",
			"size it for the widest wavefront, 64, or choose a constant by target macros such as __GFX9__")
		c.Configs = affected
		return c
	}
	for i := range p.Uses("warpSize") {
		if !affected.IsEmpty() && p.Changes.Untouched(i) && p.MeansToolkit(i) && p.NeedsConstant(i) {
			report(i, "warpSize").UnlessDeclared("warpSize")
		}
	}
	// Projects hide it as #define WARP_SIZE warpSize, often in another file.
	for _, word := range p.Node.Notable {
		if affected.IsEmpty() || !analysis.NamesWarpWidth(word) || !slices.ContainsFunc(p.Graph().Definitions(word), func(m *preproc.Macro) bool { return isWarpSize(m.Body()) }) {
			continue
		}
		for i := range p.Uses(word) {
			if p.InCode(i) && !p.IsMember(i) && p.NeedsConstant(i) {
				report(i, word+" is warpSize, which").OnlyIf(expandsTo(word, isWarpSize)).Cause = word
			}
		}
	}
}

func isWarpSize(body []string) bool {
	return len(body) <= len("(w)") && slices.Contains(body, "warpSize") && !slices.Contains(body, ".")
}
