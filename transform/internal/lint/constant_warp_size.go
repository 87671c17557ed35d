package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "constant-warp-size",
		Severity: source.Error,
		Summary:  "warpSize stands where a constant expression is needed.",
		Why: `Up to ROCm 6.4 warpSize was constexpr, so AMD-only code used it for array bounds and template arguments.
From ROCm 7.0 on it is a run-time value, as in CUDA. The rule follows it through macros, const locals and constexpr functions.`,
		Bad: `__global__ void k() { __shared__ float slots[warpSize]; }`,
		Good: `constexpr int kWidestWave = 64;
__global__ void k() { __shared__ float slots[kWidestWave]; }`,
	},
	Cue:          namesWarpWidth,
	FollowsWidth: true,
	Check:        checkConstantWarpSize,
})

func checkConstantWarpSize(p *Pass) {
	if p.Matrix().Since(warpSizeVaries).IsEmpty() {
		return
	}
	followed := map[string]bool{}
	for i := range p.Uses("warpSize") {
		if !p.Changes.Untouched(i) || !p.MeansToolkit(i) {
			continue
		}
		if p.NeedsConstant(i) || p.isResultOfConstexpr(i) {
			p.reportVaryingWidth(i, "warpSize")
		} else if variable := p.constantFrom(i); variable >= 0 && !followed[p.Text(variable)] {
			followed[p.Text(variable)] = true
			p.checkWidthVariable(p.Text(variable))
		}
	}
	if !p.Graph().HasWarpSizeMacros() {
		return
	}
	// Projects hide it as #define WAVES (512 / warpSize), often in another file.
	for word := range p.Words() {
		if !p.Graph().MayReadWarpSize(word) {
			continue
		}
		for i := range p.Uses(word) {
			if p.InCode(i) && !p.IsMember(i) && (p.NeedsConstant(i) || p.isResultOfConstexpr(i)) {
				macro := strings.Clone(word)
				c := p.reportVaryingWidth(i, macro+" reads warpSize, which")
				c.OnlyIf(func(unit *units.Unit) matrix.Set { return whereReadsWarpSize(unit, macro, map[string]matrix.Set{}) }).Cause = macro
			}
		}
	}
}

// warpSizeVaries is the first release in which warpSize is no constant.
const warpSizeVaries = 70000

func (p *Pass) reportVaryingWidth(i int, what string) *Candidate {
	c := p.Report(token.At(i), what+" is not a constant expression from ROCm 7.0 on",
		"put a constant there that leaves room for both 32 and 64 lanes, or make the width a template parameter that the host chooses")
	c.Configs = p.Matrix().Since(warpSizeVaries)
	return c.UnlessDeclared("warpSize")
}

// isResultOfConstexpr reports whether a constexpr function returns token i, and a compiler minds. It always does
// if the function is no template and can return nothing else, and otherwise where a call must be a constant.
func (p *Pass) isResultOfConstexpr(i int) bool {
	if !p.Has("constexpr") {
		return false
	}
	body := p.innermostFunction(i)
	if body < 0 || p.Find(p.Block(body).Head, "constexpr") < 0 {
		return false
	}
	statement, _ := p.Statement(i)
	if !p.Is(statement.First, "return") || p.Outer(statement.First) != body || p.Find(p.Inside(body), "return") != statement.First ||
		p.Find(statement, "?", "&&", "||", "sizeof") >= 0 {
		return false
	}
	name := p.FunctionName(body)
	return !p.isInTemplate(i) || name >= 0 && p.AnyUse(p.Text(name), "needs a constant", p.NeedsConstant)
}

// constantFrom returns the name in `const int name = ...` if token i is in that initializer, or -1.
func (p *Pass) constantFrom(i int) int {
	const longest = 16
	for at := i - 1; at > i-longest && !p.Is(at, ";", "{", "}", ","); at-- {
		if !p.Is(at, "=") {
			continue
		}
		if d, ok := p.Declaration(at - 1); ok && d.Form == syntax.Definition && d.Value.Contains(i) && p.IsConstant(d) {
			return at - 1
		}
	}
	return -1
}

// checkWidthVariable reports the uses as a constant of a local that is made from warpSize.
func (p *Pass) checkWidthVariable(name string) {
	for i := range p.Uses(name) {
		d, declared := p.DeclarationOf(i)
		if at := p.Find(d.Value, "warpSize"); declared && at >= 0 && !p.IsMember(i) && p.Changes.Untouched(at) && p.MeansToolkit(at) && !p.NeedsConstant(at) && p.NeedsConstant(i) {
			p.reportVaryingWidth(i, name+" comes from warpSize, which").OnlyIf(p.alsoReads(at)).Cause = strings.Clone(name)
		}
	}
}

// whereReadsWarpSize returns the configurations in which a macro surely expands to warpSize, itself or through others.
func whereReadsWarpSize(unit *units.Unit, macro string, known map[string]matrix.Set) matrix.Set {
	const mostMacros = 64
	in, ok := known[macro]
	if ok || len(known) == mostMacros || !unit.Model.Graph.MayReadWarpSize(macro) {
		return in
	}
	known[macro] = matrix.Set{} // ends a cycle
	var otherwise matrix.Set
	for _, binding := range unit.Bindings(macro) {
		var reads matrix.Set
		for n, word := range binding.Value {
			switch {
			case !binding.IsMacro, slices.Contains(binding.Parameters, word), n > 0 && slices.Contains([]string{".", "->", "::", "#", "##"}, binding.Value[n-1]):
			case word == "warpSize":
				reads = binding.Sure
			default:
				reads = reads.Or(binding.Sure.And(whereReadsWarpSize(unit, word, known)))
			}
		}
		in, otherwise = in.Or(reads), otherwise.Or(binding.Possible.Minus(reads))
	}
	known[macro] = in.Minus(otherwise)
	return known[macro]
}
