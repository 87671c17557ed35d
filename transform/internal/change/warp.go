package change

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// keepWarpMeaning converts what states a warp's width. The intrinsics are left to callHelpers.
func (p *planner) keepWarpMeaning() {
	switch p.Warp() {
	case project.Warp32:
		p.fixWarpSize()
		p.fixWarpSizeQueries()
		p.fixCUBWidths()
	case project.WarpNative:
		p.widenFullMasks()
	}
}

func (p *planner) useWarpSize(i int) {
	if len(p.Graph().Definitions("warp_size")) > 0 { // the project's macro would rewrite the helper's name
		p.add(token.At(i), Substitute{"32"})
	} else {
		p.useHelper(token.At(i), "hipshift::warp_size")
	}
}

func (p *planner) fixWarpSize() {
	for i := range p.Uses("warpSize") {
		if !p.mayChange(i) || !p.Shared(i) {
			continue
		}
		switch p.WarpSizeAt(i) {
		case analysis.BuiltInWarpSize:
			p.useWarpSize(i)
			p.count("device", 0)
		case analysis.DeviceProperty:
			// Its address cannot be wrapped, but `a & p.warpSize` takes none.
			if operand, ok := p.Operand(i); ok && (!p.Is(operand.First-1, "&") || p.Kind(operand.First-2) == token.Identifier) {
				p.add(operand, Wrap{p.needHelper(i, "hipshift::"+analysis.LogicalWarpSize).Name + "(", ")"})
				p.count("runtime", 0)
			}
		}
	}
}

func (p *planner) fixWarpSizeQueries() {
	warp := &rules.Words().Warp
	for i := range p.Uses(warp.SizeAttributes...) {
		if callee := p.Outer(i) - 1; p.mayConvert(i) && p.Shared(i) && p.Is(callee, warp.AttributeQueries...) && p.mayConvert(callee) {
			p.useHelper(token.At(callee), "hipshift::device_get_attribute")
			p.count("runtime", 0)
		}
	}
}

// widenFullMasks spells "every lane" so that it holds for any width.
func (p *planner) widenFullMasks() {
	for i := range p.Uses(rules.Words().Warp.Masked...) {
		if p.mayConvert(i) && p.Shared(i) && p.Is(i+1, "(") && p.Is(i+3, ",", ")") && analysis.IsFullMask(p.Text(i+2)) && p.mayChange(i+2) {
			p.useHelper(token.At(i+2), "hipshift::full_mask")
		}
	}
}
