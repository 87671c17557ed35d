package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "result-sign",
		Severity: source.Warning,
		Summary:  "A result that is negative in CUDA is not on ROCm.",
		Why: `__popc and __popcll give an int in CUDA and an unsigned in HIP. A difference of counts that should be negative is then
about four billion, which shows once it is compared, divided, shifted, or widened to a float or to 64 bits. Kept in an int it is right, and there is no finding.
Likewise __hisinf gives -1 for minus infinity in CUDA, and 1 in HIP.

` + "`convert`" + ` calls helpers with CUDA's results, so this is for other converters.`,
		Bad:  `__device__ float score(unsigned a, unsigned b) { return 32 - 2 * __popc(a ^ b); }`,
		Good: `__device__ float score(unsigned a, unsigned b) { return 32 - 2 * int(__popc(a ^ b)); }`,
	},
	Cue:   onlyGPUCode,
	Check: checkResultSigns,
})

func checkResultSigns(p *Pass) {
	counts := rules.Words().Values.UnsignedCounts
	for name, most := range counts {
		for i := range p.unconvertedCalls(name) {
			if use := p.useOfNegativeCount(p.aroundCall(i), most); use != "" {
				p.Report(token.At(i), "HIP's "+name+" is unsigned, so a negative result here wraps round before it is "+use,
					"write int("+name+"(...))").UnlessDeclared(name)
			}
		}
	}
	for i := range p.unconvertedCalls("__hisinf") {
		end := p.Partner(i + 1)
		if p.Is(end+1, "<", ">") || p.Is(end+1, "==", "!=", ">=", "<=") && !p.Is(end+2, "0") {
			p.Report(token.At(i), "HIP's __hisinf gives 1 for either infinity, and CUDA's -1 for the negative one",
				"test the sign by itself, as in __hisinf(x) && float(x) < 0").UnlessDeclared("__hisinf")
		}
	}
}

// useOfNegativeCount follows a count of at most some size outward. If it may become negative, it says what then shows that.
func (p *Pass) useOfNegativeCount(nodes []syntax.Node, most int) string {
	negative := false
	for n := 1; n < len(nodes); n++ {
		operand, parent := nodes[n-1], nodes[n]
		operator, other := p.operatorBeside(operand, parent)
		literal, err := strconv.Atoi(strings.Join(p.Texts(other), ""))
		switch {
		case parent.Kind == "parenthesized_expression":
		case parent.Kind == "unary_expression" && p.Is(parent.Tokens.First, "-"):
			negative = true
		case parent.Kind != "binary_expression":
			if negative && isWiderThanInt(p.typeReceiving(nodes[n-1:])) {
				return "widened"
			}
			return ""
		case p.isWideOperand(other) && operator != ">>" && operator != "<<":
			if negative {
				return "widened"
			}
			return ""
		case p.isUnsignedOperand(other): // so it is unsigned in CUDA too
			return ""
		case operator == "-":
			negative = negative || operand.Field == "left" || err != nil || literal < most
		case operator == "*" && err == nil:
			most, negative = most*literal, negative || literal < 0
		case operator == "*" || operator == "+":
		case !negative:
			return ""
		case slices.Contains([]string{"<", "<=", ">", ">="}, operator):
			return "compared"
		case operand.Field == "left" && slices.Contains([]string{"/", "%", ">>"}, operator):
			return "divided"
		default:
			return ""
		}
	}
	return ""
}

// typeReceiving returns the words of the type that the first of some nodes is converted to by the second, if they show it.
func (p *Pass) typeReceiving(nodes []syntax.Node) []string {
	value, parent := nodes[0], nodes[1]
	switch parent.Kind {
	case "assignment_expression":
		_, target := p.operatorBeside(value, parent)
		return p.declaredType(target)
	case "init_declarator":
		d, _ := p.Declaration(parent.Tokens.First)
		return p.Texts(d.Type)
	case "cast_expression":
		return p.Texts(p.Inside(parent.Tokens.First))
	case "argument_list":
		if p.Is(parent.Tokens.First-1, ">") && len(nodes) > 2 && p.Is(nodes[2].Tokens.First, "static_cast") {
			return p.Texts(token.Range{First: nodes[2].Tokens.First + 2, Last: parent.Tokens.First - 2})
		}
		if p.Is(parent.Tokens.First-1, "float", "double", "long", "int64_t") {
			return []string{p.Text(parent.Tokens.First - 1)}
		}
	case "return_statement":
		return p.Texts(p.Block(p.Function(value.Tokens.First)).Result)
	}
	return nil
}

func isWiderThanInt(typeWords []string) bool {
	return slices.ContainsFunc(typeWords, func(word string) bool {
		return word == "float" || word == "double" || word == "long" || word == "int64_t" || word == "ptrdiff_t"
	})
}

func (p *Pass) isWideOperand(operand token.Range) bool {
	return operand.Len() == 1 && p.Kind(operand.First) == token.Number && strings.Contains(p.Text(operand.First), ".") || isWiderThanInt(p.declaredType(operand))
}

func (p *Pass) isUnsignedOperand(operand token.Range) bool {
	return operand.Len() == 1 && p.Kind(operand.First) == token.Number && strings.ContainsAny(p.Text(operand.First), "uU") ||
		p.Is(operand.First, rules.Words().Language.BuiltIns...) && p.Is(operand.First+1, ".") ||
		slices.ContainsFunc(p.declaredType(operand), func(word string) bool {
			return word == "unsigned" || word == "size_t" || strings.HasPrefix(word, "uint")
		})
}
