package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// supplyOverloads brings in the generated header where a call may need an overload that only CUDA has.
// Without it, max(0.5f, x) on the host would compile, and compare integers.
func (e *editor) supplyOverloads() {
	if e.Minimal || !e.underNVCC[e.Node.ID] || e.hasGeneratedHeader() {
		return
	}
	for i := range e.Uses("min", "max", "rsqrt", "rsqrtf", "atomicAdd", "atomicCAS", "__ldg") {
		if !e.Is(i+1, "(") || !e.free(i) || !e.Shared(i) || !e.InCode(i) || e.IsMember(i) || e.Qualifier(i) != "" && e.Qualifier(i) != "::" ||
			e.Kind(i-1) == token.Identifier && !token.IsKeyword(e.Text(i-1)) {
			continue
		}
		if e.mayLackOverload(i) {
			e.need(i, compat.Overloads())
			return
		}
	}
}

// hasGeneratedHeader reports whether an earlier run included it, or inlined this part.
func (e *editor) hasGeneratedHeader() bool {
	return e.includes(compat.FileName) || e.Has("HIPSHIFT_PART_OVERLOADS")
}

func (e *editor) mayLackOverload(i int) bool {
	onDevice := e.SpaceOf(i) == syntax.Device
	switch e.Text(i) {
	case "rsqrt", "rsqrtf":
		return !onDevice
	case "atomicCAS":
		return usesOutsideOff(e.File, e.Node.Summary, "short", "uint16_t", "ushort")
	case "__ldg":
		return e.includes("cuda_bf16.h")
	case "atomicAdd":
		pointer := i + 2
		if e.Is(pointer, "&") {
			pointer++
		}
		return e.includes("cuda_fp16.h", "cuda_bf16.h", "cublas_v2.h", "cublasLt.h") && e.typeOf(token.Range{First: pointer, Last: pointer}) == ""
	}
	call, _ := e.Call(i)
	if len(call.Arguments) != 2 {
		return false
	}
	first := e.typeOf(call.Arguments[0])
	return first == "" || first != e.typeOf(call.Arguments[1]) || first != "int" && !onDevice
}

// typeOf returns "int", "float" or "double" if every operand of an expression plainly has that type, and otherwise "".
func (e *editor) typeOf(r token.Range) (common string) {
	for i := r.First; i <= r.Last; i++ {
		operand := ""
		switch text := e.Text(i); {
		case e.Is(i, "+", "-", "*", "/", "%", "(", ")"):
			continue
		case e.Kind(i) == token.Number && strings.Trim(text, "0123456789") == "":
			operand = "int"
		case e.Kind(i) == token.Number && strings.Contains(text, "."):
			if operand = "double"; strings.HasSuffix(text, "f") {
				operand = "float"
			}
		case e.Kind(i) == token.Identifier:
			if d, ok := e.DeclarationOf(i); ok && d.Type.Len() == 1 && e.Is(d.Type.First, "int", "float", "double") {
				operand = e.Text(d.Type.First)
			}
			if e.Is(i+1, "[") {
				i = max(i, e.Partner(i+1))
			}
		}
		if operand == "" || common != "" && operand != common {
			return ""
		}
		common = operand
	}
	return common
}
