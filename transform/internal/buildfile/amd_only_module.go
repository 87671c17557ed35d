package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// moduleGraph tells which modules only ROCm code imports.
type moduleGraph struct {
	*modules
	scripts map[string]*script
	shared  map[string]bool // whether code for other platforms imports it too
}

// checkAMDOnlyModules applies stale-import to every import of such modules.
func checkAMDOnlyModules(files []*file) {
	var queue []string
	byPath := map[string]*file{}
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
	g := &moduleGraph{files[0].modules(), map[string]*script{}, map[string]bool{}}
	for ; len(queue) > 0; queue = queue[1:] {
		f := byPath[queue[0]]
		if f == nil || g.isShared(f.Path) {
			continue
		}
		f.content = g.content(f.Path)
		s := g.importsOf(f.Path)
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

func (g *moduleGraph) importsOf(file string) *script {
	if g.scripts[file] == nil {
		text, _ := g.text(file)
		g.scripts[file] = newScript(text, pythonLanguage, outline.PythonImports(text, func(source.Span) bool { return true }))
	}
	return g.scripts[file]
}

// isShared reports whether a module may be imported where there is no ROCm.
func (g *moduleGraph) isShared(module string) bool {
	if shared, ok := g.shared[module]; ok {
		return shared
	}
	g.shared[module] = false // a cycle of imports shares nothing by itself
	location := strings.TrimSuffix(strings.TrimSuffix(module, "/"+packageFile), ".py")
	imported, name := false, path.Base(location)
	for _, file := range g.files {
		if text, _ := g.text(file); file == module || !strings.Contains(text, name) {
			continue
		}
		s := g.importsOf(file)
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
