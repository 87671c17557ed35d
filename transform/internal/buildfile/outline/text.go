package outline

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// IsNameByte reports whether c may be in the name of a variable.
func IsNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// LeadingName returns the letters, digits and underscores that text starts with.
func LeadingName(text string) string {
	for i := range len(text) {
		if !IsNameByte(text[i]) {
			return text[:i]
		}
	}
	return text
}

// StartsAsName reports whether text starts with a letter or an underscore.
func StartsAsName(text string) bool { return text != "" && IsNameByte(text[0]) && text[0] > '9' }

// lineEnd returns the offset of the next line feed, or the length of text.
func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

func isBlank(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// continuesLine reports whether there is a backslash at an offset, with only blanks after it on its line.
func continuesLine(text string, at int) bool {
	if text[at] != '\\' {
		return false
	}
	rest := strings.TrimLeft(text[at+1:], " \t")
	return rest == "" || rest[0] == '\n'
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }

func byStart(a, b source.Span) int { return a.Start - b.Start }
