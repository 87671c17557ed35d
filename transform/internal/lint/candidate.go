package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Candidate is a finding that holds if a build reads its place.
type Candidate struct {
	source.Finding
	Branch  preproc.Branch
	Configs units.Set // those in which it is a fault
	Macro   string    // the macro whose body it is in; a build must also expand that
	// Holds, if set, returns the configurations in which the rest of a unit leaves it a fault.
	Holds func(*units.Unit) units.Set
	// Explains is the library whose names in this file fail only for this finding's sake.
	Explains string
}

// Report adds a candidate that is a fault in every ROCm configuration, for the caller to narrow.
func (p *Pass) Report(rule *source.Rule, at token.Range, message, help string) *Candidate {
	c := &Candidate{
		Finding: p.Source.Finding(rule, p.SpanOf(at), message, help),
		Branch:  p.Node.BranchAt(p.File.File, at.First),
		Configs: p.Matrix.ROCm,
	}
	if p.InDirective(at.First) {
		if step := p.Node.Steps[p.DirectivesBefore(at.First)]; step.Op == preproc.Define {
			c.Macro = step.Operand
		}
	}
	p.Candidates = append(p.Candidates, c)
	return c
}

// UnlessDeclared excuses c where the unit declares one of the names itself.
func (c *Candidate) UnlessDeclared(names ...string) *Candidate {
	for i := range names {
		names[i] = strings.Clone(names[i])
	}
	return c.OnlyIf(func(unit *units.Unit) units.Set {
		in := unit.Model.Matrix.ROCm
		for _, name := range names {
			in = in.Minus(unit.Declares(name))
		}
		return in
	})
}

// OnlyIf adds a test of the unit. It outlives the pass, so it must not refer to it,
// and clones the words that it keeps: they are slices of the file's text.
func (c *Candidate) OnlyIf(holds func(*units.Unit) units.Set) *Candidate {
	if earlier := c.Holds; earlier != nil {
		c.Holds = func(unit *units.Unit) units.Set { return earlier(unit).And(holds(unit)) }
	} else {
		c.Holds = holds
	}
	return c
}

// reads returns a test for the configurations in which a unit reads token i too.
func (p *Pass) reads(i int) func(*units.Unit) units.Set {
	file, branch, porting := p.Node, p.Node.BranchAt(p.File.File, i), p.Porting()
	return func(unit *units.Unit) (in units.Set) {
		for _, visit := range unit.Visits {
			if visit.File == file && porting {
				in = in.Or(visit.Branches[branch].Possible)
			} else if visit.File == file {
				in = in.Or(visit.Branches[branch].Sure)
			}
		}
		return in
	}
}

// expandsTo returns a test for the configurations in which a unit surely gives a macro a body that fits.
func expandsTo(macro string, fits func(body []string) bool) func(*units.Unit) units.Set {
	return func(unit *units.Unit) (in units.Set) {
		for _, binding := range unit.Bindings(macro) {
			if binding.IsMacro && fits(binding.Value) {
				in = in.Or(binding.Sure)
			}
		}
		return in
	}
}
