package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file has what the rules about warps share.

// onHardwareWidth reports whether the warp intrinsic or warpSize at i works on whole wavefronts.
func (p *Pass) onHardwareWidth(i int) bool {
	return (p.Changes.Untouched(i) || p.Warp() == project.WarpNative) && p.InCode(i) && !p.IsOwn(i)
}

// branchesOnWidth reports whether the function around token i asks which width it runs on, and so knows of both.
func (p *Pass) branchesOnWidth(i int) bool {
	const reach = 500
	for at := max(p.Function(i), i-reach, 0); at < i; at++ {
		if p.Is(at+1, "==", "!=", ">", "<=") && p.Is(at+2, "32", "64") && analysis.NamesWarpWidth(p.Text(at)) {
			return true
		}
	}
	return false
}

// constants is a [preproc.Env] of the values that a unit surely gives its names in some configurations.
type constants struct {
	unit *units.Unit
	in   matrix.Set
}

func (c constants) Macro(name string) (*preproc.Macro, preproc.Truth) {
	bindings := slices.DeleteFunc(slices.Clone(c.unit.Bindings(name)), func(b units.Binding) bool { return !b.Possible.Meets(c.in) })
	if len(bindings) == 0 && c.in.Meets(c.unit.Model.Matrix.Wide()) && (name == "warpSize" || name == "C10_WARP_SIZE") {
		return preproc.Value("64"), preproc.True
	}
	for _, b := range bindings {
		if !b.Sure.Meets(c.in) || b.Parameters != nil || !slices.Equal(b.Value, bindings[0].Value) {
			return nil, preproc.Unknown
		}
	}
	if len(bindings) == 0 && (name == "true" || name == "false") {
		return nil, preproc.False // which leaves the word to the parser
	}
	if len(bindings) == 0 {
		return nil, preproc.Unknown
	}
	return preproc.Value("(" + strings.Join(bindings[0].Value, " ") + ")"), preproc.True
}

func (constants) HasInclude(string) preproc.Truth { return preproc.Unknown }

// onWideTargets returns the configurations with 64 lanes in which an expression has a value that passes a test.
func onWideTargets(expression []string, test func(int64) bool) func(*units.Unit) matrix.Set {
	for i := range expression {
		expression[i] = strings.Clone(expression[i])
	}
	return func(unit *units.Unit) matrix.Set {
		in := unit.Model.Matrix.Wide()
		if value, ok := preproc.Integer(expression, constants{unit, in}); ok && test(value) {
			return in
		}
		return matrix.Set{}
	}
}
