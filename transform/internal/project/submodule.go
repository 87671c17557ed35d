package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// submodule is one that a revision has.
type submodule struct {
	treeEntry
	inPlace bool // its folder is on disk, and is still no part of the outer repository's own files
}

// compareSubmodule returns how a submodule of a tree differs from the disk. If git lacks its commit,
// its folder counts as empty, so that what is found there today is new.
func (r *repository) compareSubmodule(tree string, s submodule) differences {
	top := path.Join(r.top, s.name)
	if s.inPlace && isEmptyFolder(top) {
		return nil // the user did not ask for its files, so a checkout would not bring them
	}
	if s.inPlace && Exists(path.Join(top, ".git")) {
		if found, err := newRepository(top, "").compare(s.id); err == nil {
			return found
		}
	}
	if gitDir := r.keptGitDir(tree, s.name); gitDir != "" {
		if found, err := newRepository(top, gitDir).compare(s.id); err == nil {
			return found
		}
	}
	return differences{top: node{kind: folderNode}}
}

func isEmptyFolder(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

// keptGitDir returns where git keeps the objects of a submodule that was moved or removed since a tree, or "".
func (r *repository) keptGitDir(tree, folder string) string {
	settings, _ := r.ask("config", "-z", "--blob", tree+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`) // there may be no such file
	for _, setting := range splitNUL(settings) {
		key, value, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if value != folder || !filepath.IsLocal(name) {
			continue
		}
		if gitDir, err := r.ask("rev-parse", "--absolute-git-dir"); err == nil {
			return path.Join(strings.TrimSuffix(gitDir, "\n"), "modules", name)
		}
	}
	return ""
}
