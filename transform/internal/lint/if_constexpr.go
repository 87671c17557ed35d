package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// constantGuard is the condition of an `if constexpr`, and the value that a place under it needs.
type constantGuard struct {
	condition token.Range
	needs     bool
}

// unlessCompiledOut excuses c where an `if constexpr` discards token i. That is only for faults that show when
// templates are instantiated or code is generated: a discarded statement is still parsed, and its names looked up.
func (p *Pass) unlessCompiledOut(c *Candidate, i int) {
	for _, guard := range p.constantGuards(i) {
		words := p.appendConstant(nil, guard.condition, 0)
		for n := range words {
			words[n] = strings.Clone(words[n])
		}
		c.OnlyIf(func(unit *units.Unit) (in matrix.Set) {
			devices := unit.Model.Matrix.Device()
			for config := range unit.Model.Matrix.Configs {
				if !devices.Has(config) {
					continue
				}
				var one matrix.Set
				one.Add(config)
				if value, known := preproc.Integer(words, constants{unit, one}); !known || (value != 0) == guard.needs {
					in.Add(config)
				}
			}
			return in
		})
	}
}

// constantGuards returns the conditions that lead to token i, from the inside out.
func (p *Pass) constantGuards(i int) (guards []constantGuard) {
	const mostSteps = 400
	inElse := false // the next `if` is one whose else leads to i
	for at, steps := i-1, 0; at >= 0 && steps < mostSteps && p.Has("constexpr"); at, steps = at-1, steps+1 {
		switch open := p.Partner(at); {
		case p.Is(at, ")") && p.Is(open-1, "if", "constexpr"):
			if p.Is(open-1, "constexpr") && p.BranchAt(open) == p.BranchAt(i) {
				guards = append(guards, constantGuard{p.Inside(open), !inElse})
			}
			at, inElse = open, false
		case p.Is(at, "else") && !p.InDirective(at):
			if inElse = true; p.Is(at-1, "}") {
				at = p.Partner(at - 1)
			} else {
				at-- // past the semicolon of the first alternative
			}
		case p.Is(at, ")", "]") && open >= 0:
			at = open
		case p.Is(at, ";", "}"): // an earlier statement: go on before the block
			at, inElse = p.Outer(at), false
		}
	}
	return guards
}
