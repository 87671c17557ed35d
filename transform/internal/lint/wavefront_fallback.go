package lint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "wavefront-fallback",
		Severity: source.Warning,
		Summary:  "A fixed width stands in for the removed wavefront macro, and a target has the other width.",
		Why: `ROCm 7.2 no longer defines __AMDGCN_WAVEFRONT_SIZE__. A fallback that was written for the host pass is then
taken for every GPU, and reductions and lane numbers go wrong on those of the other width.
Without the key targets, only a fallback of 32 is reported, since the data-centre GPUs have 64 lanes.`,
		Bad: `#ifdef __AMDGCN_WAVEFRONT_SIZE__
#define LANES __AMDGCN_WAVEFRONT_SIZE__
#else
#define LANES 32
#endif`,
		Good: `#if defined(__GFX8__) || defined(__GFX9__)
#define LANES 64
#else
#define LANES 32
#endif`,
	},
	Cue:   namesHIP,
	Check: checkWavefrontFallbacks,
})

func checkWavefrontFallbacks(p *Pass) {
	seen := map[int32]bool{}
	for i := range p.Uses(rules.Words().Warp.WidthMacros...) {
		if p.InCode(i) {
			continue
		}
		step := p.DirectivesBefore(i)
		if group := p.Node.Steps[step].Group; p.Node.Steps[step].Condition != nil && !seen[group] && !p.asksForTarget(step) {
			seen[group] = true
			p.checkFallback(i, step)
		}
	}
}

// asksForTarget reports whether a group also tests a target's macro, so that its last branch is no guess.
func (p *Pass) asksForTarget(step int) bool {
	group, _ := p.Group(p.Directives[step])
	for i := group.First; i <= min(group.Last, group.First+longestWidthChoice); i++ {
		if strings.HasPrefix(p.Text(i), "__gfx") || strings.HasPrefix(p.Text(i), "__GFX") {
			return true
		}
	}
	return false
}

// longestWidthChoice is the most tokens of a group that only chooses a width.
const longestWidthChoice = 200

func (p *Pass) checkFallback(macro, step int) {
	name, _ := p.Rules().HIPName(p.Text(macro))
	group, _ := p.Group(p.Directives[step])
	if !p.hasSuccessor(step, p.Text(macro), name) || group.Len() > longestWidthChoice {
		return // not-in-release reports a test that has no fallback
	}
	for i := p.Directives[step].Last; i < group.Last; i++ {
		isDefined := p.Is(i-2, "define") && p.Kind(i+1) == token.DirectiveEnd
		isAssigned := p.Is(i-1, "=", "return") && p.Is(i+1, ";")
		if !p.Is(i, "32", "64") || !isDefined && !isAssigned {
			continue
		}
		lanes, _ := strconv.Atoi(p.Text(i)) // it is one of the two
		others := p.Matrix().Wide()
		if lanes == 64 {
			others = p.Matrix().Where(func(c *matrix.Config) bool { return c.Target.Wavefront == 32 })
		}
		c := p.Report(token.At(macro), fmt.Sprintf("%s was removed in ROCm %s, so GPUs with %d lanes get the fallback of %d too", p.Text(macro), name.Removed, 32+64-lanes, lanes),
			"choose 64 under defined(__GFX8__) || defined(__GFX9__), and else 32; on the host, read warpSize from hipGetDeviceProperties")
		c.OnlyIf(p.alsoReads(i)).Configs = others.And(p.Matrix().Lacking(name.Lifetime))
	}
}
