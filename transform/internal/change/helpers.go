package change

import (
	"strings"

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
	case (helper.Warp || helper.Differs) && !p.Shared(i):
		return false // written for AMD's own width, or for HIP's meaning
	case helper.Differs && p.isHiddenByMacro(i, strings.TrimPrefix(helper.Name, compat.Namespace+"::")):
		return false // HIP's own at least compiles, and a rule reports where it differs
	case analysis.IsEverydayName(p.Text(i)):
		return p.Is(i+1, "(") && (p.UsesGPU() || p.SpaceOf(i) != syntax.Host)
	}
	return true
}

// isHiddenByMacro reports whether a macro of the project would rewrite a name that is put at token i.
// In that macro's own body, as in `#define popc __popc`, it would not.
func (p *planner) isHiddenByMacro(i int, name string) bool {
	directive, inside := p.DirectiveOf(i)
	return len(p.Graph().Definitions(name)) > 0 && (!inside || !p.Is(directive.First+2, name))
}
