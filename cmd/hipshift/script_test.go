package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Otherwise each run of the program lingers for a second under the race detector.
	os.Setenv("GORACE", strings.TrimSpace(os.Getenv("GORACE")+" atexit_sleep_ms=0"))
	testscript.Main(m, map[string]func(){"hipshift": main, "hipify-perl": main})
}

// TestScripts runs fixtures/scripts/*.txtar. Besides testscript's own, a script has:
//
//	exits N COMMAND...   run the command, which must exit with status N
//	mode FILE 755        the file must have these permissions
//	age FILE...          give files an old timestamp
//	aged FILE...         they must still have it; with !, they must not
//	[have:TOOL]          the tool is installed; if not and CI=true, the script fails
//	[root]               file permissions do not bind this user
//	$REPO                the top of this repository
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	settings := append(goSettings(t), "REPO="+repo,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repo, "fixtures", "scripts"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, settings...)
			return nil
		},
		Condition: condition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "mode": mode, "age": age, "aged": aged,
		},
	})
}

// goSettings lets pre-commit build the hook with the modules and the cache that are here already.
func goSettings(t *testing.T) []string {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		names[i] += "=" + value
	}
	return names
}

func condition(name string) (bool, error) {
	if name == "root" {
		return os.Geteuid() == 0, nil
	}
	tool, ok := strings.CutPrefix(name, "have:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	_, err := exec.LookPath(tool)
	if err != nil && os.Getenv("CI") == "true" {
		return false, fmt.Errorf("CI must install %s: %w", tool, err)
	}
	return err == nil, nil
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N COMMAND...")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func stat(ts *testscript.TestScript, name string) fs.FileInfo {
	info, err := os.Stat(ts.MkAbs(name))
	ts.Check(err)
	return info
}

func mode(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: mode FILE PERMISSIONS")
	}
	if got := fmt.Sprintf("%o", stat(ts, args[0]).Mode().Perm()); got != args[1] {
		ts.Fatalf("%s has mode %s, want %s", args[0], got, args[1])
	}
}

var longAgo = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

func age(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.Chtimes(ts.MkAbs(name), longAgo, longAgo))
	}
}

func aged(ts *testscript.TestScript, negated bool, args []string) {
	for _, name := range args {
		if modified := stat(ts, name).ModTime(); modified.Equal(longAgo) == negated {
			ts.Fatalf("%s was last written at %s", name, modified)
		}
	}
}
