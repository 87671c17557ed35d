package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "target-not-in-release",
			Severity: source.Error,
			Summary:  "The build asks for a target that its ROCm release cannot compile.",
			Why: "A compiler rejects a target that is newer than itself, and one that has been removed. " +
				"The release is the one that the file pins, by an image tag or a version variable; " +
				"without one, it is every release in the `rocm` range, or else the newest.\n\n" +
				"Only a list that reaches the compiler counts: `GPU_TARGETS`, `PYTORCH_ROCM_ARCH`, `--offload-arch` and the like. " +
				"A version test around it is honoured, and a test that hipshift cannot read gives no finding.",
			Language: "dockerfile",
			Bad:      "FROM rocm/dev-ubuntu-22.04:6.2\nENV PYTORCH_ROCM_ARCH=\"gfx942;gfx950\"",
			Good:     "FROM rocm/dev-ubuntu-22.04:7.0\nENV PYTORCH_ROCM_ARCH=\"gfx942;gfx950\"",
		},
		checkFile: checkTargetReleases,
	})
}

// releaseCheck holds what the targets of one file share.
type releaseCheck struct {
	*pass
	pins *eval.Pins // found when the first target needs them
}

func checkTargetReleases(p *pass) {
	if len(p.targetLists()) == 0 || p.Language == outline.Python && !containsAny(p.Text, "-arch=", "-target=", "_ARCH", "_TARGET") {
		return
	}
	versions := versionsNearROCm(p.content)
	for _, release := range p.releases() {
		versions[release.Version] = true
	}
	suspect := map[string]bool{} // whether one of those releases lacks a target; if none does, the file is not parsed
	c := &releaseCheck{pass: p}
	for _, list := range p.targetLists() {
		for _, m := range list.mentions {
			if _, seen := suspect[m.name]; !seen && m.known {
				suspect[m.name] = false
				for version := range versions {
					suspect[m.name] = suspect[m.name] || lacks(p.Rules.Release(version), m.target)
				}
			}
			if suspect[m.name] {
				c.check(list, m)
			}
		}
	}
}

func lacks(release rules.Release, target rules.Target) bool {
	return target.TooNewFor(release.Shipped()) || target.RemovedFrom(release.Shipped())
}

// check reports a target only if it fails whichever of the possible pins holds.
func (c *releaseCheck) check(list targetList, m mention) {
	s := c.script().StatementAt(m.Start)
	if s == nil {
		return
	}
	if c.pins == nil {
		c.pins = c.script().FindPins()
	}
	fails := func(release rules.Release) bool { return lacks(release, m.target) && c.compiles(list, s, release) }
	candidates, pinned := c.pins.Around(s.Scope)
	var failed rules.Release
	origin := ""
	for _, candidate := range slices.Backward(candidates) {
		i := slices.IndexFunc(candidate.Versions, func(v rules.Version) bool { return fails(c.Rules.Release(v)) })
		if i < 0 || len(candidates) > eval.MostPins {
			return
		}
		failed = c.Rules.Release(candidate.Versions[i])
		origin = fmt.Sprintf("which line %d pins", c.Line(candidate.Start))
	}
	if !pinned {
		i := slices.IndexFunc(c.releases(), fails)
		if i < 0 {
			return
		}
		if failed, origin = c.releases()[i], fmt.Sprintf("which rocm = %q includes", c.Config.ROCm); c.Config.ROCm.IsZero() {
			origin = "the newest release"
		}
	}
	c.report(m.Span, fmt.Sprintf("ROCm %s, %s, cannot compile %s", failed.Version, origin, m.name), releaseHelp(m.target, failed))
}

func releaseHelp(target rules.Target, failed rules.Release) string {
	if target.RemovedFrom(failed.Shipped()) {
		return fmt.Sprintf("it was removed in ROCm %s; drop it, or list it only for older releases", target.Removed)
	}
	return fmt.Sprintf("ROCm %s has it; list it under a version test, or require that release", target.Since)
}

// compiles reports whether the default build on a release hands a list to the compiler.
func (c *releaseCheck) compiles(list targetList, s *eval.Statement, release rules.Release) bool {
	return c.script().In(eval.Situation{OnROCm: true, Release: release, DefaultOptions: true}).CompilesFor(s, list.option)
}

// versionsNearROCm returns, from the text alone, every number that might be a pin.
func versionsNearROCm(c *content) map[rules.Version]bool {
	const reach = 200
	versions, at := map[rules.Version]bool{}, 0
	for _, hint := range c.amd {
		before := c.Text[max(c.Begin(), hint-reach):hint]
		if c.Text[hint]|0x20 != 'r' || isCommentOrMessage(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])) {
			continue
		}
		for at = max(at, hint); at < min(len(c.Text), hint+reach); at++ {
			if c.Text[at] == '\n' && c.Language == outline.Shell {
				break // in other languages a value may be on the next line
			}
			if isDigit(c.Text[at]) && !isDigit(c.Text[at-1]) && c.Text[at-1] != '.' {
				versions[eval.LeadingVersion(c.Text[at:min(len(c.Text), at+len("10.10.10."))])] = true
			}
		}
	}
	delete(versions, 0)
	return versions
}
