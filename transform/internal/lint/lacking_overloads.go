package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// checkLackingOverloads is the part of call-signature that reads data/overloads.toml.
func (p *Pass) checkLackingOverloads() {
	tables := rules.Overloads()
	for n := range tables.Shapes {
		shape := &tables.Shapes[n]
		for name, counts := range shape.Plain {
			for i := range p.UsesInEitherSpelling(name) {
				p.checkShape(i, shape, counts, false)
			}
		}
		for name, counts := range shape.Returned {
			for i := range p.Uses(name) {
				p.checkShape(i, shape, counts, true)
			}
		}
	}
	for n := range tables.Arguments {
		for i := range p.UsesInEitherSpelling(tables.Arguments[n].Functions...) {
			p.checkArgument(i, &tables.Arguments[n])
		}
	}
	if p.UnderNVCC() || p.Node.Language == project.HIPSource {
		p.checkHostCalls()
	}
}

func (p *Pass) checkShape(i int, shape *rules.LackingShape, counts []int, returnsValue bool) {
	callee := i
	if _, end, ok := p.TemplateArguments(i); ok {
		callee = p.IndexAt(end)
	}
	call, ok := p.Call(callee)
	// The form that takes a pointer may name its type too.
	if !ok || returnsValue != (callee != i && !p.Is(call.Open+1, "&")) || !slices.Contains(counts, len(call.Arguments)) || !p.MeansToolkit(i) {
		return
	}
	last := call.Close - 1
	if after, _ := p.Changes.After(last); !returnsValue && p.IsBoundaryMode(last) && (after == "" || p.Ported() && strings.HasSuffix(after, "BoundaryModeClamp")) {
		return // conversion removes the mode, or it has a finding of its own
	}
	after, _ := p.Changes.After(i)
	p.Report(token.At(i), fmt.Sprintf("HIP has no %s %s", after, shape.What), shape.Help).UnlessDeclared(p.Text(i), after)
}

func (p *Pass) checkArgument(i int, lacking *rules.LackingArgument) {
	call, _ := p.Call(i)
	if len(call.Arguments) < lacking.FromEnd || !p.MeansToolkit(i) {
		return
	}
	argument := call.Arguments[len(call.Arguments)-lacking.FromEnd]
	written, _ := p.Changes.After(argument.First)
	isConstant := slices.ContainsFunc(lacking.Constants, func(prefix string) bool { return strings.HasPrefix(written, prefix) })
	if !isConstant && !p.namesOneOf(p.TypeOfVariableAt(argument.First), lacking.Types) {
		return
	}
	after, _ := p.Changes.After(i)
	if strings.HasPrefix(after, compat.Namespace+"::") {
		return
	}
	c := p.Report(token.At(i), after+" "+lacking.What, lacking.Help).UnlessDeclared(p.Text(i), after)
	if !p.Ported() { // conversion asks older releases for the newer interface
		c.Configs = p.Matrix().Since(lacking.Since)
	}
	if lacking.Compiles {
		c.Severity = source.Warning
	}
}

// namesOneOf reports whether some words have one of some CUDA names, in either spelling.
func (p *Pass) namesOneOf(words, cudaNames []string) bool {
	return len(words) > 0 && slices.ContainsFunc(cudaNames, func(cuda string) bool {
		name, _ := p.Rules().Name(cuda)
		return slices.Contains(words, cuda) || slices.Contains(words, name.HIP)
	})
}

func (p *Pass) checkHostCalls() {
	deviceOnly := &rules.Overloads().DeviceOnly
	report := func(i int, cuda string) {
		if p.Is(i+1, "(") && p.Function(i) >= 0 && !p.InDirective(i) && p.SpaceOf(i) == syntax.Host {
			p.Report(token.At(i), "on ROCm only device code can call "+cuda, "compute it in a kernel, or with plain C++ on the host").UnlessDeclared(cuda)
		}
	}
	for i := range p.Uses(deviceOnly.Functions...) {
		if p.Changes.Untouched(i) && p.MeansToolkit(i) {
			report(i, p.Text(i))
		}
	}
	for i := range p.Uses(deviceOnly.Helpers...) {
		if !p.Changes.Untouched(i) {
			report(i, p.Text(i))
		}
	}
	for i := range p.Uses(compat.Namespace) { // an earlier run wrote these
		if _, ok := analysis.HelperAt(p.File.File, i+2); ok && slices.Contains(deviceOnly.Helpers, "__"+p.Text(i+2)) {
			report(i+2, "__"+p.Text(i+2))
		}
	}
}

// checkLackingFields is the part of cuda-only-name that reads data/overloads.toml.
func (p *Pass) checkLackingFields() {
	for _, fields := range rules.Overloads().Fields {
		for i := range p.Uses(fields.Names...) {
			if !p.IsMember(i) || !p.namesOneOf(p.TypeOfVariableAt(p.startOfAccess(i)), fields.Types) {
				continue
			}
			c := p.Report(token.At(i), "HIP's form of this struct has no field "+p.Text(i), cmp.Or(fields.Help, guardIt)).UnlessDeclared(slices.Clone(fields.Types)...)
			if fields.Since != 0 {
				c.Message += " before ROCm " + fields.Since.String()
				c.Configs = p.Matrix().Lacking(rules.Lifetime{Since: fields.Since})
			}
		}
	}
}

// startOfAccess returns the a of a[n].b->c, from the c.
func (p *Pass) startOfAccess(i int) int {
	const deepest = 4
	for step := 0; step < deepest && p.IsMember(i); step++ {
		if i -= 2; p.Is(i, "]") {
			i = p.Partner(i) - 1
		}
	}
	return i
}
