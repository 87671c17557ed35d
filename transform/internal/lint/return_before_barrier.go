package lint

import (
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "return-before-barrier",
		Severity: source.Warning,
		Summary:  "Some lanes of a wavefront return, and the others go on to a barrier.",
		Why: `HIP leaves a barrier undefined unless every thread of the block reaches it. NVIDIA's GPUs count a thread that has ended as arrived,
so such a kernel passes its tests there; on AMD's it may work too, but projects have seen it hang.

There is a finding if the condition follows threadIdx.x, and the barrier is later in the same function, or in a function of the same file that it calls.
There is none for a quotient, which may be the same in a whole wavefront, nor for a bound that the file also gives as the size of a block.
Nor is there one for a test of bounds if the threads that stay hand each other nothing that they write afterwards: projects run that on AMD GPUs as it is.`,
		Bad: `__global__ void shift(float *p, int n) {
  __shared__ float s[256];
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = s[(threadIdx.x + 1) % n];
}`,
		Good: `__global__ void shift(float *p, int n) {
  __shared__ float s[256];
  const bool active = threadIdx.x < n;
  if (active) s[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  if (active) p[threadIdx.x] = s[(threadIdx.x + 1) % n];
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkEarlyReturns,
})

func checkEarlyReturns(p *Pass) {
	if !p.Has("threadIdx") || !p.Has(rules.Words().Language.Barriers...) {
		return
	}
	var barriers []int
	reported := map[int]bool{} // by function
	for i := range p.Uses("return") {
		if !p.Is(i+1, ";") || p.InDirective(i) {
			continue
		}
		condition, last := p.conditionOf(i)
		if condition.Len() <= 0 {
			continue
		}
		if barriers == nil {
			barriers = p.barrierPlaces()
		}
		barrier := p.barrierAfter(barriers, i, last)
		if barrier < 0 || reported[p.Function(i)] || !p.differsByLane(condition, map[int]bool{}) || p.repeatsBlockSize(condition) {
			continue
		}
		if isBound := p.Find(condition, "==") < 0; isBound && !p.exchangesAfter(barriers, i) {
			continue
		}
		reported[p.Function(i)] = true
		what := p.Text(barrier)
		if !p.Is(barrier, rules.Words().Language.Barriers...) {
			what = "the barrier in " + what
		}
		p.Report(token.At(i), fmt.Sprintf("only some threads return here, and the others wait for them at %s on line %d", what, p.Source.Place(p.Span(barrier)).Line),
			"let every thread reach the barrier, and put the loads and stores under the condition instead").Configs = p.Matrix().Device()
	}
}

// conditionOf returns the condition of the `if` that a return directly belongs to, and the last token of its first alternative.
func (p *Pass) conditionOf(i int) (condition token.Range, last int) {
	before, last := i-1, i+1
	if p.Is(i-1, "{", ";", "}") || p.InDirective(i-1) {
		before, last = p.Outer(i)-1, p.Partner(p.Outer(i))
	}
	if open := p.Partner(before); p.Is(before, ")") && p.Is(open-1, "if") && last > 0 {
		return p.Inside(open), last
	}
	return token.Nowhere, -1
}

// barrierPlaces returns, in order, the barriers and the calls of this file's functions that lead to one.
func (p *Pass) barrierPlaces() (places []int) {
	names := slices.Clone(rules.Words().Language.Barriers)
	seen := map[string]bool{}
	for ; len(names) > 0; names = names[1:] {
		for i := range p.Uses(names[0]) {
			body := p.Function(i)
			if body < 0 || p.InDirective(i) || !p.Is(i+1, "(", "<") || p.IsMember(i) {
				continue
			}
			places = append(places, i)
			if p.Find(p.Block(body).Head, "__global__") >= 0 {
				continue
			}
			if name := p.FunctionName(body); name >= 0 && !seen[p.Text(name)] {
				seen[p.Text(name)], names = true, append(names, p.Text(name))
			}
		}
	}
	slices.Sort(places)
	return places
}

// barrierAfter returns the first barrier that the threads reach which do not take the return at token i, or -1.
func (p *Pass) barrierAfter(barriers []int, i, last int) int {
	const mostLevels = 16
	body := p.innermostFunction(i)
	for level := 0; body >= 0 && level < mostLevels && last < p.Partner(body); level++ {
		end := p.Partner(p.Outer(last))
		if end < 0 {
			break
		}
		n, _ := slices.BinarySearch(barriers, last)
		if n < len(barriers) && barriers[n] < end && p.MayReadBoth(i, barriers[n]) {
			return barriers[n]
		}
		if p.Is(end-2, "return") && p.Is(end-3, ";", "}") {
			break // they leave too
		}
		last = p.endOfAlternatives(end)
	}
	return -1
}

// exchangesAfter reports whether the threads that pass token i may hand each other data across a later barrier of the function.
// They do through shared memory, through a pointer that is used again behind the barrier, and perhaps in a function that has one.
func (p *Pass) exchangesAfter(barriers []int, i int) bool {
	const longest = 4000 // tokens
	end := p.Partner(p.innermostFunction(i))
	first, _ := slices.BinarySearch(barriers, i)
	beyond, _ := slices.BinarySearch(barriers, end)
	if first >= beyond || end-i > longest {
		return true
	}
	for at := i; at <= barriers[beyond-1]; at++ {
		if at == barriers[first] {
			if first++; !p.Is(at, rules.Words().Language.Barriers...) {
				return true
			}
		}
		if p.Kind(at) != token.Identifier || p.IsMember(at) || first == beyond {
			continue
		}
		if _, declares := p.Declaration(at); declares {
			continue
		}
		d, isLocal := p.DeclarationOf(at)
		isPrivateArray := isLocal && d.Form == syntax.Definition && p.Is(d.At+1, "[")
		if isLocal && p.Find(d.Specifiers, "__shared__") >= 0 ||
			!isPrivateArray && p.storesThrough(at) && p.Find(token.Range{First: barriers[first], Last: end}, p.Text(at)) >= 0 {
			return true
		}
	}
	return false
}

// storesThrough reports whether the name at token i is assigned to as an array or through a pointer.
func (p *Pass) storesThrough(i int) bool {
	after := i + 1
	for p.Is(after, "[") && p.Partner(after) > after {
		after = p.Partner(after) + 1
	}
	isIndirect := after > i+1 || p.Is(i-1, "*") && p.Is(i-2, ";", "{", "}", ")")
	if p.Is(after, ".") {
		after += 2
	}
	return isIndirect && p.Is(after, "=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", "++", "--")
}

// endOfAlternatives skips the `else` branches, in braces, that follow a block.
func (p *Pass) endOfAlternatives(end int) int {
	const most = 64
	for n := 0; n < most && p.Is(end+1, "else"); n++ {
		open := p.Find(token.Range{First: end + 1, Last: p.Len() - 1}, "{", ";")
		if open < 0 {
			break
		}
		end = max(open, p.Partner(open))
	}
	return end
}

// differsByLane reports whether an expression follows threadIdx.x. A quotient may be the same in a whole wavefront,
// and the hardware does not wait for one that has ended. What a call returns is not known.
func (p *Pass) differsByLane(r token.Range, followed map[int]bool) bool {
	const mostLocals, longest = 16, 60
	if len(followed) > mostLocals || r.Len() > longest || p.Find(r, "/", ">>") >= 0 {
		return false
	}
	for i := r.First; i <= r.Last; i++ {
		switch {
		case p.Is(i, "threadIdx"):
			if p.Is(i+2, "x") {
				return true
			}
		case p.Kind(i) != token.Identifier || p.IsMember(i):
		case p.Is(i+1, "(", "["):
			i = max(i, p.Partner(i+1))
		default:
			if d, ok := p.DeclarationOf(i); ok && d.Value.Len() > 0 && !followed[d.At] {
				if followed[d.At] = true; p.differsByLane(d.Value, followed) {
					return true
				}
			}
		}
	}
	return false
}

// repeatsBlockSize reports whether a condition is `thread >= size`, and the file makes blocks of that size. No thread then meets it.
func (p *Pass) repeatsBlockSize(condition token.Range) bool {
	operator := p.Find(condition, ">=", ">")
	thread := token.Range{First: condition.First, Last: operator - 1}
	if d, ok := p.DeclarationOf(thread.First); ok && thread.Len() == 1 {
		thread = d.Value
	}
	if operator < 0 || !slices.Equal(p.Texts(thread), []string{"threadIdx", ".", "x"}) {
		return false
	}
	if p.Is(operator+1, "blockDim") {
		return condition.Last == operator+len("b.x")
	}
	return condition.Last == operator+1 && p.AnyUse(p.Text(condition.Last), "is the size of a block", func(i int) bool {
		isFirstExtent := p.Is(i-1, "(", "{") && (p.Is(i-2, "dim3") || p.Is(i-3, "dim3")) && p.Is(i+1, ",", ")", "}")
		return isFirstExtent || p.Is(i-1, ",") && p.Is(i-3, "<<<") && p.Is(i+1, ",", ">>>")
	})
}
