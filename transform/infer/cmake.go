package infer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// cmakeReader follows CMake files as a ROCm build would, as far as that shows without running them.
type cmakeReader struct {
	*survey
	read map[string]bool
	open []string // the files being read, innermost last
}

// position is where in a build the reader is.
type position struct {
	*scope
	file  string
	reach reach // of this place in the whole build
	local reach // of this place, given that its directory is built
}

// readCMake starts from the top, and then from each file that nothing visibly includes.
func (s *survey) readCMake(files []string) {
	r := cmakeReader{survey: s, read: map[string]bool{}}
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

func (r *cmakeReader) readFile(file string, at position) {
	const deepestNesting = 16
	if !r.tree.Listing().Has(file) || slices.Contains(r.open, file) || len(r.open) > deepestNesting {
		return
	}
	r.read[file], r.open = true, append(r.open, file)
	outer := at.variables["CMAKE_CURRENT_LIST_DIR"]
	at.file = file
	at.put("CMAKE_CURRENT_LIST_DIR", path.Dir(file))
	r.run(parseCMake(r.text(file)), at)
	at.variables["CMAKE_CURRENT_LIST_DIR"], r.open = outer, r.open[:len(r.open)-1]
}

func (at position) under(r reach) position {
	at.reach, at.local = min(at.reach, r), min(at.local, r)
	return at
}

// run reads a block, and reports whether a ROCm build that enters it certainly stops there.
func (r *cmakeReader) run(commands []command, at position) (stops bool) {
	for len(commands) > 0 {
		var branches []branch
		switch c := commands[0]; c.name {
		case "if":
			branches, commands = splitBlock(commands)
			stops = r.runBranches(branches, at) || stops
		case "function", "macro":
			branches, commands = splitBlock(commands)
			body := at.under(maybe)
			body.scope = at.child(at.dir)
			r.run(branches[0].body, body)
		default:
			commands = commands[1:]
			stops = stops || c.name == "return" || c.name == "message" && slices.Contains(c.arguments, "FATAL_ERROR")
			r.execute(c, at)
		}
		if stops {
			at = at.under(never)
		}
	}
	return stops
}

func (r *cmakeReader) runBranches(branches []branch, at position) (stops bool) {
	// if(USE_CUDA) ... elseif(USE_HIP) shows that the two exclude each other.
	cudaFlag := maybe
	if slices.ContainsFunc(branches[1:], func(b branch) bool { return evaluate(b.head.arguments, maybe) == always }) {
		cudaFlag = never
	}
	remaining := always
	for _, b := range branches {
		holds := always
		if b.head.name != "else" {
			holds = evaluate(b.head.arguments, cudaFlag)
		}
		taken := min(remaining, holds)
		stops = r.run(b.body, at.under(taken)) && taken == always || stops
		remaining = min(remaining, -holds)
	}
	return stops
}

func (r *cmakeReader) execute(c command, at position) {
	arguments := at.expand(c.arguments, at.local)
	if len(arguments) == 0 {
		return
	}
	where := fmt.Sprintf("%s:%d", r.tree.Rel(at.file), c.line)
	first, rest := arguments[0].text, arguments[1:]
	for _, argument := range arguments {
		if name, isFlag := strings.CutPrefix(argument.text, "-D"); (isFlag || strings.HasSuffix(c.name, "compile_definitions")) && min(at.reach, argument.reach) != never {
			r.noteDefine(name, where)
		}
	}
	switch {
	case c.name == "project":
		at.put("PROJECT_SOURCE_DIR", at.dir)
		at.put(first+"_SOURCE_DIR", at.dir)
	case c.name == "set":
		if end := slices.IndexFunc(rest, func(it item) bool { return it.text == "CACHE" || it.text == "PARENT_SCOPE" }); end >= 0 {
			r.noteSources(rest[:end], at, where) // they are used where the reader does not follow
			rest = rest[:end]
		}
		at.assign(first, rest, at.local)
	case c.name == "list" && len(rest) > 0:
		at.list(first, rest[0].text, rest[1:], at.local)
	case c.name == "file" && strings.HasPrefix(first, "GLOB") && len(rest) > 0:
		at.assign(rest[0].text, r.glob(at, rest[1:], first == "GLOB_RECURSE"), at.local)
	case slices.Contains(wordsOf(c.name), "GLOB"): // a project's wrapper of file(GLOB)
		at.assign(first, r.glob(at, rest, false), at.local)
	case c.name == "include":
		r.readFile(at.abs(first), at)
	case c.name == "add_subdirectory":
		dir := at.abs(first)
		r.readFile(path.Join(dir, "CMakeLists.txt"), position{scope: at.child(dir), reach: at.reach, local: always})
	case c.name == "find_package" && strings.EqualFold(first, "hip") && len(rest) > 0:
		if version, err := rules.ParseVersion(rest[0].text); err == nil && version > r.oldestROCm {
			r.oldestROCm, r.oldestROCmWhy = version, where+" asks for this version of HIP"
		}
	case c.name == "hipify":
		r.noteHipify(arguments, at, where)
	case !hasAny(wordsOf(c.name), "MESSAGE", "PRINT", "INSTALL", "PROPERTIES", "PROPERTY", "GROUP", "FILE", "STRING"):
		r.noteSources(arguments, at, where)
	}
}

// glob returns the project's sources that match patterns.
func (r *cmakeReader) glob(at position, patterns []item, recursive bool) (files []item) {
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
func (r *cmakeReader) noteSources(arguments []item, at position, where string) {
	section := always
	for _, argument := range arguments {
		if text := argument.text; project.LanguageOf(text) != project.Other {
			r.noteListed(at.abs(text), min(at.reach, argument.reach, section), where)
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

// noteHipify records a call of hipify_torch's hipify().
func (r *cmakeReader) noteHipify(arguments []item, at position, where string) {
	values := map[string][]string{}
	keyword := ""
	for _, argument := range arguments {
		switch text := argument.text; text {
		case "CUDA_SOURCE_DIR", "HIP_SOURCE_DIR", "HEADER_INCLUDE_DIR", "IGNORES", "CUSTOM_MAP_FILE", "CONFIG_FILE", "V2":
			keyword, values[text] = text, []string{}
		default:
			values[keyword] = append(values[keyword], text)
		}
	}
	if values["CUDA_SOURCE_DIR"] == nil && values["CONFIG_FILE"] == nil {
		return // a function of the project's own
	}
	call := conversion{converter: rules.Torch, dir: at.dir, why: where + " calls hipify()", throughHipifyTorch: true, version2: values["V2"] != nil}
	for _, dir := range values["CUDA_SOURCE_DIR"] {
		if project.IsDir(at.abs(dir)) {
			call.dir = at.abs(dir)
		}
	}
	call.headerDirs = values["HEADER_INCLUDE_DIR"]
	if len(values["IGNORES"]) > 0 {
		r.proposal.doubt("Whether the ROCm build compiles the IGNORES of %s; if not, add them to cuda_only.", where)
	}
	for _, file := range values["CUSTOM_MAP_FILE"] {
		call.maps = append(call.maps, at.abs(file))
	}
	for _, file := range values["CONFIG_FILE"] {
		r.readHipifyConfig(at.abs(file), &call)
	}
	r.conversions = append(r.conversions, call)
}
