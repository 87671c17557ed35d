package transform_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

// An example is tried in a file that nothing converts, and in one that hipshift does. The bad one must be
// found in one of them, and the good one in neither. The project has just lost its header sizes.h.
func TestRuleExamplesAreTrue(t *testing.T) {
	t.Parallel()
	dir := files{"hipshift.toml": "converter = \"hipshift\"\nsources = [\"example.*\"]\nwarnings_are_errors = true\ntargets = [\"gfx942\"]\n", "sizes.h": ""}.write(t, t.TempDir())
	commitAll(t, dir)
	must(t, os.Remove(filepath.Join(dir, "sizes.h")))
	isFound := func(rule, example string) (found bool) {
		for _, name := range []string{"example.hip", "example.cu", "example.cpp"} {
			result, err := transform.Check(checkIn(files{name: example}.write(t, dir)))
			must(t, err)
			must(t, os.Remove(filepath.Join(dir, name)))
			found = found || slices.ContainsFunc(result.Findings, func(f transform.Finding) bool { return f.Rule == rule })
		}
		return found
	}
	for _, rule := range transform.Rules() {
		if rule.Language != "cpp" {
			continue // package buildfile tries its own
		}
		if !isFound(rule.Name, rule.Bad) {
			t.Errorf("%s finds nothing in\n%s", rule.Name, rule.Bad)
		}
		if isFound(rule.Name, rule.Good) {
			t.Errorf("%s objects to\n%s", rule.Name, rule.Good)
		}
	}
}
