package format

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Escape makes a path or a piece of source safe to show: it spells out invalid bytes, and the
// characters that a terminal would obey or that reorder text.
func Escape(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case !isUnsafe(r) || r == utf8.RuneError && size > 1:
			escaped.WriteRune(r)
		case size == 1:
			fmt.Fprintf(&escaped, `\x%02x`, text[0])
		default:
			fmt.Fprintf(&escaped, `\u%04x`, r)
		}
		text = text[size:]
	}
	return escaped.String()
}

// EscapeLines is [Escape] for a text whose line feeds and tabs are meant.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escapeCode(line)
	}
	return strings.Join(lines, "\n")
}

func escapeCode(line string) string { return Escape(strings.ReplaceAll(line, "\t", "    ")) }

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Width returns how many cells of a terminal an escaped text takes.
func Width(text string) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
