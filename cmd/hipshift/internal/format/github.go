package format

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// writeGitHub writes workflow commands, which GitHub Actions turns into annotations.
func writeGitHub(w io.Writer, d Document) error {
	text := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for _, f := range d.Findings {
		path := d.RepositoryPath(f.Path)
		r := regionOf(f)
		fmt.Fprintf(out, "::%s file=%s,line=%d,endLine=%d", f.Severity, property.Replace(path), r.StartLine, r.EndLine)
		if r.StartLine == r.EndLine { // GitHub rejects columns otherwise
			fmt.Fprintf(out, ",col=%d,endColumn=%d", r.StartColumn, r.EndColumn)
		}
		// Only ten annotations of a level are shown, so the log must give the position too.
		message := fmt.Sprintf("%s:%d:%d: %s", Escape(path), f.Line, f.Column, description(f))
		fmt.Fprintf(out, ",title=%s::%s\n", property.Replace("hipshift ("+f.Rule+")"), text.Replace(message))
	}
	return out.Flush()
}
