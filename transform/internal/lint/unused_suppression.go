package lint

import (
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// UnusedSuppression is a rule.
var UnusedSuppression = &source.Rule{
	Name:     "unused-suppression",
	Severity: source.Warning,
	Summary:  "A hipshift: ignore comment matches no finding.",
	Why: `A stale suppression hides the next real finding on its line. It is reported only where the ROCm build surely
reads the line, and not for a rule that is turned off.`,
	Bad:  `int n = 0; // hipshift: ignore inline-ptx -- was assembly once`,
	Good: `int n = 0;`,
}

// Unused returns the finding for a comment whose remaining rules matched nothing.
func Unused(ignore source.Ignore, ruleNames []string) source.Finding {
	finding := source.Finding{Rule: UnusedSuppression, Severity: source.Warning, Span: ignore.Comment, Place: ignore.Place}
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
