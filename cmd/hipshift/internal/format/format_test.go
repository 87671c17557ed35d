package format_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/transform"
)

// awkwardPath has a character that each format must escape.
const awkwardPath = "a:b/50% x,y#\n.h"

func includeFinding() transform.Finding {
	return transform.Finding{
		Rule: "cuda-only-include", Severity: transform.SeverityError,
		Path: awkwardPath, Line: 14, Column: 10, EndLine: 14, EndColumn: 18,
		Message: "cuda.h is 100% CUDA", Help: "guard it:\n#if !USE_ROCM {x[0]}",
		Excerpt: "#include <cuda.h>", ExcerptColumn: 1, Fixable: true, Fingerprint: "f1",
		Chain: []transform.Link{{Path: "k.hip", Line: 3}, {Path: awkwardPath, Line: 14}},
	}
}

func document() format.Document {
	multiline := transform.Finding{
		Rule: "inline-ptx", Severity: transform.SeverityWarning, Path: "k.hip", Line: 7, Column: 5, EndLine: 9, EndColumn: 2,
		Message: "inline PTX", Fingerprint: "f2", Chain: []transform.Link{},
	}
	return format.Document{
		Findings: []transform.Finding{includeFinding(), multiline}, Rules: transform.Rules(), Version: "1.2.3",
		RepositoryPath: func(path string) string { return path },
	}
}

func written(t *testing.T, f format.Format, d format.Document) string {
	t.Helper()
	var out strings.Builder
	if err := f.Write(&out, d); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func requireText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestGitHubEscapesPropertiesAndText(t *testing.T) {
	requireText(t, written(t, format.GitHub, document()),
		`::error file=a%3Ab/50%25 x%2Cy#%0A.h,line=14,endLine=14,col=10,endColumn=18,title=hipshift (cuda-only-include)::`+
			`a:b/50%25 x,y#\x0a.h:14:10: cuda.h is 100%25 CUDA%0Ainclude chain: k.hip:3 > a:b/50%25 x,y#\x0a.h:14%0A`+
			"help: guard it:%0A#if !USE_ROCM {x[0]}\n"+
			"::warning file=k.hip,line=7,endLine=9,title=hipshift (inline-ptx)::k.hip:7:5: inline PTX\n")
}

func TestGitLabHasTheRequiredFields(t *testing.T) {
	type issue struct {
		Description, Fingerprint, Severity string
		CheckName                          string `json:"check_name"`
		Location                           struct {
			Path  string
			Lines struct{ Begin int }
		}
	}
	issues := decode[[]issue](t, written(t, format.GitLab, document()))
	if got := issues[0]; got.CheckName != "cuda-only-include" || got.Fingerprint != "f1" || got.Severity != "critical" ||
		got.Location.Path != awkwardPath || got.Location.Lines.Begin != 14 || !strings.Contains(got.Description, "k.hip:3 > ") {
		t.Errorf("got %+v", got)
	}
	requireText(t, issues[1].Severity, "minor")
	requireText(t, written(t, format.GitLab, format.Document{}), "[]\n")
}

func TestLintrunnerGivesAFileOneReplacement(t *testing.T) {
	type message struct {
		Path, Code, Name, Severity string
		Line, Char                 int
		Original, Replacement      string
	}
	latin1 := includeFinding()
	latin1.Path = "latin1.h"
	text := written(t, format.Lintrunner, format.Document{
		Findings: []transform.Finding{includeFinding(), includeFinding(), latin1},
		Fixes: map[string]format.Fix{
			awkwardPath: {Original: []byte("old\n"), Replacement: []byte("new\n")},
			latin1.Path: {Original: []byte("caf\xe9 old"), Replacement: []byte("caf\xe9 new")},
		},
	})
	want := []message{
		{awkwardPath, "HIPSHIFT", "cuda-only-include", "error", 14, 10, "old\n", "new\n"},
		{awkwardPath, "HIPSHIFT", "cuda-only-include", "error", 14, 10, "", ""},
		{latin1.Path, "HIPSHIFT", "cuda-only-include", "error", 14, 10, "", ""},
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got:\n%s", text)
	}
	for i, line := range lines {
		if got := decode[message](t, line); got != want[i] {
			t.Errorf("message %d is %+v, want %+v", i, got, want[i])
		}
	}
}
