package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "empty-syncwarp",
		Severity: source.Warning,
		Summary:  "The project defines __syncwarp as nothing.",
		Why: `The lanes of a wavefront run in lockstep, so none has to wait. But __syncwarp also orders their accesses to memory.
Without it the compiler may keep a value in a register, or move a read above the write of another lane.
There is a finding only if a source that has the definition calls it after a store that other lanes can see.`,
		Bad: `#define __syncwarp(...)
__global__ void turn(int *p) {
  __shared__ int s[32];
  s[threadIdx.x] = p[threadIdx.x];
  __syncwarp();
  p[threadIdx.x] = s[31 - threadIdx.x];
}`,
		Good: `#define __syncwarp(...) do { \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"); \
  __builtin_amdgcn_wave_barrier(); \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"); \
} while (0)`,
	},
	Cue:   hasWord("__syncwarp"),
	Check: checkEmptySyncwarp,
})

// warpExchanges lists the calls of __syncwarp that may hand data from lane to lane.
var warpExchanges = &units.Index{Build: func(f *syntax.File, add func(key, value string, token int)) {
	for i := range f.Uses("__syncwarp") {
		if _, declares := f.Declaration(i); f.InCode(i) && !declares && followsStore(f, i) {
			add("__syncwarp", "", i)
		}
	}
}}

// followsStore reports whether memory that other lanes see may have been written between the last barrier and token i.
func followsStore(f *syntax.File, i int) bool {
	const reach = 500
	if f.InDirective(i) || f.Function(i) == i-1 {
		return true // it is wrapped, and what comes before its callers is not known
	}
	for at := i - 1; at > max(f.Function(i), i-reach) && !f.Is(at, rules.Words().Language.Barriers...); at-- {
		if !f.Is(at, "]") || !f.Is(at+1, "=", "+=", "-=", "*=", "|=") {
			continue
		}
		array := at
		for f.Is(array, "]") && f.Partner(array) >= 0 {
			array = f.Partner(array) - 1
		}
		if _, declares := f.Declaration(array); declares {
			continue
		}
		if d, isLocal := f.DeclarationOf(array); !isLocal || !f.Is(d.At+1, "[") || f.Find(d.Specifiers, "__shared__") >= 0 {
			return true
		}
	}
	return false
}

func checkEmptySyncwarp(p *Pass) {
	for i := range p.Uses("__syncwarp") {
		var body token.Range
		if define, inside := p.DirectiveOf(i); inside && p.Is(i-1, "define") {
			body, _ = p.MacroBody(define)
		} else if open := p.Partner(i+1) + 1; p.Is(i-1, "void") && p.Is(i+1, "(") && p.Is(open, "{") {
			body = p.Inside(open)
		} else {
			continue
		}
		if !p.Changes.Untouched(i) || !doesNothing(p.Texts(body)) {
			continue
		}
		c := p.Report(token.At(i), "this __syncwarp does nothing, so the compiler may reorder the accesses to shared memory around it",
			`call __builtin_amdgcn_wave_barrier() in it, after __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront") and before the same with __ATOMIC_ACQUIRE`)
		c.Macro, c.Configs = "", p.Matrix().Device()
		c.OnlyIf(func(unit *units.Unit) matrix.Set { return unit.Has(warpExchanges, "__syncwarp") })
	}
}

// doesNothing reports whether some code is empty, or only the likes of `(void)mask;` and `do {} while (0)`.
func doesNothing(words []string) bool {
	for n, word := range words {
		isCastAway := n >= 2 && words[n-2] == "void" || n >= 3 && words[n-3] == "void" && words[n-1] == "("
		if !isCastAway && !slices.Contains([]string{"do", "while", "void", "static_cast", "return", "0", "false", "(", ")", "{", "}", "<", ">", ";"}, word) {
			return false
		}
	}
	return true
}
