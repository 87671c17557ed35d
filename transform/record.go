package transform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
)

// records returns the changes that note what the code was converted for. Code keeps the record that it has,
// and the rest gets one at home, unless nothing was converted.
func (c *converter) records(home string, changed bool) (changes []*Change, err error) {
	if c.Mode == project.Rename {
		return nil, nil
	}
	updated := map[string]*project.Record{} // by folder
	for _, file := range c.Conversion.Files {
		old := c.Records.Of(file.Path)
		if old == nil || c.selected.Alone && !project.Within(home, old.Dir) {
			old = &project.Record{Dir: home}
		}
		if updated[old.Dir] == nil {
			if !changed && old.ROCm.IsZero() {
				continue
			}
			updated[old.Dir] = c.carriedOver(old)
		}
		histories := updated[old.Dir].Files
		if file.Language == project.CUDASource && !project.Exists(project.HIPName(file.Path)) {
			delete(histories, project.Relative(old.Dir, project.HIPName(file.Path))) // it was restored from before a renaming
		}
		delete(histories, project.Relative(old.Dir, file.Path))
		histories[project.Relative(old.Dir, file.NewPath)] = file.History
	}
	for _, dir := range slices.Sorted(maps.Keys(updated)) {
		content, err := updated[dir].Encode()
		if err != nil {
			return nil, err
		}
		change := c.generated(path.Join(dir, project.RecordName), content)
		// An editor or git may have saved it in another way.
		if saved := strings.TrimPrefix(strings.ReplaceAll(change.replaces, "\r\n", "\n"), "\ufeff"); c.selected.Alone || saved != content {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// carriedOver returns the record of this run, with the histories of the files that stay from earlier ones.
func (c *converter) carriedOver(old *project.Record) *project.Record {
	record := &project.Record{Dir: old.Dir, ROCm: c.Config.ROCm, Warp: old.Warp, Files: map[string]project.History{}}
	if c.Conversion.Binding {
		record.Warp = c.Conversion.Warp
	}
	switch {
	case !c.selected.Alone:
		maps.Copy(record.Files, old.StandingHistories())
	case old.Dir == c.selected.Base:
		maps.Copy(record.Files, c.OutputHistories())
	}
	return record
}
