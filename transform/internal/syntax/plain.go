package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file turns an excerpt into the plain C++ that the grammar knows.

// word is what the parser gets for a token.
type word struct {
	text  string
	token int
}

// anyName is how every name looks to the parser. Its recovery from errors weighs the length
// of tokens, and code must parse the same before and after its names are converted.
const anyName = "x"

// helperNamespace has the helpers that take the place of single names.
const helperNamespace = "hipshift"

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
	return classes
}()

func isKeyword(text string) bool { return keywords[text] != noKeyword }

// plainWords returns the words of an excerpt, with its braces emptied. It fails if they are too many.
func (f *File) plainWords(e excerpt) (words []word, ok bool) {
	skipped, inMacro := e.skipped, f.InDirective(e.First)
	var launchEnds []token.Range
	for i := e.First; i <= e.Last; i++ {
		for len(skipped) > 0 && skipped[0].Last < i {
			skipped = skipped[1:]
		}
		switch {
		case len(words) > longestExcerpt:
			return nil, false
		case len(skipped) > 0 && skipped[0].Contains(i):
			i = skipped[0].Last
		case f.Kind(i) == token.DirectiveStart && !inMacro:
			directive, _ := f.DirectiveOf(i)
			i = directive.Last
		case f.Is(i, "{"):
			end := f.closer(i)
			if words = append(words, word{"{", i}, word{"}", end}); f.Partner(i) < 0 {
				return words, true
			}
			i = end
		case len(launchEnds) > 0 && i == launchEnds[len(launchEnds)-1].First:
			words, i = append(words, word{")", i}), launchEnds[len(launchEnds)-1].Last
			launchEnds = launchEnds[:len(launchEnds)-1]
		default:
			if launch, ok := f.launchAt(i); ok { // k<<<a, b>>>(c) parses as k(a, b)(c)
				words, launchEnds, i = append(words, word{"(", i}), append(launchEnds, launch.Close), launch.Open.Last
			} else if last := f.hiddenUntil(i); last >= i {
				i = last
			} else {
				words = append(words, word{f.plainText(i), i})
			}
		}
	}
	return words, true
}

func (f *File) plainText(i int) string {
	switch text := f.Text(i); f.Kind(i) {
	case token.Table, token.Number:
		return "1" // the grammar takes a member's "= 0" for a pure virtual function
	case token.String:
		return `""`
	case token.Identifier, token.Prose:
		if !isKeyword(text) {
			return anyName
		}
		return text
	default:
		return text
	}
}

// hiddenUntil returns the last token of what starts at i and is kept from the parser, or -1.
func (f *File) hiddenUntil(i int) int {
	switch text := f.Text(i); {
	case text == "[" && f.Is(i+1, "[") && f.Partner(i+1)+1 == f.Partner(i): // an attribute, which the grammar takes in few places
		return f.Partner(i)
	case text == "##", text == helperNamespace && f.Is(i+1, "::"):
		return i + 1
	case text == "#", f.IsTagOfUse(i): // conversion may remove a tag
		return i
	case f.isAttribute(i):
		return max(i, f.Partner(i+1))
	case f.isQualifier(i):
		return i
	}
	return -1
}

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
	return f.Is(i, "struct", "enum", "union") && !f.Is(i-1, "struct", "enum", "union") &&
		f.Kind(i+1) == token.Identifier && !isKeyword(f.Text(i+1)) && !f.Is(i+2, ";") && !opensBody(i+2) && !f.isAttribute(i+1) &&
		(f.Kind(i+2) != token.Identifier || !IsMacroCase(f.Text(i+1)) || !opensBody(i+3)) && // struct API S {
		(!f.Is(i+2, "(") || !IsMacroCase(f.Text(i+1))) // struct ALIGN(8) S {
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
