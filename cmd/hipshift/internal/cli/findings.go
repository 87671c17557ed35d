package cli

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/cmd/hipshift/internal/output"
	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/git"
)

// presentation is how check and convert show their findings.
type presentation struct {
	format format.Format
	strict bool
	// stdoutTaken sends the findings to standard error, as code or a patch has standard output.
	stdoutTaken bool
	fixes       map[string]format.Fix
}

func (p *presentation) addFlags(command *cobra.Command) {
	p.format = format.Plain
	command.Flags().Var(&p.format, "format", "how to write findings: "+strings.Join(format.Names(), ", "))
	command.Flags().BoolVar(&p.strict, "strict", false, "exit with status 1 for warnings too")
	completeWith(command, "format", format.Names()...)
}

// present writes the findings and the closing summary, and settles the exit status.
func (a *App) present(p presentation, result *transform.Result, summary string) error {
	w := a.Stdout
	if p.stdoutTaken {
		w = a.Stderr
	}
	a.status = p.status(result.Summary)
	err := p.format.Write(w, format.Document{
		Findings: result.Findings, Summary: result.Summary, Rules: transform.Rules(), Fixes: p.fixes,
		Version: a.version(), Colour: wantsColour(w), RepositoryPath: repositoryPaths(),
	})
	if err != nil {
		return err
	}
	switch {
	case p.format == format.Plain && len(result.Findings) > 0:
		_, err = io.WriteString(w, "\n"+summary)
	case p.format == format.Plain, p.format == format.GitHub:
		_, err = io.WriteString(w, summary)
	case p.format != format.JSON && !p.stdoutTaken:
		// The document goes to a file or a program; the job's log should still say what was covered.
		_, err = io.WriteString(a.Stderr, summary)
	}
	return err
}

func (p *presentation) status(s transform.Summary) Status {
	switch {
	case p.format == format.Lintrunner:
		return Clean // any other status makes lintrunner drop the findings
	case s.Unreadable > 0:
		return Failure
	case s.Errors > 0, p.strict && s.Warnings > 0:
		return Findings
	}
	return Clean
}

// repositoryPaths returns a function that makes paths relative to the top of the repository
// around the working directory. Outside of one, they stay as they are.
func repositoryPaths() func(string) string {
	known := map[string]string{}
	return func(path string) string {
		if known[path] == "" {
			known[path] = repositoryPath(path)
		}
		return known[path]
	}
}

func repositoryPath(path string) string {
	workDir, workDirErr := output.RealPath(".")
	file, fileErr := output.RealPath(path)
	if workDirErr != nil || fileErr != nil {
		return path
	}
	if root := git.Top(workDir); root != "" {
		if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return path
}

func (a *App) printPatch(changes []*transform.Change) error {
	out := bufio.NewWriter(a.Stdout)
	for _, change := range changes {
		patch, err := change.Diff()
		if err != nil {
			return err
		}
		if _, err := out.WriteString(patch); err != nil {
			return err
		}
	}
	return out.Flush()
}
