package change

import (
	"cmp"
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// findNeededHeaders lists the headers that the file got in passing from nvcc or from CUDA's own headers.
func (p *planner) findNeededHeaders() {
	p.Needs.Runtime = p.Needs.Runtime || p.needsRuntime()
	if p.OnlyRenames() || p.Node.Language == project.Other {
		return
	}
	table := p.Toolkit().Implied
	var headers []string
	for header, implied := range table {
		forHeaders := implied.ComesWithNVCC() && p.ReadsPlainUserOf(header)
		mayNeed := forHeaders || p.Has(implied.Names...)
		if !mayNeed || p.Gets(header) || slices.ContainsFunc(implied.Or, p.Gets) || slices.Contains(p.Needs.Headers, header) {
			continue
		}
		if hip, _ := p.Rules().HIPHeader(header); hip.Since <= p.Matrix().Newest && (forHeaders || p.usesImplied(implied)) {
			headers = append(headers, header)
		}
	}
	slices.SortFunc(headers, func(a, b string) int { return cmp.Or(table[a].Order-table[b].Order, cmp.Compare(a, b)) })
	p.Needs.Headers = append(p.Needs.Headers, headers...)
}

func (p *planner) usesImplied(implied rules.Implied) bool {
	for i := range p.Uses(implied.Names...) {
		switch {
		case p.IsForNVIDIA(p.BranchAt(i)) || p.IsOff(i):
		case implied.Namespace != "":
			if p.Qualifier(i) == implied.Namespace && p.Node.Language == project.CUDASource && p.mayChange(i) {
				return true
			}
		case !p.MeansToolkit(i):
		case implied.Through != nil:
			return p.Includes(implied.Through...)
		case p.UnderNVCC() && p.Is(i+1, "(") && (implied.OnDevice || !p.RunsOnlyOnDevice(i)):
			return true
		}
	}
	return false
}

func (p *planner) needsRuntime() bool {
	off := p.Node.Suppressions.Off
	if p.IsForNVIDIA(0) || len(off) > 0 && off[0].Start <= p.Span(0).Start && off[0].End >= p.Span(p.Len()-1).End {
		return false
	}
	if p.Node.Language == project.CUDASource {
		return p.UsesGPU() || len(p.Converted)+len(p.Needs.Parts) > 0
	}
	if !p.Node.HasCUDA {
		return false
	}
	// A bare compiler defines the platform's macro only in that header.
	if at := p.firstPlatformTest(); at >= 0 {
		return !p.includesRuntimeBefore(at)
	}
	// A header that no source here includes must stand by itself.
	if len(p.Node.Includers) > 0 || p.Node.Language == project.Other {
		return false
	}
	uses := slices.Collect(p.Uses(rules.Words().Language.BuiltIns...))
	launches, _ := p.Launches()
	for _, launch := range launches {
		uses = append(uses, launch.Open.First)
	}
	slices.Sort(uses)
	for _, i := range uses {
		if p.Node.IsTop(p.BranchAt(i)) && !p.InDirective(i) {
			return !p.includesRuntimeBefore(p.DirectivesBefore(i))
		}
	}
	return false
}

// firstPlatformTest returns the step of the first test of PlatformMacro that the converted file has, or -1.
func (p *planner) firstPlatformTest() int {
	for n, step := range p.Node.Steps {
		if slices.Contains(p.Node.ConditionIn(n, true), PlatformMacro) && !p.IsForNVIDIA(step.In) && !p.IsOff(p.Directives[n].First) {
			return n
		}
	}
	if len(p.forNVIDIA) > 0 {
		return p.DirectivesBefore(slices.MinFunc(p.forNVIDIA, func(a, b token.Range) int { return a.First - b.First }).First)
	}
	return -1
}

func (p *planner) includesRuntimeBefore(step int) bool {
	return slices.ContainsFunc(p.Node.Includes, func(edge units.Edge) bool {
		return edge.Step < step && edge.To == nil && p.Node.IsUnconditional(edge) && p.IncludeAfter(edge) == RuntimeHeader
	})
}
