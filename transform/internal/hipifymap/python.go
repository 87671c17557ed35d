package hipifymap

import (
	"fmt"
	"strings"
)

// pythonKind is the class of a Python token.
type pythonKind uint8

const (
	pythonEnd    pythonKind = iota
	pythonWord              // a name, keyword or number
	pythonString            // its text is the value
	pythonSymbol            // one byte
)

// pythonReader yields the tokens of a Python file, one at a time.
type pythonReader struct {
	name, source string
	next         int // offset after the current token
	err          error

	kind  pythonKind
	text  string
	start int
}

func (r *pythonReader) is(text string) bool { return r.kind != pythonString && r.text == text }

// take consumes the current token if it is text.
func (r *pythonReader) take(text string) bool {
	ok := r.is(text)
	if ok {
		r.advance()
	}
	return ok
}

func (r *pythonReader) expect(text string) {
	if !r.take(text) {
		r.fail("expected " + text)
	}
}

// fail records the first error and ends the input, so that every loop stops.
func (r *pythonReader) fail(message string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", r.name, 1+strings.Count(r.source[:r.start], "\n"), message)
	}
	r.kind, r.text, r.next = pythonEnd, "", len(r.source)
}

func (r *pythonReader) advance() {
	at := r.next
	for at < len(r.source) && (r.source[at] <= ' ' || r.source[at] == '\\' || r.source[at] == '#') {
		if r.source[at] == '#' {
			comment, _, _ := strings.Cut(r.source[at:], "\n")
			at += len(comment)
		} else {
			at++
		}
	}
	rest := r.source[at:]
	r.start, r.text = at, head(rest)
	r.next = at + len(r.text)
	switch {
	case rest == "":
		r.kind = pythonEnd
	case rest[0] == '"' || rest[0] == '\'':
		r.scanString(rest)
	case startsWord(rest):
		r.kind = pythonWord
	default:
		r.kind = pythonSymbol
	}
}

var pythonEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t")

func (r *pythonReader) scanString(rest string) {
	quote := rest[:1]
	if len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0] {
		quote = rest[:3]
	}
	escaped := false
	for at := len(quote); at < len(rest) && (rest[at] != '\n' || len(quote) == 3); at++ {
		if rest[at] == '\\' {
			escaped = true
			at++
		} else if rest[at] == quote[0] && strings.HasPrefix(rest[at:], quote) {
			r.kind, r.text, r.next = pythonString, rest[len(quote):at], r.start+at+len(quote)
			if escaped {
				r.text = pythonEscapes.Replace(r.text)
			}
			return
		}
	}
	r.fail("this string is never closed")
}
