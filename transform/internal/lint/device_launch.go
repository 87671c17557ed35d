package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// DeviceLaunch is a rule.
var DeviceLaunch = &source.Rule{
	Name:     "device-launch",
	Severity: source.Error,
	Summary:  "Device code launches a kernel or calls the runtime, which HIP cannot do.",
	Why:      `HIP has no dynamic parallelism. The work must be launched from the host, or done in a loop by a kernel that is already running.`,
	Bad:      `__global__ void parent(int *p) { child<<<1, 64>>>(p); }`,
	Good:     `void run(int *p) { parent<<<1, 1>>>(p); child<<<1, 64>>>(p); }`,
}

func checkDeviceLaunches(p *Pass) {
	for _, m := range p.Mentions() {
		if m.Kind == rules.Function && m.Library == "runtime" && m.HIP != "" && p.Is(m.At+1, "(") && strings.HasPrefix(m.Key, "cuda") && p.SpaceOf(m.At) == syntax.Device {
			p.Report(DeviceLaunch, At(m.At), "HIP cannot call "+m.HIP+" from device code", "call it from the host").UnlessDeclared(m.Key).Cause = "runtime call"
		}
	}
	report := func(at token.Range) *Candidate {
		c := p.Report(DeviceLaunch, at, "HIP cannot launch a kernel from device code", "launch it from the host, or keep a work queue that a persistent kernel drains")
		c.Library = "runtime"
		return c
	}
	launches, _ := p.Launches()
	for _, launch := range launches {
		if p.SpaceOf(launch.Open.First) == syntax.Device {
			report(launch.Open)
		}
	}
	if !p.Has("__global__", "__device__") {
		return
	}
	for word := range p.Words() {
		if !p.Graph.MayLaunch(word) {
			continue
		}
		for i := range p.Uses(word) {
			if p.SpaceOf(i) == syntax.Device && p.Is(i+1, "(", ";") {
				report(At(i)).OnlyIf(expandsTo(strings.Clone(word), func(body []string) bool { return slices.Contains(body, "<<<") }))
			}
		}
	}
}
