// Package dropin has the command lines of hipify-perl and of hipify_torch's hipify_cli.py,
// so that a build which calls them can call hipshift instead.
package dropin

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/cmd/hipshift/internal/output"
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/hipify"
)

// perlRun is one call of hipify-perl.
type perlRun struct {
	hipify.PerlOptions
	out                                  string
	inPlace, noOutput, examine           bool
	printStats, quiet, version, help     bool
	excludeDirs, excludeFiles, whitelist []string

	stdout, stderr io.Writer
}

// PerlCommand returns `hipshift hipify-perl`.
func PerlCommand() *cobra.Command {
	var run perlRun
	cmd := &cobra.Command{
		Use:   "hipify-perl [OPTIONS] FILE...",
		Short: "Take hipify-perl's command line",
		Long: `Take hipify-perl's command line, and convert each file by hipshift's rules, with no
generated header and no change of warp width. A link to hipshift that is named
hipify-perl does the same.

Options take one dash or two, may be abbreviated, and may follow the files.
The exit status is 0 after warnings.`,
		Example: `  hipshift hipify-perl kernel.cu > kernel.hip
  hipshift hipify-perl -quiet-warnings kernel.cu -o build/kernel.cpp
  hipshift hipify-perl -inplace -print-stats src/*.cu`,
		DisableFlagParsing: true, // pflag alone would read -inplace as seven short options
		RunE: func(cmd *cobra.Command, args []string) error {
			run.stdout, run.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			flags := cmd.LocalFlags()
			if err := flags.Parse(spellOut(flags, args, run.stderr)); err != nil {
				return err
			}
			if run.help {
				return cmd.Help()
			}
			return run.convertAll(flags.Args())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&run.out, "o", "", "write to `FILE` and not to standard output")
	flags.BoolVar(&run.inPlace, "inplace", false, "change each file, and keep the original as FILE.prehip")
	flags.BoolVar(&run.noOutput, "no-output", false, "write no code")
	flags.BoolVar(&run.printStats, "print-stats", false, "count what was converted")
	flags.BoolVar(&run.examine, "examine", false, "both -no-output and -print-stats")
	flags.BoolVar(&run.quiet, "quiet-warnings", false, "print no warnings")
	flags.BoolVar(&run.Roc, "roc", false, "use rocBLAS, rocSPARSE, rocSOLVER, rocRAND and MIOpen where they have a name")
	flags.BoolVar(&run.MIOpen, "miopen", false, "use MIOpen for cuDNN where it has a name")
	flags.BoolVar(&run.LaunchMacro, "hip-kernel-execution-syntax", false, "turn <<<...>>> into hipLaunchKernelGGL")
	flags.Bool("cuda-kernel-execution-syntax", false, "keep <<<...>>>, which is the default")
	flags.Bool("experimental", false, "has no effect: every name that a ROCm release has is converted")
	flags.StringSliceVar(&run.excludeDirs, "exclude-dirs", nil, "skip the files below these `FOLDERS`, separated by commas")
	flags.StringSliceVar(&run.excludeFiles, "exclude-files", nil, "skip these `FILES`, separated by commas")
	flags.StringSliceVar(&run.whitelist, "whitelist", nil, "do not warn of these `NAMES`, separated by commas")
	flags.BoolVar(&run.version, "version", false, "print the newest HIP version that hipshift knows")
	flags.BoolVar(&run.help, "help", false, "print this help")
	return cmd
}

func (r *perlRun) convertAll(files []string) error {
	r.noOutput, r.printStats = r.noOutput || r.examine, r.printStats || r.examine
	if r.version {
		major, minor, patch := rules.New().Newest().HIP.Parts()
		fmt.Fprintf(r.stderr, "HIP version %d.%d.%d\n", major, minor, patch)
	}
	switch {
	case len(files) == 0 && r.version:
		return nil
	case len(files) == 0:
		return errors.New("name a file to convert; -help lists the options")
	case len(files) > 1 && r.out != "" && !r.inPlace && !r.noOutput:
		return fmt.Errorf("-o takes the output of one file, and there are %d; call once for each, or use -inplace", len(files))
	}
	set, _, err := transform.LoadRules(transform.Options{})
	if err != nil {
		return err
	}
	total := statistics{renames: map[hipify.Rename]int{}}
	for _, file := range files {
		if r.excludes(file) {
			continue
		}
		counted, err := r.convert(set, file)
		if err != nil {
			return err
		}
		if total.add(counted); r.printStats && len(counted.renames)+counted.warnings > 0 {
			counted.print(r.stderr, format.Escape(file))
		}
	}
	if r.printStats && len(files) > 1 {
		total.print(r.stderr, "GLOBAL")
		fmt.Fprintln(r.stderr)
	}
	return nil
}

// excludes reports whether a file is to be skipped, and says so.
func (r *perlRun) excludes(file string) bool {
	if slices.ContainsFunc(r.excludeFiles, sameFileAs(file)) {
		fmt.Fprintf(r.stderr, "Skipping the excluded file: %s\n", format.Escape(file))
		return true
	}
	dir, err := filepath.Abs(file)
	for err == nil && len(r.excludeDirs) > 0 && dir != filepath.Dir(dir) {
		if dir = filepath.Dir(dir); slices.ContainsFunc(r.excludeDirs, sameFileAs(dir)) {
			fmt.Fprintf(r.stderr, "Skipping the file: %s in the excluded directory: %s\n", format.Escape(file), format.Escape(dir))
			return true
		}
	}
	return false
}

func sameFileAs(a string) func(string) bool {
	return func(b string) bool {
		first, errFirst := os.Stat(a)
		second, errSecond := os.Stat(b)
		return a == b || errFirst == nil && errSecond == nil && os.SameFile(first, second)
	}
}

func (r *perlRun) convert(set *rules.Set, file string) (statistics, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return statistics{}, err
	}
	result, err := hipify.Perl(r.PerlOptions, set, file, content)
	if err != nil {
		return statistics{}, err
	}
	counted := newStatistics(content, result.Renames)
	for _, finding := range result.Findings {
		if !r.quiet && !slices.Contains(r.whitelist, subject(finding)) {
			counted.warnings++
			fmt.Fprintf(r.stderr, "  %s:%d: warning: %s [%s]\n", format.Escape(file), finding.Line, format.Escape(finding.Message), finding.Rule)
		}
	}
	switch {
	case r.noOutput:
	case r.inPlace:
		err = r.replace(set, file, content, result.Content)
	case r.out != "":
		_, err = output.WriteFile(r.out, result.Content, 0o666)
	default:
		_, err = r.stdout.Write(result.Content)
	}
	return counted, err
}

// subject returns the source text that a finding points at, if its excerpt has all of it.
func subject(finding transform.Finding) string {
	excerpt := []rune(finding.Excerpt)
	start, end := finding.Column-finding.ExcerptColumn, finding.EndColumn-finding.ExcerptColumn
	if finding.EndLine != finding.Line || start < 0 || end < start || end > len(excerpt) {
		return "\n" // equals no name
	}
	return string(excerpt[start:end])
}
