package token

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// MaxNesting limits the depth of brackets, and that of #if.
const MaxNesting = 1000

// NestingError is the refusal of a file that is nested past MaxNesting.
type NestingError struct {
	What   string
	Offset int
}

func (e *NestingError) Error() string {
	return fmt.Sprintf("its %s are nested deeper than the limit of %d", e.What, MaxNesting)
}

// nest is a state of the open brackets.
type nest struct {
	outer         int32
	depth, braces int32
}

type scanner struct {
	*File
	text string
	at   int

	nest
	branches     []nest // at each open #if, since every branch starts from the same brackets
	directive    int    // the first token of the open directive, or -1
	outside      nest   // the brackets around that directive
	prose        bool   // the open directive holds no code
	lineHasToken bool
	unclosedTo   [2]int // for " and ': no literal closes before this offset
	err          error
}

var recycled = sync.Pool{New: func() any { return new(File) }}

// Scan tokenizes a file. Any bytes are accepted; the only error is a [NestingError].
func Scan(file *source.File) (*File, error) {
	const initialSlots = 1024
	f := recycled.Get().(*File)
	*f = File{Source: file, tokens: f.tokens[:0], words: wordIndex{make([]int32, initialSlots), f.words.entries[:0]}}
	s := scanner{File: f, text: file.Text, at: file.Begin(), nest: nest{outer: -1}, directive: -1}
	for s.at < len(s.text) && s.err == nil {
		s.step()
	}
	s.endLine()
	return f, s.err
}

// Release lets the next Scan reuse f's memory. It is optional; f must not be used afterwards.
func (f *File) Release() {
	f.Source = nil
	const mostToKeep = 100_000 // tokens; a table of numbers should not stay in memory
	if clear(f.words.entries); cap(f.tokens) <= mostToKeep {
		recycled.Put(f)
	}
}

// noBreakSpace comes with code that is pasted from a web page. Clang takes it for a space.
const noBreakSpace = "\u00a0"

// isWordByte leaves out the first byte of noBreakSpace, so that only that byte needs a second look.
var isWordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c == '$' || c >= 0x80 && byte(c) != noBreakSpace[0] || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) peek(offset int) byte {
	if offset < len(s.text) {
		return s.text[offset]
	}
	return 0
}

func (s *scanner) step() {
	switch c := s.text[s.at]; {
	case c == ' ':
		for s.at++; s.peek(s.at) == ' '; {
			s.at++
		}
	case c == '\n' || c == '\r':
		s.endLine()
		s.at++
	case c < ' ':
		s.at++
	case isDigit(c) || c == '.' && isDigit(s.peek(s.at+1)):
		s.emit(Number, s.numberEnd())
	case isWordByte[c]:
		s.scanWord()
	case c == noBreakSpace[0]:
		if strings.HasPrefix(s.text[s.at:], noBreakSpace) {
			s.at += len(noBreakSpace)
		} else {
			s.scanWord()
		}
	case c == '/' && s.peek(s.at+1) == '/':
		s.skipComment(s.lineCommentEnd())
	case c == '/' && s.peek(s.at+1) == '*':
		s.skipComment(s.blockCommentEnd())
	case c == '\\' && s.spliceEnd(s.at) > s.at:
		s.at = s.spliceEnd(s.at)
	case c == '#' && !s.lineHasToken:
		s.directive, s.outside, s.nest = len(s.tokens), s.nest, nest{outer: -1}
		s.emit(DirectiveStart, s.at+1)
	case (c == '<' || c == '"') && s.directive >= 0 && s.scanHeaderName():
	case c == '"' || c == '\'':
		s.scanQuoted(s.at)
	default:
		s.scanPunctuator(c)
	}
}

func (s *scanner) emit(kind Kind, end int) *token {
	if len(s.tokens) == cap(s.tokens) {
		// Guess the rest from the density so far, since append would copy a large file's tokens many times.
		rest := min(len(s.tokens)*(len(s.text)-s.at)/(s.at+1), len(s.text)-s.at, 16*len(s.tokens))
		s.tokens = slices.Grow(s.tokens, rest+rest/8+256)
	}
	// Filling it in place is much faster than copying one that was just put together.
	s.tokens = append(s.tokens, token{})
	t := &s.tokens[len(s.tokens)-1]
	t.start, t.end, t.outer, t.link, t.kind, t.inDirective = int32(s.at), int32(end), s.outer, -1, kind, s.directive >= 0
	s.at, s.lineHasToken = end, true
	return t
}

