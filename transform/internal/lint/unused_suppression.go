package lint

import (
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "unused-suppression",
		Severity: source.Warning,
		Summary:  "A hipshift: ignore comment matches no finding.",
		Why: `A stale suppression hides the next real finding on its line. It is reported only where the ROCm build surely
reads the line, and not for a rule that is turned off.`,
		Bad:  `int n = 0; // hipshift: ignore inline-ptx -- was assembly once`,
		Good: `int n = 0;`,
	},
	Applies:       OnlyInCheck,
	Cue:           hasIgnores,
	Check:         exportSuppressions,
	Conclude:      findUnusedSuppressions,
	ConcludesLast: true,
})

func hasIgnores(_ *syntax.File, s *units.Summary) bool { return len(s.Suppressions.Ignores) > 0 }

// exportSuppressions exports each comment for the branch of the line that it covers.
func exportSuppressions(p *Pass) {
	steps := p.Node.Steps
	for _, ignore := range p.Node.Suppressions.Ignores {
		branch := preproc.Branch(0)
		if next, exact := slices.BinarySearchFunc(steps, ignore.Target, func(step preproc.Step, line int) int { return int(step.Line) - line }); exact {
			branch = steps[next].In
		} else if next > 0 {
			branch = steps[next-1].After
		}
		p.reportSpan(ignore.Comment, branch, "", "").Fact = "comment"
	}
}

// findUnusedSuppressions needs the whole program, since any one unit may be the one that a comment is there for.
func findUnusedSuppressions(e Evidence) (findings []source.Finding) {
	unused := map[*units.File]map[source.Span]source.Finding{}
	for _, fact := range e.Facts {
		if unused[fact.File] == nil {
			unused[fact.File] = map[source.Span]source.Finding{}
			for _, finding := range UnusedIn(&fact.File.Suppressions, e.Findings[fact.File], e.Config) {
				unused[fact.File][finding.Span] = finding
			}
		}
		if finding, ok := unused[fact.File][fact.Span]; ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

// UnusedIn returns a finding for each comment of a file that names a rule in vain, given the file's findings.
func UnusedIn(suppressions *source.Suppressions, findings []source.Finding, config *project.Config) (unused []source.Finding) {
	for _, ignore := range suppressions.Unused(findings) {
		named := len(ignore.Rules)
		if ignore.Rules = slices.DeleteFunc(ignore.Rules, func(rule string) bool { return config.Severity[rule] == source.Off }); len(ignore.Rules) > 0 || named == 0 {
			unused = append(unused, describeUnused(ignore, config.RuleNames()))
		}
	}
	return unused
}

func describeUnused(ignore source.Ignore, ruleNames []string) source.Finding {
	finding := source.Finding{Rule: named("unused-suppression"), Severity: source.Warning, Span: ignore.Comment, Place: ignore.Place}
	switch {
	case len(ignore.Rules) == 0:
		finding.Message, finding.Help = "this comment names no rule, so it suppresses nothing", "write hipshift: ignore RULE -- reason"
	case !slices.Contains(ruleNames, ignore.Rules[0]):
		finding.Message = fmt.Sprintf("there is no rule %q%s", ignore.Rules[0], suggest.Hint(ignore.Rules[0], ruleNames))
		finding.Help = "write hipshift: ignore RULE -- reason"
	default:
		finding.Message, finding.Help = "nothing on the line that this comment covers breaks "+ignore.Rules[0], "remove it"
	}
	return finding
}
