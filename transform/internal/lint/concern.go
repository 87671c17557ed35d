package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// MayConcern reports whether a rule could find something in a file that has no plain sign of CUDA.
// A file for which it is false is not read again, so a rule that needs no such sign adds its cue here.
func MayConcern(f *syntax.File, set *rules.Set) bool {
	if len(f.Problems) > 0 || f.Has(AsmKeywords...) || f.Has("##", "__launch_bounds__", "__has_include", "dlsym", "GetProcAddress") {
		return true
	}
	for word := range f.Words() {
		if build.LooksLikeHIP(word) || build.IsROCmMacro(word) ||
			NamesWarpWidth(word) || len(set.Calls(word)) > 0 || len(set.Qualifiers(word)) > 0 {
			return true
		}
		if name, known := set.Name(word); known && (!name.IsUniversal(word) || word[0] == '_') {
			return true
		}
	}
	for i := range f.Len() {
		if f.Kind(i) == token.String && slices.ContainsFunc(stringCues, func(cue string) bool { return strings.Contains(f.Text(i), cue) }) {
			return true
		}
	}
	return false
}
