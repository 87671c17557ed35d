package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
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
	pins  *pins
	flows map[rules.Version]*flow // to the compiler's choice of targets
	used  map[use]bool
}

type use struct {
	variable string
	release  rules.Version
}

func checkTargetReleases(p *pass) {
	if len(p.targetLists()) == 0 || p.Language == outline.Python && !containsAny(p.Text, "-arch=", "-target=", "_ARCH", "_TARGET") {
		return
	}
	versions := p.versionsNearROCm()
	for _, release := range p.releases() {
		versions[release.Version] = true
	}
	suspect := map[string]bool{}
	c := &releaseCheck{pass: p, flows: map[rules.Version]*flow{}, used: map[use]bool{}}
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
	s := c.script().statementAt(m.Start)
	if s == nil {
		return
	}
	if c.pins == nil {
		c.pins = findPins(c.script())
	}
	fails := func(release rules.Release) bool { return lacks(release, m.target) && c.compiles(list, s, release) }
	candidates, pinned := c.pins.around(s.Scope)
	var failed rules.Release
	origin := ""
	for _, candidate := range slices.Backward(candidates) {
		i := slices.IndexFunc(candidate.versions, func(v rules.Version) bool { return fails(c.Rules.Release(v)) })
		if i < 0 || len(candidates) > mostPins {
			return
		}
		failed = c.Rules.Release(candidate.versions[i])
		origin = fmt.Sprintf("which line %d pins", c.Line(candidate.start))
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
func (c *releaseCheck) compiles(list targetList, s *outline.Statement, release rules.Release) bool {
	b := c.script().in(situation{onROCm: true, release: release, defaults: true})
	if list.option.choosesTargets() && !nameOf(s.Variable).choosesTargets() {
		return c.isUsed(b, s)
	}
	if c.flows[release.Version] == nil {
		f := b.newFlow()
		for _, statement := range b.Statements {
			if setsTargets(statement, c.Language) {
				f.from(statement)
			}
			for _, read := range statement.Reads {
				if nameOf(optionBefore(c.Text, read.Start)).choosesTargets() && c.isUsed(b, statement) {
					f.fromVariable(read.Name, statement.Scope.Unit)
				}
			}
		}
		c.flows[release.Version] = f
	}
	return c.flows[release.Version].arrives[s]
}

// isUsed reports whether the options in a statement are for the build, and not for a probe or a table of choices.
func (c *releaseCheck) isUsed(b *build, s *outline.Statement) bool {
	variable := nameOf(s.Variable)
	switch {
	case !b.lasts(s), nameOf(s.Command).has("check try probe execute"), strings.Contains(s.Variable, "REQUIRED"):
		return false
	case s.Keyed || len(b.readers[s.Variable]) == 0:
		return !slices.ContainsFunc(variable, mayConcernRelease) && (s.Command != "" || variable.has("flags cxxflags hipflags args options opts nvcc hipcc"))
	}
	key := use{s.Variable, b.release.Version}
	if _, ok := c.used[key]; !ok {
		c.used[key] = slices.ContainsFunc(b.readers[s.Variable], b.runs)
	}
	return c.used[key]
}
