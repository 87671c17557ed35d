package project

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
)

// Listing is what a walk of a tree finds, sorted, without what git ignores.
type Listing struct {
	Files   []string // everything that is neither a folder nor a link
	Special []string // those of Files that are FIFOs, sockets or devices
	Links   []string
	Ignored int
	Errors  map[string]error // by the folder that could not be read
}

// Has reports whether the listing has a file.
func (l *Listing) Has(file string) bool {
	_, ok := slices.BinarySearch(l.Files, file)
	return ok
}

func (t *Tree) list() *Listing {
	listing := &Listing{Errors: map[string]error{}}
	var submodules []func() map[string]bool
	t.walk(t.Root, listing, ignoredByGit(t.Root), func(dir string) {
		ignored := sync.OnceValue(func() map[string]bool { return ignoredByGit(dir) })
		submodules = append(submodules, ignored)
		go ignored() // git works while the walk goes on
	})
	for _, ignored := range submodules {
		listing.drop(ignored())
	}
	slices.Sort(listing.Files)
	return listing
}

// drop takes some ignored files and folders out of a listing.
func (l *Listing) drop(ignored map[string]bool) {
	isIgnored := func(file string) bool {
		for len(ignored) > 0 && file != "" && !ignored[file] {
			file = file[:max(0, strings.LastIndexByte(file, '/'))]
		}
		return ignored[file]
	}
	l.Files, l.Special, l.Links = slices.DeleteFunc(l.Files, isIgnored), slices.DeleteFunc(l.Special, isIgnored), slices.DeleteFunc(l.Links, isIgnored)
	maps.DeleteFunc(l.Errors, func(folder string, _ error) bool { return isIgnored(folder) })
	l.Ignored += len(ignored)
}

func (t *Tree) walk(dir string, listing *Listing, ignored map[string]bool, submodule func(dir string)) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		listing.Errors[dir] = err
	}
	if dir != t.Root && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ManifestName }) {
		return
	}
	for _, entry := range entries {
		switch file := path.Join(dir, entry.Name()); {
		case entry.Name() == ".git" && dir != t.Root:
			submodule(dir)
		case entry.Name() == ".git" || entry.Name() == ManifestName || slices.Contains(t.skip, file):
		case ignored[file]:
			listing.Ignored++
		case entry.IsDir():
			t.walk(file, listing, ignored, submodule)
		case entry.Type()&fs.ModeSymlink != 0:
			listing.Links = append(listing.Links, file)
		default:
			if listing.Files = append(listing.Files, file); !entry.Type().IsRegular() {
				listing.Special = append(listing.Special, file)
			}
		}
	}
}

// Below returns the listing of a folder that was asked for by name. If the tree leaves
// that folder out, as it does one that git ignores, it is listed by itself.
func (t *Tree) Below(dir string) *Listing {
	whole := t.Listing()
	outside := func(file string) bool { return !Within(dir, file) }
	part := &Listing{slices.DeleteFunc(slices.Clone(whole.Files), outside), whole.Special, slices.DeleteFunc(slices.Clone(whole.Links), outside), whole.Ignored, map[string]error{}}
	for folder, err := range whole.Errors {
		if Within(dir, folder) {
			part.Errors[folder] = err
		}
	}
	if len(part.Files) == 0 && dir != t.Root {
		return OpenTree(dir, t.skip...).Listing()
	}
	return part
}
