package infer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// proposeSources sets sources, cuda_only and exclude. It starts from all that the converter
// covers and takes out only what there is evidence against, so a source in doubt is checked.
func (s *survey) proposeSources(calls []conversion) {
	globs, sources := s.coveredSources(calls)
	if len(sources) == 0 {
		s.proposal.doubt("What the ROCm build compiles: the converter covers no source. Set sources.")
		return
	}
	outside := slices.DeleteFunc(slices.Clone(s.sources), func(file string) bool {
		return !hasExtension(".cu", ".hip")(file) || project.Globs(globs.Values).Match(s.tree.Rel(file))
	})
	if len(outside) > 0 {
		s.proposal.doubt("Whether the ROCm build compiles the %d GPU sources that are not in sources, such as %s: they are not checked.", len(outside), s.tree.Rel(outside[0]))
	}
	var templates, kept []string
	cudaOnly := map[string][]string{} // by the evidence
	for _, file := range sources {
		if s.code[file].template {
			templates = append(templates, s.tree.Rel(file))
		} else if why := s.whyCUDAOnly(file, calls[0].converter); why != "" {
			cudaOnly[why] = append(cudaOnly[why], s.tree.Rel(file))
		} else {
			kept = append(kept, s.tree.Rel(file))
		}
	}
	var groups []Group
	var proposed project.Globs
	for _, why := range slices.Sorted(maps.Keys(cudaOnly)) {
		groups = append(groups, Group{cover(slices.DeleteFunc(cudaOnly[why], proposed.Match), kept, byFolder), why})
		proposed = append(proposed, groups[len(groups)-1].Values...)
	}
	if len(kept) == 0 {
		s.proposal.doubt("What is left to check: every source is in cuda_only or is a template.")
	}
	if len(templates) > 0 {
		s.proposal.doubt("What the build generates from Jinja templates such as %s: that code is not checked.", templates[0])
	}
	var vendored []string
	for _, dir := range s.vendored {
		vendored = append(vendored, project.LiteralGlob(s.tree.Rel(dir))+"/**")
	}
	s.proposal.list("sources", globs)
	s.proposal.list("cuda_only", append(groups, Group{cover(templates, kept, bySuffix), "Jinja templates, which no compiler reads as they are"})...)
	s.proposal.list("exclude", Group{vendored, "other projects' code"})
}

// coveredSources returns the sources in the converter's folders, as globs and one by one.
func (s *survey) coveredSources(calls []conversion) (globs Group, files []string) {
	wanted := hasExtension(".cu", ".hip", ".cpp", ".cc", ".cxx")
	globs.Why = "all that is converted or written in HIP"
	if calls[0].extensions != nil {
		wanted, globs.Why = hasExtension(calls[0].extensions...), "the GPU sources that are built as they are"
	}
	for _, dir := range s.outermostFolders(calls) {
		var extensions []string
		for _, file := range s.sources {
			if project.Within(dir, file) && wanted(file) {
				files, extensions = append(files, file), append(extensions, path.Ext(file)[1:])
			}
		}
		if len(extensions) == 0 {
			continue
		}
		pattern := "*." + extensions[0]
		if extensions = slices.Compact(slices.Sorted(slices.Values(extensions))); len(extensions) > 1 {
			pattern = "*.{" + strings.Join(extensions, ",") + "}"
		}
		globs.Values = append(globs.Values, path.Join(project.LiteralGlob(s.tree.Rel(dir)), "**", pattern))
	}
	return globs, files
}

func (s *survey) outermostFolders(calls []conversion) []string {
	var dirs []string
	for _, call := range calls {
		if project.Within(call.dir, s.tree.Root) {
			return []string{s.tree.Root}
		}
		dirs = append(dirs, call.dir)
	}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return slices.ContainsFunc(dirs, func(outer string) bool { return outer != dir && project.Within(outer, dir) })
	})
}

// whyCUDAOnly returns the evidence that no ROCm build compiles a source, or "".
func (s *survey) whyCUDAOnly(file string, converter rules.Converter) string {
	listed, isListed := s.compilations.Sources[file]
	switch {
	case isListed && listed.Compiled == eval.No:
		return listed.By + " leaves them out of a ROCm build"
	case isListed && listed.Compiled == eval.Yes && converter != rules.Hipshift, path.Ext(file) == ".hip":
		return "" // if it cannot build, that is a break to report
	}
	if need := s.needOf(file); need != "" {
		return "they need " + need + " under no #if"
	}
	return ""
}

func hasExtension(extensions ...string) func(string) bool {
	return func(file string) bool { return slices.Contains(extensions, path.Ext(file)) }
}
