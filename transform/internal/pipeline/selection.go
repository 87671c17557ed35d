package pipeline

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// filesToConvert returns the selected code and, if the result stays a part of the project, the project's other code.
// What a header needs depends on all that include it, so only then is file by file the same as all at once.
func (r *run) filesToConvert() []string {
	files := r.Selection.Files
	if !r.Selection.Alone {
		files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, r.Tree.Listing().Files))))
	}
	files = slices.DeleteFunc(r.Code(files), r.IsLeftOut)
	return append(files, r.Selection.Named...)
}

// isSelected reports whether a conversion writes a file of its graph.
func (r *run) isSelected(file *units.File) bool {
	return r.Selection.Names(file.Path) || (r.Selection.Covers(file.Path) || r.Selection.Lists(file.Path)) && !r.IsExcluded(file.Path)
}

// isConverted reports whether a file is selected, or is taken to be converted by another run.
func (r *run) isConverted(file *units.File) bool {
	if r.Mode != project.Check && (r.Selection.Alone || r.isSelected(file)) {
		return r.isSelected(file)
	}
	return project.Within(r.Tree.Root, file.Path) && !r.IsExcluded(file.Path)
}

// filesToSurvey returns the files whose readings decide how hipshift converts, if the run must agree with that.
func (r *run) filesToSurvey() []*units.File {
	if !r.FollowsConversion() {
		return nil
	}
	return r.Graph.Where(r.isConverted)
}

func (r *run) sourcesToConvert() (sources []units.Root) {
	if r.RenameToHIP {
		r.renamed = map[*units.File]bool{}
	}
	for _, file := range r.Graph.Where(r.isConverted) {
		if r.RenameToHIP && file.Language == project.CUDASource && file.Refusal == nil {
			r.renamed[file] = true
		}
		// A file that was named is converted whatever its extension.
		if file.Language == project.Other && len(file.Includers) == 0 {
			file.Language = project.CUDASource
		}
		if file.Language.IsSource() {
			sources = append(sources, units.Root{File: file})
		}
	}
	return sources
}
