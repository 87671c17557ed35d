package change

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// callHelpers points what HIP lacks, but can express exactly, at the generated header.
func (p *planner) callHelpers() {
	if p.OnlyRenames() {
		return
	}
	for _, word := range p.Node.Notable {
		if helper, ok := compat.Replacement(word); ok && !p.Rules().Overrides(word) {
			for i := range p.Uses(word) {
				if p.mayConvert(i) && p.mayCall(i, helper) {
					p.useHelper(token.At(i), helper.Name)
					p.count("device", 0)
				}
			}
		}
	}
	words := rules.Words()
	for _, m := range p.Mentions() {
		helper := words.StandIns[m.Key]
		if m.HIP != "" && m.Includes(p.Matrix().Oldest) {
			helper = ""
		}
		if words.LocationCalls[m.Key] != "" && p.Has("cudaMemLocation") {
			helper = words.LocationCalls[m.Key]
		}
		if helper != "" && p.mayChange(m.At) {
			p.useHelper(token.At(m.At), helper)
			p.count(m.Library, 0)
		}
	}
}

func (p *planner) mayCall(i int, helper compat.Helper) bool {
	switch {
	case helper.Warp && !p.Shared(i):
		return false // written for AMD's own width
	case analysis.IsEverydayName(p.Text(i)):
		return p.Is(i+1, "(") && (p.UsesGPU() || p.SpaceOf(i) != syntax.Host)
	}
	return true
}
