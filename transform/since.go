package transform

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// dropKnown takes the findings that an older tree has too out of a report.
// Both are judged by today's configuration, so the commit that adopts hipshift passes.
func (c *checker) dropKnown(r *report, old *project.Tree, graph *units.Graph) {
	if len(r.findings) == 0 {
		return
	}
	// A finding may have moved here from a file that changed too.
	now := c.newFocus(c.paths)
	mayHaveLost := func(path string) bool { return old.Overlays(path) && (now.has(path) || !project.Exists(path)) }
	asked := focus{}
	for _, path := range slices.DeleteFunc(slices.Clone(old.Listing().Files), func(path string) bool { return !mayHaveLost(path) }) {
		asked[path] = true
	}
	for _, finding := range r.findings {
		asked[finding.Path] = true
	}
	before, _ := c.run(old, asked, func() []string { return nil }, graph)

	type place struct{ path, identity string }
	known := map[place]int{}
	for _, finding := range before.findings {
		known[place{finding.Path, identity(finding)}]++
	}
	total := len(r.findings)
	r.findings = slices.DeleteFunc(r.findings, func(f source.Finding) bool { return take(known, place{f.Path, identity(f)}) })
	moved := map[string]int{}
	for at, count := range known {
		if mayHaveLost(at.path) {
			moved[at.identity] += count
		}
	}
	r.findings = slices.DeleteFunc(r.findings, func(f source.Finding) bool { return old.Overlays(f.Path) && take(moved, identity(f)) })
	r.summary.Known = total - len(r.findings)
}

func take[K comparable](counts map[K]int, key K) bool {
	if counts[key] == 0 {
		return false
	}
	counts[key]--
	return true
}
