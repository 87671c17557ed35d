package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "nvidia-only-function",
		Severity: source.Warning,
		Summary:  "The ROCm build calls or registers a function that only the NVIDIA build defines.",
		Why: `Every file compiles, and then the program does not link, or the library does not load. The function's only definitions are in
a source under cuda_only, in a .cu file that sources leaves out, in one that a build file lists for CUDA and not for HIP, or in a branch that ROCm does not take.

It is a warning because a generated file or a library may define the function too. Only uses in the functions of a source count,
not those in headers, templates and macros. A source that names more of such functions than of those that ROCm has is taken for NVIDIA's too.`,
		Bad: `void tensor_core_gemm(float *c);
void run(float *c) { tensor_core_gemm(c); }
#ifndef __HIP_PLATFORM_AMD__
void tensor_core_gemm(float *c) {}
#endif`,
		Good: `void tensor_core_gemm(float *c);
#ifndef __HIP_PLATFORM_AMD__
void run(float *c) { tensor_core_gemm(c); }
void tensor_core_gemm(float *c) {}
#endif`,
	},
	Applies:  OnlyInCheck,
	Cue:      onlyGPUCode, // every file is read where a function may be missing
	Check:    exportUses,
	Conclude: concludeMissingFunctions,
})

// exportUses exports each use of a function that may be missing, and as possible facts the places that may define it.
func exportUses(p *Pass) {
	linkage := p.Linkage()
	if linkage == nil || linkage.IsNVIDIASource(p.Node) {
		return
	}
	var missing []*analysis.Symbol
	for word := range p.Words() {
		if symbol := linkage.Symbol(word); symbol != nil && symbol.MayBeMissing {
			missing = append(missing, symbol)
		}
	}
	judgesUses := len(missing) > 0 && linkage.IsCompiled(p.Node) && p.isLinkedOnROCm(linkage)
	for _, symbol := range missing {
		for i := range p.Uses(symbol.Name) {
			isPrototype := slices.ContainsFunc(symbol.Prototypes, func(site analysis.Site) bool { return site.File == p.Node && site.At == i })
			switch {
			case isPrototype || p.IsMember(i):
			case p.InDirective(i) || p.Function(i) < 0:
				p.Export(token.At(i), symbol.Name).AsPossible() // a definition, a member, or a macro that may make one
			case judgesUses && p.needsDefinition(i):
				p.Export(token.At(i), symbol.Name).OnlyIf(readsPrototype(symbol, strings.Clone(p.Qualifier(i))))
			}
		}
	}
}

// isLinkedOnROCm looks for a sign that a source is really a part of the ROCm build: it is written for that, or most of the GPU code
// that it names is there. Otherwise it is more likely the binding of a library for NVIDIA, which a glob takes in by accident.
func (p *Pass) isLinkedOnROCm(linkage *analysis.Linkage) bool {
	balance := 0
	for word := range p.Words() {
		symbol := linkage.Symbol(word)
		if symbol == nil {
			continue
		}
		if slices.ContainsFunc(symbol.Definitions, func(site analysis.Site) bool {
			return site.File != p.Node && site.Links && (site.File.Language != project.HostSource || site.File.HasKernels) && linkage.IsCompiled(site.File)
		}) {
			balance++
		} else if symbol.MayBeMissing && linkage.IsNVIDIASource(symbol.Definitions[0].File) {
			balance--
		}
	}
	return balance >= 0 || p.Node.Language == project.HIPSource
}

// needsDefinition reports whether the compiler surely emits a reference for the name at i, which is in a function.
func (p *Pass) needsDefinition(i int) bool {
	if _, isLocal := p.DeclarationOf(i); isLocal {
		return false
	}
	if _, declares := p.Declaration(i); declares {
		return false
	}
	for open := p.Outer(i); open >= 0; open = p.Outer(open) {
		if p.Is(open, "(") && p.Is(open-1, "decltype", "sizeof") || p.Is(open, "{") && p.mayBeDiscarded(open) {
			return false
		}
	}
	statement, _ := p.Statement(i)
	return !p.Is(statement.First+1, "constexpr")
}

// mayBeDiscarded reports whether a brace opens a template, an inline function or an `if constexpr`, which need not give any code.
func (p *Pass) mayBeDiscarded(open int) bool {
	const longestHead = 200
	for i := open - 1; i >= max(0, open-longestHead) && !p.Is(i, ";", "{", "}"); i-- {
		if p.Is(i, "template", "inline", "constexpr") {
			return true
		}
	}
	return false
}

// readsPrototype returns a test for the configurations in which a unit declares a function that a qualifier may name.
func readsPrototype(symbol *analysis.Symbol, qualifier string) func(*units.Unit) matrix.Set {
	return func(unit *units.Unit) (in matrix.Set) {
		for _, site := range symbol.Prototypes {
			if qualifier == "" || qualifier == "::" || strings.HasSuffix("::"+site.Scope, "::"+qualifier+"::") {
				in = in.Or(unit.Reads(site.File, site.Branch).Sure)
			}
		}
		return in
	}
}

func concludeMissingFunctions(e Evidence) (findings []source.Finding) {
	used := map[string]bool{}
	for _, fact := range e.Facts {
		used[fact.Name] = true
	}
	for _, fact := range e.Facts {
		if fact.IsPossible {
			delete(used, fact.Name)
		}
	}
	if len(used) == 0 {
		return nil
	}
	excluded := e.Linkage.InExcludedSources(slices.Collect(maps.Keys(used)))
	for _, fact := range e.Facts {
		if !used[fact.Name] || excluded[fact.Name] {
			continue
		}
		finding, definer := fact.Finding, e.Linkage.Symbol(fact.Name).Definitions[0].File
		where := fmt.Sprintf("in %s, which the ROCm build does not compile", e.Display(definer.Path))
		if list := e.Linkage.ListOf(definer); list != "" {
			where = fmt.Sprintf("in %s, which %s lists for CUDA and not for HIP", e.Display(definer.Path), e.Display(list))
		} else if e.Linkage.IsCompiled(definer) {
			where = fmt.Sprintf("in a branch of %s that ROCm does not take", e.Display(definer.Path))
		}
		finding.Message, finding.Cause = fact.Name+" is defined only "+where, fact.Name
		finding.Help = "define it for ROCm too, if only to fail at run time, or keep this use from the ROCm build"
		findings = append(findings, finding)
	}
	return findings
}
