package buildfile

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "stale-rocm-path",
			Severity: source.Warning,
			Summary:  "A script relies on a path that an installation of ROCm lacks.",
			Why: "Since ROCm 6.0, a component has no folder of its own: what was in `/opt/rocm/hipblas/include` is in `/opt/rocm/include`. " +
				"And `.info/version-dev` comes only with the meta-package rocm-dev, while every installation has `.info/version`.\n\n" +
				"There is no finding for one of several places that are searched, under a test that may choose the path, " +
				"in a file that pins an older release, or for a search folder that does no harm because the compiler gets the new one too.",
			Language: "sh",
			Bad:      "/opt/rocm/hip/bin/hipify-perl k.cu > k.hip",
			Good:     "/opt/rocm/bin/hipify-perl k.cu > k.hip",
		},
		checkFile: checkROCmPaths,
	})
}

// rocmPath is a path at or below the root of ROCm.
type rocmPath struct {
	source.Span        // the part below the root
	below       string // that part, with slashes
}

func checkROCmPaths(p *pass) {
	paths, facts := findROCmPaths(p.content), rules.Scripts()
	present := map[string]bool{}
	for _, path := range paths {
		first, _, _ := strings.Cut(path.below, "/")
		present[path.below], present[first] = true, true
	}
	var uses *pathUses
	for _, path := range paths {
		usual, isOptional := facts.OptionalFiles[path.below]
		component, part := splitOldFolder(path.below)
		if part == "" && (!isOptional || present[usual]) {
			continue
		}
		if uses == nil {
			uses = newPathUses(p, paths)
		}
		switch now := facts.Folders.Parts[part]; {
		case !uses.reliesOn(path):
		case isOptional:
			p.report(path.Span, path.below+" is missing unless the meta-package rocm-dev is installed", "read "+usual+", which every installation has")
		case !uses.isSearchFolder(path) || !present[now] && !uses.toolsAddFolders:
			p.report(path.Span, fmt.Sprintf("ROCm %s and later have no folder %s/%s", facts.Folders.Removed, component, part),
				fmt.Sprintf("use %s in its place, which ROCm has since 5.2", now))
		}
	}
}

// splitOldFolder returns "hipblas" and "include" for hipblas/include/hipblas.h, and nothing for a path that is still there.
func splitOldFolder(below string) (component, part string) {
	folders := &rules.Scripts().Folders
	if names := strings.Split(below, "/"); len(names) > 1 && slices.Contains(folders.Components, names[0]) && folders.Parts[names[1]] != "" {
		return names[0], names[1]
	}
	return "", ""
}

// findROCmPaths goes by the text: /opt/rocm or a variable such as ROCM_PATH, and what slashes or Python's commas add to it.
func findROCmPaths(c *content) (paths []rocmPath) {
	const longest = 200
	for _, hint := range c.amd {
		if c.Text[hint]|0x20 != 'r' {
			continue
		}
		rest := c.Text[hint:min(len(c.Text), hint+longest)]
		root := outline.LeadingName(rest)
		isRoot := root == "rocm" && strings.HasSuffix(c.Text[:hint], "/opt/") && !strings.HasPrefix(rest, "rocm-") ||
			slices.Contains([]string{"rocm_path", "rocm_home", "rocm_root", "rocm_dir"}, strings.ToLower(root))
		if !isRoot {
			continue
		}
		path, separators := rocmPath{Span: source.Span{Start: hint, End: hint + len(root)}}, `/})"'`
		if c.Language == outline.Python {
			separators += ", +"
		}
		var names []string
		for rest = rest[len(root):]; ; {
			next := strings.TrimLeft(rest, separators)
			gap, name := rest[:len(rest)-len(next)], next[:len(next)-len(strings.TrimLeftFunc(next, isPathRune))]
			if name == "" || !strings.HasSuffix(gap, "/") && (c.Language != outline.Python || !strings.ContainsAny(gap, ",/") || !strings.ContainsAny(gap[len(gap)-1:], `"'`)) {
				break
			}
			if len(names) == 0 {
				path.Start = path.End + len(gap)
			}
			names, rest, path.End = append(names, name), next[len(name):], path.End+len(gap)+len(name)
		}
		path.below = strings.Join(names, "/")
		paths = append(paths, path)
	}
	return paths
}

func isPathRune(r rune) bool {
	return r < 0x80 && (outline.IsNameByte(byte(r)) || r == '.' || r == '-')
}

// pathUses tells what a file does with its paths.
type pathUses struct {
	*eval.Build
	pins            *eval.Pins
	programs        []*eval.Statement        // those that run one
	hasCurrent      map[*eval.Statement]bool // it also has a path that is still there
	toolsAddFolders bool                     // hipcc, or CMake's support for HIP, passes ROCm's folders by itself
}

func newPathUses(p *pass, paths []rocmPath) *pathUses {
	releases := p.releases()
	u := &pathUses{
		Build: p.script().In(eval.Situation{OnROCm: true, Release: releases[len(releases)-1], PassesExits: true}),
		pins:  p.script().FindPins(), hasCurrent: map[*eval.Statement]bool{},
		toolsAddFolders: containsAny(p.Text, "hipcc", "hip::", "roc::", "enable_language(HIP", " HIP)", "CUDAExtension"),
	}
	u.programs = slices.DeleteFunc(slices.Clone(u.Statements), func(s *eval.Statement) bool { return s.Command == "" })
	for _, path := range paths {
		if _, part := splitOldFolder(path.below); part == "" && rules.Scripts().OptionalFiles[path.below] == "" {
			u.hasCurrent[u.statementOf(path)] = true
		}
	}
	return u
}

// statementOf returns the statement that has a path as a value or as its program, or nil.
func (u *pathUses) statementOf(path rocmPath) *eval.Statement {
	if s := u.StatementAt(path.Start); s != nil {
		return s
	}
	next := sort.Search(len(u.programs), func(i int) bool { return u.programs[i].Start > path.Start })
	if next > 0 && !strings.ContainsAny(u.Text[u.programs[next-1].Start:path.Start], " \t\r\n") {
		return u.programs[next-1]
	}
	return nil
}

func (u *pathUses) reliesOn(path rocmPath) bool {
	s, removed := u.statementOf(path), rules.Scripts().Folders.Removed
	if s == nil || u.Release.Version < removed || u.Enters(s.Scope) != eval.Yes || u.hasCurrent[s] {
		return false
	}
	// These only look whether it is there, or add to a list of places to look in.
	if strings.HasPrefix(s.Command, "find_") || containsAny(s.Command, "exists", "isdir", "isfile") ||
		slices.Contains([]string{"PATH", "LD_LIBRARY_PATH", "CMAKE_PREFIX_PATH"}, s.Variable) {
		return false
	}
	pins, _ := u.pins.Around(s.Scope)
	return len(pins) == 0 || slices.ContainsFunc(pins, func(pin eval.Pin) bool { return slices.Max(pin.Versions) >= removed })
}

// isSearchFolder reports whether a path is handed to a compiler that passes over a missing folder.
func (u *pathUses) isSearchFolder(path rocmPath) bool {
	word := u.WordAt(path.Start)
	if word.Statement == nil {
		return false
	}
	option := u.Text[max(word.Start, path.Start-len(`-isystem "$ENV{ROCM_PATH}/`)):path.Start]
	return containsAny(option, "-I", "-L", "-isystem", "-rpath") || strings.HasSuffix(word.Statement.Command, "_directories") || strings.HasSuffix(word.Statement.Variable, "_dirs")
}
