package transform_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

const helpFixtures = "../fixtures/help/*.txtar"

func TestFollowingHelpEndsTheFinding(t *testing.T) {
	eachFolderIn(t, helpFixtures, func(t *testing.T, fixture files) {
		check := func(name string) []transform.Finding {
			result, err := transform.Check(checkIn(files{name: fixture[name]}.write(t, t.TempDir())))
			must(t, err)
			return result.Findings
		}
		rule, help, _ := strings.Cut(strings.TrimSpace(fixture["help"]), ": ")
		if found := check("before.hip"); len(found) != 1 || found[0].Rule != rule || !strings.Contains(found[0].Help, help) {
			t.Errorf("before: got %+v, want one finding of %s with the help %q", found, rule, help)
		}
		if found := check("after.hip"); len(found) > 0 {
			t.Errorf("after: got %+v", found)
		}
	})
}

// The compiler gets no flag and no header, as some builds give it none.
func TestCompilersAcceptFollowedHelp(t *testing.T) {
	compiler := testtool.ROCm72(t)
	eachFolderIn(t, helpFixtures, func(t *testing.T, fixture files) {
		if output, ok := compiler.Run(t, fixture.write(t, t.TempDir()), "--offload-arch=gfx942", "--cuda-device-only", "-fsyntax-only", "after.hip"); !ok {
			t.Error(output)
		}
	})
}
