package dropin

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// copyMarker is in an output directory that hipshift filled, and may therefore refresh.
const copyMarker = ".hipshift-copy"

// mirror fills the output directory. hipify_cli.py copies only once and so misses later edits;
// here a file is copied again when it is newer than its copy. A folder that someone else
// filled is converted as it is.
func mirror(project, out string, notes io.Writer) error {
	marker := filepath.Join(out, copyMarker)
	if _, err := os.Stat(marker); err != nil {
		if entries, _ := os.ReadDir(out); len(entries) > 0 {
			fmt.Fprintf(notes, "%s has files already, so they are converted and nothing is copied from %s\n", out, project)
			return nil
		}
	}
	if _, err := writeWithFolders(marker, []byte("hipshift hipify-torch keeps this copy of the project up to date.\n"), 0o666); err != nil {
		return err
	}
	outInfo, err := os.Stat(out)
	if err != nil {
		return err
	}
	return copyNewer(project, out, []fs.FileInfo{outInfo})
}

// copyNewer copies what links point to, so that twins never land in the project through one.
// It skips the folders in avoid: the output itself, and those that it is already inside.
func copyNewer(from, to string, avoid []fs.FileInfo) error {
	info, err := os.Stat(from)
	switch {
	case os.IsNotExist(err): // a dangling link
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		if copied, err := os.Stat(to); err == nil && info.ModTime().Before(copied.ModTime()) {
			return nil
		}
		content, err := os.ReadFile(from)
		if err == nil {
			_, err = writeWithFolders(to, content, info.Mode().Perm())
		}
		return err
	case !info.IsDir(), slices.ContainsFunc(avoid, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		return nil
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if err == nil && entry.Name() != ".git" {
			err = copyNewer(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()), append(avoid, info))
		}
	}
	return err
}
