package lint

import (
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// WarpLockstep is a rule.
var WarpLockstep = &source.Rule{
	Name:     "warp-lockstep",
	Severity: source.Warning,
	Summary:  "Code relies on warps, or lanes, that run independently or have the hardware's width.",
	Why: `All lanes of a wavefront run in lockstep, and with 64 lanes that is two CUDA warps. Keeping a warp at 32 lanes
preserves shuffles and votes, but not this:

- A thread that spins on a lock never lets the holder run, if that is in the same wavefront.
- HIP's coalesced_threads() spans the whole wavefront.
- Some hipCUB algorithms need a block that is a multiple of the hardware's width.

This is reported where hipshift is the converter.`,
	Bad: `__device__ void add(int *lock, int *sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  *sum += 1;
  atomicExch(lock, 0);
}`,
	Good: `__device__ void add(int *lock, int *sum) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) { *sum += 1; atomicExch(lock, 0); done = true; }
  }
}`,
}

func checkLockstep(p *Pass) {
	if !p.Porting() {
		return
	}
	for i := range p.Uses("atomicCAS", "atomicExch") {
		if p.Shared(i) && p.spinsOn(i) {
			p.Report(WarpLockstep, At(i), "this spin lock hangs if its holder is in the same wavefront, which is two warps on a 64-lane GPU",
				"do the locked work inside the loop, in the branch that got the lock")
		}
	}
	for i := range p.Uses("coalesced_threads") {
		if p.Shared(i) && p.Is(i+1, "(") && !p.OwnGroups {
			p.Report(WarpLockstep, At(i), "coalesced_threads() has up to 64 threads on AMD GPUs, from two warps",
				"make sure that the code does not count on a size of at most 32").Configs = p.Matrix.Wide()
		}
	}
	for i := range p.Uses("BLOCK_LOAD_WARP_TRANSPOSE", "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED", "BLOCK_STORE_WARP_TRANSPOSE",
		"BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED", "BlockedToWarpStriped", "WarpStripedToBlocked", "LoadDirectWarpStriped", "StoreDirectWarpStriped") {
		if p.Shared(i) {
			c := p.Report(WarpLockstep, At(i), "hipCUB's "+p.Text(i)+" works on whole wavefronts, which may have 64 lanes",
				"keep the block size a multiple of 64, and do not rely on stripes of 32")
			c.Configs, c.Library = p.Matrix.Wide(), "cub"
		}
	}
}

// spinsOn reports whether the atomic at i is the test of a loop that waits for a lock.
func (p *Pass) spinsOn(i int) bool {
	open := p.Outer(i)
	for p.Is(open, "(") && !p.Is(open-1, "while") {
		open = p.Outer(open)
	}
	if !p.Is(open, "(") || p.SpaceOf(i) == syntax.Host {
		return false
	}
	// A lock is taken by storing a constant; a lock-free update stores what it computed.
	call, ok := p.Call(i)
	if !ok || len(call.Arguments) < 2 {
		return false
	}
	stored := call.Arguments[len(call.Arguments)-1]
	return stored.Len() == 1 && (p.Is(stored.First, "1", "1u", "1U", "true") || syntax.IsMacroCase(p.Text(stored.First)))
}
