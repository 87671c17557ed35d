package transform

// Severity says how sure and how bad a finding is.
type Severity string

// The severities of findings.
const (
	SeverityError   Severity = "error"   // the ROCm build fails, or certainly misbehaves
	SeverityWarning Severity = "warning" // it compiles and may misbehave
)

// Finding is one place that breaks a ROCm build, or that needs a person.
//
// Paths are slash-separated and relative to [Options.Dir]. Positions refer to the input
// and count from 1, columns in Unicode code points.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Path      string   `json:"path"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"end_line"`
	EndColumn int      `json:"end_column"` // exclusive
	Message   string   `json:"message"`
	Help      string   `json:"help"`
	// Chain runs from the compiled source to the finding's file. It is never nil.
	Chain []Link `json:"chain"`
	// Excerpt is the source line. Of a very long line it is a part, which starts at ExcerptColumn.
	Excerpt       string `json:"excerpt"`
	ExcerptColumn int    `json:"-"`
	// Fixable reports whether [Result.Changes] mends it.
	Fixable bool `json:"fixable"`
	// Library is the CUDA library that it concerns, such as "blas", if any.
	Library string `json:"library,omitempty"`
	// Fingerprint is unique in a result, and stays the same when lines move.
	Fingerprint string `json:"fingerprint"`
}

// Link is one step of an include chain: a file, and the line that leads on from it.
// The last link is the finding's own line.
type Link struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Rule is a kind of finding, with its manual page.
type Rule struct {
	Name      string
	Severity  Severity // of most of its findings
	Summary   string   // one sentence
	Why       string   // paragraphs of Markdown
	Language  string   // of the examples, as a Markdown fence names it
	Bad, Good string   // examples
}
