package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/transform"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// pageData is what page.js draws. Nothing from the tree reaches the page in any other way.
type pageData struct {
	Title      string        `json:"title"`
	Notes      []string      `json:"notes"`
	Places     Work          `json:"places"`
	FileCounts Work          `json:"fileCounts"`
	Files      []Row         `json:"files"`
	Libraries  []Row         `json:"libraries"`
	Rules      []Row         `json:"rules"`
	Findings   []pageFinding `json:"findings"`
}

type pageFinding struct {
	Rule     string             `json:"rule"`
	Severity transform.Severity `json:"severity"`
	Library  string             `json:"library"`
	Path     string             `json:"path"`
	Line     int                `json:"line"`
	Column   int                `json:"column"`
	Message  string             `json:"message"`
	Help     string             `json:"help"`
	Source   [3]string          `json:"source"` // before the place, the place, and after it
	Chain    []transform.Link   `json:"chain"`
}

// HTML returns the report as one page that loads nothing.
func (r Report) HTML(title string) ([]byte, error) {
	data := pageData{
		Title: format.Escape(title), Notes: r.notes(), Places: r.Places, FileCounts: r.FileCounts,
		Files: []Row{}, Libraries: r.Libraries, Rules: r.Rules, Findings: []pageFinding{},
	}
	for _, file := range r.Files {
		data.Files = append(data.Files, Row{format.Escape(file.Name), file.Work})
	}
	for _, f := range r.Findings {
		data.Findings = append(data.Findings, pageFindingOf(f))
	}
	// Marshal spells "<" as \u003c, so no source text can end the script element that holds the data.
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	return []byte(strings.NewReplacer(
		"{{style}}", pageStyle, "{{style-hash}}", policyHash(pageStyle),
		"{{script}}", pageScript, "{{script-hash}}", policyHash(pageScript),
		"{{data}}", string(encoded),
	).Replace(pageMarkup)), nil
}

func pageFindingOf(f transform.Finding) pageFinding {
	shown := pageFinding{
		Rule: f.Rule, Severity: f.Severity, Library: cmp.Or(f.Library, noLibrary),
		Path: format.Escape(f.Path), Line: f.Line, Column: f.Column,
		Message: format.Escape(f.Message), Help: format.EscapeLines(f.Help), Chain: []transform.Link{},
	}
	shown.Source[0], shown.Source[1], shown.Source[2] = format.SplitExcerpt(f)
	for _, link := range f.Chain {
		shown.Chain = append(shown.Chain, transform.Link{Path: format.Escape(link.Path), Line: link.Line})
	}
	return shown
}

// policyHash lets the page's Content-Security-Policy allow just this text.
func policyHash(text string) string {
	// A browser hashes with line feeds, however git checked the file out.
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
