package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "twin-signature",
		Severity: source.Warning,
		Summary:  "ROCm's own definition of a function differs from the declaration that NVIDIA's agrees with.",
		Why: `Whoever changes a function mends the definition that their own build compiles. With other parameters, the one for ROCm is a mere overload,
and the program does not link. With another result type it may link, and then misbehaves.

Only a sure difference counts: the number of parameters, a pointer, a reference, const, or a type of the language. Two other names may be one type.`,
		Bad: `void scale(float *p, long n, float by);
#ifdef __HIP_PLATFORM_AMD__
void scale(float *p, long n) {}
#else
void scale(float *p, long n, float by) {}
#endif`,
		Good: `void scale(float *p, long n, float by);
#ifdef __HIP_PLATFORM_AMD__
void scale(float *p, long n, float by) {}
#else
void scale(float *p, long n, float by) {}
#endif`,
	},
	Applies:  OnlyInCheck,
	Cue:      onlyGPUCode, // every file is read where a function may differ
	Check:    exportTwins,
	Conclude: concludeTwins,
})

// exportTwins exports each declaration and definition of a function that may differ, once as sure and once as possible.
func exportTwins(p *Pass) {
	linkage := p.Linkage()
	if linkage == nil || linkage.IsNVIDIASource(p.Node) {
		return
	}
	for _, function := range p.Node.Functions {
		if symbol := linkage.Symbol(function.Name); symbol != nil && symbol.MayDiffer {
			p.Export(token.At(function.At), symbol.Name)
			p.Export(token.At(function.At), symbol.Name).AsPossible()
		}
	}
}

// twins is what ROCm reads of the functions that may differ.
type twins struct {
	Evidence
	sure       map[spot]source.Finding
	possible   map[spot]bool
	signatures map[analysis.Site]syntax.Signature
}

type spot struct {
	file   *units.File
	offset int
}

func spotOf(site analysis.Site) spot { return spot{site.File, site.Offset} }

func concludeTwins(e Evidence) (findings []source.Finding) {
	t := &twins{Evidence: e, sure: map[spot]source.Finding{}, possible: map[spot]bool{}}
	var names []string
	for _, fact := range e.Facts {
		if at := (spot{fact.File, fact.Span.Start}); fact.IsPossible {
			t.possible[at] = true
		} else {
			t.sure[at], names = fact.Finding, append(names, fact.Name)
		}
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 0 {
		return nil
	}
	var sites []analysis.Site
	for _, name := range names {
		sites = append(append(sites, e.Linkage.Symbol(name).Prototypes...), e.Linkage.Symbol(name).Definitions...)
	}
	t.signatures = e.Linkage.Signatures(sites)
	for _, name := range names {
		findings = append(findings, t.check(e.Linkage.Symbol(name))...)
	}
	return findings
}

func (t *twins) check(symbol *analysis.Symbol) (findings []source.Finding) {
	for _, site := range slices.Concat(symbol.Prototypes, symbol.Definitions) {
		if _, known := t.signatures[site]; !known {
			return nil
		}
	}
	for _, own := range symbol.Definitions {
		finding, isRead := t.sure[spotOf(own)]
		if !isRead || !t.Linkage.MayBeROCms(own) || t.fitsSome(own, symbol.Prototypes, t.mayBeRead) {
			continue
		}
		for _, declared := range symbol.Prototypes {
			prototype, isRead := t.sure[spotOf(declared)]
			if !isRead || declared.Scope != own.Scope || !t.fitsSome(declared, symbol.Definitions, func(other analysis.Site) bool { return other.Scope == own.Scope }) {
				continue
			}
			where := fmt.Sprintf("%s:%d", t.Display(declared.File.Path), prototype.Line)
			if here, there := t.signatures[own], t.signatures[declared]; slices.EqualFunc(here.Parameters, there.Parameters, slices.Equal) {
				finding.Message = fmt.Sprintf("%s returns %s here, but %s where %s declares it", symbol.Name, spell(here.Result), spell(there.Result), where)
			} else if !t.fitsSome(declared, symbol.Definitions, t.mayBeRead) {
				finding.Message = fmt.Sprintf("%s has another signature here than where %s declares it, so ROCm has no definition of that", symbol.Name, where)
			} else {
				continue
			}
			finding.Help = "make it agree with the declaration, as NVIDIA's definition does"
			findings = append(findings, finding)
			break
		}
	}
	return findings
}

// mayBeRead also takes what no unit reaches and is not NVIDIA's, since the list of sources may lack it.
func (t *twins) mayBeRead(site analysis.Site) bool {
	return t.possible[spotOf(site)] || site.Defines && !t.Linkage.MayBeNVIDIAs(site)
}

// fitsSome reports whether a function may have the signature of another that passes a test.
func (t *twins) fitsSome(site analysis.Site, others []analysis.Site, test func(analysis.Site) bool) bool {
	return slices.ContainsFunc(others, func(other analysis.Site) bool {
		a, b := t.signatures[site], t.signatures[other]
		return test(other) && a.SameParameters(b) && a.SameResult(b)
	})
}

func spell(words []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), syntax.IsMacroCase), " ")
}
