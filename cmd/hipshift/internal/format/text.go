package format

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hipshift/hipshift/transform"
)

// excerptsPerRule is how many of a rule's findings in one file show their source.
const excerptsPerRule = 3

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	yellow style = "1;33"
	cyan   style = "36"
)

// textWriter remembers what it has said about the current file, and does not say it again.
type textWriter struct {
	*bufio.Writer
	colour bool

	path     string
	excerpts map[string]int // by rule
	helped   map[string]bool
	includes []transform.Link
}

// writeText writes findings as compilers do, each on a line of its own, with the source, the include
// chain and help below it. Within a file, what would only repeat is left out.
func writeText(w io.Writer, d Document) error {
	t := textWriter{Writer: bufio.NewWriter(w), colour: d.Colour}
	for i, f := range d.Findings {
		if i == 0 || f.Path != t.path {
			t.path, t.excerpts, t.helped, t.includes = f.Path, map[string]int{}, map[string]bool{}, nil
		}
		t.finding(f)
	}
	return t.Flush()
}

func (t *textWriter) paint(s style, text string) string {
	if !t.colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t *textWriter) finding(f transform.Finding) {
	accent := yellow
	if f.Severity == transform.SeverityError {
		accent = red
	}
	fmt.Fprintf(t, "%s %s %s %s\n",
		t.paint(bold, fmt.Sprintf("%s:%d:%d:", Escape(f.Path), f.Line, f.Column)),
		t.paint(accent, string(f.Severity)+":"), Escape(f.Message), t.paint(faint, "["+f.Rule+"]"))

	if t.excerpts[f.Rule]++; t.excerpts[f.Rule] <= excerptsPerRule && f.Excerpt != "" {
		before, marked, after := SplitExcerpt(f)
		number := fmt.Sprintf("%5d", f.Line)
		fmt.Fprintf(t, "%s %s\n", t.paint(faint, number+" |"), before+marked+after)
		fmt.Fprintf(t, "%s %*s%s\n", t.paint(faint, strings.Repeat(" ", len(number))+" |"), Width(before), "",
			t.paint(accent, "^"+strings.Repeat("~", max(Width(marked)-1, 0))))
	}
	if includes := includers(f); len(includes) > 0 && !slices.Equal(includes, t.includes) {
		t.includes = includes
		fmt.Fprintf(t, "  %s\n", t.paint(cyan, "include chain:"))
		for _, link := range f.Chain {
			fmt.Fprintf(t, "    %s:%d\n", Escape(link.Path), link.Line)
		}
	}
	if f.Help != "" && !t.helped[f.Help] {
		t.helped[f.Help] = true
		fmt.Fprintf(t, "  %s %s\n", t.paint(cyan, "help:"), strings.ReplaceAll(EscapeLines(f.Help), "\n", "\n        "))
	}
}

// SplitExcerpt returns a finding's source line, escaped, and cut around the place that it is about.
func SplitExcerpt(f transform.Finding) (before, marked, after string) {
	first := max(f.ExcerptColumn, 1)
	start, end := runeOffset(f.Excerpt, f.Column-first), len(f.Excerpt)
	if f.EndLine <= f.Line {
		end = max(start, runeOffset(f.Excerpt, f.EndColumn-first))
	}
	if before = escapeCode(f.Excerpt[:start]); first > 1 {
		before = "..." + before
	}
	return before, escapeCode(f.Excerpt[start:end]), escapeCode(f.Excerpt[end:])
}

// runeOffset returns the length in bytes of the first count code points.
func runeOffset(text string, count int) int {
	offset := 0
	for ; count > 0 && offset < len(text); count-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}
