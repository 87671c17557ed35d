package transform

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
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

// mirror returns a change for every file of the converted tree.
func (c *conversion) mirror(copied bool) ([]*Change, error) {
	// Single files that change in place share one generated header.
	home := c.selected.base
	if !copied && len(c.selected.folders) == 0 {
		home = c.tree.Root
	}
	header, headerNeeded := path.Join(home, compat.FileName), false
	var changes []*Change
	converted := map[string]*Change{}
	for _, file := range c.files {
		if file.Refusal != nil && (errors.Is(file.Refusal.Cause, project.ErrNotRegular) || isSystemFailure(file.Refusal.Cause)) {
			converted[file.Path] = nil // it has its finding, and cannot be copied either
			continue
		}
		converted[file.Path] = c.change(file, func([]compat.Part) string {
			headerNeeded = true
			return `#include "` + project.Relative(path.Dir(file.Path), header) + "\"\n"
		})
		changes = append(changes, converted[file.Path])
	}
	for _, file := range c.selected.files {
		if _, done := converted[file]; !done && (file != header || !headerNeeded) && !slices.Contains(c.selected.special, file) {
			changes = append(changes, c.plainCopy(file, file))
		}
	}
	for _, link := range c.selected.links {
		changes = append(changes, c.linkCopy(link, converted))
	}
	c.reportOutsiders()
	if headerNeeded {
		changes = append(changes, c.generated(header))
	}
	for folder, err := range c.selected.failed {
		c.addUnreadable(folder, err, source.Error)
	}
	return changes, c.finish(changes)
}

// reportOutsiders names the project headers that need converting too, but lie outside the given paths.
func (c *conversion) reportOutsiders() {
	for _, file := range c.graph.Files {
		if !c.converts(file) && !c.matches(c.config.Exclude, file.Path) && c.judge.Port.Reads(file) && len(c.reading(file).Edits) > 0 {
			c.addUnreadable(file.Path, errOutside, source.Warning)
		}
	}
}

var errOutside = errors.New("it is included and has CUDA in it, but is not among the paths to convert")

func (c *conversion) plainCopy(file, target string) *Change {
	change := c.newChange(c.tree, file, target)
	change.OutPath = project.Relative(c.selected.base, target)
	return change
}

var errLinkLeaves = errors.New("it is a link that leaves the tree; convert what it points to by itself")

// linkCopy keeps a link inside the tree pointing at the converted file, and any other at its old target.
func (c *conversion) linkCopy(link string, converted map[string]*Change) *Change {
	change := c.plainCopy(link, link)
	target := project.Canonical(c.dir, link)
	switch _, err := os.Stat(link); {
	case err != nil: // it dangles, or is a loop
		change.Link, _ = os.Readlink(link) // if it is gone by now, copying reports that
	case !c.selected.covers(target):
		change.Link = target
		if project.IsDir(target) || project.LanguageOf(link) != project.Other {
			c.addUnreadable(link, errLinkLeaves, source.Warning)
		}
	case converted[target] != nil:
		change.Link = project.Relative(path.Dir(link), path.Join(c.selected.base, converted[target].OutPath))
	default:
		change.Link = project.Relative(path.Dir(link), target)
	}
	return change
}

// generated returns the change that writes the generated header, or brings an older one up to date.
func (c *conversion) generated(header string) *Change {
	change := c.plainCopy("", header)
	change.edits = []source.Edit{source.Insert(0, compat.Header(c.width()))}
	if old, err := c.tree.Read(header); err == nil {
		change.replaces, change.oldName = old, change.newName
		change.edits[0].End = len(old)
	}
	return change
}

// finish sorts and counts the changes, and refuses two that would end at one path.
func (c *conversion) finish(changes []*Change) error {
	slices.SortFunc(changes, func(a, b *Change) int { return cmp.Or(cmp.Compare(a.NewPath, b.NewPath), cmp.Compare(a.Path, b.Path)) })
	for n, change := range changes {
		if n > 0 && changes[n-1].NewPath == change.NewPath {
			return fmt.Errorf("%s and %s would both become %s; rename or exclude one of them", changes[n-1].Path, change.Path, change.NewPath)
		}
		if change.Edited() || change.Path != change.NewPath {
			c.summary.Changed++
		}
	}
	return nil
}
