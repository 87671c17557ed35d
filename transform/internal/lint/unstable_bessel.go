package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "unstable-bessel",
		Severity: source.Warning,
		Summary:  "In device code, HIP's jn gives nonsense where the order is well above the argument.",
		Why: `HIP's jn and jnf work upward from j0 and j1, and each step past the argument multiplies the error.
jn(16, 1.0) is 7e-19 in CUDA and -0.05 on ROCm. There is no finding for a constant order of up to 3.`,
		Bad: `__device__ double wave(int n, double x) { return jn(n, x); }`,
		Good: `// The host fills the table, with its own jn.
__device__ double wave(const double *table, int n) { return table[n]; }`,
	},
	Cue:    onlyGPUCode,
	Tracks: rules.Words().Values.UpwardBessels,
	Check:  checkBesselOrders,
})

func checkBesselOrders(p *Pass) {
	for i := range p.unconvertedCalls(rules.Words().Values.UpwardBessels...) {
		call, _ := p.Call(i)
		if len(call.Arguments) != 2 || !p.RunsOnDevice(i) || call.Arguments[0].Len() == 1 && p.Is(call.Arguments[0].First, "0", "1", "2", "3") {
			continue
		}
		p.Report(token.At(i), "on an AMD GPU "+p.Text(i)+" loses all accuracy where the order is well above the argument",
			"if that can happen, compute it on the host, or by a recurrence that runs downward").UnlessDeclared(p.Text(i))
	}
}
