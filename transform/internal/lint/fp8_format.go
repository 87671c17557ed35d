package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "fp8-format",
		Severity: source.Error,
		Summary:  "Device code uses an OCP FP8 type on a target that has only FNUZ.",
		Why: `NVIDIA's FP8 types have the OCP encoding. The MI300 series (gfx942) has another, FNUZ, with a different exponent
bias, and HIP gives its device code only the _fnuz types. Their bits are not interchangeable, so data and scales need converting too.

It is an error for a target that the key targets lists. Without that key only ` + "`convert`" + ` mentions it, as a warning.`,
		Bad: `__device__ float widen(__hip_fp8_e4m3 v) { return float(v); }`,
		Good: `#if HIP_FP8_TYPE_OCP
__device__ float widen(__hip_fp8_e4m3 v) { return float(v); }
#endif`,
	},
	Cue:   namesHIP,
	Check: checkFP8,
})

func checkFP8(p *Pass) {
	for _, word := range p.Node.Notable {
		if !strings.HasPrefix(word, "__nv_fp8") && !strings.HasPrefix(word, "__hip_fp8") {
			continue
		}
		for i := range p.Uses(word) {
			after, _ := p.Changes.After(i)
			if strings.HasPrefix(after, "__hip_") && (strings.HasSuffix(after, "_e4m3") || strings.HasSuffix(after, "_e5m2")) && p.InCode(i) {
				p.reportFP8(i, after)
			}
		}
	}
}

func (p *Pass) reportFP8(i int, name string) {
	help := "use " + name + "_fnuz there and convert the data, choosing by HIP_FP8_TYPE_OCP"
	affected := p.Matrix().Where(func(c *matrix.Config) bool { return c.Target.OnlyFNUZ })
	switch onDevice := p.SpaceOf(i) >= syntax.Device || p.declaresForDevice(i); {
	case onDevice && !affected.IsEmpty():
		c := p.Report(token.At(i), name+" is OCP FP8, and device code for gfx942 has only FNUZ", help).UnlessDeclared(name)
		c.Configs, c.Cause = affected, "fp8"
	case p.Converting() && len(p.Config().Targets) == 0:
		c := p.Report(token.At(i), name+" is OCP FP8, which device code for gfx942 (MI300) lacks", help+"; or list other targets in hipshift.toml")
		c.Severity, c.Cause = source.Warning, "fp8"
	}
}

// declaresForDevice reports whether token i is in a prototype or a variable's declaration for the device.
func (p *Pass) declaresForDevice(i int) bool {
	if p.Function(i) >= 0 {
		return false
	}
	statement, _ := p.Statement(i)
	return p.Find(statement, "__device__", "__global__") >= 0
}
