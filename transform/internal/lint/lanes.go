package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file has what the rules about warps share.

// MaskedIntrinsics take a lane mask as their first argument.
var MaskedIntrinsics = []string{
	"__shfl_sync", "__shfl_up_sync", "__shfl_down_sync", "__shfl_xor_sync", "__ballot_sync", "__any_sync", "__all_sync",
	"__match_any_sync", "__match_all_sync", "__reduce_add_sync", "__reduce_min_sync", "__reduce_max_sync",
	"__reduce_and_sync", "__reduce_or_sync", "__reduce_xor_sync", "__syncwarp",
}

// NamesWarpWidth reports whether a constant is named like the number of lanes in a warp.
func NamesWarpWidth(name string) bool {
	if !units.NamesLanes(name) {
		return false
	}
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	return !strings.Contains(name, "emulat") && !strings.Contains(name, "logical") && !strings.Contains(name, "subwarp") && (name == "warp" ||
		slices.ContainsFunc([]string{"warpsize", "warpwidth", "warpthreads", "threadsperwarp", "wavesize", "wavefrontsize"},
			func(ending string) bool { return strings.HasSuffix(name, ending) }))
}

// onHardwareWidth reports whether the warp intrinsic or warpSize at i works on whole wavefronts.
func (p *Pass) onHardwareWidth(i int) bool {
	return (p.Untouched(i) || p.Warp == project.WarpNative) && p.InCode(i) && !p.IsOwn(i)
}

// branchesOnWidth reports whether the function around token i asks which width it runs on, and so knows of both.
func (p *Pass) branchesOnWidth(i int) bool {
	const reach = 500
	for at := max(p.Function(i), i-reach, 0); at < i; at++ {
		if p.Is(at+1, "==", "!=", ">", "<=") && p.Is(at+2, "32", "64") && NamesWarpWidth(p.Text(at)) {
			return true
		}
	}
	return false
}

// IsFullMask reports whether a literal has all of 32 bits set.
func IsFullMask(literal string) bool {
	digits := strings.TrimRight(literal, "uU")
	return strings.EqualFold(digits, "0xffffffff") || digits == "4294967295"
}

// constants is a [preproc.Env] of the values that a unit surely gives its names in some configurations.
type constants struct {
	unit *units.Unit
	in   units.Set
}

func (c constants) Macro(name string) (*preproc.Macro, preproc.Truth) {
	bindings := slices.DeleteFunc(slices.Clone(c.unit.Bindings(name)), func(b units.Binding) bool { return !b.Possible.Meets(c.in) })
	if len(bindings) == 0 && (name == "warpSize" || name == "C10_WARP_SIZE") {
		return preproc.Value("64"), preproc.True
	}
	for _, b := range bindings {
		if !b.Sure.Meets(c.in) || b.Parameters != nil || !slices.Equal(b.Value, bindings[0].Value) {
			return nil, preproc.Unknown
		}
	}
	if len(bindings) == 0 {
		return nil, preproc.Unknown
	}
	return preproc.Value("(" + strings.Join(bindings[0].Value, " ") + ")"), preproc.True
}

func (constants) HasInclude(string) preproc.Truth { return preproc.Unknown }

// onWideTargets returns the configurations with 64 lanes in which an expression has a value that passes a test.
func onWideTargets(expression []string, test func(int64) bool) func(*units.Unit) units.Set {
	for i := range expression {
		expression[i] = strings.Clone(expression[i])
	}
	return func(unit *units.Unit) units.Set {
		in := unit.Model.Matrix.Wide()
		if value, ok := preproc.Integer(expression, constants{unit, in}); ok && test(value) {
			return in
		}
		return units.Set{}
	}
}
