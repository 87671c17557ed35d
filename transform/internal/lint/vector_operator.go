package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "vector-operator",
		Severity: source.Error,
		Summary:  "The project's operator on float3 or its kin is ambiguous with HIP's own.",
		Why: `CUDA's vector types have no operators, so projects write them. HIP's have them, and for +=, -=, *=, /=, * and / on two vectors
neither is the better match for a __host__ __device__ function of the project's.

There is a finding only if a source applies the operator to variables whose types are written out.
` + "`convert`" + ` makes the project's operator win.`,
		Bad: `__host__ __device__ inline void operator+=(float2 &a, float2 b) { a.x += b.x; a.y += b.y; }
__global__ void gather(float2 *p) { p[0] += p[1]; }`,
		Good: `#ifndef __HIPCC__
__host__ __device__ inline void operator+=(float2 &a, float2 b) { a.x += b.x; a.y += b.y; }
#endif
__global__ void gather(float2 *p) { p[0] += p[1]; }`,
	},
	Cue:   onlyGPUCode,
	Check: checkVectorOperators,
})

func checkVectorOperators(p *Pass) {
	if p.Ported() || !p.Has("operator") {
		return
	}
	for i := range p.Uses("operator") {
		if !p.Is(i+1, rules.Words().Language.TiedOperators...) || !p.Is(i+2, "(") || p.InDirective(i) {
			continue
		}
		vector := p.vectorOfBothParameters(i + 2)
		if vector == "" || !p.isFreeOnBothSides(i) {
			continue
		}
		applied := p.Text(i+1) + vector
		c := p.Report(token.Range{First: i, Last: i + 1}, "HIP has its own "+p.Text(i+1)+" for "+vector+", so each use is ambiguous",
			"put it under #ifndef __HIPCC__ if it works on each component, as HIP's does; otherwise make it a function with a name")
		c.UnlessDeclared(vector).OnlyIf(func(unit *units.Unit) matrix.Set { return unit.Has(appliedOperators, applied) })
		c.Configs = p.Matrix().Device()
	}
}

// vectorOfBothParameters returns the vector type that both parameters have, if the second takes a constant.
func (p *Pass) vectorOfBothParameters(open int) string {
	if p.Find(p.Inside(open), rules.Words().Language.VectorTypes...) < 0 {
		return ""
	}
	parameters := p.Split(p.Inside(open))
	if len(parameters) != 2 || p.Find(p.Inside(open), "<", "*", "::", "volatile", "&&") >= 0 {
		return ""
	}
	left, right := p.Find(parameters[0], rules.Words().Language.VectorTypes...), p.Find(parameters[1], rules.Words().Language.VectorTypes...)
	if left < 0 || p.Text(left) != p.Text(right) || p.Find(parameters[1], "&") >= 0 && p.Find(parameters[1], "const") < 0 || p.IsOwn(left) {
		return ""
	}
	return rules.Words().Language.VectorTypes[slices.Index(rules.Words().Language.VectorTypes, p.Text(left))] // which outlives the file's text
}

// isFreeOnBothSides reports whether the operator at token i is no member and no template, and is for the host and the device.
// One for a single side wins there over HIP's, which is for both.
func (p *Pass) isFreeOnBothSides(i int) bool {
	statement, ok := p.Statement(i)
	if !ok || p.Qualifier(i) != "" || p.Block(p.Outer(i)).Kind != syntax.Namespace {
		return false
	}
	head := p.Texts(token.Range{First: statement.First, Last: i})
	says := func(qualifier string) bool {
		return slices.ContainsFunc(head, func(word string) bool {
			return word == qualifier || slices.ContainsFunc(p.Graph().Definitions(word), func(m *preproc.Macro) bool { return slices.Contains(m.Body(), qualifier) })
		})
	}
	return !slices.Contains(head, "template") && !slices.Contains(head, "enable_if") && says("__host__") && says("__device__")
}

// appliedOperators lists the uses of an operator on two vectors of one type, under a key such as "+=float3".
var appliedOperators = &units.Index{Build: func(f *syntax.File, add func(key, value string, token int)) {
	if !f.Has(rules.Words().Language.VectorTypes...) {
		return
	}
	for i := range f.Len() {
		if f.Kind(i) != token.Punctuator || !f.Is(i, rules.Words().Language.TiedOperators...) || f.InDirective(i) || f.Kind(i+1) != token.Identifier {
			continue
		}
		left := i - 1
		if f.Is(left, "]") {
			left = f.Partner(left) - 1
		}
		if vector := vectorTypeOf(f, left); vector != "" && vector == vectorTypeOf(f, i+1) && !f.Is(left-1, "/", "*", "%", ")") {
			add(f.Text(i)+vector, "", i)
		}
	}
}}

// vectorTypeOf returns the vector type of the operand that starts at token i: a local, an element of one, or a call of make_float2 or its kin.
func vectorTypeOf(f *syntax.File, i int) string {
	end := i
	if f.Is(i+1, "[", "(") {
		end = f.Partner(i + 1)
	}
	if f.Kind(i) != token.Identifier || f.IsMember(i) || f.Is(end+1, ".", "->", "[", "(") {
		return ""
	}
	if made, ok := strings.CutPrefix(f.Text(i), "make_"); ok && analysis.IsVectorType(made) {
		return made
	}
	d, ok := f.DeclarationOf(i)
	if !ok || f.Is(i+1, "(") || !analysis.IsVectorType(f.Text(d.Type.Last)) || d.Type.Len() != 1 {
		return ""
	}
	isArray := f.Is(d.At+1, "[") || f.Is(d.At-1, "*") || f.Is(d.At-2, "*") && f.Is(d.At-1, "const", "__restrict__", "__restrict")
	if isArray != f.Is(i+1, "[") {
		return ""
	}
	return f.Text(d.Type.Last)
}
