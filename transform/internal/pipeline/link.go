package pipeline

import (
	"maps"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/buildfile"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// link prepares the rules that compare the functions of all units.
func (r *run) link() {
	var cudaSources []string
	for _, root := range r.program.Roots {
		if root.File.Language == project.CUDASource {
			cudaSources = append(cudaSources, root.File.Path)
		}
	}
	var unlisted map[string]string
	if r.Compilations == nil {
		unlisted = buildfile.SourcesMissingOnROCm(r.Tree, cudaSources)
	}
	r.SourceLists = slices.Compact(slices.Sorted(maps.Values(unlisted)))
	r.program.Link(unlisted)
}
