package lint

import (
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// MergedNames is a rule.
var MergedNames = &source.Rule{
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
}

// Merger is a case label or function definition that conversion makes the same as an earlier one.
type Merger struct {
	Earlier, Later Mention
	IsCase         bool
}

// Mergers finds them; becomes gives a mention's HIP name, or "" if it is not converted.
func (p *Pass) Mergers(becomes func(Mention) string) (mergers []Merger) {
	type place struct {
		block int
		text  string
	}
	seen := map[place]Mention{}
	for _, m := range p.Mentions() {
		hip := becomes(m)
		at := place{p.Outer(m.At), hip}
		isCase := p.Is(m.At-1, "case") && p.Is(m.At+1, ":")
		if !isCase && hip != "" {
			if at.text = p.signatureAround(m, hip); p.Is(at.block, "(") {
				at.block = p.Outer(at.block)
			}
		}
		if hip == "" || at.text == "" {
			continue
		}
		if earlier, ok := seen[at]; !ok {
			seen[at] = m
		} else if earlier.Key != m.Key && !p.areAlternatives(earlier.At, m.At) {
			mergers = append(mergers, Merger{earlier, m, isCase})
		}
	}
	return mergers
}

// signatureAround spells out, without parameter names, the function definition that has m as a parameter's type.
func (p *Pass) signatureAround(m Mention, hip string) string {
	open := p.Outer(m.At)
	end := p.Partner(open)
	if m.Kind == rules.Type && p.Is(m.At-1, "<") && p.Is(m.At+1, ">") && p.Is(m.At+2, "{", ":") && p.Is(m.At-3, "struct", "class") {
		return p.Text(m.At-2) + "<" + hip + ">"
	}
	if m.Kind != rules.Type || !p.Is(open, "(") || !p.Is(end+1, "{", ":") && !p.Is(end+2, "{") || p.Function(m.At) >= 0 {
		return ""
	}
	var signature strings.Builder
	for i := open - 1; i <= end; i++ {
		switch {
		case i == m.At:
			signature.WriteString(hip)
		case p.Kind(i) != token.Identifier || !p.Is(i+1, ",", ")", "=") || p.Is(i-1, "(", ",", "::"):
			signature.WriteString(p.Text(i))
		}
	}
	return signature.String()
}

// areAlternatives reports whether two tokens lie in different branches of one #if.
func (p *Pass) areAlternatives(first, second int) bool {
	if p.openers == nil {
		p.openers = p.Node.Openers()
	}
	steps, from := p.Node.Steps, p.DirectivesBefore(first)
	for step := p.openers[p.Node.BranchAt(p.File.File, second)]; step >= from; step = p.openers[steps[steps[step].Group].In] {
		if int(steps[step].Group) < from {
			return true
		}
	}
	return false
}

func checkMergedNames(p *Pass) {
	mergers := p.Mergers(func(m Mention) string {
		if after, edited := p.After(m.At); edited {
			return after
		}
		return ""
	})
	for _, merger := range mergers {
		what, help := "this is defined twice", "keep one of the two on ROCm, or give this one another name"
		if merger.IsCase {
			what, help = "this case label is a duplicate", "decide which of the two ROCm should have, and "+guardIt
		}
		hip, _ := p.After(merger.Later.At)
		c := p.Report(MergedNames, At(merger.Later.At), fmt.Sprintf("%s and %s (line %d) both become %s, so %s",
			merger.Later.Key, merger.Earlier.Key, p.Source.Line(p.Span(merger.Earlier.At).Start), hip, what), help)
		c.Library = string(merger.Later.Library)
		c.OnlyIf(p.reads(merger.Earlier.At))
	}
}
