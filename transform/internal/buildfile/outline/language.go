package outline

import (
	"path"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
)

// Language is the syntax of a build file.
type Language uint8

// The languages.
const (
	Other Language = iota // not a build file
	CMake
	Make
	Shell
	Dockerfile
	YAML
	Python
	Cython // only its strings and comments are read
)

// LanguageOf tells a file's language by its name.
func LanguageOf(file string) Language {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch extension {
	case ".py":
		return Python
	case ".pyx", ".pxi":
		return Cython
	case ".sh", ".bash":
		return Shell
	case ".cmake":
		return CMake
	case ".mk":
		return Make
	case ".yml", ".yaml":
		return YAML
	case ".dockerfile", ".containerfile":
		return Dockerfile
	case ".md", ".rst", ".j2", ".jinja", ".patch", ".diff", ".orig", ".dockerignore", ".go", ".rs", ".js", ".ts", ".json", ".toml", ".html":
		return Other // such as Dockerfile.md, which is only named after one
	}
	if project.LanguageOf(name) != project.Other && extension != ".hip" && extension != ".cu" { // Makefile.hip is a Makefile
		return Other
	}
	switch stem, _, _ := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(name, "-", "."), "_", "."), "."); {
	case name == "cmakelists.txt":
		return CMake
	case stem == "makefile", stem == "gnumakefile":
		return Make
	case stem == "dockerfile", stem == "containerfile":
		return Dockerfile
	}
	return Other
}
