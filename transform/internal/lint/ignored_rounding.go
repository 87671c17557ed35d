package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "ignored-rounding",
		Severity: source.Warning,
		Summary:  "A function names a rounding that HIP's does not keep.",
		Why: `HIP's conversions from half to an integer all cut the fraction off, and those from an integer to half all round to nearest,
whatever their names say. Its __fmul_rn, __fadd_rn and their kin are plain operators, so the compiler fuses a product with a sum, which
CUDA promises never to do. That is reported where the two meet in one expression, and no pragma can stop it inside HIP's functions.

` + "`convert`" + ` calls helpers with CUDA's results, so this is for other converters. Build with -ffp-contract=off, or write the operators under the pragma.`,
		Bad: `__device__ float residual(float a, float b, float c) { return __fadd_rn(__fmul_rn(a, b), c); }`,
		Good: `__device__ float residual(float a, float b, float c) {
#ifdef __HIP_PLATFORM_AMD__
#pragma clang fp contract(off)
  return a * b + c;
#else
  return __fadd_rn(__fmul_rn(a, b), c);
#endif
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkIgnoredRounding,
})

func checkIgnoredRounding(p *Pass) {
	values := &rules.Words().Values
	for _, word := range p.Node.Notable {
		if helper, _ := compat.Replacement(word); helper.Differs && helper.Part.Name == "half" {
			p.checkHalfConversion(word)
		}
	}
	for i := range p.unconvertedCalls(values.UnfusedProducts...) {
		if p.isAddend(p.aroundCall(i)) {
			p.reportFusion(i)
		}
	}
	for i := range p.unconvertedCalls(values.UnfusedSums...) {
		if call, ok := p.Call(i); ok && slices.ContainsFunc(call.Arguments, p.isPlainProduct) {
			p.reportFusion(i)
		}
	}
}

func (p *Pass) checkHalfConversion(name string) {
	integer, fromHalf := strings.CutPrefix(name, "__half2")
	for i := range p.unconvertedCalls(name) {
		switch {
		case fromHalf && !strings.HasSuffix(name, "_rz") && !p.Is(i+2, rules.Words().Values.WholeHalves...) && !isFloorOfUnsigned(integer):
			viaFloat := strings.Replace(integer, "short", "int", 1)
			p.Report(token.At(i), "HIP's "+name+" cuts the fraction off", "write __float2"+viaFloat+"(__half2float(...))").UnlessDeclared(name)
		case !fromHalf && !strings.HasPrefix(name, "__float"):
			p.Report(token.At(i), "HIP's "+name+" rounds to the nearest half", "write __float2half"+name[len(name)-len("_rz"):]+"(float(...))").UnlessDeclared(name)
		}
	}
}

// isFloorOfUnsigned reports whether a conversion such as uint_rd rounds every value in its range toward zero anyway.
func isFloorOfUnsigned(conversion string) bool {
	return strings.HasPrefix(conversion, "u") && strings.HasSuffix(conversion, "_rd")
}

// isAddend reports whether the first of some nodes is added to or subtracted from something.
func (p *Pass) isAddend(nodes []syntax.Node) bool {
	for len(nodes) > 1 && (nodes[1].Kind == "parenthesized_expression" || nodes[1].Kind == "unary_expression") {
		nodes = nodes[1:]
	}
	if len(nodes) < 2 {
		return false
	}
	operator, _ := p.operatorBeside(nodes[0], nodes[1])
	return slices.Contains([]string{"+", "-", "+=", "-="}, operator) ||
		nodes[1].Kind == "argument_list" && p.Is(nodes[1].Tokens.First-1, rules.Words().Values.UnfusedSums...)
}

func (p *Pass) isPlainProduct(operand token.Range) bool {
	for _, node := range p.Enclosing(operand.First) {
		if node.Tokens == operand && node.Kind == "binary_expression" {
			last := p.Enclosing(operand.Last)
			n := slices.IndexFunc(last, func(outer syntax.Node) bool { return outer.Tokens == operand })
			return n > 0 && p.Is(last[n-1].Tokens.First-1, "*")
		}
	}
	return false
}

func (p *Pass) reportFusion(i int) {
	c := p.Report(token.At(i), "on ROCm this product and its sum are fused, although "+p.Text(i)+" forbids that",
		"on ROCm, write the operators in a block that starts with #pragma clang fp contract(off); or build with -ffp-contract=off")
	c.UnlessDeclared(p.Text(i)).Cause = "fusion"
}
