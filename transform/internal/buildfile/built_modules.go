package buildfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// mayBeBuilt reports whether a module that has no source may come from a template, a compiler or a link.
func (m *modules) mayBeBuilt(location string) bool {
	return m.stems()[location] || m.extensions()[path.Base(location)] || m.tree.Find(location+".py") != "" || m.tree.Find(path.Join(location, packageFile)) != ""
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

// findExtensions collects the first arguments of what declares a compiled module, in setuptools and in CMake.
func (m *modules) findExtensions() map[string]bool {
	names := map[string]bool{}
	for _, file := range m.tree.Listing().Files {
		if l := outline.LanguageOf(file); l != outline.Python && l != outline.CMake {
			continue
		}
		text, _ := m.tree.Read(file) // one that cannot be read names nothing
		for _, opener := range []string{"Extension(", "_add_module(", "_add_library("} {
			for _, call := range strings.Split(text, opener)[1:] {
				first := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(call), "name="), `f"`), `"'`)
				dotted := first[:max(0, strings.IndexAny(first, "\"', )\r\n"))]
				names[dotted[strings.LastIndexByte(dotted, '.')+1:]] = true
			}
		}
	}
	return names
}

// findWords collects the names in the files that say what a build generates.
func (m *modules) findWords() map[string]bool {
	others := []string{"setup.py", "pyproject.toml", "setup.cfg", "meson.build", ".gitignore", ".gitmodules"}
	words := map[string]bool{}
	for _, file := range m.tree.Listing().Files {
		l := outline.LanguageOf(file)
		if l != outline.CMake && l != outline.Make && !slices.Contains(others, path.Base(file)) {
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
