// Package format writes findings for people, and for the programs that show them to people.
package format

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules/suggest"
	"github.com/hipshift/hipshift/transform"
)

// Format is a way to write findings. A pointer to one is a command-line flag.
type Format string

// The formats.
const (
	Plain      Format = "text"
	JSON       Format = "json"
	SARIF      Format = "sarif"
	GitHub     Format = "github"
	GitLab     Format = "gitlab"
	Lintrunner Format = "lintrunner"
)

// Names returns the name of every format.
func Names() []string {
	return []string{string(Plain), string(JSON), string(SARIF), string(GitHub), string(GitLab), string(Lintrunner)}
}

// Set implements pflag.Value.
func (f *Format) Set(name string) error {
	if !slices.Contains(Names(), name) {
		return fmt.Errorf("not one of %s%s", strings.Join(Names(), ", "), suggest.Hint(name, Names()))
	}
	*f = Format(name)
	return nil
}

// String implements pflag.Value.
func (f *Format) String() string { return string(*f) }

// Type implements pflag.Value.
func (*Format) Type() string { return "FORMAT" }

// Document is findings, with what the formats need to know besides.
type Document struct {
	Findings []transform.Finding
	Summary  transform.Summary
	Rules    []transform.Rule
	Version  string // of hipshift
	Colour   bool
	// RepositoryPath turns a finding's path into the one that GitHub and GitLab know the file by.
	RepositoryPath func(path string) string
	// Fixes are by path. Only lintrunner takes them.
	Fixes map[string]Fix
}

// Fix is a whole file before and after its safe fixes.
type Fix struct {
	Original, Replacement []byte
}

// Write writes the document's findings.
func (f *Format) Write(w io.Writer, d Document) error {
	switch *f {
	case JSON:
		return WriteJSON(w, transform.Result{Findings: d.Findings, Summary: d.Summary})
	case SARIF:
		return writeSARIF(w, d)
	case GitHub:
		return writeGitHub(w, d)
	case GitLab:
		return writeGitLab(w, d)
	case Lintrunner:
		return writeLintrunner(w, d)
	default:
		return writeText(w, d)
	}
}

// WriteJSON writes an indented value, and keeps `<cuda.h>` readable.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// description is a finding in full, for formats that have one text field.
func description(f transform.Finding) string {
	lines := []string{Escape(f.Message)}
	if len(f.Chain) > 1 {
		var links []string
		for _, link := range f.Chain {
			links = append(links, fmt.Sprintf("%s:%d", Escape(link.Path), link.Line))
		}
		lines = append(lines, "include chain: "+strings.Join(links, " > "))
	}
	if f.Help != "" {
		lines = append(lines, "help: "+EscapeLines(f.Help))
	}
	return strings.Join(lines, "\n")
}

// region has the field names of SARIF.
type region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn,omitempty"`
	EndLine     int `json:"endLine,omitempty"`
	EndColumn   int `json:"endColumn,omitempty"`
}

// regionOf has all four bounds, also for a finding that is about a whole file.
func regionOf(f transform.Finding) region {
	r := region{StartLine: max(f.Line, 1), StartColumn: max(f.Column, 1), EndColumn: max(f.EndColumn, 1)}
	if r.EndLine = max(f.EndLine, r.StartLine); r.EndLine == r.StartLine {
		r.EndColumn = max(r.EndColumn, r.StartColumn)
	}
	return r
}

// includers returns a finding's chain without its last link, which is the finding itself.
func includers(f transform.Finding) []transform.Link { return f.Chain[:max(len(f.Chain)-1, 0)] }
