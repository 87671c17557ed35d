package lint

import (
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "merged-names",
		Severity: source.Error,
		Summary:  "Two CUDA names become one HIP name, where the code needs them to differ.",
		Why: `HIP has one API where CUDA has a runtime and a driver API, and fewer enumerators. So two case labels can become
the same, and two overloads, such as one for cudaError_t and one for CUresult, can become one function defined twice.
The same goes for a name of the project that HIP has too, and for an overload of a warp intrinsic.

` + "`convert`" + ` settles the cases in which the second copy can never be needed, by keeping it for NVIDIA only.`,
		Bad: `int column(cudaDeviceAttr a) {
  switch (a) {
  case cudaDevAttrMaxSurface2DWidth: return 1;
  case cudaDevAttrMaxSurface2DHeight: return 2;
  default: return 0;
  }
}`,
		Good: `int column(cudaDeviceAttr a) {
  switch (a) {
  case cudaDevAttrMaxSurface2DWidth: return 1;
#ifndef __HIP_PLATFORM_AMD__
  case cudaDevAttrMaxSurface2DHeight: return 2;
#endif
  default: return 0;
  }
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkMergedNames,
})

func checkMergedNames(p *Pass) {
	mentions := p.Mentions()
	if p.Ported() {
		mentions = slices.Concat(mentions, p.HIPMentions())
		slices.SortFunc(mentions, func(a, b analysis.Mention) int { return a.At - b.At })
	}
	becomes := func(m analysis.Mention) string {
		if after, replaced := p.Changes.After(m.At); replaced || m.Key == m.HIP {
			return after
		}
		return ""
	}
	for _, merger := range p.Mergers(mentions, becomes) {
		p.reportMerger(merger, becomes(merger.Later))
	}
	for _, m := range p.Mentions() {
		if p.collides(m) {
			p.Report(token.At(m.At), m.Key+" becomes "+m.HIP+", which the project declares itself", "rename the project's "+m.HIP).Cause = m.HIP
		}
	}
	for _, word := range p.Node.Notable {
		if helper, ok := compat.Replacement(word); ok && helper.Warp && p.Ported() && !p.OnlyRenames() && !p.Rules().Overrides(word) {
			p.checkOverloadedIntrinsic(word)
		}
	}
}

// collides reports whether conversion leaves a name, since the project has a use for its HIP name.
func (p *Pass) collides(m analysis.Mention) bool {
	converted := p.AsConverted()
	return converted.Converting() && converted.Collides(m)
}

func (p *Pass) reportMerger(merger analysis.Merger, hip string) {
	what, help := "this is defined twice", "keep one of the two on ROCm, or give this one another name"
	if merger.IsCase {
		what, help = "this case label is a duplicate", "decide which of the two ROCm should have, and "+guardIt
	}
	line := p.Source.Line(p.Span(merger.Earlier.At).Start)
	message := fmt.Sprintf("%s and %s (line %d) both become %s, so %s", merger.Later.Key, merger.Earlier.Key, line, hip, what)
	if merger.Later.Key == merger.Earlier.Key {
		message = fmt.Sprintf("line %d has the same with %s in HIP, so %s", line, hip, what)
	}
	p.Report(token.At(merger.Later.At), message, help).OnlyIf(p.alsoReads(merger.Earlier.At)).Library = string(merger.Later.Library)
}

// checkOverloadedIntrinsic reports the calls that conversion must leave, since they may mean the project's own overload.
func (p *Pass) checkOverloadedIntrinsic(word string) {
	for i := range p.Uses(word) {
		if !p.Changes.Untouched(i) || !p.Is(i+1, "(") || p.IsMember(i) || p.Qualifier(i) != "" || !p.Shared(i) || !p.AsConverted().HasOverload(word) {
			continue
		}
		p.Report(token.At(i), "the project overloads "+word+", so its calls are left on the hardware's warp width", "give the overload another name, and convert again").Cause = word
	}
}
