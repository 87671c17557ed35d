package buildfile

import (
	"path"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
)

// language is the syntax of a build file.
type language uint8

const (
	notBuildFile language = iota
	cmakeLanguage
	makeLanguage
	shellLanguage
	dockerLanguage
	yamlLanguage
	pythonLanguage
)

// Matches reports whether a file's name is that of a build file.
func Matches(file string) bool { return languageOf(file) != notBuildFile }

func languageOf(file string) language {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch extension {
	case ".py":
		return pythonLanguage
	case ".sh", ".bash":
		return shellLanguage
	case ".cmake":
		return cmakeLanguage
	case ".mk":
		return makeLanguage
	case ".yml", ".yaml":
		return yamlLanguage
	case ".dockerfile", ".containerfile":
		return dockerLanguage
	case ".md", ".rst", ".j2", ".jinja", ".patch", ".diff", ".orig", ".dockerignore", ".go", ".rs", ".js", ".ts", ".json", ".toml", ".html":
		return notBuildFile // about a Makefile or a Dockerfile, and named after it
	}
	if project.LanguageOf(name) != project.Other && extension != ".hip" && extension != ".cu" { // Makefile.hip is a Makefile
		return notBuildFile
	}
	switch stem, _, _ := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(name, "-", "."), "_", "."), "."); {
	case name == "cmakelists.txt":
		return cmakeLanguage
	case stem == "makefile", stem == "gnumakefile":
		return makeLanguage
	case stem == "dockerfile", stem == "containerfile":
		return dockerLanguage
	}
	return notBuildFile
}
