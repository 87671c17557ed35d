package infer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// chooseConversions returns the calls of the converter with the strongest evidence; at least one.
func (s *survey) chooseConversions() []conversion {
	all := s.conversions()
	strength := []rules.Converter{rules.Hipshift, rules.Torch, rules.Perl}
	slices.SortStableFunc(all, func(a, b conversion) int {
		return cmp.Or(slices.Index(strength, a.converter)-slices.Index(strength, b.converter), len(a.dir)-len(b.dir))
	})
	indirect := slices.DeleteFunc(slices.Clone(all), func(c conversion) bool { return !c.indirect })
	all = slices.DeleteFunc(all, func(c conversion) bool { return c.indirect })
	if header, aliases := s.aliasHeader(); header != "" {
		why := fmt.Sprintf("%s defines %d CUDA names as HIP ones", s.tree.Rel(header), aliases)
		all = append(all, conversion{converter: rules.NoConverter, dir: s.tree.Root, why: why, extensions: []string{".cu", ".hip"}})
	}
	if len(all) == 0 {
		all = indirect
	}
	if len(all) == 0 {
		return []conversion{s.withoutConverter()}
	}
	chosen := all[0].converter
	others := slices.IndexFunc(all, func(c conversion) bool { return c.converter != chosen })
	if others < 0 {
		return all
	}
	s.proposal.doubt("Whether converter is %q instead: %s.", all[others].converter, all[others].why)
	return all[:others]
}

// withoutConverter is for a project that runs none: either it is written in HIP, or it has no ROCm build yet.
func (s *survey) withoutConverter() conversion {
	native := conversion{converter: rules.NoConverter, dir: s.tree.Root}
	if n := slices.IndexFunc(s.sources, func(file string) bool { return s.code[file].native && path.Ext(file) != ".hip" }); n >= 0 &&
		!slices.ContainsFunc(s.sources, func(file string) bool { return path.Ext(file) == ".cu" && !s.code[file].native }) {
		native.why = s.tree.Rel(s.sources[n]) + " includes HIP itself, and no build file runs a converter"
		return native
	}
	if n := slices.IndexFunc(s.sources, hasExtension(".hip")); n >= 0 {
		native.why = fmt.Sprintf("there are .hip files, such as %s, and no build file runs a converter", s.tree.Rel(s.sources[n]))
		native.extensions = []string{".hip"}
		return native
	}
	return conversion{converter: rules.Hipshift, dir: s.tree.Root, why: "there is no sign of a ROCm build, so check judges what `hipshift convert` would write"}
}

// aliasHeader returns the file that defines the most CUDA names as HIP ones, if it has enough to be a compatibility header.
func (s *survey) aliasHeader() (header string, aliases int) {
	const fewest = 3
	for file, found := range s.code {
		if found.aliases >= fewest && (found.aliases > aliases || found.aliases == aliases && file < header) {
			header, aliases = file, found.aliases
		}
	}
	return header, aliases
}

// proposeConverter sets converter and the keys that describe it.
func (s *survey) proposeConverter(calls []conversion) {
	first := calls[0]
	converter, why := first.converter, first.why
	var maps, headerDirs []Group
	if first.throughHipifyTorch {
		switch pinned := s.pinnedMappings(); {
		case pinned == "":
			s.proposal.doubt("The table of the hipify_torch that the build uses: no copy is in the tree, so PyTorch's newest is assumed. Name its cuda_to_hip_mappings.py in converter_maps.")
		case path.Base(path.Dir(pinned)) != "v2":
			converter, why = rules.TorchV1, why+", and the pinned hipify_torch has only version 1"
			fallthrough
		default:
			maps = append(maps, Group{s.usableMaps(pinned), "the table of the pinned hipify_torch"})
		}
	}
	if converter == rules.Torch && !first.version2 {
		s.proposal.doubt(`Which PyTorch the build uses: for 2.10 or older, set converter = "torch-v1".`)
	}
	var seen []string
	for _, call := range calls {
		unseen := slices.DeleteFunc(call.maps, func(file string) bool { return slices.Contains(seen, file) })
		seen, maps = append(seen, unseen...), append(maps, Group{s.usableMaps(unseen...), "the custom map, as " + call.why})
		dirs := Group{Why: "the header folders, as " + call.why}
		for _, written := range call.headerDirs {
			dir := project.Canonical(call.dir, written)
			if strings.Contains(written, "${") {
				s.proposal.doubt("Which folder %s is; add it to converter_include_dirs.", written)
			} else if project.Within(s.tree.Root, dir) && project.IsDir(dir) && !slices.Contains(seen, dir) {
				seen, dirs.Values = append(seen, dir), append(dirs.Values, s.tree.Rel(dir))
			}
		}
		headerDirs = append(headerDirs, dirs)
	}
	s.proposal.set("converter", string(converter), why)
	s.proposal.list("converter_maps", maps...)
	s.proposal.list("converter_include_dirs", headerDirs...)
}

// pinnedMappings returns the table of a hipify_torch in the tree, of version 2 if it has that; or "".
func (s *survey) pinnedMappings() (pinned string) {
	for _, file := range s.tree.Listing().Files {
		if path.Base(file) == "cuda_to_hip_mappings.py" && !strings.Contains(file, "/site-packages/") && (pinned == "" || path.Base(path.Dir(file)) == "v2") {
			pinned = file
		}
	}
	return pinned
}

// usableMaps returns, as relative paths, the maps that check will be able to read.
func (s *survey) usableMaps(files ...string) (usable []string) {
	for _, file := range files {
		text, err := s.tree.Read(file)
		if err == nil {
			err = hipifymap.New(rules.Torch).AddMap(s.tree.Rel(file), []byte(text))
		}
		if err != nil {
			s.proposal.doubt("What a map of the converter holds: %v.", err)
		} else {
			usable = append(usable, s.tree.Rel(file))
		}
	}
	return usable
}
