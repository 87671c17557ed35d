package rewrite

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var warpSizeAttributes = []string{"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"}

// keepWarpMeaning converts what states a warp's width. The intrinsics are left to callHelpers.
func (e *editor) keepWarpMeaning() {
	switch e.Width {
	case project.Warp32:
		e.reportOwnWidth()
		e.fixWarpSize()
		e.fixWarpSizeQueries()
		e.fixCUBWidths()
	case project.WarpNative:
		e.widenFullMasks()
	}
}

func (e *editor) reportOwnWidth() {
	if e.Node.Traits&PicksWarpWidth == 0 {
		return
	}
	for _, word := range e.Node.Notable {
		if !lint.NamesWarpWidth(word) {
			continue
		}
		for i := range e.Uses(word) {
			if _, declares := e.Declaration(i); declares && !e.Shared(i) {
				e.Report(lint.MixedWarpWidth, lint.At(i), "this gives ROCm a warp width of its own, while the conversion keeps warps of 32",
					"make it 32, or convert this program with --warp native")
				return
			}
		}
	}
}

func (e *editor) warpSize(i int) string {
	if len(e.Graph.Definitions("warp_size")) > 0 { // the project's macro would rewrite the helper's name
		return "32"
	}
	return e.helper(i, "hipshift::warp_size")
}

func (e *editor) fixWarpSize() {
	for i := range e.Uses("warpSize") {
		switch {
		case !e.free(i) || !e.Shared(i) || !e.InCode(i):
		case e.namesMember(i):
			e.reportHardwareWidth(i)
		case e.MeansToolkit(i):
			if e.usesCUDA[e.Node.ID] || e.Node.Language != project.HostSource {
				e.replace(lint.At(i), e.warpSize(i))
				e.count("device", 0)
			}
		case e.IsMember(i) && !e.Is(i+1, "=", "(", "+=", "-=", "*=", "/=", "++", "--") && e.usesCUDA[e.Node.ID]:
			e.fixWarpSizeProperty(i)
		}
	}
}

// namesMember reports whether token i is the argument of a macro that puts a parameter after a dot.
func (e *editor) namesMember(i int) bool {
	return e.Is(i-1, "(", ",") && e.Is(i+1, ")", ",") && slices.ContainsFunc(e.Graph.Definitions(e.Text(e.Outer(i)-1)), func(macro *preproc.Macro) bool {
		for n, word := range macro.Body() {
			if n > 0 && slices.Contains(macro.Parameters(), word) && (macro.Body()[n-1] == "." || macro.Body()[n-1] == "->") {
				return true
			}
		}
		return false
	})
}

func (e *editor) fixWarpSizeProperty(i int) {
	const helper = "logical_warp_size"
	operand, ok := e.Operand(i)
	switch {
	case e.Is(e.Outer(i)-1, helper):
	case ok && !e.Is(operand.First-1, "&") || ok && e.Kind(operand.First-2) == token.Identifier:
		e.wrap(operand, e.helper(i, "hipshift::"+helper)+"(", ")")
		e.count("runtime", 0)
	default:
		e.reportHardwareWidth(i)
	}
}

func (e *editor) reportHardwareWidth(i int) {
	e.Report(lint.MixedWarpWidth, lint.At(i), "this gives the hardware's width, which may be 64, while the kernels keep warps of 32", "use 32 here")
}

func (e *editor) fixWarpSizeQueries() {
	for i := range e.Uses(warpSizeAttributes...) {
		switch callee := e.Outer(i) - 1; {
		case !e.mine(i) || !e.Shared(i) || e.Is(i-1, "case"):
		case e.Is(callee, "cudaDeviceGetAttribute", "cuDeviceGetAttribute") && e.mine(callee):
			e.useHelper(callee, "hipshift::device_get_attribute", "runtime")
		default:
			e.reportHardwareWidth(i)
		}
	}
}

// widenFullMasks spells "every lane" so that it holds for any width.
func (e *editor) widenFullMasks() {
	for i := range e.Uses(lint.MaskedIntrinsics...) {
		if e.mine(i) && e.Shared(i) && e.Is(i+1, "(") && e.Is(i+3, ",", ")") && lint.IsFullMask(e.Text(i+2)) {
			e.replace(lint.At(i+2), e.helper(i, "hipshift::full_mask"))
		}
	}
}
