package buildfile

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
)

const packageFile = "__init__.py"

// modules finds a project's own Python modules. It is safe for concurrent use.
// A module's location is its path without .py, which is also that of a package.
type modules struct {
	tree      *project.Tree
	files     []string
	locations map[string][]string // by their last name; folders with Python below them too
	exists    map[string]bool
	stems     func() map[string]bool // the location of every file, as if it were a module
	words     func() map[string]bool // of the files that could generate a module
	answers   sync.Map               // question to its func() answer
}

func newModules(tree *project.Tree) *modules {
	m := &modules{tree: tree, locations: map[string][]string{}, exists: map[string]bool{}}
	for _, file := range tree.Listing().Files {
		location, ok := strings.CutSuffix(file, ".py")
		if !ok {
			continue
		}
		m.files = append(m.files, file)
		for ; !m.exists[location] && project.Within(tree.Root, location); location = path.Dir(location) {
			m.exists[location] = true
			m.locations[path.Base(location)] = append(m.locations[path.Base(location)], location)
		}
	}
	m.stems, m.words = sync.OnceValue(m.findStems), sync.OnceValue(m.findWords)
	return m
}

// fileOf returns the source of the module at a location; it is empty for a plain folder.
func (m *modules) fileOf(location string) string {
	for _, file := range []string{path.Join(location, packageFile), location + ".py"} {
		if m.tree.Listing().Has(file) {
			return file
		}
	}
	return ""
}

func (m *modules) isPackage(location string) bool {
	return m.tree.Listing().Has(path.Join(location, packageFile))
}

// resolution is how far an import gets from one starting point.
type resolution struct {
	location string   // the last that exists
	missing  []string // the names after it
}

// resolve returns each way in which an import may mean the project's own code.
func (m *modules) resolve(importer string, imported outline.Import) (ways []resolution) {
	names := strings.FieldsFunc(imported.Module, func(r rune) bool { return r == '.' })
	for _, root := range m.roots(importer, imported.Level, names) {
		way := resolution{root, names}
		for len(way.missing) > 0 && m.exists[path.Join(way.location, way.missing[0])] {
			way = resolution{path.Join(way.location, way.missing[0]), way.missing[1:]}
		}
		// Any installed package goes before a plain folder of its name.
		if imported.Level > 0 || m.fileOf(path.Join(root, names[0])) != "" || len(way.missing) == 0 && m.fileOf(way.location) != "" ||
			len(way.missing) == 1 && m.isPackage(way.location) {
			ways = append(ways, way)
		}
	}
	return ways
}

// roots returns the folders from which Python may start to look.
func (m *modules) roots(importer string, level int, names []string) (roots []string) {
	if level > 0 {
		root := path.Join(path.Dir(importer), strings.Repeat("../", level-1))
		if !project.Within(m.tree.Root, root) {
			return nil
		}
		return []string{root}
	}
	if len(names) == 0 {
		return nil
	}
	for _, location := range m.locations[names[0]] {
		// A package is installed from wherever it lies; a lone module is found only from nearby.
		root := path.Dir(location)
		nearby := project.Within(root, importer) && (m.isPackage(location) || root == path.Dir(importer) || root == m.tree.Root)
		if !m.isPackage(root) && (nearby || m.isPackage(location) && m.isInstalledFrom(root)) || root == m.tree.Root {
			roots = append(roots, root)
		}
	}
	return roots
}

func (m *modules) isInstalledFrom(folder string) bool {
	if inList(path.Base(folder), "src python lib") {
		folder = path.Dir(folder)
	}
	return folder == m.tree.Root || m.tree.Listing().Has(folder+"/setup.py") || m.tree.Listing().Has(folder+"/pyproject.toml")
}

type question struct{ file, name string }

// remembered works out an answer once for all files.
func remembered[T any](m *modules, q question, work func() T) T {
	answer, _ := m.answers.LoadOrStore(q, sync.OnceValue(work))
	return answer.(func() T)()
}

func (m *modules) content(file string) *content {
	return remembered(m, question{file: file}, func() *content { return load(m.tree, file) })
}

