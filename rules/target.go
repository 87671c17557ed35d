package rules

import "slices"

// Target is a processor that the AMDGPU back end compiles for, such as gfx942.
type Target struct {
	Name string `toml:"-"`
	// Lifetime is the releases whose compiler knows it. Without Since, no release is known to.
	Lifetime
	SinceOrEarlier  bool     `toml:"since_or_earlier"` // Since is only the oldest release that was checked
	Family          string   `toml:"family"`
	Products        string   `toml:"products"`
	Wavefront       int      `toml:"wavefront"` // lanes
	Features        []string `toml:"features"`  // suffixes that it takes: sramecc, xnack
	FeaturesUnknown bool     `toml:"features_unknown"`
	Generic         string   `toml:"generic"` // the generic target that covers it
	SupportedSince  Version  `toml:"supported_since"`
	SupportedLast   Version  `toml:"supported_last"`
	OnlyFNUZ        bool     `toml:"only_fnuz"` // its device code lacks the OCP FP8 types
}

// Target looks up a target by its name, without feature suffixes.
func (s *Set) Target(name string) (Target, bool) {
	target, ok := s.targets.get(name)
	target.Name = name
	return target, ok
}

// TargetNames returns the name of every known target, sorted as text.
func (s *Set) TargetNames() []string { return slices.Sorted(s.targets.keys()) }
