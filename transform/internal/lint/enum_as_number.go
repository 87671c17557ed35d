package lint

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "enum-as-number",
		Severity: source.Warning,
		Summary:  "Code counts on the numbers of an enum that HIP numbers otherwise.",
		Why: `CUBLAS_OP_N and CUBLAS_OP_T are 0 and 1, and hipBLAS has 111 and 112. The same goes for its fill modes, sides and compute types,
for the modes of cuSOLVER, the generators of cuRAND, and the attributes of a device.

It is reported if a number, a bool or an integer variable is cast to such an enum, and if a variable of it is compared with a number, taken for a bool, or used as an index.`,
		Bad:  `cublasOperation_t operation(bool transposed) { return (cublasOperation_t)transposed; }`,
		Good: `cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }`,
	},
	Cue:   onlyGPUCode,
	Check: checkEnumNumbers,
})

func checkEnumNumbers(p *Pass) {
	for i := range p.Uses(rules.RuntimeWords().Enums.Renumbered...) {
		if !p.InCode(i) || p.IsMember(i) || !p.Shared(i) {
			continue
		}
		at := i
		if !p.isPlainNumber(p.castOperand(i)) {
			at = p.useAsNumber(i + 1)
		}
		if at >= 0 {
			p.Report(token.At(at), "the constants of "+p.Text(i)+" have other numbers in HIP", "choose among the constants by their names, with ?: or a switch")
		}
	}
}

// castOperand returns what is cast to the type at token i, in any of the three ways.
func (p *Pass) castOperand(i int) token.Range {
	switch {
	case p.Is(i-2, "static_cast") && p.Is(i+2, "("), p.Is(i-1, "(") && p.Is(i+1, ")") && p.Is(i+2, "("):
		return p.Inside(i + 2)
	case p.Is(i+1, "("):
		return p.Inside(i + 1)
	case p.Is(i-1, "(") && p.Is(i+1, ")"):
		last := i + 2
		for p.Is(last+1, ".", "->") {
			last += 2
		}
		if !p.Is(last+1, "(", "::") {
			return token.Range{First: i + 2, Last: last}
		}
	}
	return token.Nowhere
}

// isPlainNumber reports whether an expression is made of literals and of variables that are integers or bools.
// A local that starts as something else, such as a constant of the enum, only carries that.
func (p *Pass) isPlainNumber(expression token.Range) bool {
	const longest = 30
	operands := 0
	for i := expression.First; i <= expression.Last && expression.Len() <= longest; i++ {
		switch d, isLocal := p.DeclarationOf(i); {
		case p.Kind(i) == token.Punctuator:
			continue
		case p.Kind(i) == token.Number, p.Kind(i) == token.String, p.Is(i, "true", "false"):
		case p.Is(i+1, ".", "->"):
			continue
		case p.IsMember(i) && p.AnyUse(p.Text(i), "declares a bool", func(use int) bool { return p.Is(use-1, "bool") }):
		case !isLocal || p.IsMember(i):
			return false
		case p.Is(d.Type.Last, "bool"):
		case !isIntegerType(p.Text(d.Type.Last)) && !p.Is(d.Type.Last, "char") || d.Value.Len() > 0 && p.Kind(d.Value.Last) != token.Number:
			return false
		}
		operands++
	}
	return operands > 0
}

// useAsNumber returns the first place that compares the local which token i declares with a number, or takes it for a bool or an index; or -1.
func (p *Pass) useAsNumber(i int) int {
	const mostUses = 32
	if p.Kind(i) != token.Identifier {
		return -1
	}
	d, ok := p.Declaration(i)
	if !ok || !d.IsLocal() {
		return -1
	}
	uses, _ := p.usesOfLocal(d, mostUses)
	for _, use := range uses {
		isCondition := p.Is(use-1, "!") || p.Is(use-2, "if") && p.Is(use+1, ")") || p.Is(use+1, "?") && p.Is(use-1, "(", "=", ",", "return")
		isIndex := p.Is(use-1, "[") && p.Is(use+1, "]") && p.isArray(use-2)
		if isCondition || isIndex || p.Is(use+1, "==", "!=") && p.Kind(use+2) == token.Number {
			return use
		}
	}
	return -1
}

// isArray tells the name at token i from that of a map, for which any number will do as a key.
func (p *Pass) isArray(i int) bool {
	return p.Kind(i) == token.Identifier && p.AnyUse(p.Text(i), "declares an array", func(use int) bool {
		_, declares := p.Declaration(use)
		return declares && p.Is(use+1, "[")
	})
}
