package propose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// proposeIncludes sets include_dirs and forced_includes, for the headers that a build brings in by its flags.
func (c *candidate) proposeIncludes() {
	if c.converter() == rules.Hipshift {
		return
	}
	ofROCm := map[string]eval.Place{}
	for _, library := range slices.Backward(c.compilations.ROCmIncludeDirs) {
		ofROCm["/opt/rocm/include/"+library.Value] = library.Place
	}
	c.proposal.list("include_dirs", append(byPlace(ofROCm, "a folder of ROCm's that is searched, at "),
		Group{c.standInFolders(), "they hold stand-ins for CUDA's headers"},
		Group{c.foldersWithRivals(), "CMake searches them, and another platform has headers of the same names"})...)
	header := c.aliasHeader
	if project.LanguageOf(header) == project.Header && !c.isIncluded(header) && !c.isStandIn(header) && c.compilations.MayList(header) {
		c.proposal.list("forced_includes", Group{[]string{c.tree.Rel(header)}, "it holds aliases, and a build file names it, but no file includes it"})
	}
}

// foldersWithRivals returns the include folders without which a search by name could find another platform's header, in CMake's order.
func (c *candidate) foldersWithRivals() (folders []string) {
	type place struct{ parent, name string } // of a header, without the folder between the two
	placeOf := func(header string) place { return place{path.Dir(path.Dir(header)), path.Base(header)} }
	ofOthers, hasRival := map[place]bool{}, map[string]bool{}
	for _, header := range c.headers {
		if c.isNamedForOthers(path.Dir(header) + "/") {
			ofOthers[placeOf(header)] = true
		}
	}
	for _, header := range c.headers {
		if ofOthers[placeOf(header)] && !c.isNamedForOthers(path.Dir(header)+"/") {
			hasRival[path.Dir(header)] = true
		}
	}
	for _, dir := range c.compilations.IncludeDirs {
		if hasRival[dir.Value] {
			folders, hasRival[dir.Value] = append(folders, c.tree.Rel(dir.Value)), false
		}
	}
	return folders
}

func (s *survey) isIncluded(header string) bool {
	for _, found := range s.code {
		if slices.Contains(found.allIncludes, header) {
			return true
		}
	}
	return false
}

// standInFolders returns those in which a header with the name of CUDA's runtime or driver header leads to HIP.
func (s *survey) standInFolders() (folders []string) {
	for _, file := range slices.Sorted(maps.Keys(s.code)) {
		if s.isStandIn(file) {
			folders = append(folders, s.tree.Rel(file[:strings.LastIndexByte(file, '/')]))
		}
	}
	return slices.Compact(folders)
}

func (s *survey) isStandIn(file string) bool {
	if !strings.HasSuffix(file, "/cuda_runtime.h") && !strings.HasSuffix(file, "/cuda_runtime_api.h") {
		return false
	}
	found := s.code[file]
	return found.usesHIP || slices.ContainsFunc(found.allIncludes, func(header string) bool { return s.code[header] != nil && s.code[header].usesHIP })
}
