package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file sorts single words: keywords, qualifiers, attributes, tags and macros.

// keywordClass sorts the keywords by what can stand before them.
type keywordClass uint8

const (
	noKeyword   keywordClass = iota
	typeKeyword              // a built-in type
	leadKeyword              // it opens a declaration or a statement, so a name before it is a macro
	otherKeyword
)

var keywords = func() map[string]keywordClass {
	classes := map[string]keywordClass{}
	for class, words := range map[keywordClass]string{
		typeKeyword: "void bool char short int long float double signed unsigned auto",
		leadKeyword: `static inline extern constexpr consteval constinit thread_local register explicit virtual friend typedef template typename
			struct class union enum namespace using static_assert decltype if for while do switch case default return break continue goto
			public private protected co_return`,
		otherKeyword: `const volatile mutable else try catch throw noexcept final override requires concept operator new delete sizeof alignof
			this true false nullptr and or not xor bitand bitor compl not_eq asm __asm__ co_await co_yield`,
	} {
		for word := range strings.FieldsSeq(words) {
			classes[word] = class
		}
	}
	classes[unsignedInt] = typeKeyword
	return classes
}()

func isKeyword(text string) bool { return keywords[text] != noKeyword }

// isQualifier reports whether token i is a compiler's own qualifier, such as __device__.
func (f *File) isQualifier(i int) bool {
	text := f.Text(i)
	return strings.HasPrefix(text, "__") && (text == "__restrict" || text == "__restrict__" || text == "__inline__" || slices.Contains(rules.Words().Language.Qualifiers, text))
}

// isAttribute reports whether token i is a qualifier that takes arguments.
func (f *File) isAttribute(i int) bool {
	return f.Is(i+1, "(") && (f.Is(i, "alignas", "__attribute__", "__declspec", "_Pragma") || f.Is(i, rules.Words().Language.Attributes...))
}

// IsTagOfUse reports whether token i is the struct, enum or union of `struct S *p`, which only names a type.
func (f *File) IsTagOfUse(i int) bool {
	opensBody := func(i int) bool { return f.Is(i, "{", ":", "final", "<", "::") }
	if !f.Is(i, "struct", "enum", "union") || f.Is(i-1, "struct", "enum", "union") || f.Kind(i+1) != token.Identifier || isKeyword(f.Text(i+1)) {
		return false
	}
	after := f.next(i + 1)
	if f.Is(after, ";") || opensBody(after) || f.isAttribute(i+1) {
		return false
	}
	if directive, inside := f.DirectiveOf(i + 2); inside && !f.InDirective(i) && opensBody(directive.Last+1) {
		return false // it has bases in the first branch of an #if
	}
	// `struct API S {` and `struct ALIGN(8) S {` define S.
	return !IsMacroCase(f.Text(i+1)) || !f.Is(after, "(") && (f.Kind(after) != token.Identifier || !opensBody(f.next(after)))
}

// IsMacroCase reports whether a name is spelled as macros are: longer than a
// template parameter, and without lower-case letters.
func IsMacroCase(name string) bool {
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' {
			return false
		}
	}
	return len(name) > 1
}
