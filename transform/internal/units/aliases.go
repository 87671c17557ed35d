package units

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file finds the aliases that a project writes with macros, which no parser sees.

// aliasByMacro takes ALIAS(cudaName, hipName), outside functions, for a declaration.
func aliasByMacro(f *syntax.File, i int) (syntax.Declaration, bool) {
	ok := f.Is(i-1, "(") && f.Is(i+1, ",") && f.Is(i+3, ")") && LooksLikeHIP(f.Text(i+2)) && !LooksLikeHIP(f.Text(i)) &&
		syntax.IsMacroCase(f.Text(i-2)) && !f.InDirective(i) && f.Function(i) < 0
	d := syntax.NewDeclaration(i, syntax.Alias)
	d.Type = token.At(i + 2)
	return d, ok
}

// findPastedAliases takes ALIAS(Free), outside functions, for a declaration of cudaFree
// if the file has `#define ALIAS(name) ... cuda##name ... hip##name`.
func (s *Summary) findPastedAliases(f *syntax.File, set *rules.Set) {
	seen := map[string]bool{}
	for paste := range f.Uses("##") {
		define, inside := f.DirectiveOf(paste)
		macro := f.Text(define.First + 2)
		if !inside || seen[macro] || !rules.IsPrefix(f.Text(paste-1)) || !PastesHIP(f, paste) {
			continue
		}
		seen[macro] = true
		for use := range f.Uses(macro) {
			name := f.Text(paste-1) + f.Text(use+2)
			if known, _ := set.Name(name); known.HIP != "" && f.Is(use+1, "(") && !f.InDirective(use) && f.Function(use) < 0 {
				s.Declared = append(s.Declared, Declared{
					Name: name, Branch: s.BranchAt(f.File, use), TypeWords: []string{known.HIP},
					Declaration: syntax.NewDeclaration(use+2, syntax.Alias),
				})
			}
		}
	}
}

// PastesHIP reports whether the macro with the ## at paste goes on to build a HIP name from the same parameter.
func PastesHIP(f *syntax.File, paste int) bool {
	const reach = 32
	for i := paste + 2; i < paste+reach && f.InDirective(i) && f.Kind(i) != token.DirectiveEnd; i++ {
		if f.Is(i, "##") && f.Text(i+1) == f.Text(paste+1) && strings.HasPrefix(strings.ToLower(f.Text(i-1)), "hip") {
			return true
		}
	}
	return false
}
