package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "device-launch",
		Severity: source.Error,
		Summary:  "Device code launches a kernel or calls the runtime, which HIP cannot do.",
		Why:      `HIP has no dynamic parallelism. The work must be launched from the host, or done in a loop by a kernel that is already running.`,
		Bad:      `__global__ void parent(int *p) { child<<<1, 64>>>(p); }`,
		Good:     `void run(int *p) { parent<<<1, 1>>>(p); child<<<1, 64>>>(p); }`,
	},
	Cue:   onlyGPUCode,
	Check: checkDeviceLaunches,
})

func checkDeviceLaunches(p *Pass) {
	if !p.Has("__global__", "__device__") {
		return
	}
	for _, m := range slices.Concat(p.Mentions(), p.HIPMentions()) {
		isAPI := strings.HasPrefix(m.Key, "cuda") || strings.HasPrefix(m.Key, "hip") // unlike make_cudaExtent
		if m.Kind == rules.Function && m.Library == "runtime" && m.HIP != "" && p.Is(m.At+1, "(") && isAPI && p.RunsOnlyOnDevice(m.At) {
			after, _ := p.Changes.After(m.At)
			p.Report(token.At(m.At), "HIP cannot call "+m.HIP+" from device code", "call it from the host").UnlessDeclared(after).OnlyIf(lacksRenamed(strings.Clone(m.Key))).Cause = "runtime call"
		}
	}
	report := func(at token.Range) *Candidate {
		c := p.Report(at, "HIP cannot launch a kernel from device code", "launch it from the host, or keep a work queue that a persistent kernel drains")
		c.Library = "runtime"
		return c
	}
	launches, _ := p.Launches()
	for _, launch := range launches {
		if p.RunsOnlyOnDevice(launch.Open.First) {
			report(launch.Open)
		}
	}
	for word := range p.Words() {
		if !p.Graph().MayLaunch(word) {
			continue
		}
		for i := range p.Uses(word) {
			if p.RunsOnlyOnDevice(i) && p.Is(i+1, "(", ";") {
				report(token.At(i)).OnlyIf(expandsTo(strings.Clone(word), func(body []string) bool { return slices.Contains(body, "<<<") }))
			}
		}
	}
}

// lacksRenamed returns a test for the configurations in which a unit has no declaration of a name that conversion renames with its uses.
func lacksRenamed(name string) func(*units.Unit) matrix.Set {
	return func(unit *units.Unit) matrix.Set {
		in := unit.Model.Matrix.ROCm
		for _, binding := range unit.Bindings(name) {
			if binding.Renamed {
				in = in.Minus(binding.Possible)
			}
		}
		return in
	}
}
