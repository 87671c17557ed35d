package analysis

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// IsToolkitPrefix reports whether CUDA names, and few others, start with the word at i when it is pasted.
func (f *File) IsToolkitPrefix(i int) bool {
	word := f.Text(i)
	if f.Kind(i) != token.Identifier || f.Is(i-1, "##") || f.IsMember(i) {
		return false
	}
	if directive, _ := f.DirectiveOf(i); directive.Name == "define" {
		if _, parameters := f.MacroBody(directive); f.Find(parameters, word) >= 0 {
			return false
		}
	}
	return slices.ContainsFunc(rules.Words().Language.PastedPrefixes, func(start string) bool { return strings.HasPrefix(word, start) }) && rules.IsPrefix(word)
}
