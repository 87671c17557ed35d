// Package matrix lists the configurations that a project builds in: each ROCm release, times the
// host pass and each target's device pass, and an NVIDIA build beside them. Sets of those are bits.
package matrix

import "math/bits"

// MaxConfigs is the most configurations that a [Set] holds.
const MaxConfigs = 512

// Set is some of the configurations of a [Matrix], by index.
type Set [MaxConfigs / 64]uint64

// IsEmpty reports whether s has no configuration.
func (s Set) IsEmpty() bool { return s == Set{} }

// And returns the configurations in both.
func (s Set) And(t Set) Set {
	for i := range s {
		s[i] &= t[i]
	}
	return s
}

// Or returns the configurations in either.
func (s Set) Or(t Set) Set {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// Minus returns those of s that are not in t.
func (s Set) Minus(t Set) Set {
	for i := range s {
		s[i] &^= t[i]
	}
	return s
}

// Meets reports whether s and t share a configuration.
func (s Set) Meets(t Set) bool { return !s.And(t).IsEmpty() }

// Has reports whether s has a configuration.
func (s *Set) Has(config int) bool { return s[config/64]>>(config%64)&1 != 0 }

// Add puts a configuration into s.
func (s *Set) Add(config int) { s[config/64] |= 1 << (config % 64) }

// First returns the lowest configuration, or -1.
func (s *Set) First() int {
	for i, word := range s {
		if word != 0 {
			return 64*i + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// Activity is the configurations that read some code.
type Activity struct {
	Sure     Set // whatever the unknown macros are
	Possible Set // for some value of them; it includes Sure
}

// Or returns the activity of code that is read in either way.
func (a Activity) Or(b Activity) Activity {
	return Activity{a.Sure.Or(b.Sure), a.Possible.Or(b.Possible)}
}

// And narrows an activity to some configurations.
func (a Activity) And(s Set) Activity { return Activity{a.Sure.And(s), a.Possible.And(s)} }
