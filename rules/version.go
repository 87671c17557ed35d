package rules

import (
	"fmt"
	"strconv"
	"strings"
)

// Version is a ROCm release, numbered as the macro ROCM_VERSION does: 6.4.2 is 60402.
// Zero stands for "not stated".
type Version int32

// ParseVersion reads "7", "6.4" or "6.4.2".
func ParseVersion(text string) (Version, error) {
	first, _, err := parseVersions(text)
	return first, err
}

// parseVersions returns the half-open range that text names: "6.4" is every 6.4.x.
func parseVersions(text string) (first, end Version, err error) {
	step := Version(1_000_000)
	for part := range strings.SplitSeq(text, ".") {
		n, err := strconv.ParseUint(part, 10, 8)
		if step /= 100; err != nil || n > 99 || step == 0 {
			return 0, 0, fmt.Errorf("%q is not a ROCm version such as 6.4 or 6.4.2", text)
		}
		first += Version(n) * step
	}
	return first, first + step, nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}

// Parts returns the three numbers of v.
func (v Version) Parts() (major, minor, patch int) {
	return int(v / 10000), int(v / 100 % 100), int(v % 100)
}

// String leaves out a patch number of zero.
func (v Version) String() string {
	major, minor, patch := v.Parts()
	if patch == 0 {
		return fmt.Sprintf("%d.%d", major, minor)
	}
	return fmt.Sprintf("%d.%d.%d", major, minor, patch)
}

// Lifetime is the releases that have something.
type Lifetime struct {
	Since   Version `toml:"since"`   // the first release with it
	Removed Version `toml:"removed"` // the first release without it
}

// Includes reports whether release v has it.
func (l Lifetime) Includes(v Version) bool {
	return v >= l.Since && (l.Removed == 0 || v < l.Removed)
}

// Range is the releases that a project builds on. The zero Range is "not stated".
type Range struct {
	text string
	span Lifetime
}

// ParseRange reads "6.4", ">=6.2" or ">=6.2,<8".
func ParseRange(text string) (Range, error) {
	r := Range{text: strings.TrimSpace(text)}
	for clause := range strings.SplitSeq(text, ",") {
		clause = strings.TrimSpace(clause)
		number := strings.TrimLeft(clause, "<>=")
		first, end, err := parseVersions(strings.TrimSpace(number))
		bounds, known := map[string]Lifetime{
			"": {first, end}, "=": {first, end}, "==": {first, end},
			">=": {Since: first}, ">": {Since: end}, "<": {Removed: max(first, 1)}, "<=": {Removed: end},
		}[clause[:len(clause)-len(number)]]
		if err != nil || !known {
			return Range{}, fmt.Errorf(`%q is not a ROCm range such as "6.4", ">=6.2" or ">=6.2,<8"`, text)
		}
		r.span.Since = max(r.span.Since, bounds.Since)
		if bounds.Removed != 0 && (r.span.Removed == 0 || bounds.Removed < r.span.Removed) {
			r.span.Removed = bounds.Removed
		}
	}
	return r, nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (r *Range) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRange(string(text))
	return err
}

// IsZero reports whether no range was stated.
func (r Range) IsZero() bool { return r.text == "" }

// String returns the range as it was written.
func (r Range) String() string { return r.text }
