package buildfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "stale-import",
			Severity: source.Error,
			Summary:  "Python code for ROCm imports a module or a name that the project no longer has.",
			Why: "Nobody without an AMD GPU runs this import, so moving or renaming what it names breaks it unseen. " +
				"An import from the project's own packages is checked if it imports a ROCm test such as `is_hip`, " +
				"if it runs only on ROCm, or if it is in a module that only such code imports.\n\n" +
				"Third-party modules, modules with star imports or dynamic attributes, and an import whose failure is handled give no finding. " +
				"A whole missing package is only a warning, since it may be a part of the project that is not published.",
			Language: "python",
			Bad:      "# bench/__init__.py has no amd_setup.\nif torch.version.hip:\n    from bench import amd_setup",
			Good:     "if torch.version.hip:\n    from bench.amd import amd_setup",
		},
		checkFile:    checkImports,
		checkProject: checkROCmOnlyModules,
	})
}

// imports reads the imports on the wanted lines, and those that depend on a test on such a line.
func (c *content) imports(wanted func(line source.Span) bool) *eval.Script {
	return eval.NewScript(outline.PythonImports(c.File, wanted))
}

// mayTestROCm reports whether a line of Python may test for ROCm, or import such a test.
func (c *content) mayTestROCm(line source.Span) bool {
	keyword, _, _ := strings.Cut(strings.TrimLeft(c.Slice(line), " \t"), " ")
	return c.mentionsAMD(line) && (keyword != "from" && keyword != "import" || eval.NameOf(c.Slice(line)).IsROCmTest())
}

func checkImports(p *pass) {
	if p.Language != outline.Python || len(p.amd) == 0 {
		return
	}
	s := p.imports(p.mayTestROCm)
	for _, imported := range s.Imports {
		onlyOnROCm := s.RunsOnlyOnROCm(imported.Scope)
		if onlyOnROCm && !imported.Optional {
			p.rocmModules = append(p.rocmModules, p.modules().filesOf(p.Path, imported)...)
		}
		if onlyOnROCm || eval.NameOf(imported.Name).IsROCmTest() {
			p.checkImport(s, imported)
		}
	}
}

// checkImport reports an import that fails from every folder in which Python may look for it.
func (p *pass) checkImport(s *eval.Script, imported eval.Import) {
	runs := s.In(eval.Situation{OnROCm: true}).Enters(imported.Scope)
	if imported.Optional || runs == eval.No {
		return
	}
	m := p.modules()
	ways := m.resolve(p.Path, imported)
	if len(ways) == 0 || slices.ContainsFunc(ways, func(way resolution) bool { return m.mayWork(way, imported.Name) }) || m.mayWorkByPath(imported) {
		return
	}
	way, home := ways[0], ""
	if imported.Name != "" && imported.Name != "*" {
		home = m.homeOf(imported.Name, way.location)
	}
	module := strings.Repeat(".", imported.Level) + imported.Module
	at, message := imported.NameSpan, fmt.Sprintf("%s has no %s", module, imported.Name)
	if len(way.missing) > 0 {
		at, message = imported.ModuleSpan, "the project has no module "+module
	}
	// A missing module may be generated, or belong to a variant of the project that a test picks.
	if absent := m.absentModule(way, imported.Name); absent != "" && (home == "" || len(way.missing) > 1) &&
		(runs != eval.Yes || absent[0] == '_' || strings.Contains(absent, "version") || m.words()[absent]) {
		return
	}
	if len(p.Findings) > 0 && p.Findings[len(p.Findings)-1].Span == at {
		return // another name from the same module
	}
	help := "restore it, or remove the import"
	if home != "" {
		help = fmt.Sprintf("%s is defined in %s; import it from %s", imported.Name, p.Tree.Rel(home), m.dottedName(home))
		p.Depends = append(p.Depends, home)
	} else if moved := m.movedModule(way, imported.Name); moved != "" {
		help = "there is a module " + m.dottedName(moved)
	}
	if finding := p.report(at, message, help); len(way.missing) > 1 && home == "" {
		finding.Severity = source.Warning // a whole package that is absent may be a private one
	}
	location := path.Join(way.location, path.Join(way.missing...))
	p.Depends = append(p.Depends, location+".py", path.Join(location, packageFile))
	if imported.Name != "" && m.isPackage(location) {
		p.Depends = append(p.Depends, path.Join(location, imported.Name+".py"))
	}
}

// absentModule returns the name of what a failing import may expect to be a module, or "".
func (m *modules) absentModule(way resolution, name string) string {
	if len(way.missing) > 0 {
		return way.missing[0]
	} else if m.isPackage(way.location) {
		return name
	}
	return ""
}
