// Package setup is `hipshift init`.
package setup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/transform/infer"
)

// Command returns `hipshift init`.
func Command() *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Work out hipshift.toml from the build files",
		Long: `Read a project's build files and sources, and write a hipshift.toml that says how it is
built for ROCm, and check the project with it.
Nothing of the project's is run, and nothing is overwritten.`,
		Example: `  hipshift init && hipshift check
  hipshift init --print | diff hipshift.toml -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			proposal, err := infer.Project(dir)
			if err != nil {
				return err
			}
			if printOnly {
				printDoubts(cmd.ErrOrStderr(), proposal)
				_, err := cmd.OutOrStdout().Write(proposal.TOML())
				return err
			}
			file := filepath.Join(dir, infer.ConfigName)
			if err := create(file, proposal.TOML()); err != nil {
				return err
			}
			printSummary(cmd.OutOrStdout(), file, proposal)
			return printTrial(cmd.Context(), cmd.OutOrStdout(), dir)
		},
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "write the configuration to standard output instead")
	return cmd
}

// create writes a file that must not exist, not even as a link.
func create(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists and is left as it is; `hipshift init --print` shows what init would write", name)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func printSummary(w io.Writer, file string, proposal *infer.Proposal) {
	const shown = 4
	fmt.Fprintf(w, "Wrote %s.\n\n", format.Escape(file))
	for _, setting := range proposal.Settings {
		for _, group := range setting.Groups {
			values := strings.Join(group.Values[:min(shown, len(group.Values))], ", ")
			if more := len(group.Values) - shown; more > 0 {
				values += fmt.Sprintf(" and %d more", more)
			}
			fmt.Fprintf(w, "  %s: %s\n      %s\n", setting.Key, format.Escape(values), format.Escape(group.Why))
		}
	}
	fmt.Fprintln(w)
	printDoubts(w, proposal)
}

func printDoubts(w io.Writer, proposal *infer.Proposal) {
	if len(proposal.Doubts) > 0 {
		fmt.Fprintln(w, "The files do not tell:")
	}
	for _, doubt := range proposal.Doubts {
		fmt.Fprintf(w, "  - %s\n", format.Escape(doubt))
	}
}
