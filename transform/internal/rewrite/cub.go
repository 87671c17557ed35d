package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// cubWarpClasses gives the number of template arguments before the warp width, whose default is the hardware's in hipCUB.
var cubWarpClasses = []struct {
	name   string
	before int
}{{"WarpReduce", 1}, {"WarpScan", 1}, {"WarpExchange", 2}, {"WarpMergeSort", 2}, {"WarpLoad", 3}, {"WarpStore", 3}}

var cubLaneFunctions = [][2]string{
	{"LaneId", "lane_id"}, {"LaneMaskLt", "lanemask_lt"}, {"LaneMaskLe", "lanemask_le"}, {"LaneMaskGt", "lanemask_gt"}, {"LaneMaskGe", "lanemask_ge"},
}

// fixCUBWidths makes hipCUB count to 32 where it would follow the hardware.
func (e *editor) fixCUBWidths() {
	for i := range e.Uses("CUB_PTX_WARP_THREADS") {
		if e.mine(i) && e.Shared(i) {
			e.replace(lint.At(i), e.warpSize(i))
		}
	}
	if !e.usesCUB[e.Node.ID] {
		return
	}
	for _, class := range cubWarpClasses {
		for i := range e.Uses(class.name) {
			if e.meansCUB(i) {
				e.fixCUBWidth(i, class.before)
			}
		}
	}
	for _, function := range cubLaneFunctions {
		for i := range e.Uses(function[0]) {
			if whole := (token.Range{First: i - 2*min(1, len(e.Qualifier(i))), Last: i}); e.meansCUB(i) && e.Is(i+1, "(") {
				e.replace(whole, e.helper(i, "hipshift::"+function[1]))
			}
		}
	}
	for i := range e.Uses("WarpId") {
		if e.meansCUB(i) {
			e.Report(lint.MixedWarpWidth, lint.At(i), "hipCUB's WarpId counts wavefronts, while the kernels keep warps of 32", "divide the thread's index by 32")
		}
	}
}

// meansCUB reports whether the name at i is CUB's: through cub, an alias of it, or a using in some header.
func (e *editor) meansCUB(i int) bool {
	if !e.free(i) || !e.Shared(i) || e.IsMember(i) {
		return false
	}
	if qualifier := e.Qualifier(i); qualifier != "" {
		for alias := range e.Uses(qualifier) {
			return qualifier == "cub" || e.Is(alias-1, "namespace") && e.Is(alias+1, "=") && e.Is(alias+2, "cub")
		}
		return false
	}
	own := e.AnyUse(e.Text(i), "declares it", func(use int) bool { _, declares := e.Declaration(use); return declares })
	return !own && (e.opensCUB[e.Node.ID] || e.Sees(i, e.Owners(e.Text(i), "cub")))
}

func (e *editor) fixCUBWidth(i, before int) {
	arguments, end, ok := e.TemplateArguments(i)
	if !ok || len(arguments) > before {
		return
	}
	added := ", 32"
	if len(arguments) < before {
		added = ", hipcub::WARP_" + strings.ToUpper(strings.TrimPrefix(e.Text(i), "Warp")) + "_DIRECT, 32"
	}
	e.insert(end, added)
	e.count("cub", 0)
}
