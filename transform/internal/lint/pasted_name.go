package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "pasted-name",
		Severity: source.Error,
		Summary:  "A macro builds CUDA names with ##, so they cannot be renamed one by one.",
		Why: `Swapping the prefix is right only if every name that the macro builds keeps the rest of its spelling, and many do not:
cudaDeviceProp is hipDeviceProp_t. ` + "`convert`" + ` swaps it where the macro's uses are all in its own source file and all agree.
This is reported where hipshift is the converter.`,
		Bad: `#define GPU(name) cuda##name
GPU(DeviceProp) info;`,
		Good: `cudaDeviceProp info;`,
	},
	Applies: WherePorted,
	Cue:     hasPaste,
	Check:   checkPastedNames,
})

const pastedHelp = "write the names out, or define the macro for ROCm too; not every HIP name differs only in its prefix"

func hasPaste(f *syntax.File, _ *units.Summary) bool {
	return f.Has("##") || f.Has(rules.Words().Language.LibraryPrefixes...)
}

func checkPastedNames(p *Pass) {
	for i := range p.Uses(rules.Words().Language.LibraryPrefixes...) {
		if p.Shared(i) && p.Is(i-1, "(") && p.Is(i+1, ",") && p.Is(i+3, ")") && p.InCode(i) && p.completesName(i) && p.pastes(p.Text(i-2), 0) {
			p.Report(token.Range{First: i, Last: i + 2}, "names that "+p.Text(i-2)+" pastes onto "+p.Text(i)+" are not converted", pastedHelp)
		}
	}
	for paste := range p.Uses("##") {
		if i := paste - 1; p.Changes.Untouched(i) && p.Shared(i) && p.IsToolkitPrefix(i) {
			c := p.Report(token.Range{First: i, Last: paste + 1}, "names that are pasted onto "+p.Text(i)+" are not converted",
				pastedHelp)
			if p.Is(i, rules.Words().Language.CommonPrefixes...) {
				c.Severity = source.Warning // projects start their own names so too
			}
		}
	}
}

// completesName reports whether the argument after the prefix at i makes a CUDA name of it, or is a parameter that may.
func (p *Pass) completesName(i int) bool {
	if define, inside := p.DirectiveOf(i); inside {
		// Only a macro whose whole body is CAT(cuda, name) counts. In a longer body, `cuda` is more often the name of a back end.
		if body, parameters := p.MacroBody(define); p.Find(parameters, p.Text(i+2)) >= 0 {
			return body.Len() == len("C(p,n)") && p.Find(parameters, p.Text(i)) < 0
		}
	}
	name, known := p.Rules().Name(p.Text(i) + p.Text(i+2))
	return known && name.HIP != p.Text(i)+p.Text(i+2)
}

// pastes reports whether a macro only joins its two arguments, itself or through others.
func (p *Pass) pastes(macro string, depth int) bool {
	const deepest, mostDefinitions = 3, 4 // which bound the search
	definitions := p.Graph().Definitions(macro)
	return depth <= deepest && slices.ContainsFunc(definitions[:min(len(definitions), mostDefinitions)], func(m *preproc.Macro) bool {
		body, names := m.Body(), m.Parameters()
		return len(names) == 2 && len(body) > 0 && (slices.Equal(body, []string{names[0], "##", names[1]}) ||
			slices.Equal(body[1:], []string{"(", names[0], ",", names[1], ")"}) && p.pastes(body[0], depth+1))
	})
}
