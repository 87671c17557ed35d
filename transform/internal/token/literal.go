package token

import (
	"strings"
	"unicode/utf8"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// This file scans what is not code: comments, literals and header names.

func (s *scanner) problem(start, length int, fatal bool, message string) {
	s.Problems = append(s.Problems, Problem{source.Span{Start: start, End: start + length}, message, fatal})
}

// next returns the first place of a text from an offset on, or the end.
// It remembers that in known, so that no stretch is searched twice.
func (s *scanner) next(text string, from int, known *int) int {
	if *known < from {
		before, _, _ := strings.Cut(s.text[from:], text)
		*known = from + len(before)
	}
	return *known
}

func (s *scanner) skipComment(end int) {
	if s.next(source.SuppressionMarker, s.at, &s.marker) < end {
		s.Comments = append(s.Comments, source.Span{Start: s.at, End: end})
	}
	s.at = end
}

func (s *scanner) lineEnd(offset int) int {
	return min(s.next("\n", offset, &s.lineFeed), s.next("\r", offset, &s.carriageReturn))
}

func (s *scanner) lineCommentEnd() int {
	for start := s.at; ; {
		end := s.lineEnd(start)
		line := strings.TrimRight(s.text[start:end], " \t")
		if end == len(s.text) || !strings.HasSuffix(line, `\`) {
			return end
		}
		backslash := start + len(line) - 1
		if s.text[backslash-1] >= 0x81 && !utf8.ValidString(line) {
			s.problem(backslash, 1, false, "this comment ends in a Shift-JIS character whose last byte is a backslash, so a HIP compiler takes the next line for comment too")
			return end
		}
		start = s.spliceEnd(backslash)
	}
}

func (s *scanner) blockCommentEnd() int {
	if length := strings.Index(s.text[s.at+2:], "*/"); length >= 0 {
		return s.at + length + 4
	}
	s.problem(s.at, 2, true, "this comment is never closed, so the rest of the file was not read")
	return len(s.text)
}

func (s *scanner) emitLiteral(end int) {
	s.literals = append(s.literals, int32(len(s.tokens)))
	s.emit(String, end)
}

// scanPrefixedLiteral scans L"a", u8R"(a)" and the like, if the word before the quote is such a prefix.
func (s *scanner) scanPrefixedLiteral(quote int) bool {
	switch s.text[s.at:quote] {
	case "L", "u", "U", "u8":
		s.scanQuoted(quote)
		return true
	case "R", "LR", "uR", "UR", "u8R":
		return s.text[quote] == '"' && s.scanRawString(quote)
	}
	return false
}

func (s *scanner) scanRawString(quote int) bool {
	const longestDelimiter = 16
	delimiter, _, ok := strings.Cut(s.text[quote+1:min(len(s.text), quote+2+longestDelimiter)], "(")
	if !ok || strings.ContainsAny(delimiter, " )\\\t\r\n") {
		return false
	}
	closer := ")" + delimiter + `"`
	if length := strings.Index(s.text[quote:], closer); length >= 0 {
		s.emitLiteral(quote + length + len(closer))
	} else {
		s.problem(quote, 1, true, "this raw string is never closed, so the rest of the file was not read")
		s.emitLiteral(len(s.text))
	}
	return true
}

// scanQuoted scans a literal. A quote that its line does not close, as in prose under
// #if 0 or in a template language, stands for itself.
func (s *scanner) scanQuoted(quote int) {
	unclosedTo := &s.unclosedTo[s.text[quote]&1]
	end := quote + 1
	for quote >= *unclosedTo && end < len(s.text) && s.text[end] != '\n' && s.text[end] != '\r' {
		switch s.text[end] {
		case s.text[quote]:
			s.emitLiteral(end + 1)
			return
		case '\\':
			end = max(s.spliceEnd(end), end+2)
		default:
			end++
		}
	}
	*unclosedTo = max(*unclosedTo, end)
	s.emit(Prose, quote+1)
}

func (s *scanner) scanHeaderName() bool {
	last := len(s.tokens) - 1
	included := last == s.directive+1 && s.Is(last, "include", "include_next", "import")
	if !included && (!s.Is(last, "(") || !s.Is(last-1, "__has_include", "__has_include_next")) {
		return false
	}
	const longestPath = 4096
	stops := ">\r\n"
	if s.text[s.at] == '"' {
		stops = "\"\r\n"
	}
	rest := s.text[s.at+1 : min(len(s.text), s.at+longestPath)]
	length := strings.IndexAny(rest, stops)
	if length < 0 || rest[length] != stops[0] {
		return false
	}
	s.emit(HeaderName, s.at+length+2)
	return true
}
