package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// convertGraphicsArguments mends arguments of interop and surface calls that HIP has in another form.
func (e *editor) convertGraphicsArguments() {
	// CUDA's own samples register buffers with these flags, which have the same values as the proper ones.
	for i := range e.Uses("cudaGraphicsMapFlagsNone", "cudaGraphicsMapFlagsReadOnly", "cudaGraphicsMapFlagsWriteDiscard") {
		if e.mine(i) && e.Is(e.Outer(i), "(") && e.includes("cuda_gl_interop.h") && !e.Is(e.Outer(i)-1, "cudaGraphicsResourceSetMapFlags") {
			e.replace(lint.At(i), "hipGraphicsRegisterFlags"+strings.TrimPrefix(e.Text(i), "cudaGraphicsMapFlags"))
			e.count("runtime", 0)
		}
	}
	// HIP's surface functions take no boundary mode. Within bounds all modes do the same.
	for i := range e.Uses("cudaBoundaryModeTrap", "cudaBoundaryModeZero", "cudaBoundaryModeClamp") {
		callee := e.Text(e.Outer(i) - 1)
		if !e.mine(i) || !strings.HasPrefix(callee, "surf") || !e.Is(i-1, ",") || !e.Is(i+1, ")") {
			continue
		}
		if e.Is(i, "cudaBoundaryModeClamp") {
			e.Report(lint.CallSignature, lint.At(i), "HIP's "+callee+" does not clamp", "clamp the coordinates yourself, and leave the mode out")
			continue
		}
		e.claim(token.Range{First: i - 1, Last: i})
		e.edit(source.Span{Start: e.Span(i - 1).Start, End: e.Span(i).End}, "")
		e.count("device", 0)
	}
}
