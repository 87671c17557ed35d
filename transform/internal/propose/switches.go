package propose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/coverage"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// choice is what is taken for the value of a macro in the ROCm build.
type choice struct {
	value value
	why   string
	// isGuess is set for an option, which a ROCm build may have either way. Errors under it can take it back.
	isGuess bool
	// lines is how many GPU lines the value brought in.
	lines int
	// withdrawn is set for a guess that was taken back, and that is not made again.
	withdrawn bool
}

type choices map[string]choice

// The reasons for a choice.
const (
	selectsHIP       = "they select code that is written in HIP"
	selectsNVIDIA    = "they select code for NVIDIA"
	selectsForeign   = "they select code for another GPU platform"
	guardsGPUCode    = "they guard GPU code, and the build files know them"
	leavesMoreCode   = "more GPU code is read without them"
	comesFromLinux   = "the compilers of a ROCm build on Linux define them"
	needsNVIDIA      = "the code under them does not build on ROCm"
	compilesAllAsHIP = "C++ sources have GPU code, and so are compiled as HIP"
)

// torchVersions has the releases on either side of the change of PyTorch's hipify.
var torchVersions = map[rules.Converter]map[string]value{
	rules.Torch:   {"TORCH_VERSION_MAJOR": "2", "TORCH_VERSION_MINOR": "11"},
	rules.TorchV1: {"TORCH_VERSION_MAJOR": "2", "TORCH_VERSION_MINOR": "10"},
}

// lists returns the choices as the keys defines and undefines have them.
func (cs choices) lists() (defines, undefines []Group) {
	add := func(groups []Group, text, why string) []Group {
		n := slices.IndexFunc(groups, func(group Group) bool { return group.Why == why })
		if n < 0 {
			n, groups = len(groups), append(groups, Group{Why: why})
		}
		groups[n].Values = append(groups[n].Values, text)
		return groups
	}
	for _, macro := range slices.Sorted(maps.Keys(cs)) {
		switch c := cs[macro]; {
		case c.withdrawn:
		case c.value == off:
			undefines = add(undefines, macro, c.why)
		case c.value == on:
			defines = add(defines, macro, c.why)
		default:
			defines = add(defines, macro+"="+string(c.value), c.why)
		}
	}
	return defines, undefines
}

func valuesIn(groups []Group) (values []string) {
	for _, group := range groups {
		values = append(values, group.Values...)
	}
	return values
}

// settleSwitches chooses values for the macros that keep GPU code from being judged. One choice uncovers the next,
// so it walks the sources again after each round. The platforms come first, since options are weighed on what they leave.
func (c *candidate) settleSwitches(graph *units.Graph, walk func(defines, undefines []string) *coverage.Reads) *coverage.Reads {
	const mostRounds = 8
	tests := indexConditions(graph, c.choices)
	for round := 0; ; round++ {
		defines, undefines := c.choices.lists()
		reads := walk(valuesIn(defines), valuesIn(undefines))
		tests.after(reads)
		found := choices{}
		for macro, isUnknown := range c.openMacros(tests) {
			if chosen, ok := c.choose(macro, tests.evidenceOf(macro), isUnknown); ok {
				found[macro] = chosen
			}
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(found)), func(chosen choice) bool { return !chosen.isGuess }) {
			maps.DeleteFunc(found, func(_ string, chosen choice) bool { return chosen.isGuess })
		}
		if len(found) == 0 || round == mostRounds {
			return reads
		}
		maps.Copy(c.choices, found)
	}
}

