package transform_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// historyShell has the words that the histories below are told in. A broken file has one finding, in its first line.
const historyShell = `
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" >"$1"; }
sound() { put "$1" 'int n;'; }
broken() { put "$1" '#include <cuda.h>'; }
includes() { put "$1" "#include \"$2\""; }
commit() { (cd "${1:-.}"; test -e .git || git init -q; git add -A; git commit -qm .); }
old() { commit; git tag old; }
submodule() { commit "$2"; git -C "$1" -c protocol.file.allow=always submodule add -q "$(cd "$2"; pwd)" "$3"; }
git init -q
`

// tellHistory runs a script in a new repository, and returns that.
func tellHistory(t *testing.T, script string) string {
	t.Helper()
	testtool.Need(t, "git", "git")
	dir := filepath.Join(t.TempDir(), "project")
	must(t, os.Mkdir(dir, 0o755))
	command := exec.Command("sh", "-ec", historyShell+script)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

// expectSinceOld wants a new finding in each of some broken files, and a number of known ones.
func expectSinceOld(t *testing.T, dir string, known int, broken ...string) {
	t.Helper()
	var want []string
	for _, file := range broken {
		want = append(want, file+":1 cuda-only-include")
	}
	options := transform.CheckOptions{Options: transform.Options{Dir: dir}, Since: "old"}
	if got := expectFindings(t, options, want...).Summary.Known; got != known {
		t.Errorf("%d findings are known, want %d", got, known)
	}
}

func TestSinceSeesTheRevisionAsItWas(t *testing.T) {
	t.Parallel()
	const withLibrary = `sound ../lib/a.hip; broken ../lib/known.hip; submodule . ../lib lib; old; `
	const withNested = `sound ../inner/a.hip; broken ../inner/known.hip; git init -q ../lib; submodule ../lib ../inner inner
		submodule . ../lib lib; git -c protocol.file.allow=always submodule update -q --init --recursive; old; `
	for name, history := range map[string]struct {
		script string
		root   string
		fresh  []string
		known  int
	}{
		"bumped submodule":   {script: withLibrary + `broken lib/a.hip; commit lib; commit`, fresh: []string{"lib/a.hip"}, known: 1},
		"unstaged bump":      {script: withLibrary + `broken lib/a.hip; commit lib`, fresh: []string{"lib/a.hip"}, known: 1},
		"dirty submodule":    {script: withLibrary + `broken lib/a.hip; broken lib/b.hip`, fresh: []string{"lib/a.hip", "lib/b.hip"}, known: 1},
		"unwatched bump":     {script: withLibrary + `git config submodule.lib.ignore all; broken lib/a.hip; commit lib`, fresh: []string{"lib/a.hip"}, known: 1},
		"moved submodule":    {script: withLibrary + `git mv lib moved; commit`, known: 1},
		"vendored submodule": {script: withLibrary + `git rm -q --cached lib; rm lib/.git; broken lib/a.hip; commit`, fresh: []string{"lib/a.hip"}, known: 1},
		"nested submodule":   {script: withNested + `broken lib/inner/a.hip; commit lib/inner; commit lib; commit`, fresh: []string{"lib/inner/a.hip"}, known: 1},
		"removed nested one": {script: withNested + `git rm -qf lib; broken kept.hip; commit`, known: 1},
		"not checked out":    {script: withLibrary + `git submodule deinit -q lib; broken b.hip`, fresh: []string{"b.hip"}},
		"added submodule":    {script: `sound a.hip; old; broken ../lib/a.hip; submodule . ../lib lib`, fresh: []string{"lib/a.hip"}},
		"old commit is gone": {script: withLibrary + `rm -rf lib .git/modules; broken lib/known.hip; sound lib/b.hip; commit lib`, fresh: []string{"lib/known.hip"}},
		"nested repository":  {script: `sound a.hip; old; broken deps/x/a.hip; commit deps/x`, fresh: []string{"deps/x/a.hip"}},
		"folder to submodule": {
			script: `sound lib/a.hip; broken lib/known.hip; old; cp -R lib ../lib; git rm -qr lib; broken ../lib/a.hip; submodule . ../lib lib`,
			fresh:  []string{"lib/a.hip"}, known: 1,
		},
		"removed submodule had a macro": {
			script: `put ../lib/off.h '#define NO_DRIVER'; submodule . ../lib lib; broken b.h; put unread.h '#define NO_DRIVER'
				printf '#include "lib/off.h"\n#ifndef NO_DRIVER\n#include "b.h"\n#endif\n' >a.hip; old; git rm -q lib`,
			fresh: []string{"b.h"},
		},

		"unusual extension":    {script: `includes a.hip b.icc; sound b.icc; old; broken b.icc`, fresh: []string{"b.icc"}},
		"no extension":         {script: `includes a.hip Core; sound Core; old; broken Core; commit`, fresh: []string{"Core"}},
		"known in an odd file": {script: `includes a.hip b.txx; broken b.txx; old; git mv b.txx c.txx; includes a.hip c.txx`, known: 1},
		"assumed unchanged":    {script: `sound a.hip; old; git update-index --assume-unchanged a.hip; broken a.hip`, fresh: []string{"a.hip"}},
		"outside the root": {
			script: `put gpu/hipshift.toml ''; includes gpu/a.hip ../include/u.h; sound include/u.h; broken gpu/known.hip; old; broken include/u.h`,
			root:   "gpu", fresh: []string{"../include/u.h"}, known: 1,
		},

		"link to a file":   {script: `includes a.hip l.h; sound s.h; broken b.h; ln -s s.h l.h; old; ln -sf b.h l.h`, fresh: []string{"b.h"}},
		"link to a folder": {script: `includes a.hip l/x.h; sound s/x.h; broken b/x.h; ln -s s l; old; rm l; ln -s b l; commit`, fresh: []string{"b/x.h"}},
		"link to a link":   {script: `includes a.hip l.h; sound s.h; broken b.h; ln -s m.h l.h; ln -s s.h m.h; old; ln -sf b.h m.h`, fresh: []string{"b.h"}},
		"absolute link":    {script: `includes a.hip l.h; broken b.h; ln -s "$PWD/b.h" l.h; old; rm l.h; ln -s b.h l.h`, known: 1},
		"link in a loop":   {script: `includes a.hip l.h; broken b.h; ln -s l.h l.h; old; rm l.h; ln -s b.h l.h`, fresh: []string{"b.h"}},
		"added link":       {script: `includes a.hip l/x.h; broken b/x.h; old; ln -s b l`, fresh: []string{"b/x.h"}},
		"removed link":     {script: `includes a.hip x.h; sound s.h; broken b/x.h; ln -s s.h x.h; old; rm x.h`, fresh: []string{"b/x.h"}},
		"edit behind link": {script: `includes a.hip l.h; includes s.h t.h; sound t.h; broken b.h; ln -s s.h l.h; old; includes s.h b.h`, fresh: []string{"b.h"}},
		"file to link":     {script: `includes a.hip l.h; sound l.h; broken b.h; old; ln -sf b.h l.h`, fresh: []string{"b.h"}},
		"link to file":     {script: `includes a.hip l.h; sound s.h; ln -s s.h l.h; old; rm l.h; broken l.h`, fresh: []string{"l.h"}},
		"folder to link":   {script: `includes a.hip l/x.h; sound l/y.h; broken b/x.h; old; rm -r l; ln -s b l`, fresh: []string{"b/x.h"}},
		"link to folder":   {script: `includes a.hip l/x.h; broken b/x.h; ln -s b l; old; rm l; mv b l`, known: 1},
		"file to folder":   {script: `includes a.hip x/b.h; sound x; old; rm x; broken x/b.h`, fresh: []string{"x/b.h"}},
		"folder to file":   {script: `includes a.hip x; sound x/s.h; old; rm -r x; broken x`, fresh: []string{"x"}},

		"line ends": {
			script: `git config core.autocrlf true; broken known.hip; sound a.hip; old; rm *.hip; git checkout -q .; echo 'int m;' >>known.hip; broken a.hip`,
			fresh:  []string{"a.hip"}, known: 1,
		},
		"content filter": {
			script: `git config filter.turn.clean 'tr a-z n-za-m'; git config filter.turn.smudge 'tr a-z n-za-m'; put .gitattributes '*.hip filter=turn'
				broken known.hip; old; echo 'int m;' >>known.hip`,
			known: 1,
		},
		"touched file is no place to move to": {
			script: `broken b.h; broken gone.hip; sound a.hip; old; rm gone.hip; includes a.hip b.h; touch -t 200001010000 b.h`,
			fresh:  []string{"b.h"},
		},
		"ignored header stays": {script: `put .gitignore made.h; includes a.hip made.h; broken made.h; old; echo >>a.hip`, known: 1},
		"sparse checkout": {
			script: `broken far/a.hip; broken near/known.hip; old; git sparse-checkout set near; broken near/b.hip`,
			fresh:  []string{"near/b.hip"}, known: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectSinceOld(t, filepath.Join(tellHistory(t, history.script), history.root), history.known, history.fresh...)
		})
	}
}

func TestSinceWorksInAHook(t *testing.T) {
	dir := tellHistory(t, `sound ../lib/a.hip; broken ../lib/known.hip; submodule . ../lib lib; sound gpu/a.hip; broken gpu/known.hip; old
		git -C lib tag old; broken lib/a.hip; broken gpu/a.hip`)
	t.Setenv("GIT_DIR", filepath.Join(dir, ".git"))
	t.Setenv("GIT_WORK_TREE", ".")
	t.Setenv("GIT_INDEX_FILE", filepath.Join(dir, ".git/index"))
	expectSinceOld(t, dir, 2, "gpu/a.hip", "lib/a.hip")
	expectSinceOld(t, filepath.Join(dir, "gpu"), 1, "a.hip")
	expectSinceOld(t, filepath.Join(dir, "lib"), 1, "a.hip")
}

func TestSinceHeadOfANewRepositoryKnowsNothing(t *testing.T) {
	dir := tellHistory(t, `broken staged.hip; git add .; broken untracked.hip`)
	options := transform.CheckOptions{Options: transform.Options{Dir: dir}, Since: "HEAD"}
	expectFindings(t, options, "staged.hip:1 cuda-only-include", "untracked.hip:1 cuda-only-include")
}
