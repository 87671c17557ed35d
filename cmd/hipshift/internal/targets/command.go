// Package targets is the command `hipshift targets`, and the page that `hipshift explain` has for a target.
package targets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform"
)

// Command returns `hipshift targets`.
func Command() *cobra.Command {
	var chosen selection
	var formatName string
	command := &cobra.Command{
		Use:   "targets",
		Short: "List AMD GPU targets, as a table or ready for a build file",
		Long: `List the AMD GPU targets that every ROCm release in a range can compile.

The range is --rocm, or else rocm in hipshift.toml, or else the newest release.
The list formats leave out generic targets, which repeat the others.`,
		Example: `  hipshift targets --family cdna
  hipshift targets --rocm 6.4 --supported --format cmake
  export PYTORCH_ROCM_ARCH="$(hipshift targets --rocm '>=6.2' --supported --format pytorch)"`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			write, err := writerOf(formatName)
			if err != nil {
				return err
			}
			set, configured, err := transform.LoadRules(transform.Options{})
			if err != nil {
				return err
			}
			targets, err := chosen.from(set, configured)
			if err != nil {
				return err
			}
			return write(command.OutOrStdout(), targets)
		},
	}
	flags := command.Flags()
	flags.StringVar(&chosen.rocm, "rocm", "", "only targets that these `releases` can compile, such as 6.4 or '>=6.2'")
	flags.StringSliceVar(&chosen.families, "family", nil, "only these `families`, such as cdna, rdna3 or gfx11")
	flags.BoolVar(&chosen.supported, "supported", false, "only targets that AMD supports in those releases")
	flags.BoolVar(&chosen.all, "all", false, "also targets that were removed or that no release has yet")
	flags.StringVar(&formatName, "format", "table", "`form` of the output: "+formNames())
	command.MarkFlagsMutuallyExclusive("all", "rocm")
	command.MarkFlagsMutuallyExclusive("all", "supported")
	return command
}

// selection is the flags that choose targets.
type selection struct {
	rocm           string
	families       []string
	supported, all bool
}

func (s selection) from(set *rules.Set, versions rules.Range) (targets []rules.Target, err error) {
	if s.rocm != "" {
		if versions, err = rules.ParseRange(s.rocm); err != nil {
			return nil, fmt.Errorf("--rocm: %w", err)
		}
	}
	releases, err := set.ReleasesIn(versions)
	if err != nil {
		return nil, err
	}
	targets = set.Targets()
	if len(s.families) > 0 {
		if targets, err = inFamilies(targets, s.families); err != nil {
			return nil, err
		}
	}
	if s.all {
		return targets, nil
	}
	return slices.DeleteFunc(targets, func(target rules.Target) bool {
		return slices.ContainsFunc(releases, func(release rules.Release) bool {
			return !target.CompilesOn(release.Version) || s.supported && !target.SupportedOn(release.Version)
		})
	}), nil
}

func inFamilies(targets []rules.Target, families []string) ([]rules.Target, error) {
	for _, family := range families {
		if !slices.ContainsFunc(targets, func(target rules.Target) bool { return inFamily(target, family) }) {
			var known []string
			for _, target := range targets {
				if name := squeeze(target.Family); name != "" && !strings.Contains(name, "/") && !slices.Contains(known, name) {
					known = append(known, name)
				}
			}
			return nil, fmt.Errorf("no target is of the family %q%s", family,
				cmp.Or(suggest.Hint(family, known), "; there are "+strings.Join(known, ", ")))
		}
	}
	return slices.DeleteFunc(targets, func(target rules.Target) bool {
		return !slices.ContainsFunc(families, func(family string) bool { return inFamily(target, family) })
	}), nil
}

// inFamily takes an architecture (cdna), one of its generations (cdna3), or the start of a name (gfx94).
func inFamily(target rules.Target, family string) bool {
	if family = squeeze(family); strings.HasPrefix(family, "gfx") {
		return strings.HasPrefix(target.Name, strings.TrimRight(family, "x*"))
	}
	architecture, generations, _ := strings.Cut(strings.ToLower(target.Family), " ")
	generation, ok := strings.CutPrefix(family, architecture)
	return ok && architecture != "" && (generation == "" || slices.Contains(strings.Split(generations, "/"), generation))
}

// squeeze makes "CDNA 3", "cdna-3" and "cdna3" equal.
func squeeze(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(name))
}
