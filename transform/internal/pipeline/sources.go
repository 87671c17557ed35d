package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// chooseSources returns what the ROCm build compiles, and the other files that count even if no source reads them.
func (r *run) chooseSources() (sources []units.Root, others []*units.File) {
	switch {
	case r.Mode != project.Check:
		r.Counts.SourcesFrom = "the given paths"
		return r.sourcesToConvert()
	case r.Compilations != nil:
		r.Counts.SourcesFrom = "the compilation database"
		return r.compiledSources(), nil
	case len(r.Config.Sources) > 0:
		r.Counts.SourcesFrom = "the key sources"
		return units.AsRoots(r.Graph.Where(func(file *units.File) bool { return r.mayBeSource(file) && r.isListedSource(file) })), nil
	}
	return r.guessSources(), nil
}

func (r *run) mayBeSource(file *units.File) bool {
	return !file.IsTwin && !r.IsLeftOut(file.Path) && project.Within(r.Tree.Root, file.Path)
}

// guessSources takes the .hip files or, if there are none, the .cu files. It decides by itself for the folder that the
// command was run in, and for what was added to hipshift's outputs. Of converted code, it takes what was converted.
func (r *run) guessSources() []units.Root {
	isAdded := func(file *units.File) bool { return r.Tree.Listing().InOutputFolder(file.Path) }
	chosen := make([]bool, len(r.Graph.Files))
	for _, inArea := range []func(*units.File) bool{
		isAdded,
		func(file *units.File) bool { return !isAdded(file) },
		func(file *units.File) bool { return !isAdded(file) && project.Within(r.Home, file.Path) },
	} {
		for _, language := range []project.Language{project.HIPSource, project.CUDASource} {
			files := r.Graph.Where(func(file *units.File) bool { return file.Language == language && r.mayBeSource(file) && inArea(file) })
			for _, file := range files {
				chosen[file.ID] = true
			}
			if len(files) > 0 {
				r.Counts.SourcesFrom = "the " + strings.ToLower(path.Ext(files[0].Path)) + " files"
				break
			}
		}
	}
	r.Counts.SourcesFrom = cmp.Or(r.Counts.SourcesFrom, "the .cu files")
	for _, file := range r.Graph.Files {
		compiled := file.Language != project.Other && (file.Language != project.Header || len(file.Includers) == 0)
		if record := r.Records.Of(file.Path); record != nil && !record.ROCm.IsZero() && compiled && !chosen[file.ID] && r.mayBeSource(file) {
			chosen[file.ID], r.Counts.SourcesFrom = true, "the converted files"
		}
	}
	return units.AsRoots(r.Graph.Where(func(file *units.File) bool { return chosen[file.ID] }))
}

// isListedSource takes a header for a source only if a glob names its extension: src/** means what is compiled there.
func (r *run) isListedSource(file *units.File) bool {
	globs := r.Config.Sources
	if file.Language == project.Header || file.Language == project.Other {
		globs = slices.DeleteFunc(slices.Clone(globs), func(glob string) bool {
			return !slices.Contains(strings.FieldsFunc(path.Ext(glob), func(r rune) bool { return strings.ContainsRune(".{,}", r) }), strings.TrimPrefix(path.Ext(file.Path), "."))
		})
	}
	return r.Matches(globs, file.Path)
}

// compiledFiles returns what a compilation database names and exists, even if git ignores it.
func (r *run) compiledFiles() (paths []string) {
	for _, compilation := range r.Compilations {
		for _, file := range append([]string{compilation.Path, r.resolver.Original(compilation.Path)}, compilation.Includes...) {
			if file != "" && r.Tree.Find(file) != "" {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

func (r *run) compiledSources() (roots []units.Root) {
	for _, compilation := range r.Compilations {
		// A ROCm build's database names the twins, which may be stale or not yet written.
		file := r.Graph.File(compilation.Path)
		if file == nil || file.IsTwin {
			file = cmp.Or(r.Graph.File(r.resolver.Original(compilation.Path)), file)
		}
		if file != nil && !r.IsLeftOut(file.Path) {
			roots = append(roots, units.Root{File: file, Compilation: compilation})
		}
	}
	return roots
}

// unlistedFiles returns the code that was asked for by name, which counts even if the tree leaves it out.
func (r *run) unlistedFiles() (files []string) {
	for _, file := range r.Paths {
		if project.IsDir(file) {
			files = append(files, r.Tree.Below(file).Files...)
		} else if r.Tree.Find(file) != "" {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return r.Code(files)
}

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

// isSelected reports whether a conversion writes a file.
func (r *run) isSelected(file *units.File) bool {
	return r.Selection.Names(file.Path) || r.Selection.Covers(file.Path) && !r.IsExcluded(file.Path)
}

// isConverted reports whether a file is selected, or is taken to be converted by another run.
func (r *run) isConverted(file *units.File) bool {
	return r.isSelected(file) || !r.Selection.Alone && project.Within(r.Tree.Root, file.Path) && !r.IsExcluded(file.Path)
}

func (r *run) sourcesToConvert() (sources []units.Root, all []*units.File) {
	if all = r.Graph.Where(r.isConverted); r.RenameToHIP {
		r.renamed = map[*units.File]bool{}
	}
	for _, file := range all {
		if r.RenameToHIP && file.Language == project.CUDASource && file.Refusal == nil && r.isSelected(file) {
			r.renamed[file] = true
		}
		// A file that was named is converted whatever its extension.
		if file.Language == project.Other && len(file.Includers) == 0 {
			file.Language = project.CUDASource
		}
		if file.Language != project.Header && file.Language != project.Other {
			sources = append(sources, units.Root{File: file})
		}
	}
	return sources, all
}
