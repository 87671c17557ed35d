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
	old := map[string]*project.Record{}                     // by folder
	conditions := map[string]map[string]map[string]string{} // by folder and file
	for _, file := range c.Conversion.Files {
		dir := home
		if record := c.Records.Of(file.Path); record != nil && (!c.selected.Alone || project.Within(home, record.Dir)) {
			dir, old[record.Dir] = record.Dir, record
		}
		if conditions[dir] == nil {
			conditions[dir] = map[string]map[string]string{}
		}
		conditions[dir][project.Relative(dir, file.Path)] = nil // for a file that is renamed
		conditions[dir][project.Relative(dir, file.NewPath)] = file.ConvertedConditions()
	}
	warp := c.Conversion.Warp
	if !c.Conversion.Binding {
		warp = ""
	}
	for _, dir := range slices.Sorted(maps.Keys(conditions)) {
		if !changed && (old[dir] == nil || old[dir].ROCm.IsZero()) {
			continue
		}
		content, err := old[dir].Updated(c.Config.ROCm, warp, conditions[dir])
		if err != nil {
			return nil, err
		}
		change := c.generated(path.Join(dir, project.RecordName), content)
		if c.selected.Alone || strings.ReplaceAll(change.replaces, "\r\n", "\n") != content {
			changes = append(changes, change)
		}
	}
	return changes, nil
}
