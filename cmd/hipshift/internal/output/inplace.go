package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hipshift/hipshift/transform"
)

// BackupSuffix ends the name of a backup. It is hipify-perl's, which projects already ignore.
const BackupSuffix = ".prehip"

// InPlace writes changes over their inputs.
type InPlace struct {
	Backup bool // keep each old content beside its file
	Force  bool // also change files that git could not restore
}

// Write applies the changes, whose paths are relative to the working directory.
// It returns a [*Refusal] before it changes anything.
func (p InPlace) Write(ctx context.Context, changes []*transform.Change) error {
	var generated, rewritten []*transform.Change
	for _, change := range changes {
		switch {
		case change.Path == "":
			generated = append(generated, change)
		case change.Link == "" && (change.Edited() || change.Path != change.NewPath):
			rewritten = append(rewritten, change)
		}
	}
	if err := p.refuseLosses(ctx, generated, rewritten); err != nil {
		return err
	}
	defer clearStaging(changes)

	// In this order every include finds its file, wherever the run is cut short.
	if err := forEach(ctx, generated, writeGenerated); err != nil {
		return err
	}
	if err := forEachOn(ctx, syncingWorkers, rewritten, p.rewrite); err != nil {
		return err
	}
	for _, change := range rewritten {
		if change.Path != change.NewPath {
			if err := os.Remove(change.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p InPlace) refuseLosses(ctx context.Context, generated, rewritten []*transform.Change) error {
	var taken []Obstacle
	for _, change := range generated {
		if occupied, err := isOccupied(change, sameFirstLine); err != nil {
			return err
		} else if occupied {
			taken = append(taken, Obstacle{change.NewPath, "is not the header that hipshift generates"})
		}
	}
	var inputs []string
	claimed := map[string]bool{}
	for _, change := range rewritten {
		inputs = append(inputs, change.Path)
		if change.Path == change.NewPath {
			continue
		}
		// The very content that is to be written comes from a run that was cut short.
		if occupied, err := isOccupied(change, bytes.Equal); err != nil {
			return err
		} else if occupied || claimed[change.NewPath] {
			taken = append(taken, Obstacle{change.NewPath, "is in the way of renaming " + change.Path})
		}
		claimed[change.NewPath] = true
	}
	if len(taken) > 0 || p.Backup || p.Force {
		return refuse("other files have the names that are needed", taken, "Move them away.")
	}
	unsafe, err := unrestorable(ctx, inputs)
	if err != nil {
		return err
	}
	return refuse("git could not restore these files", unsafe,
		"Commit or stage them, or pass --backup to keep copies, or --force.")
}

// isOccupied reports whether something is at the change's new path that may not be replaced.
func isOccupied(change *transform.Change, replaceable func(old, content []byte) bool) (bool, error) {
	info, err := os.Lstat(change.NewPath)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return true, err
	}
	old, err := os.ReadFile(change.NewPath)
	if err != nil {
		return true, err
	}
	content, err := change.Content()
	return !replaceable(old, content), err
}

func sameFirstLine(a, b []byte) bool {
	firstLine := func(text []byte) []byte {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return bytes.TrimSuffix(line, []byte("\r")) // git may have checked it out with CRLF
	}
	return bytes.Equal(firstLine(a), firstLine(b))
}

func writeGenerated(change *transform.Change) error {
	content, err := change.Content()
	if err == nil {
		_, err = WriteFile(change.NewPath, content, generatedMode)
	}
	return err
}

// rewrite writes the new content under the new name, and leaves the old name.
func (p InPlace) rewrite(change *transform.Change) error {
	content, err := change.Content()
	if err != nil {
		return err
	}
	old, err := os.Stat(change.Path)
	if err != nil {
		return err
	}
	if p.Backup {
		if err := backUp(change.Path, old); err != nil {
			return err
		}
	}
	return writeStaged(change.NewPath, content, old)
}

// backUp copies path to the first backup name that is free or has that content already.
func backUp(path string, info fs.FileInfo) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	name := path + BackupSuffix
	for number := 1; !holds(name, content); number++ {
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return writeStaged(name, content, info)
		} else if err != nil {
			return err
		}
		name = fmt.Sprintf("%s%s.%d", path, BackupSuffix, number)
	}
	return nil
}

// writeStaged stages beside the file, since a rename cannot cross file systems.
func writeStaged(path string, content []byte, like fs.FileInfo) error {
	staging := stagingBeside(path)
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return writeError(path, err)
	}
	return writeDurably(followLink(path), content, like, staging)
}

func stagingBeside(path string) string {
	return filepath.Join(filepath.Dir(followLink(path)), stagingName)
}

// followLink returns the file that path stands for, so that a link to a source stays a link.
func followLink(path string) string {
	if _, err := os.Readlink(path); err == nil {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}

// clearStaging looks beside unchanged files too: a killed run may have finished those.
func clearStaging(changes []*transform.Change) {
	folders := map[string]bool{}
	for _, change := range changes {
		if change.Path != "" && change.Link == "" {
			folders[filepath.Join(filepath.Dir(change.Path), stagingName)] = true
			if change.Edited() {
				folders[stagingBeside(change.Path)] = true
			}
		}
	}
	for folder := range folders {
		os.RemoveAll(folder)
	}
}
