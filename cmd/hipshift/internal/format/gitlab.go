package format

import (
	"io"

	"github.com/hipshift/hipshift/transform"
)

type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(w io.Writer, d Document) error {
	issues := make([]gitLabIssue, 0, len(d.Findings))
	for _, f := range d.Findings {
		issue := gitLabIssue{Description: description(f), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: "minor"}
		if f.Severity == transform.SeverityError {
			issue.Severity = "critical"
		}
		r := regionOf(f)
		issue.Location.Path = d.RepositoryPath(f.Path)
		issue.Location.Lines.Begin, issue.Location.Lines.End = r.StartLine, r.EndLine
		issues = append(issues, issue)
	}
	return WriteJSON(w, issues)
}
