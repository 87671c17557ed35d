package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// moduleGraph tells which modules only ROCm code imports.
type moduleGraph struct {
	*modules
	shared map[string]bool // whether code for other platforms imports it too
}

// checkROCmOnlyModules applies stale-import to every import of such modules.
func checkROCmOnlyModules(files []*pass) {
	var queue []string
	byPath := map[string]*pass{}
	importers := map[string]string{} // the first through which each was reached
	reach := func(importer string, modules []string) {
		for _, module := range modules {
			if importers[module] == "" {
				importers[module], queue = importer, append(queue, module)
			}
		}
	}
	for _, f := range files {
		byPath[f.Path] = f
		reach(f.Path, f.amdModules)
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
			if !s.runsOnlyOnROCm(imported.Scope) && !nameOf(imported.Name).isROCmTest() { // those are done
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
	g.shared[module] = false // a cycle of imports shares nothing by itself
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
			if imported = true; !s.runsOnlyOnROCm(i.Scope) && g.isShared(file) {
				g.shared[module] = true
				return true
			}
		}
	}
	g.shared[module] = !imported // then it is a program of its own
	return !imported
}
