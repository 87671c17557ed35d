package format

import (
	"bufio"
	"encoding/json"
	"io"
	"unicode/utf8"

	"github.com/hipshift/hipshift/transform"
)

// lintrunnerCode must be the linter's code in .lintrunner.toml.
const lintrunnerCode = "HIPSHIFT"

type lintrunnerMessage struct {
	Path        string             `json:"path"`
	Line        int                `json:"line"`
	Char        int                `json:"char"`
	Code        string             `json:"code"`
	Severity    transform.Severity `json:"severity"`
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Original    string             `json:"original,omitempty"`
	Replacement string             `json:"replacement,omitempty"`
}

// writeLintrunner writes one message to a line.
func writeLintrunner(w io.Writer, d Document) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	patched := map[string]bool{}
	for _, f := range d.Findings {
		message := lintrunnerMessage{
			Path: f.Path, Line: f.Line, Char: f.Column,
			Code: lintrunnerCode, Severity: f.Severity, Name: f.Rule, Description: description(f),
		}
		// A second replacement for a file aborts patching, and JSON would corrupt other encodings.
		if fix, ok := d.Fixes[f.Path]; ok && f.Fixable && !patched[f.Path] && utf8.Valid(fix.Original) {
			patched[f.Path] = true
			message.Original, message.Replacement = string(fix.Original), string(fix.Replacement)
		}
		if err := encoder.Encode(message); err != nil {
			return err
		}
	}
	return out.Flush()
}
