package values

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"text/tabwriter"

	"github.com/hipshift/hipshift/rules"
)

// Verdict is what becomes of a case on ROCm.
type Verdict string

const (
	same      Verdict = "same"
	supplied  Verdict = "missing, supplied"
	refused   Verdict = "missing, reported"
	converted Verdict = "differs, converted"
	reported  Verdict = "differs, reported"
	tolerated Verdict = "differs, tolerated"
	// fault is a case that hipshift gets wrong without a word, or of which the table of differences says something untrue.
	fault Verdict = "FAULT"
)

var verdicts = []Verdict{same, supplied, refused, converted, reported, tolerated, fault}

// Judgement is the result of the sweep for one case.
type Judgement struct {
	Case
	Verdict Verdict
	Detail  string
	// Vector instructions, with those that move the arguments: after conversion, and of HIP's own function if there is one.
	Instructions, InstructionsRenamed int
}

type options struct {
	nvcc  []string
	rocm  []string // a command that runs ROCm's tools, if they need one
	names *regexp.Regexp
}

// sweep holds the cases against ROCm twice: only renamed, as other converters leave them, and converted.
func sweep(ctx context.Context, o options) ([]Judgement, error) {
	in := inputs{}
	cases, cuda, err := evaluateInCUDA(ctx, o, in)
	if err != nil {
		return nil, err
	}
	renamed, err := evaluateOnROCm(ctx, o.rocm, cases, in, true)
	if err != nil {
		return nil, err
	}
	full, err := evaluateOnROCm(ctx, o.rocm, cases, in, false)
	if err != nil {
		return nil, err
	}
	judgements := make([]Judgement, len(cases))
	for n, c := range cases {
		seen := observation{hipHasIt: renamed.Outcomes[n] != nil, compiles: full.Outcomes[n] != nil, hasError: full.Reported[n]}
		if seen.hipHasIt {
			seen.before = difference(c, in.of(c), cuda[n], renamed.Outcomes[n], renamed.Assembly[n])
		}
		if seen.compiles {
			seen.after = difference(c, in.of(c), cuda[n], full.Outcomes[n], full.Assembly[n])
		}
		verdict, detail := seen.judge(listingOf(c.Name))
		judgements[n] = Judgement{c, verdict, detail, full.Assembly[n].Instructions, renamed.Assembly[n].Instructions}
	}
	return judgements, nil
}

// observation is what was seen of one case.
type observation struct {
	hipHasIt           bool
	compiles, hasError bool   // once it is converted
	before, after      string // how it differs when only renamed, and when converted
}

// listing is what the table of differences has about a name.
type listing struct {
	all      []rules.Difference
	values   []rules.Difference // only these excuse another result
	uncaught []rules.Difference // and only these a failure without a finding
}

func listingOf(name string) listing {
	on := func(topic string) []rules.Difference {
		return slices.DeleteFunc(slices.Clone(rules.DifferencesOn(topic)), func(d rules.Difference) bool { return !slices.Contains(d.Names, name) })
	}
	return listing{rules.DifferencesOf(name), on("values"), on("uncaught")}
}

func isConverted(d rules.Difference) bool    { return d.Converted != "" }
func isTolerated(d rules.Difference) bool    { return d.Tolerated != "" }
func isOnlyReported(d rules.Difference) bool { return !isConverted(d) && len(d.Rules) > 0 }

func (o observation) judge(listed listing) (Verdict, string) {
	switch {
	case !o.compiles && o.hasError:
		return refused, ""
	case !o.compiles && len(listed.uncaught) > 0:
		return tolerated, "it does not compile"
	case !o.compiles:
		return fault, "it does not compile, and has no finding"
	case o.after != "" && slices.ContainsFunc(listed.values, isTolerated):
		return tolerated, o.after
	case o.after != "" && slices.ContainsFunc(listed.values, isOnlyReported):
		return reported, o.after
	case o.after != "":
		return fault, "converted, it differs: " + o.after
	case o.before != "" && !slices.ContainsFunc(listed.all, isConverted):
		return fault, "the table lacks that it is converted: " + o.before
	case o.before != "":
		return converted, o.before
	case !o.hipHasIt:
		return supplied, ""
	}
	return same, ""
}

// worstVerdicts returns, for each name, the last of the verdicts that any of its cases has.
func worstVerdicts(judgements []Judgement) map[string]Verdict {
	worst := map[string]Verdict{}
	for _, j := range judgements {
		if slices.Index(verdicts, j.Verdict) > slices.Index(verdicts, worst[j.Name]) {
			worst[j.Name] = j.Verdict
		}
	}
	return worst
}

// printSummary counts the cases, and their names.
func printSummary(to io.Writer, judgements []Judgement) error {
	cases, names, worst := map[Verdict]int{}, map[Verdict]int{}, worstVerdicts(judgements)
	for _, j := range judgements {
		cases[j.Verdict]++
	}
	for _, verdict := range worst {
		names[verdict]++
	}
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\tcases\tnames\nswept\t%d\t%d\n", len(judgements), len(worst))
	for _, verdict := range verdicts {
		fmt.Fprintf(table, "%s\t%d\t%d\n", verdict, cases[verdict], names[verdict])
	}
	return table.Flush()
}
