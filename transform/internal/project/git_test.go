package project_test

import (
	"os"
	"path"
	"testing"

	"github.com/hipshift/hipshift/transform/git"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// workTree is the top of a repository that a test made.
type workTree struct {
	t   *testing.T
	dir string
}

func newWorkTree(t *testing.T) workTree {
	t.Helper()
	testtool.Need(t, "git", "git")
	w := workTree{t, project.Canonical("", t.TempDir())}
	w.git("init", "-q")
	return w
}

func (w workTree) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workTree) path(name string) string { return path.Join(w.dir, name) }

// git runs a command that the user's own configuration has no say in.
func (w workTree) git(args ...string) string {
	w.t.Helper()
	command := git.Command(w.t.Context(), w.dir, append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	command.Env = append(command.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (w workTree) write(name, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(path.Dir(w.path(name)), 0o755))
	w.must(os.WriteFile(w.path(name), []byte(content), 0o644))
}

func (w workTree) commit() {
	w.t.Helper()
	w.git("add", "-A")
	w.git("commit", "-q", "--allow-empty", "-m", ".")
}

func TestIsIgnored(t *testing.T) {
	w := newWorkTree(t)
	w.write(".gitignore", "out/\nlater/\nforced/\nsome/*\n!some/kept\n:odd/\n")
	for _, name := range []string{"out/deep/a", "src/a", "forced/a", "some/kept", "some/other/a", ":odd/a"} {
		w.write(name, "")
	}
	w.git("add", "-f", "forced/a")
	w.commit()
	w.git("init", "-q", "out/clone")
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	for name, want := range map[string]bool{
		"out": true, "out/deep": true, "later": true, "later/deep": true, "some/other": true, ":odd": true,
		".": false, "src": false, "unmade": false, "forced": false, "some": false, "out/clone": false, "..": false,
	} {
		if got := project.IsIgnored(w.path(name)); got != want {
			t.Errorf("IsIgnored(%s) is %v", name, got)
		}
	}
}
