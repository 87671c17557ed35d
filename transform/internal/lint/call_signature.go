package lint

import (
	"fmt"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// CallSignature is a rule.
var CallSignature = &source.Rule{
	Name:     "call-signature",
	Severity: source.Error,
	Summary:  "A call relies on a C++ overload that CUDA has and HIP lacks.",
	Why: `cuda_runtime.h wraps its C functions in templates and overloads, and HIP has only some of them. A converter that
only renames leaves a call that no HIP function matches: a kernel where const void * is wanted, or another number of arguments.
The spelling in the finding works on both platforms. ` + "`convert`" + ` rewrites these calls itself.`,
	Bad: `__global__ void blur(float *p);
void tune() { hipFuncSetCacheConfig(blur, hipFuncCachePreferShared); }`,
	Good: `__global__ void blur(float *p);
void tune() { hipFuncSetCacheConfig(reinterpret_cast<const void *>(blur), hipFuncCachePreferShared); }`,
}

// signatures lists HIP's functions by what they lack, without the prefix hip or cuda.
var signatures = []struct {
	name      string
	arguments int    // the only number that HIP takes
	otherwise string // what to call for another number
	kernel    int    // the argument that must be an untyped pointer, or -1
}{
	{"EventCreate", 1, "cudaEventCreateWithFlags", -1},
	{"GraphInstantiate", 5, "cudaGraphInstantiateWithFlags", -1},
	{"FuncGetAttributes", 2, "", 1},
	{"FuncSetAttribute", 3, "", 0},
	{"FuncSetCacheConfig", 2, "", 0},
	{"FuncSetSharedMemConfig", 2, "", 0},
}

func checkCallSignatures(p *Pass) {
	for _, signature := range signatures {
		for i := range p.Uses("cuda"+signature.name, "hip"+signature.name) {
			call, ok := p.Call(i)
			if !ok || !p.MeansToolkit(i) || p.Porting() && !p.Untouched(i) || p.Find(p.Inside(call.Open), "__VA_ARGS__") >= 0 {
				continue
			}
			switch {
			case len(call.Arguments) != signature.arguments && signature.otherwise != "":
				p.Report(CallSignature, At(i), fmt.Sprintf("HIP has no hip%s with %d arguments", signature.name, len(call.Arguments)),
					"call "+signature.otherwise+", which converts").UnlessDeclared("hip" + signature.name)
			case len(call.Arguments) == signature.arguments && signature.kernel >= 0 && p.Converter != rules.Perl && p.isKernel(call.Arguments[signature.kernel], true):
				kernel := call.Arguments[signature.kernel]
				c := p.Report(CallSignature, kernel, "hip"+signature.name+" takes the kernel as const void *, and does not convert it itself",
					"pass reinterpret_cast<const void *>(kernel), which CUDA accepts too").UnlessDeclared("hip" + signature.name)
				c.Fix = []source.Edit{source.Insert(c.Span.Start, "reinterpret_cast<const void *>("), source.Insert(c.Span.End, ")")}
			}
		}
	}
}

// isKernel reports whether an expression surely has a function's type.
func (p *Pass) isKernel(r token.Range, followVariable bool) bool {
	if p.Is(r.First, "&") {
		r.First++
	}
	for p.Is(r.First+1, "::") {
		r.First += 2
	}
	if p.Kind(r.First) != token.Identifier || r.Len() != 1 {
		return p.Kind(r.First) == token.Identifier && p.Is(r.First+1, "<") && p.Is(r.Last, ">", ">>")
	}
	if d, ok := p.DeclarationOf(r.First); ok {
		return followVariable && p.Is(d.Type.First, "auto") && p.isKernel(d.Value, false)
	}
	return p.AnyUse(p.Text(r.First), "shows a kernel", func(i int) bool {
		if !p.Is(i+1, "(") {
			return p.Is(i+1, "<<<")
		}
		statement, _ := p.Statement(i)
		return p.Outer(i) == p.Outer(statement.First) && p.Find(token.Range{First: statement.First, Last: i}, "__global__") >= 0
	})
}
