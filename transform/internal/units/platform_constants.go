package units

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// findPlatformConstants lists each `constexpr bool` under a test of ROCm, which an `if constexpr` in another file may test.
func (s *Summary) findPlatformConstants(f *syntax.File, set *rules.Set) {
	seen := map[string]bool{}
	for i := range f.Uses("constexpr") {
		name := f.Text(i + 2)
		if !f.Is(i+1, "bool") || !f.Is(i+3, "=") || seen[name] || NamesLanes(name) || set.Knows(name) {
			continue
		}
		if opener := s.Opener(s.BranchAt(f.File, i)); opener >= 0 && s.MentionsROCm(opener) {
			seen[name] = true
			s.findDeclarations(f, set, strings.Clone(name), false)
		}
	}
}
