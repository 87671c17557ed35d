package propose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hipshift/hipshift/rules"
)

// bestCandidate returns the configuration that explains the tree best. If a converter is in doubt, it is held against none.
func (s *survey) bestCandidate() (*candidate, error) {
	calls, native := s.strongestConversions(), s.nativeConversion()
	showsROCm := len(calls) > 0 || s.compilations.CompilesHIP.File != "" || s.hasAliases() || slices.ContainsFunc(s.sources, hasExtension(".hip"))
	if !showsROCm {
		calls = []conversion{{converter: rules.Hipshift, dir: s.tree.Root, why: "there is no sign of a ROCm build, so check judges what `hipshift convert` would write"}}
	}
	if len(calls) == 0 {
		return s.newCandidate(native)
	}
	converted, err := s.newCandidate(calls)
	if err != nil || native == nil || showsROCm && calls[0].converter == rules.Hipshift || calls[0].certain && converted.coversMostGPUCode() {
		return converted, err
	}
	raw, err := s.newCandidate(native)
	if err != nil {
		return nil, err
	}
	// A converter reads NVIDIA's sources too, and so always judges a little more. With no sign of one, much less is enough.
	percent := 20
	if showsROCm {
		percent = 75
	}
	winner, loser := converted, raw
	if raw.judged > 0 && 100*raw.score() >= percent*converted.score() {
		winner, loser = raw, converted
	}
	if showsROCm {
		winner.proposal.doubt("Whether converter is %q instead: %s. That judges %d GPU lines with %d errors, and this one %d with %d.",
			loser.converter(), loser.calls[0].why, loser.judged, loser.errors, winner.judged, winner.errors)
	}
	return winner, nil
}

func (c *candidate) coversMostGPUCode() bool { return 2*c.judged >= c.gpuLines }

// strongestConversions returns the calls of the converter with the strongest evidence, if any.
func (s *survey) strongestConversions() []conversion {
	all := s.conversions()
	strength := []rules.Converter{rules.Hipshift, rules.Torch, rules.Perl}
	slices.SortStableFunc(all, func(a, b conversion) int {
		return cmp.Or(slices.Index(strength, a.converter)-slices.Index(strength, b.converter), len(a.dir)-len(b.dir))
	})
	if direct := slices.DeleteFunc(slices.Clone(all), func(c conversion) bool { return c.indirect }); len(direct) > 0 {
		all = direct
	}
	others := slices.IndexFunc(all, func(c conversion) bool { return c.converter != all[0].converter })
	if others < 0 {
		return all
	}
	s.doubt("Whether converter is %q instead: %s.", all[others].converter, all[others].why)
	return all[:others]
}

// nativeConversion is for a project that runs no converter. It is nil if nothing speaks of HIP.
func (s *survey) nativeConversion() []conversion {
	native := conversion{converter: rules.NoConverter, dir: s.tree.Root}
	files := slices.Sorted(maps.Keys(s.code))
	if s.hasAliases() {
		native.why = fmt.Sprintf("%s defines %d CUDA names as HIP ones", s.tree.Rel(s.aliasHeader), s.aliases)
	} else if place := s.compilations.CompilesHIP; place.File != "" {
		native.why = fmt.Sprintf("%s builds for ROCm", place)
	} else if n := slices.IndexFunc(s.sources, hasExtension(".hip")); n >= 0 {
		native.why = "there are .hip files, such as " + s.tree.Rel(s.sources[n])
	} else if n := slices.IndexFunc(files, func(file string) bool { return s.code[file].usesHIP }); n >= 0 {
		native.why = s.tree.Rel(files[n]) + " includes HIP itself"
	} else {
		return nil
	}
	return []conversion{native}
}

func (s *survey) hasAliases() bool { return s.aliasHeader != "" }

// findAliasHeader notes the file that defines the most CUDA names as HIP ones, if it has enough to be a compatibility header.
func (s *survey) findAliasHeader() {
	const fewest = 3
	for file, found := range s.code {
		if found.aliases >= fewest && (found.aliases > s.aliases || found.aliases == s.aliases && file < s.aliasHeader) {
			s.aliasHeader, s.aliases = file, found.aliases
		}
	}
}
