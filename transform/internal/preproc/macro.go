package preproc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// Macro is the definition of a macro.
type Macro struct {
	// Text is what follows the name in #define. It starts with "(" only for parameters.
	Text string
	// Opaque marks a macro that is surely defined, to a value that is not known.
	Opaque bool
	// AtLeast, if it is positive, is what the value of an opaque macro is known to reach.
	AtLeast int64

	parsed atomic.Pointer[replacement] // made on first use, since most macros are never looked into
}

type replacement struct {
	parameters []string
	variadic   bool // its last parameter takes all further arguments
	body       []string
}

// Value returns an object-like macro with a replacement.
func Value(text string) *Macro { return &Macro{Text: " " + text} }

// TakesArguments reports whether m is function-like.
func (m *Macro) TakesArguments() bool { return strings.HasPrefix(m.Text, "(") }

// Body returns the tokens of the replacement.
func (m *Macro) Body() []string { return m.parse().body }

// Parameters returns the names of a function-like macro's parameters.
func (m *Macro) Parameters() []string { return m.parse().parameters }

func (m *Macro) parse() *replacement {
	if r := m.parsed.Load(); r != nil {
		return r
	}
	r := &replacement{body: tokenize(m.Text)}
	if end := slices.Index(r.body, ")"); m.TakesArguments() && end > 0 {
		r.parameters = slices.DeleteFunc(slices.Clone(r.body[1:end]), func(word string) bool { return word == "," })
		if r.variadic = r.body[end-1] == "..."; r.variadic && IsIdentifier(r.body[end-2]) {
			r.parameters = r.parameters[:len(r.parameters)-1] // GNU's `rest...`
		}
		r.body = r.body[end+1:]
	}
	m.parsed.Store(r)
	return r
}

// MaxExpansion limits the tokens that the macros of one condition may expand to.
const MaxExpansion = 100_000

// ErrExpansion is the refusal of a condition past MaxExpansion, or nested absurdly deep.
var ErrExpansion = fmt.Errorf("the macros of a condition expand past the limit of %d tokens, or %d levels", MaxExpansion, maxDepth)

const maxDepth = 1000

// unknownWord stands for a value that is not known. No real token spells it.
const unknownWord = "<unknown>"

// boundMark is put before the lower bound of a value of which no more is known.
const boundMark = "<at least>"

// spentMark is put before a macro's name that turns up in its own expansion. As in C, that occurrence is never expanded.
const spentMark = "<spent>"

type expander struct {
	env    Env
	budget int
	hidden []string // the macros being expanded, which do not expand again
}

// IsIdentifier reports whether a token's text is a name.
func IsIdentifier(word string) bool {
	return word != "" && (word[0] == '_' || 'a' <= word[0]|0x20 && word[0]|0x20 <= 'z') && !strings.ContainsAny(word, `'"`)
}

// expand appends words to out with every macro, `defined` and `__has_include` replaced.
// What is left of names is those that are surely not macros.
func (e *expander) expand(out, words []string) []string {
	if len(words) > MaxExpansion {
		e.budget = -1
	}
	for len(words) > 0 && e.budget >= 0 {
		word := words[0]
		words = words[1:]
		if e.budget--; len(e.hidden) > maxDepth {
			e.budget = -1
		}
		switch {
		case !IsIdentifier(word) || isOperatorWord(word):
			out = append(out, word)
		case slices.Contains(e.hidden, word):
			out = append(out, spentMark+word)
		case word == "defined" || word == "__has_include":
			var answer Truth
			answer, words = e.ask(word, words)
			out = append(out, answer.word())
		default:
			out, words = e.expandName(out, word, words)
		}
	}
	return out
}

func isOperatorWord(word string) bool {
	return word == "true" || word == "false" || word == "and" || word == "or" || word == "not"
}

func (e *expander) ask(operator string, words []string) (Truth, []string) {
	operand, rest := words[:min(1, len(words))], words[min(1, len(words)):]
	if arguments, after, ok := e.splitArguments(words, allArguments); ok {
		operand, rest = arguments[0], after
	}
	switch {
	case len(operand) != 1:
		return Unknown, rest
	case operator == "__has_include":
		return e.env.HasInclude(operand[0]), rest
	case operand[0] == "__has_include":
		return True, rest
	}
	_, defined := e.env.Macro(operand[0])
	return defined, rest
}

