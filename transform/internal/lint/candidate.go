package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Candidate is a finding that holds if a build reads its place.
type Candidate struct {
	source.Finding
	Branch  preproc.Branch
	Configs matrix.Set // those in which it is a fault
	Macro   string     // the macro whose body it is in; a build must also expand that
	// Holds, if set, returns the configurations in which the rest of a unit leaves it a fault.
	Holds func(*units.Unit) matrix.Set
	// These name a library. A finding about its header Explains the library, and the candidates for its names in
	// that file are ExplainedBy it. They are then left out, since they fail only because the header does.
	Explains, ExplainedBy string
	// OnProject is set if files that its unit does not read have a say in it, through the way that its file is converted.
	OnProject bool
	// OnHeaders is the same for the files that its own includes.
	OnHeaders bool
	// Fact, if set, makes it no finding but a fact of this name; see [Pass.Export].
	Fact string
	// IsPossible is set for a fact that counts even if an unknown macro may keep the build from its place.
	IsPossible bool

	file       *units.File
	converting bool
	// keepsCUDAName is set if it is about a name that stays as it is, which a declaration that is renamed does not help.
	keepsCUDAName bool
	token         int
}

// UnlessDeclared excuses c where the unit declares one of the names itself.
func (c *Candidate) UnlessDeclared(names ...string) *Candidate {
	for i := range names {
		names[i] = strings.Clone(names[i])
	}
	return c.OnlyIf(func(unit *units.Unit) matrix.Set {
		in := unit.Model.Matrix.ROCm
		for _, name := range names {
			for _, binding := range unit.Bindings(name) {
				// Analysis knows where members are visible. But it does not know where a macro is used,
				// nor the members of a forced include, which may be a project's aliases.
				isAlias := slices.ContainsFunc(slices.Concat(binding.Type, binding.Value), units.LooksLikeHIP)
				isVisible := binding.MemberIn == nil || c.Macro != "" || binding.MemberIn != c.file && !c.converting && isAlias
				if isVisible && (!binding.Renamed || !c.keepsCUDAName) {
					in = in.Minus(binding.Possible)
				}
			}
		}
		return in
	})
}

// AsPossible makes a fact count wherever a build may read it, whatever becomes of the macro that it is in.
func (c *Candidate) AsPossible() { c.IsPossible, c.Macro, c.Holds = true, "", nil }

// asRaw marks a candidate, which may be nil, as found in the raw view of its file. That does not see the members in headers.
func (c *Candidate) asRaw() *Candidate {
	if c != nil {
		c.converting = false
	}
	return c
}

// OnlyIf adds a test of the unit. The test runs after the file's text is dropped, so it must not
// refer to the pass, and the words that it keeps must be cloned: they are slices of that text.
func (c *Candidate) OnlyIf(holds func(*units.Unit) matrix.Set) *Candidate {
	if earlier := c.Holds; earlier != nil {
		c.Holds = func(unit *units.Unit) matrix.Set { return earlier(unit).And(holds(unit)) }
	} else {
		c.Holds = holds
	}
	return c
}

// alsoReads returns a test for the configurations in which a unit reads token i too.
func (p *Pass) alsoReads(i int) func(*units.Unit) matrix.Set {
	file, branch, converting := p.Node, p.BranchAt(i), p.Ported() || p.Workspace().NamesHipshift()
	return func(unit *units.Unit) matrix.Set {
		if converting { // so that check finds what convert does
			return unit.Reads(file, branch).Possible
		}
		return unit.Reads(file, branch).Sure
	}
}

// expandsTo returns a test for the configurations in which a unit surely gives a macro a body that fits.
func expandsTo(macro string, fits func(body []string) bool) func(*units.Unit) matrix.Set {
	return func(unit *units.Unit) (in matrix.Set) {
		for _, binding := range unit.Bindings(macro) {
			if binding.IsMacro && fits(binding.Value) {
				in = in.Or(binding.Sure)
			}
		}
		return in
	}
}

// unlessDiscarded excuses a place in the argument of a macro that drops, quotes or pastes that argument.
func (p *Pass) unlessDiscarded(c *Candidate, i int) {
	const outermost, reach = 4, 2000
	for level, open := 0, p.Outer(i); level < outermost && p.Is(open, "(") && i-open <= reach; level, open = level+1, p.Outer(open) {
		if len(p.Graph().Definitions(p.Text(open-1))) == 0 || p.InDirective(open) && p.Is(open-2, "define") {
			continue
		}
		macro, argument := strings.Clone(p.Text(open-1)), 0
		for at := open + 1; at < i; at = max(at, p.Partner(at)) + 1 {
			if p.Is(at, ",") {
				argument++
			}
		}
		isFirst, isLast := i == open+1 || p.Outer(i) == open && p.Is(i-1, ","), p.Outer(i) == open && p.Is(i+1, ",", ")")
		c.OnlyIf(func(unit *units.Unit) matrix.Set {
			in := unit.Model.Matrix.ROCm
			for _, binding := range unit.Bindings(macro) {
				if len(binding.Parameters) > 0 && !passesOn(binding.Value, binding.Parameters[min(argument, len(binding.Parameters)-1)], isFirst, isLast) {
					in = in.Minus(binding.Sure)
				}
			}
			return in
		})
	}
}

// passesOn reports whether a macro's body has a token of an argument as it is. Pasting changes only the first or the last one.
func passesOn(body []string, parameter string, isFirst, isLast bool) bool {
	for n, word := range body {
		if word == "__VA_ARGS__" && parameter == "..." {
			return true
		}
		quoted := n > 0 && body[n-1] == "#"
		pasted := isFirst && n > 0 && body[n-1] == "##" || isLast && n+1 < len(body) && body[n+1] == "##"
		if word == parameter && !quoted && !pasted {
			return true
		}
	}
	return false
}
