package format

import (
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/transform"
)

// RuleText returns a rule's manual page for a terminal.
func RuleText(rule transform.Rule) string {
	return rulePage(rule, func(code string) string {
		var indented strings.Builder
		for line := range strings.Lines(code) {
			if line != "\n" {
				indented.WriteString("    ")
			}
			indented.WriteString(line)
		}
		return indented.String()
	})
}

// RuleMarkdown returns a rule's manual page, without a heading.
func RuleMarkdown(rule transform.Rule) string {
	return rulePage(rule, func(code string) string { return "```" + rule.Language + "\n" + code + "\n```" })
}

func rulePage(rule transform.Rule, block func(code string) string) string {
	page := fmt.Sprintf("%s\n\n%s\n", rule.Summary, strings.TrimSpace(rule.Why))
	for _, example := range []struct{ label, code string }{{"Bad", rule.Bad}, {"Good", rule.Good}} {
		if example.code != "" {
			page += fmt.Sprintf("\n%s:\n\n%s\n", example.label, block(strings.Trim(example.code, "\n")))
		}
	}
	return page
}
