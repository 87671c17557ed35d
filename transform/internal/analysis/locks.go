package analysis

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// StoresConstant reports whether a call of an atomic stores a constant. That is how a lock is taken; a lock-free update stores what it computed.
func StoresConstant(f *syntax.File, call syntax.Call) bool {
	if len(call.Arguments) < 2 {
		return false
	}
	stored := call.Arguments[len(call.Arguments)-1]
	return f.Kind(stored.Last) == token.Number && stored.Len() <= len("-1") ||
		stored.Len() == 1 && (f.Is(stored.First, "true") || syntax.IsMacroCase(f.Text(stored.First)))
}

// LockTakers returns the names of a file's functions that try once to take a lock, and return how that went.
func LockTakers(f *syntax.File) (names []string) {
	for i := range f.Uses(rules.Words().Language.LockAtomics...) {
		call, _ := f.Call(i)
		if !StoresConstant(f, call) || f.Function(i) < 0 {
			continue
		}
		body, name := f.Inside(f.Function(i)), f.FunctionName(f.Function(i))
		if name >= 0 && f.Find(body, "return") >= 0 && f.Find(body, "while", "for") < 0 {
			names = append(names, strings.Clone(f.Text(name)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
