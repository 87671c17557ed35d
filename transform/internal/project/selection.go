package project

import (
	"maps"
	"path"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/compat"
)

// Selection is what the paths of a conversion hold.
type Selection struct {
	Base    string // the folder that a copy mirrors
	Folders []string
	Named   []string // code that was named one by one
	Files   []string // everything, sorted
	Links   []string
	Special []string // FIFOs and the like, which are not copied
	Failed  map[string]error
	Ignored int
	// Alone is set if the result stands by itself, as a copy does. Otherwise it stays a part of the project.
	Alone bool
}

// Select lists the paths that were asked for.
func (w *Workspace) Select() (*Selection, error) {
	paths := w.asked()
	s := &Selection{Base: CommonDir(paths), Failed: map[string]error{}, Alone: w.OutDir != ""}
	for _, given := range paths {
		switch {
		case !Exists(given):
			return nil, w.Missing(given)
		case IsDir(given):
			listing := w.Tree.Below(given)
			s.Folders, s.Ignored = append(s.Folders, given), listing.Ignored
			s.Files, s.Links = append(s.Files, listing.Files...), append(s.Links, listing.Links...)
			s.Special = append(s.Special, listing.Special...)
			maps.Copy(s.Failed, listing.Errors)
		default:
			// A hook names every staged file, so the configuration still has its say.
			if s.Files = append(s.Files, given); !w.IsLeftOut(given) && !compat.IsHeader(given) && (len(paths) == 1 || LanguageOf(given) != Other) {
				s.Named = append(s.Named, given)
			}
		}
	}
	slices.Sort(s.Files)
	slices.Sort(s.Links)
	slices.Sort(s.Named)
	s.Files, s.Links = slices.Compact(s.Files), slices.Compact(s.Links)
	return s, nil
}

// SelectOne returns the selection of one file that is converted by itself, whatever the configuration says of it.
func SelectOne(file string) *Selection {
	return &Selection{Base: path.Dir(file), Files: []string{file}, Named: []string{file}, Alone: true}
}

// Covers reports whether a path lies in a selected folder. So does a file that git ignores, which counts once something includes it.
func (s *Selection) Covers(file string) bool {
	return slices.ContainsFunc(s.Folders, func(folder string) bool { return Within(folder, file) })
}

// Lists reports whether a file is among those selected, be it code or not.
func (s *Selection) Lists(file string) bool {
	_, listed := slices.BinarySearch(s.Files, file)
	return listed
}

// Names reports whether a file was named by itself.
func (s *Selection) Names(file string) bool {
	_, named := slices.BinarySearch(s.Named, file)
	return named
}
