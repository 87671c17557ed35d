package propose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// proposeConverter sets converter and the keys that describe it.
func (c *candidate) proposeConverter() {
	first := c.calls[0]
	converter, why := first.converter, first.why
	var maps, headerDirs []Group
	if first.throughHipifyTorch {
		switch pinned := c.pinnedMappings(); {
		case pinned == "":
			c.proposal.doubt("The table of the hipify_torch that the build uses: no copy is in the tree, so PyTorch's newest is assumed. Name its cuda_to_hip_mappings.py in converter_maps.")
		case path.Base(path.Dir(pinned)) != "v2":
			converter, why = rules.TorchV1, why+", and the pinned hipify_torch has only version 1"
			fallthrough
		default:
			maps = append(maps, Group{c.usableMaps(pinned), "the table of the pinned hipify_torch"})
		}
	}
	if converter == rules.Torch && !first.version2 {
		c.proposal.doubt(`Which PyTorch the build uses: for 2.10 or older, set converter = "torch-v1".`)
	}
	var seen []string
	for _, call := range c.calls {
		unseen := slices.DeleteFunc(call.maps, func(file string) bool { return slices.Contains(seen, file) })
		seen, maps = append(seen, unseen...), append(maps, Group{c.usableMaps(unseen...), "the custom map, as " + call.why})
		dirs := Group{Why: "the header folders, as " + call.why}
		for _, written := range call.headerDirs {
			dir := project.Canonical(call.dir, written)
			if strings.Contains(written, "${") {
				c.proposal.doubt("Which folder %s is; add it to converter_include_dirs.", written)
			} else if project.Within(c.tree.Root, dir) && project.IsDir(dir) && !slices.Contains(seen, dir) {
				seen, dirs.Values = append(seen, dir), append(dirs.Values, c.tree.Rel(dir))
			}
		}
		headerDirs = append(headerDirs, dirs)
	}
	c.proposal.set("converter", string(converter), why)
	c.proposal.list("converter_maps", maps...)
	c.proposal.list("converter_include_dirs", headerDirs...)
	if converter != rules.Hipshift && converter != rules.NoConverter {
		c.proposal.list("converter_replacements", c.replacements()...)
	}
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
func (c *candidate) usableMaps(files ...string) (usable []string) {
	for _, file := range files {
		text, err := c.tree.Read(file)
		if err == nil {
			err = hipifymap.New(rules.Torch).AddMap(c.tree.Rel(file), []byte(text))
		}
		if err != nil {
			c.proposal.doubt("What a map of the converter holds: %v.", err)
		} else {
			usable = append(usable, c.tree.Rel(file))
		}
	}
	return usable
}

func (s *survey) replacements() []Group {
	places := map[string]eval.Place{}
	for _, found := range s.compilations.Replacements {
		text := project.Replacement{From: found.From, To: found.To}.String()
		if utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl) && strings.Count(text, " -> ") == 1 {
			places[text] = found.Place
		}
	}
	return byPlace(places, "sed mends the output at ")
}