// openMacros yields, sorted, the macros that a build may set and that some source tests, and whether each is unknown to check.
// One that the project defines somewhere is not, but a build that names it may still override a default.
func (c *candidate) openMacros(tests *conditions) func(yield func(string, bool) bool) {
	return func(yield func(string, bool) bool) {
		for _, macro := range slices.Sorted(maps.Keys(tests.groups)) {
			if _, chosen := c.choices[macro]; chosen {
				continue
			}
			isUnknown, isTested := false, false
			for _, g := range tests.groups[macro] {
				isUnknown = isUnknown || slices.Contains(tests.reads.Unknown(g.file, g.step), macro)
				isTested = isTested || tests.reads.Status(g.file, g.file.Steps[g.step].In) == coverage.Judged
			}
			isOwn := len(tests.graph.Definitions(macro)) > 0
			if (isUnknown && !isOwn || isOwn && isTested && c.compilations.Mentions(macro)) && !yield(macro, isUnknown && !isOwn) {
				return
			}
		}
	}
}

// choose decides on one macro, if the evidence allows.
func (c *candidate) choose(macro string, e *evidence, isUnknown bool) (chosen choice, ok bool) {
	name := eval.NameOf(macro)
	switch {
	case !isUnknown:
		return c.chooseOverDefault(macro, e)
	case torchVersions[c.converter()][macro] != off:
		return choice{value: torchVersions[c.converter()][macro], why: "a release of PyTorch that has this converter"}, true
	case e.largestGain() == 0, macro == "__cplusplus":
		return choice{}, false
	case slices.Contains(rules.Words().Platforms.HostMacros, macro):
		return choice{value: on, why: comesFromLinux}, true
	case macro == "__HIPCC__" || macro == "__HIP__":
		return choice{value: on, why: compilesAllAsHIP}, c.converter() == rules.NoConverter
	case units.IsROCmMacro(macro) && strings.HasPrefix(macro, "_"), name.IsVersion():
		return choice{}, false // they differ between the targets and the releases of one build
	case isForeign(name, e.effects[on].only):
		return choice{value: off, why: selectsForeign}, true
	}
	if v, leads := e.leadsToHIP(); leads {
		switch {
		case v == off && e.besideROCm:
			return choice{value: off, why: selectsNVIDIA}, true
		case v == off:
		case namesROCm(macro) || namesROCm(string(v)) || e.hasCUDAInsteadOf(v):
			return choice{value: v, why: selectsHIP}, true
		case c.compilations.Mentions(macro) && e.outweighsDefault(v):
			return choice{value: v, why: selectsHIP, isGuess: true, lines: e.effects[v].gain}, true
		}
	}
	switch {
	case namesROCm(macro):
		return choice{value: on, why: selectsHIP}, true
	case c.isForNVIDIA(macro, e):
		return choice{value: off, why: selectsNVIDIA}, true
	}
	return c.chooseOption(macro, e)
}

// chooseOverDefault turns on a macro that the project's headers define too, if it is the switch of ROCm or of all GPU code.
func (c *candidate) chooseOverDefault(macro string, e *evidence) (choice, bool) {
	if e.isNumber() && e.hasNoNumber && e.hasUnreadCode { // so only the build can give it one
		best := slices.MaxFunc(e.values[1:], func(a, b value) int { return e.effects[a].only.GPU() - e.effects[b].only.GPU() })
		lines := e.effects[best].only.GPU()
		return choice{value: best, why: guardsGPUCode, isGuess: true, lines: lines}, lines > 0 && !eval.NameOf(macro).IsVersion()
	}
	isSwitch := namesROCm(macro) || c.readsCUDA() && namesGPU(macro) && !c.isForNVIDIA(macro, e)
	return choice{value: on, why: guardsGPUCode}, isSwitch && e.effects[on].only.GPU() > 0 && e.hasUnreadCode
}

func (c *candidate) isForNVIDIA(macro string, e *evidence) bool {
	only, name := e.effects[on].only, eval.NameOf(macro)
	if only.HIP*hipShare > only.CUDA || c.compilations.SurelyDefines(macro) || e.isNumber() {
		return false
	}
	words := &rules.Words().Platforms
	namesNVIDIA := slices.ContainsFunc(name, func(word string) bool {
		return slices.Contains(words.NVIDIAWords, word) || slices.Contains(words.NVIDIALibraries, word)
	})
	if c.readsCUDA() { // so "CUDA" may well stand for any GPU
		return (e.besideROCm || e.orROCm && c.converter() == rules.NoConverter) && (namesNVIDIA || only.CUDA > 0) || namesNVIDIA && !slices.Contains(name, "cuda")
	}
	return namesNVIDIA || only.CUDA > 0
}

