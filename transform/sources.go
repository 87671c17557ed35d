package transform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// compiledFiles returns what a compilation database names and exists, even if git ignores it.
func (c *checker) compiledFiles(tree *project.Tree, resolver *project.Resolver) (paths []string) {
	for _, compilation := range c.compilations {
		for _, file := range append([]string{compilation.Path, resolver.Original(compilation.Path)}, compilation.Includes...) {
			if file != "" && tree.Find(file) != "" {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

// roots returns the sources that the ROCm build compiles, and a phrase for how they were chosen.
func (c *checker) roots(graph *units.Graph, resolver *project.Resolver) ([]units.Root, string) {
	if c.compilations != nil {
		var roots []units.Root
		for _, compilation := range c.compilations {
			// A ROCm build's database names the twins, which may be stale or not yet written.
			file := graph.File(compilation.Path)
			if file == nil || file.Traits&units.IsTwin != 0 {
				file = cmp.Or(graph.File(resolver.Original(compilation.Path)), file)
			}
			if file != nil && !c.isLeftOut(file.Path) {
				roots = append(roots, units.Root{File: file, Compilation: compilation})
			}
		}
		return roots, "the compilation database"
	}
	where := func(test func(*units.File) bool) []units.Root {
		return asRoots(graph.Where(func(file *units.File) bool {
			return test(file) && file.Traits&units.IsTwin == 0 && !c.isLeftOut(file.Path) && project.Within(c.tree.Root, file.Path)
		}))
	}
	if len(c.config.Sources) > 0 {
		return where(c.isListedSource), "the key sources"
	}
	if roots := where(func(file *units.File) bool { return file.Language == project.HIPSource }); len(roots) > 0 {
		return roots, "the .hip files"
	}
	return where(func(file *units.File) bool { return file.Language == project.CUDASource }), "the .cu files"
}

// isListedSource takes a header for a source only if a glob names its extension: src/** means what is compiled there.
func (c *checker) isListedSource(file *units.File) bool {
	globs := c.config.Sources
	if file.Language == project.Header || file.Language == project.Other {
		globs = slices.DeleteFunc(slices.Clone(globs), func(glob string) bool {
			return !slices.Contains(strings.FieldsFunc(path.Ext(glob), func(r rune) bool { return strings.ContainsRune(".{,}", r) }), strings.TrimPrefix(path.Ext(file.Path), "."))
		})
	}
	return c.matches(globs, file.Path)
}
