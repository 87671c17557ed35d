package infer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// cmakeWalk follows CMake files as a ROCm build would, as far as that shows without running them.
type cmakeWalk struct {
	*survey
	read map[string]bool
	open []string // the files being read, innermost last
}

// position is where in a build the walk is.
type position struct {
	*scope
	place place
	reach reach // of this place in the whole build
	local reach // of this place, given that its directory is built
}

// readCMake starts from the top, and then from each file that nothing visibly includes.
func (s *survey) readCMake(files []string) {
	r := cmakeWalk{survey: s, read: map[string]bool{}}
	slices.SortStableFunc(files, func(a, b string) int { return readingOrder(a) - readingOrder(b) })
	for _, file := range files {
		if r.read[file] {
			continue
		}
		top := position{scope: new(scope).child(path.Dir(file)), reach: maybe, local: always}
		if path.Dir(file) == s.tree.Root {
			top.reach = always
		}
		top.put("CMAKE_SOURCE_DIR", s.tree.Root)
		top.put("PROJECT_SOURCE_DIR", s.tree.Root)
		r.readFile(file, top)
	}
}

// readingOrder puts shallow files first, and modules after the files that may include them.
func readingOrder(file string) int {
	const deepest = 1000
	if path.Ext(file) == ".cmake" {
		return deepest + strings.Count(file, "/")
	}
	return strings.Count(file, "/")
}

func (r *cmakeWalk) readFile(file string, at position) {
	const deepestNesting = 16
	if !r.tree.Listing().Has(file) || slices.Contains(r.open, file) || len(r.open) > deepestNesting {
		return
	}
	r.read[file], r.open = true, append(r.open, file)
	outer := at.variables["CMAKE_CURRENT_LIST_DIR"]
	at.put("CMAKE_CURRENT_LIST_DIR", path.Dir(file))
	r.run(r.readBuildFile(file), at)
	at.variables["CMAKE_CURRENT_LIST_DIR"], r.open = outer, r.open[:len(r.open)-1]
}

func (r *cmakeWalk) run(f *buildFile, top position) {
	// A function's body works on a copy of the variables, as they are where it is defined.
	bodies := map[*outline.Scope]*scope{}
	for _, call := range f.Calls {
		at, taken := top, f.enters(call.Scope)
		at.reach, at.local, at.place = min(top.reach, taken), min(top.local, taken), f.place(call.Start)
		if unit := call.Scope.Unit; unit.Parent != nil {
			if bodies[unit] == nil {
				bodies[unit] = cmp.Or(bodies[unit.Parent.Unit], top.scope).child(top.dir)
			}
			at.scope = bodies[unit]
		}
		var arguments []item
		for _, argument := range call.Arguments {
			arguments = at.appendExpanded(arguments, unquote(f.written(argument)), at.local)
		}
		r.execute(call.Name, arguments, at)
	}
}

func unquote(argument string) string {
	if len(argument) < 2 || argument[0] != '"' || argument[len(argument)-1] != '"' {
		return argument
	}
	return strings.ReplaceAll(argument[1:len(argument)-1], `\\`, `\`)
}

func (r *cmakeWalk) execute(command string, arguments []item, at position) {
	if len(arguments) == 0 {
		return
	}
	first, rest := arguments[0].text, arguments[1:]
	for _, argument := range arguments {
		if name, isFlag := strings.CutPrefix(argument.text, "-D"); (isFlag || strings.HasSuffix(command, "compile_definitions")) && min(at.reach, argument.reach) != never {
			r.noteDefine(name, at.place)
		}
	}
	switch {
	case command == "project":
		at.put("PROJECT_SOURCE_DIR", at.dir)
		at.put(first+"_SOURCE_DIR", at.dir)
	case command == "set":
		if end := slices.IndexFunc(rest, func(it item) bool { return it.text == "CACHE" || it.text == "PARENT_SCOPE" }); end >= 0 {
			r.noteSources(rest[:end], at) // they are used where the walk does not follow
			rest = rest[:end]
		}
		at.assign(first, rest, at.local)
	case command == "list" && len(rest) > 0:
		at.list(first, rest[0].text, rest[1:], at.local)
	case command == "file" && strings.HasPrefix(first, "GLOB") && len(rest) > 0:
		at.assign(rest[0].text, r.glob(at, rest[1:], first == "GLOB_RECURSE"), at.local)
	case slices.Contains(outline.NameWords(command), "glob"): // a project's wrapper of file(GLOB)
		at.assign(first, r.glob(at, rest, false), at.local)
	case command == "include":
		r.readFile(at.abs(first), at)
	case command == "add_subdirectory":
		dir := at.abs(first)
		r.readFile(path.Join(dir, "CMakeLists.txt"), position{scope: at.child(dir), reach: at.reach, local: always})
	case command == "find_package" && strings.EqualFold(first, "hip") && len(rest) > 0:
		if version, err := rules.ParseVersion(rest[0].text); err == nil && version > r.oldestROCm {
			r.oldestROCm, r.oldestROCmWhy = version, fmt.Sprintf("%s asks for this version of HIP", at.place)
		}
	case command == "hipify":
		r.noteHipify(arguments, at)
	case !hasAny(outline.NameWords(command), "message", "print", "install", "properties", "property", "group", "file", "string"):
		r.noteSources(arguments, at)
	}
}

// glob returns the project's sources that match patterns.
func (r *cmakeWalk) glob(at position, patterns []item, recursive bool) (files []item) {
	for _, pattern := range patterns {
		dir, name := path.Split(at.abs(pattern.text))
		if recursive {
			dir += "**/"
		}
		for _, file := range r.sourcesMatching(dir + name) {
			files = append(files, item{file, pattern.reach})
		}
	}
	return files
}

// noteSources records the sources among a command's arguments. Those after a keyword with
// CUDA in it are for CUDA alone if the command has the same keyword for HIP.
func (r *cmakeWalk) noteSources(arguments []item, at position) {
	section := always
	for _, argument := range arguments {
		if text := argument.text; project.LanguageOf(text) != project.Other {
			r.noteListed(at.abs(text), listing{min(at.reach, argument.reach, section), at.place.file})
		} else if strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
			section = always
			if strings.Contains(text, "CUDA") && slices.ContainsFunc(arguments, func(it item) bool {
				return it.text == strings.Replace(text, "CUDA", "HIP", 1) || it.text == strings.Replace(text, "CUDA", "ROCM", 1)
			}) {
				section = never
			}
		}
	}
}
