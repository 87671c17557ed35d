package propose

import (
	"maps"
	"slices"
	"sort"

	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/pipeline"
)

// takeBackGuesses drops each option under which the code has too many errors to be part of a build that works.
// It returns the errors that are not under one of those. A lone error in much code is a break, and stays.
func (c *candidate) takeBackGuesses(errors []confirm.Finding) (others []confirm.Finding, tookBack bool) {
	under := map[string][]confirm.Finding{}
	for _, finding := range errors {
		macro := c.guessAround(finding)
		under[macro] = append(under[macro], finding)
	}
	for _, macro := range slices.Sorted(maps.Keys(under)) {
		chosen, found := c.choices[macro], under[macro]
		count := len(pipeline.Condense(found))
		isMuchCode := count*linesPerError <= chosen.lines || count == 1 && 2*chosen.lines >= c.judged
		if macro == "" || isMuchCode && !slices.ContainsFunc(found, c.needsNVIDIALibrary) {
			others = append(others, found...)
			continue
		}
		tookBack = true
		c.proposal.doubt("Whether the ROCm build has %s the other way: then %s:%d is a break.", macro, c.tree.Rel(found[0].Path), found[0].Line)
		if chosen.value == off {
			c.choices[macro] = choice{withdrawn: true}
		} else {
			c.choices[macro] = choice{value: off, why: needsNVIDIA}
		}
	}
	return others, tookBack
}

// guessAround returns the innermost macro with a guessed value that the way to a finding depends on, or "".
func (c *candidate) guessAround(finding confirm.Finding) string {
	for _, link := range slices.Backward(finding.Chain) {
		file := c.graph.File(link.Path)
		if file == nil {
			continue
		}
		before := sort.Search(len(file.Steps), func(n int) bool { return int(file.Steps[n].Line) >= link.Line })
		if before == 0 {
			continue
		}
		for opener := range file.Around(file.Steps[before-1].After) {
			tests, _ := file.Tests(opener)
			for _, test := range slices.Backward(tests) {
				condition := file.Steps[test].Condition
				if n := slices.IndexFunc(condition, func(word string) bool { return c.choices[word].isGuess }); n >= 0 && test <= opener {
					return condition[n]
				}
			}
		}
	}
	return ""
}
