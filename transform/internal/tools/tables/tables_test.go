package tables

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// The archive has the inputs, the tables in data/, and in want/ what becomes of them.
func TestTablesFollowTheHeaders(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/release.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	o := options{
		data: "data", cuda: []string{"cuda"}, onlyCompare: true,
		rocm: []input{{60400, "old"}, {70200, "new"}}, perl: []input{{70000, "old/perl"}, {70200, "new/perl"}},
	}
	if run(o) == nil {
		t.Error("stale tables pass for current")
	}
	for _, o.onlyCompare = range []bool{false, true} { // the second run must have nothing to change
		if err := run(o); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range archive.Files {
		if name, ok := strings.CutPrefix(want.Name, "want/"); ok {
			if got, _ := os.ReadFile(filepath.Join("data", name)); string(got) != string(want.Data) {
				t.Errorf("%s is\n%s\nwant\n%s", name, got, want.Data)
			}
		}
	}
}

func TestCompilersHeadersAgreeWithTheTables(t *testing.T) {
	testtool.NVCC(t)
	testtool.ROCm64(t)
	testtool.ROCm72(t)
	if output, ok := testtool.Run(t, "../../../..", "sh", "-c", "go run ./transform/internal/tools/tables/main.go -check $(.ci/table-inputs)"); !ok {
		t.Error(output)
	}
}
