package transform

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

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
