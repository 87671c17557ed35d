package transform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

const brokenOutput = "#include <cuda.h>\n"

// manifestOf takes each path as JSON spells it.
func manifestOf(paths ...string) string {
	var records []string
	for _, path := range paths {
		records = append(records, fmt.Sprintf(`{"path": "%s", "digest": "sha256:00"}`, path))
	}
	return `{"version": 1, "files": [` + strings.Join(records, ",") + `]}`
}

func writeOutputFolder(t *testing.T) string {
	t.Helper()
	return files{
		"hip/" + transform.ManifestName: manifestOf("made.hip", "deep/made.hip", `\"\\\"quoted.hip\"`, "link.h", "now-a-folder"),
		"hip/made.hip":                  brokenOutput,
		"hip/deep/made.hip":             brokenOutput,
		`hip/"quoted.hip`:               brokenOutput,
		"hip/.hipshift-staging/a.hip":   brokenOutput,
		"hip/mine.hip":                  brokenOutput,
		"hip/deep/mine.hip":             brokenOutput,
		"hip/now-a-folder/mine.hip":     brokenOutput,
	}.write(t, t.TempDir())
}

func TestOnlyRecordedOutputsAreLeftOut(t *testing.T) {
	dir := writeOutputFolder(t)
	must(t, os.Symlink("made.hip", filepath.Join(dir, "hip/link.h")))
	files{"user.hip": "#include \"link.h\"\n"}.write(t, dir) // it would find a link that is listed
	expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: dir}},
		"hip/mine.hip:1 cuda-only-include", "hip/deep/mine.hip:1 cuda-only-include", "hip/now-a-folder/mine.hip:1 cuda-only-include")
}

func TestOutputFolderThatIsNamedIsReadWhole(t *testing.T) {
	dir := writeOutputFolder(t)
	expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: dir, Paths: []string{"hip/deep"}}},
		"hip/deep/made.hip:1 cuda-only-include", "hip/deep/mine.hip:1 cuda-only-include")
	must(t, os.RemoveAll(filepath.Join(dir, "hip/.hipshift-staging")))
	result, err := transform.Convert(transform.ConvertOptions{Options: transform.Options{Dir: dir, Paths: []string{"hip"}}})
	must(t, err)
	if result.Summary.Sources != 6 {
		t.Errorf("%d sources were converted, not all 6", result.Summary.Sources)
	}
}

func TestManifestThatIsNotUnderstoodIsAFinding(t *testing.T) {
	for manifest, cause := range map[string]string{
		`{"version": 1, "files": [`:   "is damaged",
		`{}`:                          "is damaged",
		`{"version": 2, "files": {}}`: "from a newer hipshift",
		manifestOf("../a.hip"):        "no path inside its folder",
	} {
		dir := files{"a.hip": brokenOutput, "hip/b.hip": brokenOutput, "hip/" + transform.ManifestName: manifest}.write(t, t.TempDir())
		result := expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: dir}}, "a.hip:1 cuda-only-include", "hip:1 unreadable-source")
		if all := fmt.Sprint(result.Findings); !strings.Contains(all, cause) || !strings.Contains(all, transform.ManifestName) {
			t.Errorf("%s gives %s", manifest, all)
		}
	}
}

func TestManifestCountsEvenIfGitIgnoresIt(t *testing.T) {
	dir := tellHistory(t, `put .gitignore '*.json'; broken hip/made.hip; broken hip/mine.hip
		put hip/`+transform.ManifestName+` '`+manifestOf("made.hip")+`'`)
	expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: dir}}, "hip/mine.hip:1 cuda-only-include")
}

func TestSinceGoesByTheManifestOfTheRevision(t *testing.T) {
	const manifest = "hip/" + transform.ManifestName
	dir := tellHistory(t, `includes a.hip adopted.h; broken hip/adopted.h; broken hip/made.hip; broken hip/known.hip
		put `+manifest+` '`+manifestOf("adopted.h", "made.hip")+`'; old
		put `+manifest+` '`+manifestOf("made.hip")+`'; broken hip/mine.hip`)
	expectSinceOld(t, dir, 1, "hip/adopted.h", "hip/mine.hip")
}
