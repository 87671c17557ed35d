package propose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/pipeline"
)

// proposePlatform chooses rocm, targets, and the macros that the build files show to select ROCm.
func (c *candidate) proposePlatform() {
	const oldestInUse = 50000 // projects rarely raise what they ask for, so an older version says nothing
	if oldest, place := c.oldestROCm(); oldest >= oldestInUse && oldest <= c.rules.Newest().Version {
		c.rocm = Group{[]string{">=" + oldest.String()}, fmt.Sprintf("%s asks for this version of HIP", place)}
	}
	targets := c.namedTargets()
	c.targets = byPlace(targets, "named at ")
	for macro, place := range c.defines() {
		c.choices[macro] = choice{value: on, why: "selects ROCm, and is defined at " + place.String()}
	}
}

func (c *candidate) addPlatform(p *Proposal) {
	if c.rocm.Values != nil {
		p.set("rocm", c.rocm.Values[0], c.rocm.Why)
	} else {
		p.doubt(`The oldest ROCm to support: check judges the newest release until you set, say, rocm = ">=6.2".`)
	}
	if p.list("targets", c.targets...); len(c.targets) == 0 {
		p.doubt(`The GPUs to support: set, say, targets = ["gfx90a", "gfx942"].`)
	}
}

// dropStaleRange gives up the oldest release that the build asks for, if the code has outgrown it in several places.
func (c *candidate) dropStaleRange(errors int) (dropped bool, err error) {
	const several = 2
	asked := c.rocm
	if asked.Values == nil || errors < several {
		return false, nil
	}
	c.rocm = Group{}
	_, onNewest, err := c.check()
	if err != nil || errors-len(pipeline.Condense(onNewest)) < several {
		c.rocm = asked
		return false, err
	}
	c.proposal.doubt("Which ROCm the code needs: %s, but it does not build there.", asked.Why)
	return true, nil
}

// oldestROCm returns the highest version that the build asks for, since no older release will do. It is zero if there is none.
func (s *survey) oldestROCm() (oldest rules.Version, place eval.Place) {
	for _, asked := range s.compilations.HIPVersions {
		if version, err := rules.ParseVersion(asked.Value); err == nil && version > oldest {
			oldest, place = version, asked.Place
		}
	}
	return oldest, place
}

func (s *survey) namedTargets() map[string]eval.Place {
	places := map[string]eval.Place{}
	for _, target := range s.compilations.Targets {
		if _, known := s.rules.Target(target.Value); known {
			places[target.Value] = target.Place
		}
	}
	return places
}

// defines returns the macros by which the project selects ROCm. Other macros depend on options
// that the files do not settle, and check assumes USE_ROCM and HIP's own by itself.
func (s *survey) defines() map[string]eval.Place {
	places := map[string]eval.Place{}
	for _, define := range s.compilations.Defines {
		name, value, hasValue := strings.Cut(define.Value, "=")
		isSwitch := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && (!hasValue || value == "1")
		isAssumed := name == "USE_ROCM" || strings.HasPrefix(name, "__HIP")
		_, repeated := places[name]
		if words := eval.NameOf(name); isSwitch && !isAssumed && !repeated && words.NamesROCm() && len(words) > 1 {
			places[name] = define.Place
		}
	}
	return places
}

// byPlace groups values by where they were found.
func byPlace(places map[string]eval.Place, phrase string) (groups []Group) {
	for _, value := range slices.Sorted(maps.Keys(places)) {
		why := phrase + places[value].String()
		n := slices.IndexFunc(groups, func(group Group) bool { return group.Why == why })
		if n < 0 {
			n, groups = len(groups), append(groups, Group{Why: why})
		}
		groups[n].Values = append(groups[n].Values, value)
	}
	return groups
}
