package lint

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// NVCCExtension is a rule.
var NVCCExtension = &source.Rule{
	Name:     "nvcc-extension",
	Severity: source.Error,
	Summary:  "Code relies on something that nvcc or CUDA's types allow, and HIP's compiler rejects.",
	Why: `- A texture object, a surface object, a CUdeviceptr and a cufftHandle are integers in CUDA but opaque pointers in HIP.
  They take no arithmetic, and no number but 0.
- An array whose length is not constant cannot have an initializer in clang.

This is reported where hipshift is the converter.`,
	Bad:  `unsigned low(cudaTextureObject_t t) { return t & 0xffffffff; }`,
	Good: `unsigned low(cudaTextureObject_t t) { return (unsigned long long)t & 0xffffffff; }`,
}

func checkExtensions(p *Pass) {
	if !p.Porting() {
		return
	}
	for i := range p.Uses("cudaTextureObject_t", "cudaSurfaceObject_t", "CUdeviceptr", "cufftHandle") {
		p.checkHandleArithmetic(i)
	}
	if p.Node.Language != project.CUDASource {
		return
	}
	for i := range p.Len() {
		if p.Partner(i) == i+2 && p.Kind(i+1) == token.Identifier && p.Is(i+3, "=") && p.Is(i, "[") && p.Is(i+4, "{") {
			p.checkArrayLength(i + 1)
		}
	}
}

func (p *Pass) checkHandleArithmetic(typeName int) {
	const reach = 500
	library, _ := p.Rules.Name(p.Text(typeName))
	d, ok := p.Declaration(typeName + 1)
	for i := typeName + 1; ok && p.Kind(typeName+1) == token.Identifier && i <= min(max(d.Local.Last, typeName+1), typeName+reach); i++ {
		if p.Text(i) != p.Text(typeName+1) {
			continue
		}
		computes := p.Is(i+1, "&", "|", "^", ">>", "<<", "+", "+=", "%") && p.Is(i-1, "(", "=", "return", ",", ";", "{")
		takesNumber := p.Is(i+1, "=", "==", "!=") && !p.IsMember(i) && !p.Is(i-1, "*") && (p.Is(i+2, "-", "~") || p.Kind(i+2) == token.Number && strings.Trim(p.Text(i+2), "0xuUlL") != "")
		if computes || takesNumber {
			p.Report(NVCCExtension, At(i), p.Text(i)+" is a pointer in HIP, not an integer", "cast it to unsigned long long first, and the result back").Library = string(library.Library)
			return
		}
	}
}

func (p *Pass) checkArrayLength(length int) {
	d, ok := p.DeclarationOf(length)
	if _, declares := p.Declaration(length - 2); !ok || !declares || d.Type.Len() <= 0 {
		return
	}
	// Template parameters and constants are the lengths that are not variable.
	parameter := p.Is(p.Outer(d.Type.First), "(")
	if statement, _ := p.Statement(d.Type.First); parameter || p.Function(d.Type.First) >= 0 && p.Find(statement, "const", "constexpr") < 0 {
		p.Report(NVCCExtension, At(length), "clang does not initialize an array whose length is not constant", "use std::vector, or fill it after its declaration")
	}
}
