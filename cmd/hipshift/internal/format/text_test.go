package format_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/transform"
)

func text(t *testing.T, findings ...transform.Finding) string {
	t.Helper()
	return written(t, format.Plain, format.Document{Findings: findings})
}

func TestTextShowsSourceChainAndHelp(t *testing.T) {
	requireText(t, text(t, includeFinding()), `a:b/50% x,y#\x0a.h:14:10: error: cuda.h is 100% CUDA [cuda-only-include]
   14 | #include <cuda.h>
      |          ^~~~~~~~
  include chain:
    k.hip:3
    a:b/50% x,y#\x0a.h:14
  help: guard it:
        #if !USE_ROCM {x[0]}
`)
}

func TestCaretStandsUnderThePlace(t *testing.T) {
	for name, c := range map[string]struct {
		excerpt                 string
		from, column, endColumn int
		source, caret           string
	}{
		"tab":           {"\tf(x)", 1, 2, 3, "    f(x)", "    ^"},
		"wide":          {"/*漢字*/f(x)", 1, 7, 11, "/*漢字*/f(x)", "        ^~~~"},
		"combining":     {"e\u0301 f", 1, 4, 5, "e\u0301 f", "  ^"},
		"Latin-1":       {"/*\xe9*/f", 1, 6, 7, `/*\xe9*/f`, "        ^"},
		"escape":        {"\x1b[2J f", 1, 6, 7, `\x1b[2J f`, "        ^"},
		"part of line":  {"a, f(x)", 500, 503, 504, "...a, f(x)", "      ^"},
		"past the end":  {"f(", 1, 3, 9, "f(", "  ^"},
		"no end stated": {"f(x)", 1, 2, 0, "f(x)", " ^"},
	} {
		t.Run(name, func(t *testing.T) {
			got := text(t, transform.Finding{Line: 1, EndLine: 1, Column: c.column, EndColumn: c.endColumn, Excerpt: c.excerpt, ExcerptColumn: c.from})
			_, excerpt, _ := strings.Cut(got, "\n")
			requireText(t, excerpt, "    1 | "+c.source+"\n      | "+c.caret+"\n")
		})
	}
}

func TestRepeatsInAFileTakeOneLineEach(t *testing.T) {
	var findings []transform.Finding
	for _, path := range []string{"a.h", "b.h"} {
		for line := range 50 {
			f := includeFinding()
			f.Path, f.Line = path, line+1
			findings = append(findings, f)
		}
	}
	got := text(t, findings...)
	for part, want := range map[string]int{"error:": 100, "#include <cuda.h>": 6, "include chain:": 2, "help:": 2} {
		if count := strings.Count(got, part); count != want {
			t.Errorf("%q appears %d times, want %d", part, count, want)
		}
	}
}

func TestColourAddsOnlyColour(t *testing.T) {
	d := document()
	plain := written(t, format.Plain, d)
	d.Colour = true
	coloured := written(t, format.Plain, d)
	if !strings.Contains(coloured, "\x1b[1;31merror:") {
		t.Errorf("the error is not red in %q", coloured)
	}
	requireText(t, regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""), plain)
}

func TestEscape(t *testing.T) {
	for raw, want := range map[string]string{
		"café \ufffd":      "café \ufffd",
		"a\r\x00\x7f":      `a\x0d\x00\x7f`,
		"\xff\xc3":         `\xff\xc3`,
		"\u009b\u202eabc":  `\u009b\u202eabc`,
		"line\u2028broken": `line\u2028broken`,
	} {
		requireText(t, format.Escape(raw), want)
	}
}

func TestCheckSummarySaysWhatWasLeftOut(t *testing.T) {
	requireText(t, format.CheckSummary(&transform.Result{
		Findings: []transform.Finding{includeFinding()},
		Summary: transform.Summary{
			Errors: 1, ROCm: ">=6.2", Converter: "torch", Sources: 2, SourcesFrom: "the .hip files", Headers: 1, BuildFiles: 3,
			Unreached: 4, Ignored: 1, Unreadable: 5, Suppressed: 6, Known: 7,
			UnknownMacros: []transform.UnknownMacro{{Name: "FAST", Lines: 90}, {Name: "INTERNAL", Lines: 1}},
		},
	}), "Checked 2 sources (the .hip files), 1 header and 3 build files, for ROCm >=6.2 with converter torch.\n"+
		"Left out: 4 files that no source reaches, 1 path that git ignores, 5 paths that could not be read, "+
		"6 findings that comments turn off and 7 findings that the --since revision has too.\n"+
		"Not judged: code that hangs on FAST (90 lines) and INTERNAL (1 line). Settle such macros with defines or undefines in hipshift.toml.\n"+
		"1 error, 0 warnings.\n"+
		"`hipshift check --fix` mends 1; --diff shows how.\n"+
		"For more about a rule: hipshift explain cuda-only-include\n")
}

func TestNothingCheckedDoesNotLookClean(t *testing.T) {
	got := format.CheckSummary(&transform.Result{Summary: transform.Summary{Unreached: 9}})
	if !strings.HasPrefix(got, "Nothing was checked") || !strings.Contains(got, "9 files") || strings.Contains(got, "No findings") {
		t.Errorf("got:\n%s", got)
	}
}
