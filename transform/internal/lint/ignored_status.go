package lint

import (
	"path"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "ignored-status",
		Severity: source.Error,
		Summary:  "A call drops its hipError_t, in a build that makes errors of warnings.",
		Why: `Since C++17, which is hipcc's default, hipError_t is [[nodiscard]], and cudaError_t is not. So a bare call
is fine for nvcc, and fails to compile under -Werror on ROCm.

The rule is on only with warnings_are_errors = true in hipshift.toml.`,
		Bad:  `void finish() { hipDeviceSynchronize(); }`,
		Good: `void finish() { (void)hipDeviceSynchronize(); }`,
	},
	Applies: OnlyInCheck,
	Cue:     namesHIP,
	Check:   checkIgnoredStatus,
})

func checkIgnoredStatus(p *Pass) {
	if !p.Config().WarningsAreErrors {
		return
	}
	for _, word := range p.Node.Notable {
		for i := range p.Uses(word) {
			if hip, _ := p.Changes.After(i); p.isWholeStatement(i) && !p.Changes.Wraps(i) && rules.ReturnsStatus(hip) && !p.IsOwn(i) {
				p.Report(token.At(i), "this drops the result of "+hip+", which -Werror does not allow on ROCm", "test the result, or cast it to void").
					UnlessDeclared(word).OnlyIf(isCPlusPlus)
			}
		}
	}
}

// isWholeStatement reports whether the name at i is called, and nothing takes the result.
func (p *Pass) isWholeStatement(i int) bool {
	call, ok := p.Call(i)
	if !ok || !p.Is(call.Close+1, ";") || p.Function(i) < 0 || !p.Is(p.Outer(i), "{") {
		return false
	}
	before := i - 1
	for p.Kind(before) == token.DirectiveEnd {
		directive, _ := p.DirectiveOf(before)
		before = directive.First - 1
	}
	return p.Is(before, ";", "{", "}", "else") || p.Is(before, ")") && p.Is(p.Partner(before)-1, "if", "for", "while")
}

// isCPlusPlus leaves out C, for which HIP has no such attribute.
func isCPlusPlus(unit *units.Unit) (in matrix.Set) {
	if path.Ext(unit.Source.Path) == ".c" {
		return in
	}
	return unit.Model.Matrix.ROCm
}
