package matrix

import (
	"fmt"

	"github.com/hipshift/hipshift/rules"
)

// Config is one run of the preprocessor over a source.
type Config struct {
	// NVIDIA marks the CUDA build, which tells shared code from that of one platform. It has no release.
	NVIDIA  bool
	Device  bool // the device pass, not the host's
	Release rules.Release
	Target  rules.Target // of a device pass; without a name if the project lists none
}

// Matrix is the configurations that a project builds in.
type Matrix struct {
	ROCm, NVIDIA   Set
	Oldest, Newest rules.Version

	Configs []Config // in the order of their bits
}

// New crosses the releases in a range with the host pass and each target's device pass.
// Of each minor release it takes the oldest patch, and of all the newest.
func New(set *rules.Set, rocm rules.Range, targets []string) (*Matrix, error) {
	releases, err := set.ReleasesIn(rocm)
	if err != nil {
		return nil, err
	}
	m := &Matrix{Oldest: releases[0].Version, Newest: releases[len(releases)-1].Version}
	m.Configs = []Config{{NVIDIA: true}, {NVIDIA: true, Device: true}}
	if len(targets) == 0 {
		targets = []string{""}
	}
	for i, release := range releases {
		if i > 0 && i < len(releases)-1 && release.Version/100 == releases[i-1].Version/100 {
			continue
		}
		m.Configs = append(m.Configs, Config{Release: release})
		for _, name := range targets {
			target, _ := set.Target(name)
			m.Configs = append(m.Configs, Config{Device: true, Release: release, Target: target})
		}
	}
	if len(m.Configs) > MaxConfigs {
		return nil, fmt.Errorf("%d targets on the releases %q are %d builds, and the limit is %d; keep one target of each family, or narrow the range",
			len(targets), rocm, len(m.Configs), MaxConfigs)
	}
	for i, config := range m.Configs {
		if config.NVIDIA {
			m.NVIDIA.Add(i)
		} else {
			m.ROCm.Add(i)
		}
	}
	return m, nil
}

// Where returns the ROCm configurations that pass a test.
func (m *Matrix) Where(test func(*Config) bool) (s Set) {
	for i := range m.Configs {
		if !m.Configs[i].NVIDIA && test(&m.Configs[i]) {
			s.Add(i)
		}
	}
	return s
}

// Lacking returns the configurations whose release does not have something.
func (m *Matrix) Lacking(lifetime rules.Lifetime) Set {
	if lifetime.Includes(m.Oldest) && lifetime.Includes(m.Newest) {
		return Set{}
	}
	return m.Where(func(c *Config) bool { return !lifetime.Includes(c.Release.Version) })
}

// Since returns the configurations of a release and later ones.
func (m *Matrix) Since(version rules.Version) Set {
	return m.ROCm.Minus(m.Lacking(rules.Lifetime{Since: version}))
}

// Wide returns the device passes that may have 64 lanes.
func (m *Matrix) Wide() Set {
	return m.Where(func(c *Config) bool { return c.Device && c.Target.Wavefront != 32 })
}

// Device returns the device passes.
func (m *Matrix) Device() Set { return m.Where(func(c *Config) bool { return c.Device }) }
