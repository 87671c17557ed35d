package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "oversized-block",
		Severity: source.Error,
		Summary:  "A block that is sized in warps has more than 1,024 threads at 64 lanes.",
		Why: `32 warps are 1,024 threads on NVIDIA, the most that a block may have. With a warp width of 64 they are 2,048,
and the launch fails at run time. Derive the number of warps from the limit instead.`,
		Bad: `constexpr int kWarpSize = 64;
void run() { kernel<<<1, dim3(kWarpSize, 32)>>>(); }`,
		Good: `constexpr int kWarpSize = 64;
void run() { kernel<<<1, dim3(kWarpSize, 1024 / kWarpSize)>>>(); }`,
	},
	Cue:          namesWarpWidth,
	FollowsWidth: true,
	Check:        checkBlockSizes,
})

func checkBlockSizes(p *Pass) {
	if !namesWarpWidth(p.File.File, p.Node.Summary) {
		return
	}
	for i := range p.Uses("dim3") {
		open := i + 1
		if p.Kind(open) == token.Identifier {
			open++
		}
		if p.Is(open, "(", "{") && p.Partner(open) > open+1 && p.isSizedInWarps(p.Inside(open)) && !p.isGrid(token.Range{First: i, Last: p.Partner(open)}) {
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

// extentRole is what a dim3 counts.
type extentRole uint8

const (
	unknownRole extentRole = iota
	gridRole
	blockRole
)

// isGrid reports whether a dim3, or the variable that it declares or is stored in, counts blocks.
// Its use says so. Only a variable that no launch or call takes is judged by its name.
func (p *Pass) isGrid(size token.Range) bool {
	variable := size.First + 1
	if p.Kind(variable) != token.Identifier {
		if variable = size.First - 2; !p.Is(size.First-1, "=") || p.IsMember(variable) {
			return p.roleOf(size) == gridRole
		}
	}
	const reach = 2000
	for i := size.Last + 1; i <= min(size.Last+reach, p.Inside(p.Outer(variable)).Last); i++ {
		if p.Text(i) == p.Text(variable) && !p.IsMember(i) && p.roleOf(token.At(i)) != unknownRole {
			return p.roleOf(token.At(i)) == gridRole
		}
	}
	name := strings.ToLower(p.Text(variable))
	return strings.Contains(name, "grid") || strings.HasSuffix(name, "blocks")
}

// roleOf goes by the place of an expression in a launch, or in a call that takes two sizes: the grid comes first.
func (p *Pass) roleOf(size token.Range) extentRole {
	before, open := size.First-1, p.Outer(size.First)
	isExtent := func(i int) bool {
		d, _ := p.DeclarationOf(i)
		return p.Is(i, "dim3") || p.Is(i, ")") && p.Is(p.Partner(i)-1, "dim3") || d.Type.Len() == 1 && p.Is(d.Type.First, "dim3")
	}
	switch {
	case p.Is(before, "<<<"), p.Is(before, "=") && p.Is(before-1, "gridDim"):
		return gridRole
	case p.Is(before, "=") && p.Is(before-1, "blockDim"), p.Is(before, ",") && p.Is(size.Last+1, ",", ">>>") && !p.Is(open, "("):
		return blockRole
	case !p.Is(before, "(", ",") || !p.Is(size.Last+1, ",", ")") || !p.Is(open, "("):
		return unknownRole
	case p.Is(open-1, "hipLaunchKernelGGL"):
		call, _ := p.Call(open - 1)
		return map[int]extentRole{1: gridRole, 2: blockRole}[slices.Index(call.Arguments, size)]
	case p.Is(before, ",") && isExtent(before-1):
		return blockRole
	case p.Is(size.Last+1, ",") && isExtent(size.Last+2):
		return gridRole
	}
	return unknownRole
}

func (p *Pass) isSizedInWarps(r token.Range) bool {
	return slices.ContainsFunc(p.Texts(r), analysis.NamesWarpWidth)
}

func (p *Pass) checkBlockSize(at token.Range, sides []token.Range) {
	const mostThreads = 1024
	product := []string{"1"}
	for _, side := range sides {
		product = append(p.appendConstant(append(product, "*", "("), side, 0), ")")
	}
	if slices.ContainsFunc(product, analysis.NamesWarpWidth) {
		p.Report(at, "with 64 lanes to a warp this block has more than 1,024 threads, so its launch fails",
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
		case !p.Changes.Untouched(i):
			words = append(words, "32") // warpSize, in a conversion that keeps 32 lanes
		case p.Kind(i) != token.Identifier || analysis.NamesWarpWidth(p.Text(i)) || depth == deepest || p.Is(i+1, "("):
			words = append(words, p.Text(i))
		default:
			if d, ok := p.NearestDeclaration(i); ok && d.Value.Len() > 0 && p.IsConstant(d) {
				words = append(p.appendConstant(append(words, "("), d.Value, depth+1), ")")
			} else {
				words = append(words, p.Text(i))
			}
		}
	}
	return words
}
