package rules

import (
	"cmp"
	"fmt"
	"slices"
)

// Release is one version of ROCm.
type Release struct {
	Version   Version `toml:"-"`
	Date      string  `toml:"date"`
	HIP       Version `toml:"hip"`        // its HIP_VERSION; the same number before ROCm 10
	NCCL      Version `toml:"nccl"`       // the version of NCCL that its RCCL stands for, if that is known
	ShippedAs Version `toml:"shipped_as"` // set for a number that only pre-release builds had
}

// Releases returns every known release, pre-release numbers too, by rising version.
func (s *Set) Releases() []Release { return s.releasesFrom(0) }

// releasesFrom decodes no more than it must, since every run asks.
func (s *Set) releasesFrom(oldest Version) (releases []Release) {
	for key := range s.releases.keys() {
		if version, _ := ParseVersion(key); version >= oldest { // checked on loading
			release, _ := s.releases.get(key)
			release.Version, release.HIP = version, cmp.Or(release.HIP, version)
			releases = append(releases, release)
		}
	}
	slices.SortStableFunc(releases, func(a, b Release) int { return cmp.Compare(a.Version, b.Version) })
	return slices.CompactFunc(releases, func(a, b Release) bool { return a.Version == b.Version })
}

// Newest returns the last release that is known.
func (s *Set) Newest() Release {
	var newest Version
	for key := range s.releases.keys() {
		version, _ := ParseVersion(key) // checked on loading
		newest = max(newest, version)
	}
	return s.releasesFrom(newest)[0]
}

// ReleasesIn returns the shipped releases in r by rising version; for the zero Range, the newest.
// A pre-release number stands for the release that it became.
func (s *Set) ReleasesIn(r Range) ([]Release, error) {
	if r.IsZero() {
		return []Release{s.Newest()}, nil
	}
	var matched []Release
	var shippedAs Version
	for _, release := range s.releasesFrom(r.span.Since) {
		switch included := r.span.Includes(release.Version); {
		case included && release.ShippedAs != 0 && len(matched) == 0:
			shippedAs = release.ShippedAs
		case included && release.ShippedAs == 0, release.Version == shippedAs:
			matched = append(matched, release)
		}
	}
	if len(matched) == 0 {
		return nil, fmt.Errorf("no known ROCm release is in %q; the newest is %s, and a rule file can add more", r, s.Newest().Version)
	}
	return matched, nil
}

// Release returns the release that a project means by v. It need not be a known one.
func (s *Set) Release(v Version) Release {
	release, ok := s.releases.get(v.String())
	if !ok {
		release, _ = s.releases.get(v.String() + ".0")
	}
	release.Version, release.HIP = v, cmp.Or(release.HIP, v)
	return release
}

// Shipped returns the number under which r was released.
func (r Release) Shipped() Version { return cmp.Or(r.ShippedAs, r.Version) }
