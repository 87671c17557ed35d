package buildfile

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/project"
)

const packageFile = "__init__.py"

// modules finds a project's own Python modules. It is safe for concurrent use.
// A module's location is its path without .py, which is also that of a package.
type modules struct {
	tree       *project.Tree
	files      []string
	locations  map[string][]string // of modules and of the folders above them, by their last name
	exists     map[string]bool
	sources    func() []string        // the text of each of files
	stems      func() map[string]bool // the location of every file, as if it were a module
	words      func() map[string]bool // the words in the files that could generate a module
	extensions func() map[string]bool // the names that compiled modules may have
	answers    sync.Map               // for each question, a function that returns its answer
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

func locationOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, "/"+packageFile), ".py")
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
func (m *modules) resolve(importer string, imported eval.Import) (ways []resolution) {
	names := strings.FieldsFunc(imported.Module, func(r rune) bool { return r == '.' })
	for _, root := range m.roots(importer, imported.Level, names) {
		way := resolution{root, names}
		for len(way.missing) > 0 && m.exists[path.Join(way.location, way.missing[0])] {
			way = resolution{path.Join(way.location, way.missing[0]), way.missing[1:]}
		}
		// A folder without __init__.py proves little, since Python prefers an installed package of that name.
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
		// A package may be installed, and so imported from anywhere. A lone module is found only from its own folder or the root.
		root := path.Dir(location)
		nearby := project.Within(root, importer) && (m.isPackage(location) || root == path.Dir(importer) || root == m.tree.Root)
		if !m.isPackage(root) && (nearby || m.isPackage(location) && m.isInstalledFrom(root)) || root == m.tree.Root {
			roots = append(roots, root)
		}
	}
	return roots
}

func (m *modules) isInstalledFrom(folder string) bool {
	if slices.Contains([]string{"src", "python", "lib"}, path.Base(folder)) {
		folder = path.Dir(folder)
	}
	return folder == m.tree.Root || m.tree.Listing().Has(folder+"/setup.py") || m.tree.Listing().Has(folder+"/pyproject.toml")
}

// dottedName returns the name by which a file is imported.
func (m *modules) dottedName(file string) string {
	location := locationOf(file)
	root := m.tree.Root
	for folder := path.Dir(location); folder != m.tree.Root && project.Within(m.tree.Root, folder); folder = path.Dir(folder) {
		if m.isPackage(folder) && m.isInstalledFrom(path.Dir(folder)) {
			root = path.Dir(folder)
		}
	}
	return strings.ReplaceAll(project.Relative(root, location), "/", ".")
}

// movedModule returns the only module with the name that a failing import ends in, or "".
func (m *modules) movedModule(way resolution, name string) string {
	if len(way.missing) > 0 {
		name = way.missing[len(way.missing)-1]
	}
	if locations := m.locations[name]; len(locations) == 1 {
		return m.fileOf(locations[0])
	}
	return ""
}

func (m *modules) mayWork(way resolution, name string) bool {
	if len(way.missing) == 0 {
		return name == "" || name == "*" || m.mayHave(way.location, name)
	}
	if file := m.fileOf(way.location); file != "" {
		if text, ok := m.text(file); !ok || containsAny(text, "__path__", "sys.modules[") {
			return true
		}
	}
	// An installer may put a folder from elsewhere into the package.
	elsewhere := slices.ContainsFunc(m.locations[way.missing[0]], func(location string) bool {
		return len(way.missing) > 1 && m.exists[path.Join(location, path.Join(way.missing[1:]...))]
	})
	return elsewhere || m.mayBeBuilt(path.Join(way.location, way.missing[0]))
}

// mayWorkByPath reports whether the import works with some other folder of the project on Python's path.
func (m *modules) mayWorkByPath(imported eval.Import) bool {
	suffix := "/" + strings.ReplaceAll(imported.Module, ".", "/")
	return imported.Level == 0 && slices.ContainsFunc(m.locations[path.Base(suffix)], func(location string) bool {
		return strings.HasSuffix(location, suffix) && m.fileOf(location) != "" && m.mayWork(resolution{location: location}, imported.Name)
	})
}

// filesOf returns the project's modules that an import names.
func (m *modules) filesOf(importer string, imported eval.Import) (files []string) {
	for _, way := range m.resolve(importer, imported) {
		if len(way.missing) == 0 {
			files = append(files, m.fileOf(way.location), m.fileOf(path.Join(way.location, imported.Name)))
		}
	}
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}
