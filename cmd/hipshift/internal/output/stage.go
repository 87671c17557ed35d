package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/hipshift/hipshift/transform"
)

const generatedMode fs.FileMode = 0o644

// mirrorFile is one file of a copy of the tree.
type mirrorFile struct {
	change *transform.Change
	path   string

	old, new         digest
	oldMode, newMode fs.FileMode
	staged           string // holds the new content, unless path has it already
}

// stage works out the new digest, and puts the content in the staging folder if it is needed.
func (f *mirrorFile) stage(staging string) error {
	if f.change.Link != "" {
		f.new = linkDigest(f.change.Link)
		return nil
	}
	content, err := f.open()
	if err != nil {
		return err
	}
	defer content.Close()
	if f.oldMode.IsRegular() && f.old != absent {
		if f.new, err = copyAndDigest(io.Discard, content); err != nil || f.new == f.old {
			return err
		}
		if _, err := content.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	// The short name leaves room for the random part, however long the file's own is.
	pending, err := renameio.NewPendingFile("new", renameio.WithTempDir(staging), renameio.WithStaticPermissions(f.newMode))
	if err != nil {
		return writeError(f.path, err)
	}
	f.staged = pending.Name()
	f.new, err = copyAndDigest(struct{ io.Writer }{pending}, content) // hiding ReadFrom keeps the shared buffer
	return writeError(f.path, errors.Join(err, pending.Close()))
}

// open returns the new content, and sets the new mode.
func (f *mirrorFile) open() (io.ReadSeekCloser, error) {
	f.newMode = generatedMode
	if input := f.change.Path; input != "" {
		info, err := os.Stat(input)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", input)
		}
		if f.newMode = info.Mode().Perm(); !f.change.Edited() {
			return os.Open(input)
		}
	}
	content, err := f.change.Content()
	return memoryFile{bytes.NewReader(content)}, err
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// commit does not wait for the disk: what it replaces can be made again from the input.
func (f *mirrorFile) commit(staging string) error {
	switch {
	case f.new == f.old && (f.change.Link != "" || f.newMode == f.oldMode.Perm()):
		return nil
	case f.new == f.old:
		return os.Chmod(f.path, f.newMode)
	case f.change.Link != "":
		// renameio.Symlink would stage beside the link, where a rerun after a kill does not look.
		f.staged = filepath.Join(staging, fmt.Sprintf("link%p", f))
		if err := os.Symlink(f.change.Link, f.staged); err != nil {
			return writeError(f.path, err)
		}
	}
	return writeError(f.path, os.Rename(f.staged, f.path))
}
