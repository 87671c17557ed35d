package buildfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "unknown-target-feature",
			Severity: source.Error,
			Summary:  "A target has a feature suffix that it does not take.",
			Why: "Only some targets take `:xnack` and `:sramecc`, each at most once and with `+` or `-`. " +
				"The compiler rejects anything else as an invalid target ID. `hipshift explain TARGET` lists a target's features.\n\n" +
				"It is an error where the list goes straight to a compiler or a build tool, and a warning elsewhere.",
			Language: "sh",
			Bad:      `export PYTORCH_ROCM_ARCH="gfx90a:xnack-;gfx1100:xnack-"`,
			Good:     `export PYTORCH_ROCM_ARCH="gfx90a:xnack-;gfx1100"`,
		},
		checkFile: checkTargetFeatures,
	})
}

func checkTargetFeatures(p *pass) {
	for _, list := range p.targetLists() {
		for _, m := range list.mentions {
			message, help := featureFault(m)
			if message == "" {
				continue
			}
			if s := p.statementOf(list, m); s != nil {
				finding := p.report(m.Span, message, help)
				if !list.option.ChoosesTargets() && !p.script().SetsTargets(s) {
					finding.Severity = source.Warning
				}
			}
		}
	}
}

func featureFault(m mention) (message, help string) {
	if !m.known || m.target.FeaturesUnknown {
		return "", ""
	}
	var seen []string
	for _, written := range m.features {
		feature := strings.TrimRight(written, "+-")
		switch {
		case len(m.target.Features) == 0:
			return fmt.Sprintf("%s has no feature %s", m.name, feature), fmt.Sprintf("write %s without a suffix", m.name)
		case !slices.Contains(m.target.Features, feature):
			return fmt.Sprintf("%s has no feature %s", m.name, feature), "it takes " + strings.Join(m.target.Features, " and ")
		case feature == written:
			return fmt.Sprintf("the feature %s of %s needs a sign", feature, m.name), fmt.Sprintf("write %s+ or %[1]s-, or leave it out to allow both", feature)
		case slices.Contains(seen, feature):
			return fmt.Sprintf("%s has the feature %s twice", m.name, feature), "list the target once for each setting"
		}
		seen = append(seen, feature)
	}
	return "", ""
}
