package change

import (
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// substituteGroups points cooperative groups at the generated header, where HIP's own would not do.
func (p *planner) substituteGroups() {
	if p.OnlyRenames() || !p.HasOwnGroups() {
		return
	}
	for i := range p.Uses(analysis.GroupsNamespace) {
		if p.mayConvert(i) && p.Shared(i) && !p.Is(i+1, "{") {
			p.useHelper(token.At(i), compat.Namespace+"::"+analysis.GroupsNamespace)
			p.count("cooperative-groups", 0)
		}
	}
}