// chooseOption takes the value under which the most GPU code is read. Only a build can define it, so that must know its name.
func (c *candidate) chooseOption(macro string, e *evidence) (choice, bool) {
	best := off
	if c.compilations.Mentions(macro) && !strings.HasPrefix(macro, "_") {
		best = slices.MaxFunc(e.values, func(a, b value) int { return cmp.Compare(c.usefulGain(e.effects[a]), c.usefulGain(e.effects[b])) })
	}
	if c.compilations.Mentions(macro) && namesGPU(macro) && c.usefulGain(e.effects[on]) > 0 {
		best = on // however much the other branch has, as stand-ins for a build without a GPU
	}
	if best == off || !e.outweighsDefault(best) && !namesGPU(macro) {
		// A macro that is compared with numbers has a value, from some other project's header.
		if units.LooksLikeHIP(macro) && !eval.NameOf(macro).HasNegation() {
			return choice{}, false // ROCm's own headers may define it
		}
		return choice{value: off, why: leavesMoreCode, isGuess: true, lines: e.effects[off].gain}, !e.isNumber() && e.effects[off].gain > 0
	}
	isSure := c.compilations.SurelyDefines(macro) || namesGPU(macro) && !e.orROCm && (c.converter() != rules.NoConverter || !slices.Contains(eval.NameOf(macro), "cuda"))
	return choice{value: best, why: guardsGPUCode, isGuess: !isSure, lines: e.effects[best].gain}, true
}

// outweighsDefault reports whether a value brings in much more than it hides. Most builds leave an option off.
func (e *evidence) outweighsDefault(v value) bool {
	const much = 3
	return e.effects[v].gain > much*e.effects[off].gain || e.isNumber()
}

// usefulGain leaves out a value whose code this build cannot read.
func (c *candidate) usefulGain(e *effect) int {
	if e.only.Foreign > e.only.GPU() || !c.readsCUDA() && e.only.CUDA > e.only.HIP*hipShare {
		return 0
	}
	return e.gain
}

// hipShare says how little HIP shows that code is for ROCm too: one line for so many of CUDA.
const hipShare = 8

// leadsToHIP returns the value that selects more HIP than any other, if there is one.
func (e *evidence) leadsToHIP() (value, bool) {
	sorted := slices.SortedStableFunc(slices.Values(e.values), func(a, b value) int { return e.effects[b].only.HIP - e.effects[a].only.HIP })
	best := e.effects[sorted[0]].only
	return sorted[0], best.HIP > e.effects[sorted[len(sorted)-1]].only.HIP && best.HIP*hipShare > best.CUDA
}

// hasCUDAInsteadOf reports whether another value selects CUDA and no HIP.
func (e *evidence) hasCUDAInsteadOf(v value) bool {
	return slices.ContainsFunc(e.values, func(other value) bool {
		return other != v && e.effects[other].only.CUDA > e.effects[other].only.HIP*hipShare
	})
}

func isForeign(name eval.Name, only units.Tally) bool {
	return only.Foreign > only.GPU() && only.HIP == 0 ||
		!name.HasNegation() && slices.ContainsFunc(name, func(word string) bool { return slices.Contains(rules.Words().Platforms.ForeignWords, word) })
}

func namesROCm(macro string) bool {
	return eval.NameOf(macro).NamesROCm() || macro == "__HIPCC__" || macro == "__HIP_PLATFORM_HCC__"
}

// namesGPU reports whether a macro is the switch of GPU code as a whole, as WITH_CUDA and USE_GPU are.
func namesGPU(macro string) bool { return eval.NameOf(macro).NamesGPU() }
