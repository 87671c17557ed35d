package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "narrow-ballot",
		Severity: source.Warning,
		Summary:  "A ballot is cut to 32 bits, which loses half of a 64-lane wavefront.",
		Why: `On AMD GPUs __ballot, __ballot_sync, __activemask, the match functions and cub::WarpMask give 64 bits. Storing that in an
unsigned, or passing it to __popc, __ffs, __clz or __brev, compiles and drops lanes 32 to 63.
There is no finding if every one of the project's targets has 32 lanes.`,
		Bad:  `__device__ int count(bool p) { return __popc(__ballot(p)); }`,
		Good: `__device__ int count(bool p) { return __popcll(__ballot(p)); }`,
	},
	Cue:          onlyGPUCode,
	FollowsWidth: true,
	Check:        checkBallots,
})

func checkBallots(p *Pass) {
	p.checkCUBMasks()
	for i := range p.Uses(rules.Words().Warp.Ballots...) {
		if !p.Is(i+1, "(") || !p.onHardwareWidth(i) || p.branchesOnWidth(i) {
			continue
		}
		switch to := p.DestinationOf(i); {
		case widthOfType(p.Texts(to.Type)) == narrow:
			p.reportBallot(i, i, "is kept in 32 bits", "keep it in an unsigned long long, and count with __popcll")
		case p.Is(to.Function, rules.Words().Warp.BitFunctions...):
			p.reportBitFunction(to.Function, i)
		case to.Variable >= 0 && p.Function(i) >= 0:
			p.followBallot(i, to.Variable)
		}
	}
}

func (p *Pass) checkCUBMasks() {
	for i := range p.Uses("WarpMask") {
		if p.Is(i+1, "<") && p.MeansCUB(i) && p.onHardwareWidth(i) && widthOfType(p.Texts(p.DestinationOf(i).Type)) == narrow {
			p.reportBallot(i, i, "is kept in 32 bits", "keep it in an auto, which has the width of each platform's mask")
		}
	}
}

// followBallot looks for __popc(variable) in the code that follows.
func (p *Pass) followBallot(ballot, variable int) {
	const reach = 2000
	for at := ballot; at <= min(ballot+reach, p.Inside(p.Function(ballot)).Last); at++ {
		if p.Text(at) != p.Text(variable) {
			continue
		}
		if p.Is(at+1, "=", ">>=") {
			return
		}
		if p.Is(at-1, "(") && p.Is(at-2, rules.Words().Warp.BitFunctions...) && p.Is(at+1, ")", "&") && !analysis.IsFullMask(p.Text(at+2)) {
			p.reportBitFunction(at-2, ballot)
		}
	}
}

func (p *Pass) reportBitFunction(function, ballot int) {
	p.reportBallot(function, ballot, "goes to "+p.Text(function)+", which reads 32 bits", "call "+p.Text(function)+"ll")
}

func (p *Pass) reportBallot(at, ballot int, fault, help string) {
	c := p.Report(token.At(at), "the result of "+p.Text(ballot)+" "+fault+", so lanes 32 to 63 are lost", help)
	c.UnlessDeclared(p.Text(ballot)).Configs = p.Matrix().Wide()
}
