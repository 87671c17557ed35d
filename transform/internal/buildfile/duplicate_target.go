package buildfile

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "duplicate-target",
			Severity: source.Warning,
			Summary:  "A list of GPU targets has the same target twice.",
			Why: "The second entry is often a slip for another target, which then goes unbuilt. " +
				"The same processor with different feature suffixes is no duplicate.",
			Language: "cmake",
			Bad:      `set(GPU_TARGETS gfx1100 gfx1101 gfx1101)`,
			Good:     `set(GPU_TARGETS gfx1100 gfx1101 gfx1102)`,
		},
		checkFile: checkDuplicateTargets,
	})
}

func checkDuplicateTargets(p *pass) {
	for _, list := range p.targetLists() {
		first := map[string]mention{}
		for _, m := range list.mentions {
			id := m.name + ":" + strings.Join(slices.Sorted(slices.Values(m.features)), ":")
			earlier, repeated := first[id]
			if !repeated {
				first[id] = m
			} else if s := p.script().StatementAt(m.Start); s != nil && s == p.script().StatementAt(earlier.Start) && p.isNamedList(list, s) {
				p.report(m.Span, p.Slice(m.Span)+" is in this list twice", "remove it, or write the target that was meant")
			}
		}
	}
}
