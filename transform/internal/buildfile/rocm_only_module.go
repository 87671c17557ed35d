package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// moduleGraph tells which modules only ROCm code imports.
type moduleGraph struct {
	*modules
	shared map[string]bool // whether code for other platforms imports it too
}

// checkROCmOnlyModules applies stale-import to every import in a module that only ROCm code imports.
func checkROCmOnlyModules(files []*pass) {
	var queue []string
	byPath := map[string]*pass{}
	importers := map[string]string{} // for each module, the first file through which it was reached
	reach := func(importer string, modules []string) {
		for _, module := range modules {
			if importers[module] == "" {
				importers[module], queue = importer, append(queue, module)
			}
		}
	}
	for _, f := range files {
		byPath[f.Path] = f
		reach(f.Path, f.rocmModules)
	}
	if len(queue) == 0 {
		return
	}
	g := &moduleGraph{files[0].modules(), map[string]bool{}}
	for ; len(queue) > 0; queue = queue[1:] {
		f := byPath[queue[0]]
		if f == nil || g.isShared(f.Path) {
			continue
		}
		if f.content = g.content(f.Path); f.content == nil {
			continue
		}
		s := f.imports(func(source.Span) bool { return true })
		for _, imported := range s.Imports {
			if !s.RunsOnlyOnROCm(imported.Scope) && !eval.NameOf(imported.Name).IsROCmTest() { // checkImports has seen those
				f.checkImport(s, imported)
			}
			reach(f.Path, g.filesOf(f.Path, imported))
		}
		if len(f.Findings) > 0 {
			f.Depends = append(f.Depends, importers[f.Path])
		}
	}
}

// isShared reports whether a module may be imported where there is no ROCm.
func (g *moduleGraph) isShared(module string) bool {
	if shared, ok := g.shared[module]; ok {
		return shared
	}
	g.shared[module] = false // for now, so that a cycle of imports does not count as a use
	location := locationOf(module)
	imported, name := false, path.Base(location)
	for _, file := range g.filesWith(name) {
		c := g.content(file)
		if file == module || c == nil {
			continue
		}
		s := c.imports(func(line source.Span) bool { return strings.Contains(c.Slice(line), name) || c.mentionsAMD(line) })
		for _, i := range s.Imports {
			if !strings.Contains(i.Module+"."+i.Name, name) ||
				!slices.ContainsFunc(g.filesOf(file, i), func(named string) bool { return named == module || strings.HasPrefix(named, location+"/") }) {
				continue
			}
			if imported = true; !s.RunsOnlyOnROCm(i.Scope) && g.isShared(file) {
				g.shared[module] = true
				return true
			}
		}
	}
	g.shared[module] = !imported // a module that nothing imports is a program, which runs anywhere
	return !imported
}
