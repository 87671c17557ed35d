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
	tree       *project.Tree
	files      []string
	locations  map[string][]string // by their last name; folders with Python below them too
	exists     map[string]bool
	sources    func() []string        // of files
	stems      func() map[string]bool // the location of every file, as if it were a module
	words      func() map[string]bool // of the files that could generate a module
	extensions func() map[string]bool // the names that compiled modules may have
	answers    sync.Map               // question to its func() answer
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
	m.stems, m.extensions, m.words = sync.OnceValue(m.findStems), sync.OnceValue(m.findExtensions), sync.OnceValue(m.findWords)
	m.sources = sync.OnceValue(m.readAll)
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
	return c.Text, true
}

// filesWith returns the modules that have a text.
func (m *modules) filesWith(text string) (files []string) {
	for i, source := range m.sources() {
		if strings.Contains(source, text) {
			files = append(files, m.files[i])
		}
	}
	return files
}

func (m *modules) readAll() []string {
	sources := make([]string, len(m.files))
	for i, file := range m.files {
		sources[i], _ = m.tree.Read(file) // one that cannot be read has no text
	}
	return sources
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
	return definesAtTop(text, "__getattr__") || containsAny(text, "import *", "__getattr__, ", "globals()", "locals()", "vars()", "sys.modules[", "setattr(", "exec(", "__path__")
}

// homeOf returns the module that defines a name, or of several the nearest to a location, or "".
func (m *modules) homeOf(name, near string) (home string) {
	homes := remembered(m, question{name: name}, func() []string {
		return slices.DeleteFunc(m.filesWith(name), func(file string) bool {
			text, _ := m.text(file)
			return !definesAtTop(text, name)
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
		} else if score == best {
			home = "" // a common name, such as main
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
