package lint

import (
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// DeviceLaunch is a rule.
var DeviceLaunch = &source.Rule{
	Name:     "device-launch",
	Severity: source.Error,
	Summary:  "Device code launches a kernel, which HIP cannot do.",
	Why:      `HIP has no dynamic parallelism. The work must be launched from the host, or done in a loop by a kernel that is already running.`,
	Bad:      `__global__ void parent(int *p) { child<<<1, 64>>>(p); }`,
	Good:     `void run(int *p) { parent<<<1, 1>>>(p); child<<<1, 64>>>(p); }`,
}

func checkDeviceLaunches(p *Pass) {
	launches, _ := p.Launches()
	for _, launch := range launches {
		if p.SpaceOf(launch.Open.First) == syntax.Device {
			p.Report(DeviceLaunch, launch.Open, "HIP cannot launch a kernel from device code",
				"launch it from the host, or keep a work queue that a persistent kernel drains").Library = "runtime"
		}
	}
}
