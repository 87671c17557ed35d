package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/git"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	testtool.Need(t, "git", "git")
	output, err := git.Output(t.Context(), dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestTopIsTheInnermostRepository(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "init", "-q", "outer")
	run(t, dir, "init", "-q", "outer/lib/inner")
	for from, want := range map[string]string{"outer": "outer", "outer/lib": "outer", "outer/lib/inner/not/made": "outer/lib/inner"} {
		if got := git.Top(filepath.Join(dir, from)); got != filepath.Join(dir, want) {
			t.Errorf("the top of %s is %q, want %s", from, got, want)
		}
	}
	if got := git.Top(dir); strings.HasPrefix(got, dir) {
		t.Errorf("the folder around the repositories is in %s", got)
	}
}

func TestHookOfAnotherRepositoryChangesNothing(t *testing.T) {
	asked, hooked := t.TempDir(), t.TempDir()
	run(t, asked, "init", "-q")
	run(t, hooked, "init", "-q")
	if err := os.WriteFile(filepath.Join(asked, "a.cu"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	run(t, asked, "add", "a.cu")
	t.Setenv("GIT_DIR", filepath.Join(hooked, ".git"))
	t.Setenv("GIT_WORK_TREE", hooked)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(hooked, ".git/index"))
	if got := run(t, asked, "status", "--porcelain"); got != "A  a.cu\n" {
		t.Errorf("the status is %q", got)
	}
}

func TestErrorHasTheMessageOfGit(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "init", "-q")
	_, err := git.Output(t.Context(), dir, "ls-tree", "no-such-branch")
	if err == nil || !strings.HasPrefix(err.Error(), "git ls-tree: ") || !strings.Contains(err.Error(), "no-such-branch") {
		t.Errorf("the error is %v", err)
	}
}