// text returns a module's source, and false if it cannot be read.
func (m *modules) text(file string) (string, bool) {
	c := m.content(file)
	if c == nil {
		return "", false
	}
	return c.text, true
}

// mayHave reports whether the module at a location may have a name.
func (m *modules) mayHave(location, name string) bool {
	file := m.fileOf(location)
	if m.exists[path.Join(location, name)] || file == "" || strings.HasPrefix(name, "__") {
		return true
	}
	return remembered(m, question{file, name}, func() bool {
		text, ok := m.text(file)
		return !ok || definesAtTop(text, name) || hasDynamicNames(text) || outline.PythonMayBind(text, name) ||
			m.isPackage(location) && m.mayBeBuilt(path.Join(location, name))
	})
}

// definesAtTop is the usual case, and needs no parser.
func definesAtTop(text, name string) bool {
	return slices.ContainsFunc([]string{"def " + name + "(", "class " + name + "(", "class " + name + ":", name + " = ", name + ": "},
		func(start string) bool { return strings.HasPrefix(text, start) || strings.Contains(text, "\n"+start) })
}

func hasDynamicNames(text string) bool {
	return containsAny(text, "import *", "\ndef __getattr__", "\n__getattr__", "__getattr__, ", "globals()", "locals()", "vars()", "sys.modules[", "setattr(", "exec(", "__path__")
}

// mayBeBuilt reports whether a module that has no source may come from a template, a compiler or a link.
func (m *modules) mayBeBuilt(location string) bool {
	return m.stems()[location] || m.tree.Find(location+".py") != "" || m.tree.Find(path.Join(location, packageFile)) != ""
}

func (m *modules) findStems() map[string]bool {
	stems := map[string]bool{}
	for _, file := range slices.Concat(m.tree.Listing().Files, m.tree.Listing().Links) {
		if stem, _, _ := strings.Cut(path.Base(file), "."); !strings.HasSuffix(file, ".py") {
			stems[path.Join(path.Dir(file), stem)] = true
		}
	}
	return stems
}

// findWords collects the names in the files that say what a build generates.
func (m *modules) findWords() map[string]bool {
	words := map[string]bool{}
	for _, file := range m.tree.Listing().Files {
		l := languageOf(file)
		if l != cmakeLanguage && l != makeLanguage && !inList(path.Base(file), "setup.py pyproject.toml setup.cfg meson.build .gitignore .gitmodules") {
			continue
		}
		text, _ := m.tree.Read(file) // one that cannot be read names nothing
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "from ") && !strings.HasPrefix(line, "import ") {
				for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > 'z' || !outline.IsNameByte(byte(r)) }) {
					words[word] = true
				}
			}
		}
	}
	return words
}

// homeOf returns the module that defines a name, the nearest to a location if there are several, or "".
func (m *modules) homeOf(name, near string) (home string) {
	homes := remembered(m, question{name: name}, func() []string {
		return slices.DeleteFunc(slices.Clone(m.files), func(file string) bool {
			text, _ := m.text(file)
			return !strings.Contains(text, name) || !definesAtTop(text, name)
		})
	})
	best := -1
	for _, file := range homes {
		shared := 0
		for shared < min(len(file), len(near)) && file[shared] == near[shared] {
			shared++
		}
		// A package's module can be imported from anywhere, so it beats a script.
		if score := 2*strings.Count(file[:shared], "/") + int(bit(m.isPackage(path.Dir(file)))); score > best {
			home, best = file, score
		}
	}
	return home
}

// dottedName returns the name by which a file is imported.
func (m *modules) dottedName(file string) string {
	location := strings.TrimSuffix(strings.TrimSuffix(file, "/"+packageFile), ".py")
	root := m.tree.Root
	for folder := path.Dir(location); folder != m.tree.Root && project.Within(m.tree.Root, folder); folder = path.Dir(folder) {
		if m.isPackage(folder) && m.isInstalledFrom(path.Dir(folder)) {
			root = path.Dir(folder)
		}
	}
	return strings.ReplaceAll(project.Relative(root, location), "/", ".")
}
