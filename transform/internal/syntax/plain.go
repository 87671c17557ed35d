package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file turns tokens into the plain C++ that the grammar knows.

// standIn returns what the parser gets for token i. Its recovery from errors weighs the length
// of tokens, so names that conversion may change all look alike: a second run must parse as the first did.
func (f *File) standIn(i int) string {
	switch text := f.Text(i); {
	case f.Kind(i) == token.Table:
		return "0"
	case f.Kind(i) == token.String:
		return `""`
	case f.Kind(i) == token.Identifier && (mayBeRenamed(text) || f.Qualifier(i) == helperNamespace):
		return "X"
	default:
		return text
	}
}

// helperNamespace has the helpers that take the place of single names.
const helperNamespace = "hipshift"

func mayBeRenamed(name string) bool {
	intrinsic := strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") && name != "__asm" && name != "__volatile"
	return intrinsic || name != strings.ToLower(name) ||
		slices.ContainsFunc([]string{"cu", "hip", "nv", "roc"}, func(part string) bool { return strings.Contains(name, part) })
}

// hiddenUntil returns the last token of what starts at i and is kept from the parser, or -1.
func (f *File) hiddenUntil(i int, within token.Range) int {
	switch f.Text(i) {
	case "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__forceinline__",
		"__noinline__", "__inline__", "__restrict__", "__restrict", "__grid_constant__":
		return i
	case "__launch_bounds__", "__align__", "__attribute__", "__declspec", "__cluster_dims__", "_Pragma":
		return max(i, f.Partner(i+1))
	case "[":
		if f.Is(i+1, "[") && f.Partner(i+1)+1 == f.Partner(i) { // an attribute, which the grammar takes in few places
			return f.Partner(i)
		}
	case "struct", "enum", "union":
		if f.IsTagOfUse(i) { // conversion may remove it
			return i
		}
	case helperNamespace:
		if f.Is(i+1, "::") {
			return i + 1
		}
	case "##":
		return i + 1
	case "#":
		if directive, ok := f.DirectiveOf(i); ok && !directive.Contains(within.First-1) {
			return directive.Last
		}
		return i
	case "<<<", "<<", "<":
		if launch, ok := f.launchAt(i); ok {
			return launch.Close.Last
		}
	}
	if f.isQualifierMacro(i) {
		return i
	}
	return -1
}

// isQualifierMacro reports whether token i is the API of `API int f()` or `int API f()`, where a declaration has one name too many.
func (f *File) isQualifierMacro(i int) bool {
	isMacro := func(i int) bool {
		text := f.Text(i)
		return f.Kind(i) == token.Identifier && (IsMacroCase(text) || strings.HasPrefix(text, "__") && strings.HasSuffix(text, "__"))
	}
	isName := func(i int) bool {
		return f.Kind(i) == token.Identifier && !token.IsKeyword(f.Text(i)) && !isMacro(i) && !f.Is(i, "__restrict", "asm", "__asm")
	}
	next := i + 1
	if f.Is(next, helperNamespace) && f.Is(next+1, "::") {
		next += 2
	}
	return isMacro(i) && (f.Is(next, "static", "inline", "extern", "constexpr") ||
		isName(next) && (isName(next+1) || isMacro(next+1) && isName(next+2) || f.Is(next+1, "*", "&") || isName(i-1) && f.Is(next+1, "(")))
}
