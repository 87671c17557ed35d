package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// PastedName is a rule.
var PastedName = &source.Rule{
	Name:     "pasted-name",
	Severity: source.Error,
	Summary:  "A macro builds CUDA names with ##, so they cannot be renamed one by one.",
	Why: `Swapping the prefix is right only if every name that the macro builds keeps the rest of its spelling, and many do not:
cudaDeviceProp is hipDeviceProp_t. ` + "`convert`" + ` swaps it where the macro's uses are all in its own source file and all agree.
This is reported where hipshift is the converter.`,
	Bad: `#define GPU(name) cuda##name
GPU(DeviceProp) info;`,
	Good: `cudaDeviceProp info;`,
}

// IsToolkitPrefix reports whether CUDA names, and few others, start with the word at i when it is pasted.
func (p *Pass) IsToolkitPrefix(i int) bool {
	word := p.Text(i)
	if p.Kind(i) != token.Identifier || p.Is(i-1, "##") || p.IsMember(i) {
		return false
	}
	if directive, _ := p.DirectiveOf(i); directive.Name == "define" {
		if _, parameters := p.MacroBody(directive); p.Find(parameters, word) >= 0 {
			return false
		}
	}
	if !slices.ContainsFunc([]string{"cu", "CU", "nvrtc", "NVRTC", "nvtx", "make_cu", "__nv_", "__shfl"}, func(p string) bool { return strings.HasPrefix(word, p) }) {
		return false
	}
	return rules.IsPrefix(word)
}

func checkPastedNames(p *Pass) {
	for paste := range p.Uses("##") {
		if i := paste - 1; p.Porting() && p.Untouched(i) && p.Shared(i) && p.IsToolkitPrefix(i) {
			c := p.Report(PastedName, token.Range{First: i, Last: paste + 1}, "names that are pasted onto "+p.Text(i)+" are not converted",
				"write the names out, or define the macro for ROCm too; not every HIP name differs only in its prefix")
			if p.Is(i, "CUDA_", "CU_", "CU", "CUDA", "cu") {
				c.Severity = source.Warning // projects start their own names so too
			}
		}
	}
}
