package infer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// survey is the evidence in a project's files. Paths are absolute.
type survey struct {
	tree  *project.Tree
	rules *rules.Set

	vendored    []string // folders of other projects, whose files are not evidence
	sources     []string // every file that a compiler could be given, sorted
	code        map[string]*code
	conversions []conversion
	listed      map[string]listing
	defines     map[string]place
	targets     map[string]place

	oldestROCm    rules.Version
	oldestROCmWhy string

	proposal Proposal
}

// listing is the likeliest way in which build files give a source to a ROCm build.
type listing struct {
	reach reach
	by    string // the build file, relative to the project
}

// place is where a piece of evidence stands.
type place struct {
	file string // relative to the project
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

// placeAfter returns the place at which the start of a file ends.
func (s *survey) placeAfter(file, start string) place {
	return place{s.tree.Rel(file), 1 + strings.Count(start, "\n")}
}

func newSurvey(root string) *survey {
	s := &survey{
		tree: project.OpenTree(root), rules: rules.New(),
		code: map[string]*code{}, listed: map[string]listing{}, defines: map[string]place{}, targets: map[string]place{},
	}
	var code, cmake, scripts, python []string
	submodules := s.submodules()
	for _, file := range s.tree.Listing().Files {
		language := project.LanguageOf(file)
		switch dir := s.vendoredFolder(file, submodules); {
		case dir != "":
			if language != project.Other && !slices.Contains(s.vendored, dir) {
				s.vendored = append(s.vendored, dir)
			}
		case language == project.Header:
			code = append(code, file)
		case language != project.Other:
			code, s.sources = append(code, file), append(s.sources, file)
		case strings.Contains(s.tree.Rel(file), "CMakeFiles/"), path.Base(file) == "Hipify.cmake", path.Base(file) == "Hipshift.cmake":
			// Generated files and a converter's own module say nothing of what the project runs.
		case outline.LanguageOf(file) == outline.CMake:
			cmake, scripts = append(cmake, file), append(scripts, file)
		case isBuildScript(file):
			scripts = append(scripts, file)
		case path.Ext(file) == ".py":
			python = append(python, file)
		}
	}
	s.readCode(code)
	s.readCMake(cmake)
	for _, file := range scripts {
		if path.Base(file) == "setup.py" {
			s.readSetup(file)
		}
		s.readScript(file)
	}
	s.readBuildHelpers(python)
	return s
}

func (s *survey) submodules() (dirs []string) {
	if !s.tree.Listing().Has(s.tree.Abs(".gitmodules")) {
		return nil
	}
	for line := range strings.Lines(s.load(s.tree.Abs(".gitmodules")).Text) {
		if key, dir, ok := strings.Cut(line, "="); ok && strings.TrimSpace(key) == "path" {
			dirs = append(dirs, s.tree.Abs(strings.TrimSpace(dir)))
		}
	}
	return dirs
}

var vendorNames = []string{"third_party", "third-party", "thirdparty", "3rdparty", "external", "extern", "_deps", "site-packages"}

// vendoredFolder returns the outermost folder around a file that holds other projects, or "".
func (s *survey) vendoredFolder(file string, submodules []string) (outermost string) {
	for dir := path.Dir(file); dir != s.tree.Root && dir != path.Dir(dir); dir = path.Dir(dir) {
		if slices.Contains(submodules, dir) || slices.Contains(vendorNames, path.Base(dir)) {
			outermost = dir
		}
	}
	return outermost
}

// load returns a build file. One that cannot be read is empty, and a doubt.
func (s *survey) load(file string) *source.File {
	loaded, err := s.tree.Load(file)
	if err != nil {
		s.proposal.doubt("What %s says: it cannot be read.", s.tree.Rel(file))
	}
	return loaded
}

// sourcesMatching takes an absolute pattern, whose root may have any characters.
func (s *survey) sourcesMatching(pattern string) (files []string) {
	pattern, inside := strings.CutPrefix(pattern, s.tree.Root+"/")
	for _, file := range s.sources {
		if matched, _ := doublestar.Match(pattern, s.tree.Rel(file)); matched && inside { // a bad pattern matches nothing
			files = append(files, file)
		}
	}
	return files
}

func (s *survey) noteListed(file string, l listing) {
	if earlier, ok := s.listed[file]; !ok || l.reach > earlier.reach {
		s.listed[file] = l
	}
}

// noteDefine keeps the macros by which a project selects ROCm. Others depend on options that
// the files do not settle, and check assumes the conventional ones by itself.
func (s *survey) noteDefine(define string, where place) {
	name, value, hasValue := strings.Cut(define, "=")
	plain := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && (!hasValue || value == "1")
	if plain && namesROCm(name) && len(outline.NameWords(name)) > 1 && name != "USE_ROCM" && !strings.HasPrefix(name, "__HIP") && s.defines[name] == (place{}) {
		s.defines[name] = where
	}
}
