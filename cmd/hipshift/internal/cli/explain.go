package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/cmd/hipshift/internal/targets"
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform"
)

func (a *App) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [WHAT]",
		Short: "Explain a rule, a CUDA or HIP name, a header or a GPU target",
		Long: `Explain a rule, a CUDA or HIP name, a header, a gfx target or a GPU product.
With no argument, list the rules. The project's rule files count too.`,
		Example: `  hipshift explain cuda-only-include
  hipshift explain cudaMallocAsync
  hipshift explain cublas_v2.h
  hipshift explain MI300X`,
		ValidArgsFunction: completeSubject,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listRules(a.Stdout)
			}
			page, err := explain(strings.Join(args, " ")) // a product's name may have spaces
			if err == nil {
				_, err = io.WriteString(a.Stdout, format.EscapeLines(page))
			}
			return err
		},
	}
}

func listRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range transform.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, rule.Summary)
	}
	fmt.Fprintln(table, "\nFor a rule's page: hipshift explain RULE")
	return table.Flush()
}

func explain(what string) (string, error) {
	// Take it as it is pasted from a finding or from the source.
	what = strings.Trim(strings.TrimPrefix(what, "#include"), " <>\"[]()`")
	for _, rule := range transform.Rules() {
		if rule.Name == what {
			return fmt.Sprintf("%s: a rule, of severity %s\n\n%s", rule.Name, rule.Severity, format.RuleText(rule)), nil
		}
	}
	set, _, err := transform.LoadRules(transform.Options{})
	if err != nil {
		return "", err
	}
	differences := differencesPage(set, what)
	for _, pageOf := range []func(*rules.Set, string) (string, bool){cudaNamePage, cudaHeaderPage, hipNamePage, hipHeaderPage, targets.Explain} {
		if page, ok := pageOf(set, what); ok {
			if differences != "" {
				page += "\n" + differences
			}
			return page, nil
		}
	}
	if differences != "" {
		return differences, nil
	}
	return "", fmt.Errorf("%q is no rule, name, header or target that hipshift knows%s", what, suggest.Hint(what, subjects(set)))
}

// subjects returns what has a page, sorted, so that of two equally near ones the same is suggested.
func subjects(set *rules.Set) []string {
	all := set.TargetNames()
	for _, rule := range transform.Rules() {
		all = append(all, rule.Name)
	}
	for cuda := range set.Names() {
		name, _ := set.Name(cuda)
		all = append(all, cuda, name.HIP)
	}
	for cuda := range set.Headers() {
		header, _ := set.Header(cuda)
		all = append(all, cuda, header.HIP)
	}
	for _, topic := range rules.DifferenceTopics() {
		for _, difference := range topic.Differences {
			all = append(all, difference.Names...)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(subject string) bool { return subject == "" })
}

func completeSubject(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if typed == "" {
		// Thousands of names would bury the rules.
		for _, rule := range transform.Rules() {
			choices = append(choices, rule.Name)
		}
	} else if set, _, err := transform.LoadRules(transform.Options{}); err == nil {
		choices = slices.DeleteFunc(subjects(set), func(subject string) bool { return !strings.HasPrefix(subject, typed) })
	}
	if len(args) > 0 {
		choices = nil
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
