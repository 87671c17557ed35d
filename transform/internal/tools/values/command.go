// Package values holds what each device function computes on ROCm against what it computes in CUDA. See docs/sweep.md.
package values

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Main is the command.
func Main() {
	nvcc := flag.String("nvcc", "nvcc", "NVIDIA's `compiler`")
	inside := flag.String("rocm", "", "a `command` that runs hipcc and hipconfig, if they are not on the path")
	names := flag.String("names", "", "sweep the names that match this regular `expression`")
	all := flag.Bool("v", false, "print every case, and not only the faults")
	flag.Parse()
	wanted, err := regexp.Compile(*names)
	if err == nil {
		var judgements []Judgement
		if judgements, err = sweep(context.Background(), options{strings.Fields(*nvcc), strings.Fields(*inside), wanted}); err == nil {
			err = report(os.Stdout, judgements, *all)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// report returns an error if there is a fault.
func report(to io.Writer, judgements []Judgement, all bool) error {
	for _, j := range judgements {
		if all || j.Verdict == fault {
			fmt.Fprintf(to, "%s\t%s\t%d instructions, %d renamed\t%s\n", j.Verdict, j.Case, j.Instructions, j.InstructionsRenamed, j.Detail)
		}
	}
	if err := printSummary(to, judgements); err != nil {
		return err
	}
	if slices.ContainsFunc(judgements, func(j Judgement) bool { return j.Verdict == fault }) {
		return errors.New("convert each fault, or list it in rules/data/differences")
	}
	return nil
}
