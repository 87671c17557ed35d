package lint

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "half-raw-value",
		Severity: source.Warning,
		Summary:  "Braces give a __half_raw its bits in CUDA, and its value in HIP.",
		Why: `The first member of CUDA's __half_raw is the bits, and that of HIP's is the number. So __half_raw{0x3c00} is 1 in CUDA
and 15360 in HIP. The same holds for __half2_raw.

` + "`convert`" + ` keeps the bits, so this is for other converters.

With any converter, the members x and y of a __half2_raw are bits in CUDA, and in HIP each is a __half_raw.`,
		Bad:  `__device__ __half one() { return __half_raw{0x3c00}; }`,
		Good: `__device__ __half one() { return __ushort_as_half(0x3c00); }`,
	},
	Cue:   hasWord("__half_raw", "__half2_raw"),
	Check: checkRawHalves,
})

func checkRawHalves(p *Pass) {
	for element := range p.RawHalfBits() {
		isLiteral := element.Len() == 1 && p.Kind(element.First) == token.Number
		isInteger := isLiteral || p.Find(element, "short", "uint16_t", "ushort") >= 0 || widthOfType(p.declaredType(element)) == narrow
		if isInteger && !p.Changes.Wraps(element.Last) && p.Shared(element.First) {
			p.Report(element, "HIP takes this for the value of the half, and not for its bits",
				"make the half with __ushort_as_half(...), or assign the member x").UnlessDeclared("__half_raw")
		}
	}
	if !p.Has("__half2_raw") {
		return
	}
	for i := range p.Uses("x", "y") {
		isCopy := p.Is(i+1, "=") && p.isOfRawPair(i+4) && p.Is(i+5, ";") || p.Is(i-3, "=") && p.isOfRawPair(i-4)
		if p.isOfRawPair(i) && !p.Is(i+1, ".") && !isCopy && p.Shared(i) {
			c := p.Report(token.At(i), "in HIP the member "+p.Text(i)+" of a __half2_raw is a __half_raw, and not its bits", "write ."+p.Text(i)+".x in a branch for ROCm")
			c.UnlessDeclared("__half2_raw").Cause = "the members of __half2_raw"
		}
	}
}

// isOfRawPair reports whether token i is a member of a local or a parameter that is a __half2_raw.
func (p *Pass) isOfRawPair(i int) bool {
	return p.IsMember(i) && slices.Contains(p.TypeOfVariableAt(p.startOfAccess(i)), "__half2_raw") && !p.IsMember(i-2)
}
