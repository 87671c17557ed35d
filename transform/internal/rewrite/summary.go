package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

const (
	usesCUDA units.Trait = units.ReaderTrait << iota
	usesCUB
	concernsGPU
	opensCUB
	usesGroups
	needsOwnGroups
	// HasWarpCode marks a file whose conversion depends on the warp width.
	HasWarpCode
	// PicksWarpWidth marks a file that gives ROCm a warp width of its own.
	PicksWarpWidth
)

// Reader notes, while a file is first read, what the conversion of the others depends on.
func Reader(set *rules.Set, minimal bool) units.Reader {
	return func(f *syntax.File, s *units.Summary) {
		s.SetConverted(f.File, conditionEdits(f, s, set, minimal))
		cuda := hasCUDA(f, s, set)
		for trait, has := range map[units.Trait]bool{
			usesCUDA:       cuda,
			concernsGPU:    cuda || namesToolkit(s, set) || f.Has("__has_include") || lint.HasCue(f, s),
			usesCUB:        f.Has("cub"),
			opensCUB:       opensNamespace(f, "cub"),
			usesGroups:     f.Has(groupsNamespace),
			needsOwnGroups: needsGroupExtras(f, s),
			HasWarpCode:    hasWarpCode(f, s),
			PicksWarpWidth: picksWarpWidth(s),
		} {
			if has {
				s.Traits |= trait
			}
		}
	}
}

// builtIns are what nvcc declares in every file, besides the names in the rules.
var builtIns = []string{"__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__forceinline__", "<<<", "threadIdx", "blockIdx", "dim3"}

// usesOutsideOff skips what lies between "hipshift: off" and "on", as the helpers that an earlier run inlined do.
func usesOutsideOff(f *syntax.File, s *units.Summary, words ...string) bool {
	for i := range f.Uses(words...) {
		if !s.Suppressions.IsOff(f.Span(i).Start) {
			return true
		}
	}
	return false
}

func hasCUDA(f *syntax.File, s *units.Summary, set *rules.Set) bool {
	if usesOutsideOff(f, s, builtIns...) || f.HasLaunch() || slices.ContainsFunc(s.Steps, func(step preproc.Step) bool {
		if step.Op != preproc.Include {
			return false
		}
		_, known := set.Header(project.ParseInclude(step.Operand).Name)
		return known
	}) {
		return true
	}
	for _, word := range s.Notable {
		if name, ok := set.Name(word); ok && name.HIP != word && name.Kind != rules.DeviceFunction && name.Kind != rules.Namespace && usesOutsideOff(f, s, word) {
			return true
		}
	}
	return usesOutsideOff(f, s, vectorTypes...)
}

// namesToolkit reports whether a file has a word that a change or a rule may care about. sqrt is none.
func namesToolkit(s *units.Summary, set *rules.Set) bool {
	return slices.ContainsFunc(s.Notable, func(word string) bool {
		name, known := set.Name(word)
		return known && (!name.IsUniversal(word) || word[0] == '_') || len(set.Calls(word)) > 0 || len(set.Qualifiers(word)) > 0
	})
}

func opensNamespace(f *syntax.File, name string) bool {
	for i := range f.Uses(name) {
		if f.Is(i-1, "namespace") && f.Is(i-2, "using") {
			return true
		}
	}
	return false
}

func hasWarpCode(f *syntax.File, s *units.Summary) bool {
	for _, word := range s.Notable {
		if strings.HasPrefix(word, "__") {
			if helper, ok := compat.Replacement(word); ok && helper.Warp {
				return true
			}
		}
	}
	return f.Has("warpSize", groupsNamespace, "cub", "WarpReduce", "WarpScan") || f.Has(warpSizeAttributes...) || f.Has(lint.AsmKeywords...) && strings.Contains(f.Source.Text, "%lane")
}

func picksWarpWidth(s *units.Summary) bool {
	openers := s.Openers()
	picks := func(name string, value []string, branch preproc.Branch) bool {
		if slices.ContainsFunc(value, func(word string) bool { return strings.HasPrefix(word, "__AMDGCN_WAVEFRONT_SIZE") }) {
			return true
		}
		for step := openers[branch]; step >= 0; step = openers[s.Steps[s.Steps[step].Group].In] {
			if s.MentionsROCm(step) {
				return slices.Contains(value, "64") || slices.Contains(value, "warpSize") && name != "warpSize"
			}
		}
		return false
	}
	return slices.ContainsFunc(s.Steps, func(step preproc.Step) bool {
		return step.Op == preproc.Define && lint.NamesWarpWidth(step.Operand) && picks(step.Operand, step.Macro.Body(), step.In)
	}) || slices.ContainsFunc(s.Declared, func(d units.Declared) bool {
		return lint.NamesWarpWidth(d.Name) && picks(d.Name, d.ValueWords, d.Branch)
	})
}
