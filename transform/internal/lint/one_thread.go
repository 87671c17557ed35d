package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// runsInOneThread reports whether token i is under `if (threadIdx.x == 0)`, in code that knows no other axis.
// No second lane of its wavefront gets there.
func (p *Pass) runsInOneThread(i int) bool {
	const longestCondition = 30
	for open := p.Outer(i); open >= 0; open = p.Outer(open) {
		header := p.Partner(open - 1)
		if !p.Is(open, "{") || !p.Is(header-1, "if") || p.Inside(header).Len() > longestCondition || p.Find(p.Inside(header), "||", "!", "?") >= 0 {
			continue
		}
		at := p.Find(p.Inside(header), "threadIdx")
		if at >= 0 && p.Is(at-1, "(", "&&") && slices.Equal(p.Texts(token.Range{First: at + 1, Last: at + 4}), []string{".", "x", "==", "0"}) {
			return !p.AnyUse("threadIdx", "names another axis", func(use int) bool { return p.Is(use+2, "y", "z") })
		}
	}
	return false
}
