package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// OversizedBlock is a rule.
var OversizedBlock = &source.Rule{
	Name:     "oversized-block",
	Severity: source.Error,
	Summary:  "A block that is sized in warps has more than 1,024 threads at 64 lanes.",
	Why: `32 warps are 1,024 threads on NVIDIA, the most that a block may have. With a warp width of 64 they are 2,048,
and the launch fails at run time. Derive the number of warps from the limit instead.`,
	Bad: `constexpr int kWarpSize = 64;
void run() { kernel<<<1, dim3(kWarpSize, 32)>>>(); }`,
	Good: `constexpr int kWarpSize = 64;
void run() { kernel<<<1, dim3(kWarpSize, 1024 / kWarpSize)>>>(); }`,
}

func checkBlockSizes(p *Pass) {
	if !namesWarpWidth(p.File, p.Node.Summary) {
		return
	}
	for i := range p.Uses("dim3") {
		open := i + 1
		if p.Kind(open) == token.Identifier {
			open++
		}
		if p.Is(open, "(", "{") && p.Partner(open) > open+1 && !p.isGrid(i) && p.isSizedInWarps(p.Inside(open)) {
			p.checkBlockSize(token.Range{First: i, Last: p.Partner(open)}, p.Split(p.Inside(open)))
		}
	}
	for i := range p.Uses("hipLaunchKernelGGL") {
		if call, _ := p.Call(i); len(call.Arguments) > 2 && !p.Is(call.Arguments[2].First, "dim3") {
			p.checkBlockSize(call.Arguments[2], call.Arguments[2:3])
		}
	}
	launches, _ := p.Launches()
	for _, launch := range launches {
		if configuration := p.Split(launch.Configuration()); len(configuration) > 1 && !p.Is(configuration[1].First, "dim3") {
			p.checkBlockSize(configuration[1], configuration[1:2])
		}
	}
}

// isGrid reports whether the dim3 at i counts blocks, by its place in a launch or by its name.
func (p *Pass) isGrid(i int) bool {
	name := strings.ToLower(p.Text(i + 1))
	return p.Is(i-1, "<<<") || strings.Contains(name, "grid") || strings.HasSuffix(name, "blocks") ||
		p.AnyUse(p.Text(i+1), "is a grid", func(use int) bool { return p.Is(use-1, "<<<") })
}

func (p *Pass) isSizedInWarps(r token.Range) bool {
	return slices.ContainsFunc(p.Texts(r), NamesWarpWidth)
}

func (p *Pass) checkBlockSize(at token.Range, sides []token.Range) {
	const mostThreads = 1024
	product := []string{"1"}
	for _, side := range sides {
		product = append(p.appendConstant(append(product, "*", "("), side, 0), ")")
	}
	if slices.ContainsFunc(product, NamesWarpWidth) {
		p.Report(OversizedBlock, at, "with 64 lanes to a warp this block has more than 1,024 threads, so its launch fails",
			"divide 1,024 by the warp width to get the number of warps").
			OnlyIf(onWideTargets(product, func(threads int64) bool { return threads > mostThreads }))
	}
}

// appendConstant spells out an expression with this file's constants in place. The unit supplies the rest.
func (p *Pass) appendConstant(words []string, r token.Range, depth int) []string {
	const deepest, longest = 3, 200
	for i := r.First; i <= r.Last && len(words) < longest; i++ {
		switch {
		case p.Is(i+1, "::", ".", "->") && p.Kind(i) == token.Identifier:
			i++ // ns::kWarpSize and properties.warpSize go by their last part
		case !p.Untouched(i):
			words = append(words, "32") // warpSize, in a conversion that keeps 32 lanes
		case p.Kind(i) != token.Identifier || NamesWarpWidth(p.Text(i)) || depth == deepest || p.Is(i+1, "("):
			words = append(words, p.Text(i))
		default:
			d, ok := p.NearestDeclaration(i)
			if statement, _ := p.Statement(d.Type.First); ok && d.Value.Len() > 0 && p.Find(statement, "const", "constexpr") >= 0 {
				words = append(p.appendConstant(append(words, "("), d.Value, depth+1), ")")
			} else {
				words = append(words, p.Text(i))
			}
		}
	}
	return words
}
