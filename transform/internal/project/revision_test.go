package project_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func (w workTree) atHead() *project.Tree {
	w.t.Helper()
	tree, err := project.OpenTree(w.dir).At("HEAD")
	w.must(err)
	return tree
}

func expectContent(t *testing.T, tree *project.Tree, name, want string) {
	t.Helper()
	if got, err := tree.Read(tree.Abs(name)); err != nil || got != want {
		t.Errorf("%q reads as %.100q, %v; want %.100q", name, got, err, want)
	}
}

func TestRevisionKeepsEveryByte(t *testing.T) {
	w := newWorkTree(t)
	contents := map[string]string{
		"empty": "", "no\nline end": "x", " \"quoted\"\t": "12\nx missing\n\n", "caf\xe9": "\x00\r\n", "long": strings.Repeat("x", 200<<10),
	}
	for name, content := range contents {
		w.write(name, content)
	}
	w.commit()
	for name := range contents {
		w.write(name, "edited")
	}
	old := w.atHead()
	for name, content := range contents {
		expectContent(t, old, name, content)
	}
}

func TestCheckoutFiltersMakeNoDifference(t *testing.T) {
	w := newWorkTree(t)
	w.write(".gitattributes", "*.h text eol=crlf\n")
	w.write("touched.h", "a\r\nb\r\n")
	w.write("edited.h", "a\r\nb\r\n")
	w.commit()
	w.must(os.Chtimes(w.path("touched.h"), time.Time{}, time.Unix(1, 0)))
	w.write("edited.h", "c\r\n")
	old := w.atHead()
	if old.Overlays(w.path("touched.h")) || !old.Overlays(w.path("edited.h")) {
		t.Error("edited.h, and it alone, should be overlaid")
	}
	expectContent(t, old, "edited.h", "a\r\nb\r\n")
}

func TestOnlyWhatIsReadIsTakenFromGit(t *testing.T) {
	w := newWorkTree(t)
	w.write(".gitattributes", "*.bin filter=store\n")
	w.write("data.bin", "old")
	w.write("a.h", "old")
	w.commit()
	w.git("config", "filter.store.smudge", "touch fetched; cat")
	w.write("data.bin", "newer")
	w.write("a.h", "newer")
	old := w.atHead()
	expectContent(t, old, "a.h", "old")
	if !old.Listing().Has(w.path("data.bin")) || old.Find(w.path("data.bin")) == "" || !old.Overlays(w.path("data.bin")) {
		t.Error("data.bin is not in the revision")
	}
	if project.Exists(w.path("fetched")) {
		t.Error("data.bin was fetched before it was read")
	}
	if expectContent(t, old, "data.bin", "old"); !project.Exists(w.path("fetched")) {
		t.Error("the filter did not run")
	}
}

func TestOldFileThatCannotBeReadSpoilsNoOther(t *testing.T) {
	w := newWorkTree(t)
	w.write("huge.h", "")
	w.must(os.Truncate(w.path("huge.h"), source.MaxSize+1))
	w.write("lost.h", "lost")
	w.write("a.h", "old")
	w.commit()
	id := w.git("rev-parse", "HEAD:lost.h")
	w.must(os.Remove(w.path(".git/objects/" + id[:2] + "/" + strings.TrimSpace(id[2:]))))
	for _, name := range []string{"huge.h", "lost.h", "a.h"} {
		w.write(name, "newer")
	}
	old := w.atHead()
	if _, err := old.Read(w.path("huge.h")); !errors.Is(err, source.ErrTooLarge) {
		t.Errorf("huge.h gives %v", err)
	}
	expectContent(t, old, "a.h", "old")
	if content, err := old.Read(w.path("lost.h")); err == nil {
		t.Errorf("lost.h reads as %q", content)
	}
	expectContent(t, old, "a.h", "old")
}

func TestOutputFolderAtARevision(t *testing.T) {
	w := newWorkTree(t)
	w.write("hip/"+project.ManifestName, `{"version": 1, "files": [{"path": "made.h"}]}`)
	w.write("hip/made.h", "")
	w.write("hip/mine.h", "")
	w.commit()
	w.must(os.RemoveAll(w.path("hip")))
	w.write("hip/later.h", "")
	old := w.atHead()
	if got := old.Listing().Files; !slices.Equal(got, []string{w.path("hip/mine.h")}) {
		t.Errorf("the revision lists %q", got)
	}
	if got := old.Below(w.path("hip")).Files; !slices.Equal(got, []string{w.path("hip/made.h"), w.path("hip/mine.h")}) {
		t.Errorf("the folder by itself lists %q", got)
	}
}

func TestOverlayOfARevisionKeepsTheRest(t *testing.T) {
	w := newWorkTree(t)
	w.write("a.h", "old")
	w.commit()
	w.write("a.h", "newer")
	text := "given"
	view := w.atHead().With(map[string]*string{w.path("b.h"): &text})
	expectContent(t, view, "a.h", "old")
	expectContent(t, view, "b.h", text)
}
