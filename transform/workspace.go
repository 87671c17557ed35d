package transform

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// workspace is the project that one call works on.
type workspace struct {
	dir      string   // the working directory
	paths    []string // what was asked for; absolute
	tree     *project.Tree
	config   *project.Config
	rules    *rules.Set
	progress func(done, total int)
	top      string // what a patch's paths are relative to
}

func openWorkspace(options Options, outDir string) (*workspace, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: project.Canonical(cwd, options.Dir), progress: options.Progress}
	if w.progress == nil {
		w.progress = func(int, int) {}
	}
	for _, path := range options.Paths {
		w.paths = append(w.paths, project.Canonical(w.dir, path))
	}
	var skip []string
	if outDir != "" {
		skip = append(skip, project.Canonical(w.dir, outDir))
	}
	w.tree = project.OpenTree(project.FindRoot(w.dir, w.paths), skip...)
	if w.top = cmp.Or(project.RepositoryOf(w.tree.Root), w.dir); len(w.paths) > 0 && !project.Within(w.top, project.CommonDir(w.paths)) {
		w.top = w.tree.Root
	}
	if w.config, w.rules, err = project.LoadConfig(w.tree, ruleNames()); err != nil {
		return nil, err
	}
	if options.ROCm != "" {
		if w.config.ROCm, err = rules.ParseRange(options.ROCm); err != nil {
			return nil, err
		}
	}
	if options.Warp != "" {
		err = w.config.Warp.UnmarshalText([]byte(options.Warp))
	}
	return w, err
}

// display returns a path as results give it.
func (w *workspace) display(path string) string { return project.Relative(w.dir, path) }

func (w *workspace) missing(path string) error {
	return fmt.Errorf("%s: %w", w.display(path), os.ErrNotExist)
}

func (w *workspace) matches(globs project.Globs, path string) bool {
	return len(globs) > 0 && globs.Match(w.tree.Rel(path))
}

// isLeftOut reports whether the configuration takes a file out of the sources.
func (w *workspace) isLeftOut(path string) bool {
	return w.matches(w.config.Exclude, path) || w.matches(w.config.CUDAOnly, path)
}

// code returns the C, C++ and CUDA files among some that the configuration does not exclude.
func (w *workspace) code(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return project.LanguageOf(path) == project.Other || w.matches(w.config.Exclude, path) || compat.IsHeader(path)
	})
}

func (w *workspace) resolver(tree *project.Tree, compilations []project.Compilation) *project.Resolver {
	resolver := &project.Resolver{Index: project.NewIndex(tree), Rules: w.rules}
	for _, dir := range w.config.IncludeDirs {
		resolver.Dirs = append(resolver.Dirs, tree.Abs(dir))
	}
	for _, compilation := range compilations {
		for _, dir := range compilation.IncludeDirs {
			if !slices.Contains(resolver.Dirs, dir) {
				resolver.Dirs = append(resolver.Dirs, dir)
			}
		}
	}
	return resolver
}

func asRoots(files []*units.File) []units.Root {
	roots := make([]units.Root, len(files))
	for n, file := range files {
		roots[n].File = file
	}
	return roots
}
