// Package testtool finds the programs that tests run.
package testtool

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns a program's path. Without the program it skips the test, except in CI, which must not pass by skipping.
func Need(t *testing.T, command, description string) string {
	t.Helper()
	path, err := exec.LookPath(command)
	switch {
	case err != nil && os.Getenv("CI") == "true":
		t.Fatalf("%s is missing: %v", description, err)
	case err != nil:
		t.Skipf("%s is missing", description)
	}
	return path
}
