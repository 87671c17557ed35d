package output_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/output"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string, wantWritten bool) fs.FileInfo {
	t.Helper()
	written, err := output.WriteFile(path, []byte(content), 0o600)
	must(t, err)
	got, err := os.ReadFile(path)
	must(t, err)
	if written != wantWritten || string(got) != content {
		t.Fatalf("written = %t, content = %q; want %t, %q", written, got, wantWritten, content)
	}
	info, err := os.Stat(path)
	must(t, err)
	return info
}

func TestWriteFileReplacesOnlyWhatDiffersAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "k.hip")
	created := write(t, path, "one", true)
	if created.Mode() != 0o600 {
		t.Errorf("a new file has mode %v", created.Mode())
	}
	if !os.SameFile(created, write(t, path, "one", false)) {
		t.Error("identical content replaced the file")
	}
	must(t, os.Chmod(path, 0o755))
	if replaced := write(t, path, "two", true); replaced.Mode() != 0o755 || os.SameFile(created, replaced) {
		t.Errorf("want a new file with mode 755, got mode %v", replaced.Mode())
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestWriteFileKeepsALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	write(t, target, "one", true)
	must(t, os.Symlink("target", link))
	write(t, link, "two", true)
	write(t, target, "two", false)
}

func TestWriteFileWritesIntoAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer pipe.Close()
	_, err = output.WriteFile(path, []byte("code"), 0o600)
	must(t, err)
	received := make([]byte, 4)
	if _, err := pipe.Read(received); err != nil || string(received) != "code" {
		t.Errorf("the pipe gave %q, %v", received, err)
	}
}

func TestWriteFileKeepsTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can write another user's file")
	}
	const owner = 1234
	path := filepath.Join(t.TempDir(), "k.cu")
	write(t, path, "one", true)
	must(t, os.Chown(path, owner, owner))
	if got := write(t, path, "two", true).Sys().(*syscall.Stat_t); got.Uid != owner || got.Gid != owner {
		t.Errorf("the owner became %d:%d", got.Uid, got.Gid)
	}
}

func TestWriteFileErrorNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "k.hip")
	if written, err := output.WriteFile(path, nil, 0o600); written || err == nil || !strings.Contains(err.Error(), path+":") {
		t.Errorf("got %t, %v", written, err)
	}
}
