package lint

import "github.com/hipshift/hipshift/transform/internal/source"

var _ = register(Rule{
	Page: source.Rule{
		Name:     "launch-bounds",
		Severity: source.Warning,
		Summary:  "The second launch bound means something else in HIP.",
		Why: `In CUDA it is the least number of blocks on a multiprocessor; in HIP, the least number of wavefronts on an execution
unit. Results stay the same, but the compiler may spill registers to meet a goal that nobody set. The right value needs measuring.
This is reported where hipshift is the converter.`,
		Bad:  `__global__ void __launch_bounds__(128, 6) scale(float *p);`,
		Good: `__global__ void __launch_bounds__(128) scale(float *p);`,
	},
	Applies: WherePorted,
	Cue:     hasWord("__launch_bounds__"),
	Check:   checkLaunchBounds,
})

func checkLaunchBounds(p *Pass) {
	for i := range p.Uses("__launch_bounds__") {
		if !p.Shared(i) {
			continue
		}
		// A second bound of 1 constrains nothing, on either platform.
		switch call, _ := p.Call(i); {
		case len(call.Arguments) > 2:
			p.Report(call.Arguments[2], "HIP has no third launch bound, as it has no clusters", "leave it out on ROCm").Severity = source.Error
		case len(call.Arguments) == 2 && (call.Arguments[1].Len() != 1 || !p.Is(call.Arguments[1].First, "1")):
			p.Report(call.Arguments[1], "the second launch bound counts blocks per multiprocessor in CUDA, but wavefronts per execution unit in HIP",
				"leave it out on ROCm, or start from blocks * threads / 256 and measure")
		}
	}
}
