package project

import (
	"path"
	"slices"
)

// Focus is the files and folders that a check was asked about. Nil means the whole project.
type Focus map[string]bool

// FocusOf returns that of a workspace's paths or, without any, of the folder that was taken for the project.
func FocusOf(w *Workspace) Focus {
	asked := Focus{}
	for _, file := range w.Paths {
		asked[file] = true
	}
	if len(asked) == 0 {
		asked[w.Home] = true
	}
	// A change of the configuration can cause a finding anywhere.
	for _, file := range slices.Concat([]string{".", ConfigName}, w.Config.RuleFiles, w.Config.ConverterMaps) {
		if asked[w.Tree.Abs(file)] {
			return nil
		}
	}
	if slices.ContainsFunc(w.Paths, func(file string) bool { return path.Base(file) == RecordName }) {
		return nil
	}
	return asked
}

// Has reports whether a file is in the focus, or in one of its folders.
func (f Focus) Has(file string) bool { return f == nil || withinAny(f, file) }
