package lint

import (
	"iter"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// cubUse is a name in CUB's namespace that not every hipCUB has.
type cubUse struct {
	at   int
	name string // such as DeviceScan::InclusiveScanInit
	rules.CUBName
}

func (p *Pass) cubUses() iter.Seq[cubUse] {
	return func(yield func(cubUse) bool) {
		if !p.MayUseCUB() {
			return
		}
		for _, word := range p.Node.Notable {
			if !rules.CUBWords()[word] {
				continue
			}
			for i := range p.Uses(word) {
				name, first := word, i
				if _, isMember := rules.LookUpCUB(p.Qualifier(i) + "::" + word); isMember {
					name, first = p.Qualifier(i)+"::"+word, i-2
				}
				if entry, ok := rules.LookUpCUB(name); ok && p.InCode(i) && !p.IsPasted(i) && p.MeansCUB(first) && !yield(cubUse{i, name, entry}) {
					return
				}
			}
		}
	}
}

// unlessDeclaredAnywhere is [Candidate.UnlessDeclared] for a name that a project may supply inside a library's namespace.
func (c *Candidate) unlessDeclaredAnywhere(name string) {
	name = strings.Clone(name)
	c.OnlyIf(func(unit *units.Unit) matrix.Set {
		in := unit.Model.Matrix.ROCm
		for _, binding := range unit.Bindings(name) {
			in = in.Minus(binding.Possible)
		}
		return in
	})
}
