package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/report"
	"github.com/hipshift/hipshift/transform"
)

func finding(path, rule, library string, severity transform.Severity) transform.Finding {
	return transform.Finding{
		Path: path, Rule: rule, Library: library, Severity: severity, Message: "about " + rule,
		Line: 2, EndLine: 2, Column: 1, EndColumn: 2, ExcerptColumn: 1, Excerpt: "f(x);",
	}
}

func smallPort() *transform.Result {
	return &transform.Result{
		Changes: []*transform.Change{
			{Path: "main.cu", Converted: map[string]int{"runtime": 5}},
			{Path: "README.md"},
			{Path: "src/gemm/a.cu", Converted: map[string]int{"runtime": 2, "blas": 7}},
			{Path: "src/scan/b.cu", Converted: map[string]int{"": 1}},
		},
		Findings: []transform.Finding{
			finding("src/gemm/a.cu", "cuda-only-name", "blas", transform.SeverityError),
			finding("src/gemm/a.cu", "warp-width", "", transform.SeverityWarning),
			finding("src/scan/b.cu", "warp-width", "", transform.SeverityWarning),
		},
		Summary: transform.Summary{Sources: 3, ROCm: ">=6.2", OldestROCm: "6.3", Warp: "32", WarpReason: "the default", Ignored: 2},
	}
}

func TestTextAddsUpByFolderLibraryAndRule(t *testing.T) {
	const want = `Total                            by itself  needs review  needs a person
  places                                15             2               1
  files, by their hardest place          1             1               1

Folder                           by itself  needs review  needs a person
  src/gemm                               9             1               1
  src/scan                               1             1               0
  .                                      5             0               0

Library                          by itself  needs review  needs a person
  blas                                   7             0               1
  other                                  1             2               0
  runtime                                7             0               0

Rule                             by itself  needs review  needs a person
  cuda-only-name                         0             0               1
  warp-width                             0             2               0

Read 3 sources and 0 headers for ROCm >=6.2.
Left out: 2 paths that git ignores.
Warps keep 32 lanes (the default); --warp native takes the GPU's own width.
The result needs ROCm 6.3 or later.
`
	if got := report.New(smallPort()).Text(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAFolderCountsAllThatIsBelowIt(t *testing.T) {
	want := []report.Row{
		{Name: ".", Work: report.Work{Automatic: 15, Review: 2, Person: 1}},
		{Name: "src", Work: report.Work{Automatic: 10, Review: 2, Person: 1}},
	}
	if got := report.New(smallPort()).Folders; !slices.Equal(got[:2], want) {
		t.Errorf("got %+v", got)
	}
}

func TestAWideTreeFitsTheScreen(t *testing.T) {
	var result transform.Result
	for i := range 100 {
		result.Changes = append(result.Changes, &transform.Change{Path: fmt.Sprintf("src/d%02d/deep/k.cu", i), Converted: map[string]int{"runtime": 1}})
	}
	got := strings.Join(strings.Fields(report.New(&result).Text()), " ")
	if !strings.Contains(got, "src/d13 1 0 0 (86 more) 86 0 0") {
		t.Errorf("got: %s", got)
	}
}
