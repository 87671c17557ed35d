package buildfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "ptx-in-triton",
			Severity: source.Warning,
			Summary:  "A Triton function that would run on any GPU has NVIDIA assembly.",
			Why: "Triton hands the text of `inline_asm_elementwise` to the back end as it is, so a kernel that calls this function does not compile for an AMD GPU.\n\n" +
				"Only the fast forms of common functions are reported, such as `ex2.approx.f32`, under no test. " +
				"A file with any other assembly is taken to be written for one maker's GPUs.",
			Language: "python",
			Bad:      "@triton.jit\ndef fast_cos(x):\n    return tl.inline_asm_elementwise(\"cos.approx.f32 $0, $1;\", \"=f,f\", [x], dtype=tl.float32, is_pure=True, pack=1)",
			Good:     "@triton.jit\ndef fast_cos(x):\n    return tl.cos(x)",
		},
		checkFile: checkTritonAssembly,
	})
}

// tritonAssembly is a call that a portable expression can replace.
type tritonAssembly struct {
	source.Span
	scope                   *eval.Scope
	instruction, expression string
}

func checkTritonAssembly(p *pass) {
	const function = "inline_asm_elementwise"
	if p.Language != outline.Python || !mayAllBePortable(p.Text, function) {
		return
	}
	s := p.script()
	var calls []tritonAssembly
	for at := range occurrences(p.Text, function) {
		spot := s.SpotAt(at.Start)
		call := slices.IndexFunc(spot.Nodes, func(n *outline.Node) bool { return n.Child("function").End == at.End })
		if call < 0 {
			continue
		}
		instruction := onlyInstruction(s, spot.Nodes[call].Child("arguments"))
		expression, portable := rules.Scripts().Triton[instruction]
		if !portable {
			return
		}
		calls = append(calls, tritonAssembly{at, spot.Scope, instruction, expression})
	}
	b := s.In(eval.Situation{OnROCm: true, DefaultOptions: true})
	for _, call := range calls {
		if b.Enters(call.scope) == eval.Yes && !slices.Contains(eval.NameOf(call.scope.Unit.Function), "ptx") {
			p.report(call.Span, call.instruction+" is PTX, so no kernel that uses it compiles for an AMD GPU", "write "+call.expression+", at least on ROCm")
		}
	}
}

// mayAllBePortable spares the parse of a file that has no call of a function, or one with no known instruction near it.
func mayAllBePortable(text, function string) bool {
	const reach = 400
	found := false
	for at := range occurrences(text, function) {
		if strings.Contains(lineBefore(text, at.Start), "#") {
			continue
		}
		if found = containsAny(text[at.End:min(len(text), at.End+reach)], slices.Collect(maps.Keys(rules.Scripts().Triton))...); !found {
			break
		}
	}
	return found
}

// onlyInstruction returns the first two parts of the one instruction in a call's assembly, such as "ex2.approx", or "".
func onlyInstruction(s *eval.Script, arguments *outline.Node) string {
	for _, argument := range arguments.NamedChildren() {
		if argument.Kind == "keyword_argument" {
			if s.Slice(argument.Child("name").Span) != "asm" {
				continue
			}
			argument = argument.Child("value")
		}
		text := strings.Trim(s.Slice(argument.Span), "\"'{} \t\r\n")
		if parts := strings.SplitN(text, ".", 3); argument.Kind == "string" && len(parts) == 3 && strings.Count(text, ";") <= 1 {
			return parts[0] + "." + parts[1]
		}
		break
	}
	return ""
}
