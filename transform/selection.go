package transform

import (
	"maps"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// selection is what the paths of a conversion hold.
type selection struct {
	base    string // the folder that a copy mirrors
	folders []string
	named   []string // code that was named one by one
	files   []string // everything, sorted
	links   []string
	special []string // FIFOs and the like, which are not copied
	failed  map[string]error
	ignored int
}

func (w *workspace) selectFiles() (*selection, error) {
	paths := w.paths
	if len(paths) == 0 {
		paths = []string{w.tree.Root}
	}
	s := &selection{base: project.CommonDir(paths), failed: map[string]error{}}
	for _, given := range paths {
		switch {
		case !project.Exists(given):
			return nil, w.missing(given)
		case project.IsDir(given):
			listing := w.tree.Below(given)
			s.folders, s.ignored = append(s.folders, given), listing.Ignored
			s.files, s.links = append(s.files, listing.Files...), append(s.links, listing.Links...)
			s.special = append(s.special, listing.Special...)
			maps.Copy(s.failed, listing.Errors)
		default:
			// A hook names every staged file, so the configuration still has its say.
			if s.files = append(s.files, given); !w.isLeftOut(given) && !compat.IsHeader(given) && (len(paths) == 1 || project.LanguageOf(given) != project.Other) {
				s.named = append(s.named, given)
			}
		}
	}
	slices.Sort(s.files)
	slices.Sort(s.links)
	s.files, s.links = slices.Compact(s.files), slices.Compact(s.links)
	return s, nil
}

// covers is also true of a file that git ignores, which counts once something includes it.
func (s *selection) covers(file string) bool {
	return slices.ContainsFunc(s.folders, func(folder string) bool { return project.Within(folder, file) })
}
