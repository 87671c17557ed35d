package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// ptxFunctions are the instructions, and the special registers, that one function equals.
// It takes the operands after the first, and the first takes its result.
var ptxFunctions = map[string]string{
	"brev.b32": "__brev", "brev.b64": "__brevll", "popc.b32": "__popc", "popc.b64": "__popcll", "clz.b32": "__clz", "clz.b64": "__clzll",
	"bfe.u32": "hipshift::bfe_u32", "bfe.s32": "hipshift::bfe_s32", "bfe.u64": "hipshift::bfe_u64",
	"bfi.b32": "hipshift::bfi_b32", "bfi.b64": "hipshift::bfi_b64", "bfind.u32": "hipshift::bfind_u32",
	"mul.hi.u32": "__umulhi", "mul.hi.s32": "__mulhi", "mul.hi.u64": "__umul64hi", "mul.hi.s64": "__mul64hi",
	"%laneid": "hipshift::lane_id", "%clock": "clock", "%clock64": "clock64",
	"%lanemask_lt": "hipshift::lanemask_lt", "%lanemask_le": "hipshift::lanemask_le", "%lanemask_eq": "hipshift::lanemask_eq",
	"%lanemask_gt": "hipshift::lanemask_gt", "%lanemask_ge": "hipshift::lanemask_ge",
}

// ptxStatements have no operands.
var ptxStatements = map[string]string{
	"trap": "__builtin_trap()", "membar.cta": "__threadfence_block()", "membar.gl": "__threadfence()", "membar.sys": "__threadfence_system()",
}

// replacePTX converts statements of one instruction that have an exact equivalent.
func (e *editor) replacePTX() {
	for i := range e.Uses(lint.AsmKeywords...) {
		a, ok := lint.PTXAt(e.File, i)
		if !ok || !e.free(i) || e.Minimal || e.DirectivesBefore(a.First) != e.DirectivesBefore(a.Last) ||
			slices.ContainsFunc(e.Texts(token.Range{First: a.Open + 1, Last: a.Operands - 1}), func(word string) bool { return word[0] != '"' }) {
			continue
		}
		if branch := e.Node.BranchAt(e.File.File, i); !e.view.coverage[branch].Possible.Meets(e.view.rocm) || e.view.testsNVCC[branch] {
			continue // its PTX kept a condition from being converted, and without it a second run would convert that
		}
		instruction := strings.TrimSuffix(strings.TrimSpace(strings.ReplaceAll(a.Template, "%%", "%")), ";")
		words := strings.Fields(strings.ReplaceAll(instruction, ",", " "))
		if statement, ok := ptxStatements[instruction]; ok {
			e.replace(a.Range, statement)
			e.count("device", 0)
		} else if len(words) >= 3 && words[1] == "%0" && !strings.Contains(instruction, ";") {
			e.replaceInstruction(a, words[0], words[2:])
		}
	}
}

func (e *editor) replaceInstruction(a lint.Assembly, opcode string, inputs []string) {
	if strings.HasPrefix(opcode, "mov.") && len(inputs) == 1 {
		opcode, inputs = inputs[0], nil
	}
	var operands []token.Range
	for i := a.Operands; i < a.Last; i = max(i, e.Partner(i)) + 1 {
		if e.Is(i, "(") && e.Kind(i-1) == token.String {
			operands = append(operands, e.Inside(i))
		}
	}
	function := ptxFunctions[opcode]
	if function == "" || len(operands) == 0 {
		return
	}
	text, parts := []string{"", " = " + function + "("}, operands[:1:1]
	for n, input := range inputs {
		if n > 0 {
			text[len(text)-1] += ", "
		}
		if index, err := strconv.Atoi(strings.TrimPrefix(input, "%")); input[0] == '%' && err == nil && 0 <= index && index < len(operands) {
			text, parts = append(text, ""), append(parts, operands[index])
		} else if _, err := strconv.ParseUint(input, 0, 64); err == nil {
			text[len(text)-1] += input
		} else {
			return
		}
	}
	text[len(text)-1] += ")"
	if _, generated := compat.Named(function); generated {
		e.helper(a.First, function)
	}
	e.claimed[a.First] = true
	e.compose(a.Range, text, parts)
	e.count("device", 0)
}
