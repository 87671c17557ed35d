package buildfile

import (
	"iter"
	"sort"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// hints are the offsets at which a text has the words that the rules are about, in upper or lower case.
// One pass finds them all, and most files have none.
type hints struct {
	amd []int // rocm, hip, amd
	gfx []int
}

func findHints(text string) (h hints) {
	const (
		lowerCase = 0x20
		hip       = 'h'<<16 | 'i'<<8 | 'p'
		amd       = 'a'<<16 | 'm'<<8 | 'd'
		gfx       = 'g'<<16 | 'f'<<8 | 'x'
		ocm       = 'o'<<16 | 'c'<<8 | 'm'
	)
	var window uint32 // the last four bytes
	for i := range len(text) {
		window = window<<8 | uint32(text[i]|lowerCase)
		// The four tests are joined without jumps, since this runs for every byte and the processor could not predict them.
		if last := window & 0xffffff; bit(last == hip)|bit(last == amd)|bit(last == gfx)|bit(last == ocm) != 0 {
			switch before := byte(window >> 24); {
			case last == gfx:
				h.gfx = append(h.gfx, i-2)
			case last == ocm && before == 'r':
				h.amd = append(h.amd, i-3)
			case last != ocm && (before < 'a' || before > 'z' || text[i-2] < 'a'): // not the end of a word, as in chip
				h.amd = append(h.amd, i-2)
			}
		}
	}
	return h
}

// bit returns 1 for true. The compiler does that without a jump.
func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// mentionsAMD reports whether a span has rocm, hip or amd.
func (h hints) mentionsAMD(s source.Span) bool {
	next := sort.SearchInts(h.amd, s.Start)
	return next < len(h.amd) && h.amd[next] < s.End
}

// amdLines yields each line that has rocm, hip or amd and is no comment or message, trimmed and in lower case.
func (c *content) amdLines() iter.Seq[string] {
	return func(yield func(string) bool) {
		end := -1
		for _, at := range c.amd {
			if at < end {
				continue
			}
			start := max(c.Begin(), strings.LastIndexByte(c.Text[:at], '\n')+1)
			line, _, _ := strings.Cut(c.Text[start:], "\n")
			end = start + len(line)
			if line = strings.TrimSpace(line); !isCommentOrMessage(line) && !yield(strings.ToLower(line)) {
				return
			}
		}
	}
}

func mayNameVersion(line string) bool { return containsAny(line, "ver", "major", "_int", "release") }

func isCommentOrMessage(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "echo ") && !strings.ContainsAny(line, ";&|")
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// occurrences yields each place of a word in a text.
func occurrences(text, word string) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		for end := 0; ; {
			skipped := strings.Index(text[end:], word)
			if skipped < 0 {
				return
			}
			if end += skipped + len(word); !yield(source.Span{Start: end - len(word), End: end}) {
				return
			}
		}
	}
}

// lineBefore returns what a line has before an offset, or the end of that if it is very long.
func lineBefore(text string, offset int) string {
	const longest = 200
	before := text[max(0, offset-longest):offset]
	return before[strings.LastIndexByte(before, '\n')+1:]
}
