package lint

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "narrow-warp-mask",
		Severity: source.Error,
		Summary:  "A *_sync intrinsic gets a 32-bit lane mask.",
		Why: `HIP's masked warp intrinsics have a static_assert that the mask has 64 bits, on 32-lane GPUs too.

There is no automatic fix, because widening the mask is often wrong: the call then spans 64 lanes, while the
code around it still counts to 32. Give the shuffle a width of 32, or make the code follow warpSize.

A macro or function that stands in for the intrinsic excuses its calls. An overload for a class of the project's does not.`,
		Bad: `__device__ float swap(float v) { return __shfl_xor_sync(0xffffffff, v, 1); }`,
		Good: `__device__ float swap(float v) {
#ifdef __HIP_PLATFORM_AMD__
  return __shfl_xor(v, 1, 32);
#else
  return __shfl_xor_sync(0xffffffff, v, 1);
#endif
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkMasks,
})

func checkMasks(p *Pass) {
	for i := range p.Uses(rules.Words().Warp.Masked...) {
		if !p.Changes.Untouched(i) || !p.AsRaw().MeansToolkit(i) {
			continue
		}
		if call, ok := p.Call(i); ok && len(call.Arguments) > 0 {
			before := len(p.candidates)
			if p.checkMask(i, call.Arguments[0]); len(p.candidates) > before {
				p.warnIfNeverInstantiated(p.candidates[before], i)
			}
		}
	}
}

func (p *Pass) checkMask(intrinsic int, mask token.Range) {
	report := func() *Candidate {
		c := p.Report(mask, p.Text(intrinsic)+" gets a 32-bit mask, and HIP accepts only 64 bits", maskHelp(p.Text(intrinsic)))
		p.unlessCompiledOut(c, intrinsic)
		return p.unlessOverloaded(c, intrinsic).asRaw()
	}
	for p.Partner(mask.First) == mask.Last && mask.Len() > 2 {
		mask = p.Inside(mask.First)
	}
	for p.Is(mask.First+1, "::") && mask.Len() > 2 {
		mask.First += 2
	}
	if mask.Len() > 1 || p.Kind(mask.First) != token.Identifier || widthOfValue(p.Texts(mask)) == narrow {
		if widthOfValue(p.Texts(mask)) == narrow {
			report()
		}
		return
	}
	if declaration, ok := p.NearestDeclaration(mask.First); ok {
		if widthOfDeclared(p.Texts(declaration.Type), p.Texts(declaration.Value)) == narrow {
			report()
		}
		return
	}
	name := strings.Clone(p.Text(mask.First))
	report().OnlyIf(func(unit *units.Unit) matrix.Set { return whereNarrow(unit, name, 0) })
}

// maskHelp names only forms that HIP has: its votes take no width, and its reductions always take a mask.
func maskHelp(intrinsic string) string {
	const widen = "pass a 64-bit mask, if the code suits 64 lanes"
	switch plain := strings.TrimSuffix(intrinsic, "_sync"); {
	case intrinsic == "__syncwarp":
		return "call it without a mask"
	case strings.HasPrefix(intrinsic, "__shfl"):
		return "on ROCm call " + plain + ", without the mask and with a width of 32; or " + widen
	case strings.HasPrefix(intrinsic, "__reduce"):
		return "on ROCm reduce with __shfl_xor and a width of 32; or " + widen
	default:
		return "if the code suits 64 lanes, pass a 64-bit mask, or on ROCm call " + plain + " without one"
	}
}

// whereNarrow returns the configurations in which a unit's constant or macro surely has 32 bits.
func whereNarrow(unit *units.Unit, name string, depth int) matrix.Set {
	const longestAliasChain = 4
	var in, otherwise matrix.Set
	for _, binding := range unit.Bindings(name) {
		switch {
		case widthOfDeclared(binding.Type, binding.Value) == narrow:
			in = in.Or(binding.Sure)
		case binding.IsMacro && len(binding.Value) == 1 && depth < longestAliasChain:
			in = in.Or(binding.Sure.And(whereNarrow(unit, binding.Value[0], depth+1)))
		default:
			otherwise = otherwise.Or(binding.Possible)
		}
	}
	return in.Minus(otherwise)
}
