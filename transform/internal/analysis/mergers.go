package analysis

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Merger is a case label or a definition that is the same as an earlier one in HIP.
type Merger struct {
	Earlier, Later Mention
	IsCase         bool
}

// Mergers finds them among some mentions, in order; becomes gives the HIP name of each, or "" if it gets none.
func (f *File) Mergers(mentions []Mention, becomes func(Mention) string) (mergers []Merger) {
	type place struct {
		block int
		text  string
	}
	type definition struct {
		Mention
		written string
	}
	names := map[int]string{}
	for _, m := range mentions {
		if m.Kind == rules.Type {
			names[m.At] = becomes(m)
		}
	}
	seen, lastList := map[place]definition{}, -1
	for _, m := range mentions {
		at, written := place{f.Outer(m.At), becomes(m)}, m.Key
		isCase := f.Is(m.At-1, "case") && f.Is(m.At+1, ":")
		if !isCase && at.text != "" {
			if f.Is(at.block, "(") && at.block == lastList {
				continue // its function was looked at with an earlier parameter
			}
			lastList = at.block
			if at.text, written = f.signatureAround(m, names), f.signatureAround(m, nil); f.Is(at.block, "(") {
				at.block = f.Outer(at.block)
			}
		}
		if at.text == "" {
			continue
		}
		// The same text twice was wrong in CUDA too, unless it is what an earlier conversion made of two.
		if earlier, ok := seen[at]; !ok {
			seen[at] = definition{m, written}
		} else if (earlier.written != written || m.Key == becomes(m)) && !f.areAlternatives(earlier.At, m.At) && (isCase || f.Function(m.At) < 0) {
			mergers = append(mergers, Merger{earlier.Mention, m, isCase})
		}
	}
	return mergers
}

// signatureAround spells out the function definition that has m as a parameter's type, or the specialization for m.
// It leaves out the names of parameters, and puts in the given names of types.
func (f *File) signatureAround(m Mention, names map[int]string) string {
	spell := func(i int) string {
		if names[i] != "" {
			return names[i]
		}
		return f.Text(i)
	}
	if m.Kind != rules.Type {
		return ""
	}
	if f.Is(m.At-1, "<") && f.Is(m.At+1, ">") && f.Is(m.At+2, "{", ":") && f.Is(m.At-3, "struct", "class") {
		return f.Text(m.At-2) + "<" + spell(m.At) + ">"
	}
	open := f.Outer(m.At)
	end := f.Partner(open)
	if !f.Is(open, "(") || !f.Is(end+1, "{", ":") && !f.Is(end+2, "{") || f.Kind(open-1) != token.Identifier && !f.Is(open-1, ">") {
		return ""
	}
	first := open - 1
	for f.Is(first-1, "::") && f.Kind(first-2) == token.Identifier {
		first -= 2
	}
	var signature strings.Builder
	for i := first; i <= end; i++ {
		if f.Kind(i) != token.Identifier || !f.Is(i+1, ",", ")", "=") || f.Is(i-1, "(", ",", "::") {
			signature.WriteString(spell(i))
		}
	}
	if f.Is(end+1, "const") {
		signature.WriteString("const")
	}
	return signature.String()
}

// areAlternatives reports whether two tokens lie in different branches of one #if.
func (f *File) areAlternatives(first, second int) bool {
	from := f.DirectivesBefore(first)
	for step := range f.Node.Around(f.BranchAt(second)) {
		if step < from {
			break
		}
		if int(f.Node.Steps[step].Group) < from {
			return true
		}
	}
	return false
}