func (e *expander) expandName(out []string, name string, rest []string) (expanded, after []string) {
	macro, defined := e.env.Macro(name)
	if defined == True && !macro.Opaque && !macro.TakesArguments() {
		body := macro.Body()
		if len(body) == 1 && len(rest) > 0 && rest[0] == "(" && body[0] != name && IsIdentifier(body[0]) {
			e.budget -= len(rest)
			return out, append(body[:1:1], rest...) // another name for a function-like macro
		}
		return e.within(name, out, macro.substitute(nil, nil)), rest
	}
	most := allArguments
	if defined == True && macro.TakesArguments() && len(macro.Parameters()) > 0 && macro.parse().variadic {
		most = len(macro.Parameters())
	}
	arguments, after, called := e.splitArguments(rest, most)
	switch {
	case defined == True && !macro.Opaque && called:
		expanded := make([][]string, len(arguments))
		for i, argument := range arguments {
			expanded[i] = e.within("", nil, argument)
		}
		body := macro.substitute(arguments, expanded)
		e.budget -= len(body) + len(rest) - len(after)
		return e.within(name, out, body), after
	case called:
		return append(out, unknownWord), after
	case defined == True && macro.AtLeast > 0:
		return append(out, boundMark+strconv.FormatInt(macro.AtLeast, 10)), rest
	case defined == Unknown || defined == True && macro.Opaque:
		return append(out, unknownWord), rest
	}
	return append(out, name), rest
}

func (e *expander) within(name string, out, words []string) []string {
	e.hidden = append(e.hidden, name)
	out = e.expand(out, words)
	e.hidden = e.hidden[:len(e.hidden)-1]
	return out
}

// substitute puts arguments in place of parameters: as written beside ##, and otherwise expanded.
func (m *Macro) substitute(written, expanded [][]string) (out []string) {
	body := m.Body()
	left := 0 // where the left operand of a ## would start in out
	for i := 0; i < len(body) && len(out) <= MaxExpansion; i++ {
		words, glued := body[i:i+1], i > 0 && body[i-1] == "##"
		switch n := m.parameterIndex(body[i]); {
		case body[i] == "##":
			continue
		case body[i] == "__VA_OPT__", glued && n >= 0 && i > 1 && body[i-2] == ",":
			return []string{unknownWord} // these change the number of arguments that a further macro gets
		case n >= len(written):
			words = nil
		case n >= 0 && (glued || i+1 < len(body) && body[i+1] == "##"):
			words = written[n]
		case n >= 0:
			words = expanded[n]
		}
		if !glued {
			left = len(out)
		} else if len(words) > 0 && len(out) > left {
			out[len(out)-1], words = paste(out[len(out)-1], words[0]), words[1:]
		}
		out = append(out, words...)
	}
	return out
}

func (m *Macro) parameterIndex(word string) int {
	switch word {
	case "...":
		return -1
	case "__VA_ARGS__":
		word = "..."
	}
	return slices.Index(m.Parameters(), word)
}

func paste(left, right string) string {
	const longestName = 1000
	if left == unknownWord || right == unknownWord || strings.HasPrefix(left, boundMark) || strings.HasPrefix(right, boundMark) ||
		len(left)+len(right) > longestName {
		return unknownWord
	}
	return strings.TrimPrefix(left, spentMark) + strings.TrimPrefix(right, spentMark)
}

const allArguments = MaxExpansion

// splitArguments reads "(a, b)" from the start of words. The last of most arguments keeps its commas.
func (e *expander) splitArguments(words []string, most int) (arguments [][]string, rest []string, ok bool) {
	if len(words) == 0 || words[0] != "(" {
		return nil, words, false
	}
	depth, start := 0, 1
	for i, word := range words {
		switch word {
		case "(":
			depth++
		case ",":
			if depth == 1 && len(arguments)+1 < most {
				arguments, start = append(arguments, words[start:i]), i+1
			}
		case ")":
			if depth--; depth == 0 {
				return append(arguments, words[start:i]), words[i+1:], true
			}
		}
	}
	e.budget -= len(words)
	return nil, words, false
}
