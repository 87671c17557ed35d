package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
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
	if !build.NamesLanes(name) {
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

func isFullMask(literal string) bool {
	return strings.EqualFold(strings.TrimRight(literal, "uU"), "0xffffffff")
}

// width is the size of an integer, as far as words show it.
type width uint8

const (
	unknownWidth width = iota
	narrow             // 32 bits or fewer
	wide
)

func widthOfType(words []string) width {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return word == "const" || word == "constexpr" || word == "static" || word == "std" || word == "::"
	})
	if slices.ContainsFunc(words, func(word string) bool { return word == "long" || strings.Contains(word, "64") }) {
		return wide
	}
	if len(words) > 0 && slices.Contains([]string{"int", "unsigned", "uint", "uint32_t", "int32_t", "uint32", "u32", "short", "uint16_t"}, words[len(words)-1]) {
		return narrow
	}
	return unknownWidth
}

// widthOfValue knows literals, alone or under a cast, a sign or a complement.
func widthOfValue(words []string) width {
	for len(words) > 1 && (words[0] == "-" || words[0] == "~" || words[0] == "(" && slices.Index(words, ")") == len(words)-1) {
		if words[0] == "(" {
			words = words[:len(words)-1]
		}
		words = words[1:]
	}
	switch open, shift := slices.Index(words, "("), slices.IndexFunc(words, func(word string) bool { return word == "<<" || word == ">>" }); {
	case len(words) == 1 && (words[0] == "UINT_MAX" || words[0] == "UINT32_MAX"):
		return narrow
	case shift == 1 && len(words) == 3: // a shift has the type of its left side
		return widthOfValue(words[:1])
	case shift == 2 && open == 0 && slices.Equal(words[len(words)-3:], []string{")", "-", "1"}):
		return widthOfValue(words[1:2])
	case len(words) == 1:
		digits := strings.TrimRight(words[0], "uUlL")
		value, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
		switch suffix := strings.ToLower(words[0][len(digits):]); {
		case err != nil:
			return unknownWidth
		case strings.Contains(suffix, "l") || value>>32 != 0 || value>>31 != 0 && suffix == "" && digits[0] != '0':
			return wide
		}
		return narrow
	case open == 0 && slices.Index(words, ")") > 0 && len(words)-slices.Index(words, ")") <= 3: // (unsigned)-1
		return widthOfType(words[1:slices.Index(words, ")")])
	case open > 2 && words[0] == "static_cast" && slices.Index(words, ")") == len(words)-1:
		return widthOfType(words[2 : open-1])
	case open > 0 && slices.Index(words, ")") == len(words)-1: // uint32_t(-1)
		return widthOfType(words[:open])
	}
	return unknownWidth
}

func widthOfDeclared(typeWords, valueWords []string) width {
	if len(typeWords) == 0 || slices.Contains(typeWords, "auto") {
		return widthOfValue(valueWords)
	}
	return widthOfType(typeWords)
}

// constants is a [preproc.Env] of the values that a unit surely gives its names in some configurations.
type constants struct {
	unit *build.Unit
	in   build.Set
}

func (c constants) Macro(name string) (*preproc.Macro, preproc.Truth) {
	bindings := slices.DeleteFunc(slices.Clone(c.unit.Bindings(name)), func(b build.Binding) bool { return !b.Possible.Meets(c.in) })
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
func onWideTargets(expression []string, test func(int64) bool) func(*build.Unit) build.Set {
	for i := range expression {
		expression[i] = strings.Clone(expression[i])
	}
	return func(unit *build.Unit) build.Set {
		in := unit.Model.Matrix.Wide()
		if value, ok := preproc.Integer(expression, constants{unit, in}); ok && test(value) {
			return in
		}
		return build.Set{}
	}
}
