package rules

import (
	"cmp"
	"slices"
	"strings"
)

// Target is a processor that the AMDGPU back end compiles for, such as gfx942.
type Target struct {
	Name string `toml:"-"`
	// Lifetime is the releases whose compiler knows it. Without Since, no release is known to.
	Lifetime
	SinceOrEarlier  bool     `toml:"since_or_earlier"` // Since is only the oldest release that was checked
	AbsentIn        Version  `toml:"absent_in"`        // with SinceOrEarlier, the newest release known to lack it
	Family          string   `toml:"family"`
	Products        string   `toml:"products"`
	Wavefront       int      `toml:"wavefront"` // lanes
	Features        []string `toml:"features"`  // suffixes that it takes: sramecc, xnack
	FeaturesUnknown bool     `toml:"features_unknown"`
	Generic         string   `toml:"generic"` // the generic target that covers it
	SupportedSince  Version  `toml:"supported_since"`
	SupportedLast   Version  `toml:"supported_last"`
	OnlyFNUZ        bool     `toml:"only_fnuz"`     // its device code lacks the OCP FP8 types
	OnlyOCP         bool     `toml:"only_ocp"`      // its device code lacks the FNUZ FP8 types
	NoTextures      bool     `toml:"no_textures"`   // it has no instructions for textures and surfaces
	SharedMemory    int      `toml:"shared_memory"` // the most that a block may have, in KiB
}

// Target looks up a target by its name, without feature suffixes.
func (s *Set) Target(name string) (Target, bool) {
	target, ok := s.targets.get(name)
	const usualSharedMemory = 64
	target.Name, target.SharedMemory = name, cmp.Or(target.SharedMemory, usualSharedMemory)
	return target, ok
}

// TargetNames returns the name of every known target, sorted as text.
func (s *Set) TargetNames() []string { return slices.Sorted(s.targets.keys()) }

// Targets returns every known target, oldest generation first, with a generation's generic targets last.
func (s *Set) Targets() []Target {
	var all []Target
	for name := range s.targets.keys() {
		target, _ := s.Target(name)
		all = append(all, target)
	}
	slices.SortFunc(all, func(a, b Target) int {
		first, second := a.generation(), b.generation()
		return cmp.Or(len(first)-len(second), cmp.Compare(first, second),
			strings.Count(a.Name, "generic")-strings.Count(b.Name, "generic"), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// generation is gfx9 for gfx90a and for gfx9-4-generic.
func (t Target) generation() string {
	if generation, _, generic := strings.Cut(t.Name, "-"); generic {
		return generation
	}
	return t.Name[:len(t.Name)-2]
}

// IsGeneric reports whether code for t runs on several processors.
func (t Target) IsGeneric() bool { return strings.HasSuffix(t.Name, "-generic") }

// CompilesOn reports whether release v is known to compile for t.
func (t Target) CompilesOn(v Version) bool { return t.Since != 0 && t.Includes(v) }

// TooNewFor reports whether release v is known to be older than t.
// Where the first release with t is uncertain, neither this nor CompilesOn holds.
func (t Target) TooNewFor(v Version) bool {
	if t.SinceOrEarlier {
		return v <= t.AbsentIn
	}
	return v < t.Since
}

// RemovedFrom reports whether release v no longer has t.
func (t Target) RemovedFrom(v Version) bool { return t.Removed != 0 && v >= t.Removed }

// SupportedOn reports whether AMD is known to support t in release v.
func (t Target) SupportedOn(v Version) bool {
	const patches = 100 // SupportedLast includes its patch releases
	return t.SupportedSince != 0 && v >= t.SupportedSince && (t.SupportedLast == 0 || v/patches <= t.SupportedLast/patches)
}

// TargetsOfProduct returns the targets of a GPU, named as "MI300X" or "Radeon RX 7900 XTX".
func (s *Set) TargetsOfProduct(product string) []Target {
	wanted := strings.TrimPrefix(modelName(product), "rx")
	having := func(fits func(model string) bool) []Target {
		return slices.DeleteFunc(s.Targets(), func(t Target) bool { return wanted == "" || !slices.ContainsFunc(t.models(), fits) })
	}
	if exact := having(func(model string) bool { return model == wanted }); len(exact) > 0 {
		return exact
	}
	// MI300 stands for MI300A and MI300X.
	return having(func(model string) bool { return strings.TrimRight(model, "abcdefghijklmnopqrstuvwxyz") == wanted })
}

// models spells out Products, in which "RX 7900 GRE, XT" stands for two models.
func (t Target) models() (models []string) {
	number := ""
	for _, product := range strings.FieldsFunc(t.Products, func(r rune) bool { return strings.ContainsRune(",;()", r) }) {
		model := modelName(product)
		if last := strings.LastIndexAny(model, "0123456789"); last >= 0 {
			number = model[:last+1]
		} else if len(model) <= len("xtx") {
			model = number + model
		}
		models = append(models, model)
	}
	return models
}

// modelName drops the brands, which people leave out, and the spaces, which they place freely.
func modelName(product string) string {
	words := strings.FieldsFunc(strings.ToLower(product), func(r rune) bool { return r == ' ' || r == '-' })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"amd", "instinct", "radeon", "rx", "pro", "ai", "apu", "apus", "igpu"}, word)
	}), "")
}
