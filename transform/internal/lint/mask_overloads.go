package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// A project may declare a masked intrinsic itself for two reasons: to stand in for HIP's, which excuses any mask,
// or to add a type of its own, which leaves the calls for other types to HIP.

// standIns lists the declarations of shuffles that may take a number: all but those that return a class.
var standIns = indexOfShuffles(func(f *syntax.File, d syntax.Declaration) bool { return !returnsClass(f, d) })

// forwardingEnds lists those that may take a narrow mask and not hand it on: they widen it, or do the work in another way.
var forwardingEnds = indexOfShuffles(func(f *syntax.File, d syntax.Declaration) bool {
	call, _ := f.Call(d.At)
	return d.IsMacro() || len(call.Arguments) == 0 || widthOfType(f.Texts(call.Arguments[0])) == wide ||
		!f.Is(call.Close+1, "{") || f.Find(f.Inside(call.Close+1), f.Text(d.At)) < 0
})

func indexOfShuffles(fits func(*syntax.File, syntax.Declaration) bool) *units.Index {
	return &units.Index{Build: func(f *syntax.File, add func(key, value string, token int)) {
		for i := range f.Uses(rules.Words().Warp.Masked...) {
			if d, declares := f.Declaration(i); declares && fits(f, d) {
				add(f.Text(i), "", i)
			}
		}
	}}
}

func returnsClass(f *syntax.File, d syntax.Declaration) bool {
	if d.IsMacro() || d.Type.Len() <= 0 || f.Find(d.Type, "auto", "decltype", "enable_if", "enable_if_t") >= 0 {
		return false
	}
	return f.Is(d.Type.Last, ">", ">>") || !isNumberType(f.Texts(d.Type)) && !isTemplateParameter(f, d.Type.Last)
}

func isTemplateParameter(f *syntax.File, i int) bool {
	d, ok := f.DeclarationOf(i)
	return ok && d.Form == syntax.TemplateParameter
}

func isNumberType(words []string) bool {
	return widthOfType(words) != unknownWidth || slices.Contains(words, "float") || slices.Contains(words, "double")
}

// unlessOverloaded excuses c where the call at token i may mean a declaration of the project's.
func (p *Pass) unlessOverloaded(c *Candidate, i int) *Candidate {
	name := strings.Clone(p.Text(i))
	var excuses *units.Index
	switch {
	case !strings.HasPrefix(name, "__shfl"):
		return c.UnlessDeclared(name)
	case p.shufflesNumber(i):
		excuses = standIns
	case p.Is(p.FunctionName(p.Function(i)), name): // if every overload hands its mask on, one of them hands it to HIP
		excuses = forwardingEnds
	default:
		return c.UnlessDeclared(name)
	}
	return c.OnlyIf(func(unit *units.Unit) matrix.Set {
		in, bindings := unit.Model.Matrix.ROCm, unit.Bindings(name)
		for _, binding := range bindings {
			if binding.IsMacro || binding.Sure != binding.Possible {
				in = in.Minus(binding.Possible)
			}
		}
		if len(bindings) > 0 {
			in = in.Minus(unit.Has(excuses, name))
		}
		return in
	})
}

// shufflesNumber reports whether the shuffle at token i moves a local of a built-in type.
func (p *Pass) shufflesNumber(i int) bool {
	call, _ := p.Call(i)
	if len(call.Arguments) < 2 || call.Arguments[1].Len() != 1 {
		return false
	}
	d, ok := p.DeclarationOf(call.Arguments[1].First)
	return ok && isNumberType(p.Texts(d.Type)) && !p.Is(d.Type.Last, ">", ">>")
}