// spliceEnd returns the offset after a backslash-newline at offset, or offset if there is none.
func (s *scanner) spliceEnd(offset int) int {
	if s.peek(offset) != '\\' {
		return offset
	}
	end := offset + 1
	for s.peek(end) == ' ' || s.peek(end) == '\t' { // compilers allow this, with a warning
		end++
	}
	switch {
	case s.peek(end) == '\r' && s.peek(end+1) == '\n':
		return end + 2
	case s.peek(end) == '\n' || s.peek(end) == '\r':
		return end + 1
	}
	return offset
}

func (s *scanner) scanWord() {
	end, spliced := s.at, false
	for {
		for end < len(s.text) && isWordByte[s.text[end]] {
			end++
		}
		if s.peek(end) == noBreakSpace[0] && s.peek(end+1) != noBreakSpace[1] {
			end++
			continue
		}
		next := s.spliceEnd(end)
		if next == end || s.text[end+1] == ' ' || s.text[end+1] == '\t' || !isWordByte[s.peek(next)] {
			break
		}
		end, spliced = next, true
	}
	if quote := s.peek(end); (quote == '"' || quote == '\'') && s.scanPrefixedLiteral(end) {
		return
	}
	if s.prose || s.directive >= 0 && s.directive == len(s.tokens)-1 {
		s.emit(Prose, end).spliced = spliced
		s.prose = s.Is(s.directive+1, "error", "warning", "pragma")
		return
	}
	s.emit(Identifier, end).spliced = spliced
	s.words.add(s.File)
}

func (s *scanner) numberEnd() int {
	for end := s.at + 1; ; end++ {
		c := s.peek(end)
		exponent := s.text[end-1] | 0x20
		if !isWordByte[c] && c != '.' && (c != '\'' || !isWordByte[s.peek(end+1)]) && (c != '+' && c != '-' || exponent != 'e' && exponent != 'p') {
			return end
		}
	}
}

func (s *scanner) scanPunctuator(c byte) {
	switch c {
	case '(', '[', '{':
		s.emit(Punctuator, s.at+1)
		if s.outer, s.depth = int32(len(s.tokens)-1), s.depth+1; c == '{' {
			s.braces++
		}
		if s.depth > MaxNesting {
			s.err = &NestingError{"brackets", s.at - 1}
		}
	case ')':
		s.closeBracket('(')
	case ']':
		s.closeBracket('[')
	case '}':
		s.closeBracket('{')
	case ';', ',':
		s.emit(Punctuator, s.at+1)
	default:
		length := operatorLength(c, s.peek(s.at+1), s.peek(s.at+2))
		indexed := length > 1 && (c == '<' || c == '#') && s.text[s.at+length-1] == c || c == '<' && strings.HasPrefix(s.text[s.at:], "< < <")
		if s.emit(Punctuator, s.at+length); indexed {
			s.words.add(s.File)
		}
	}
}

func operatorLength(a, b, c byte) int {
	switch {
	case a == b && (a == '<' || a == '>') && (c == a || c == '='), a == '.' && b == '.' && c == '.':
		return 3
	case a == b && strings.IndexByte("<>&|+-:#=", a) >= 0, a == '-' && b == '>', b == '=' && strings.IndexByte("<>!+-*/%&|^", a) >= 0:
		return 2
	}
	return 1
}

// closeBracket tolerates broken code: a brace closes whatever was left open inside it,
// and any other stray bracket closes nothing.
func (s *scanner) closeBracket(opener byte) {
	open := s.nest
	for opener == '{' && open.braces > 0 && s.text[s.tokens[open.outer].start] != '{' {
		open.outer, open.depth = s.tokens[open.outer].outer, open.depth-1
	}
	if open.outer < 0 || s.text[s.tokens[open.outer].start] != opener {
		s.emit(Punctuator, s.at+1)
		return
	}
	if s.outer, s.depth = s.tokens[open.outer].outer, open.depth-1; opener == '{' {
		s.braces--
	}
	s.tokens[open.outer].link = int32(len(s.tokens))
	s.emit(Punctuator, s.at+1).link = open.outer
}

func (s *scanner) endLine() {
	if s.directive >= 0 {
		s.endDirective()
	}
	s.lineHasToken = false
}

func (s *scanner) endDirective() {
	s.emit(DirectiveEnd, s.at)
	directive := Directive{s.Text(s.directive + 1), Range{s.directive, len(s.tokens) - 1}}
	s.Directives = append(s.Directives, directive)
	s.directive, s.prose, s.nest = -1, false, s.outside

	switch open := len(s.branches); directive.Name {
	case "if", "ifdef", "ifndef":
		if s.branches = append(s.branches, s.nest); open == MaxNesting {
			s.err = &NestingError{"#if directives", s.Span(directive.First).Start}
		}
	case "else", "elif", "elifdef", "elifndef":
		if open > 0 {
			s.nest = s.branches[open-1]
		}
	case "endif":
		s.branches = s.branches[:max(0, open-1)]
	}
}
