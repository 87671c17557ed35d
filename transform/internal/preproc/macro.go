package preproc

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Macro is the definition of a macro.
type Macro struct {
	// Text is what follows the name in #define. It starts with "(" only for parameters.
	Text string
	// Opaque marks a macro that is surely defined, to a value that is not known.
	Opaque bool

	once       sync.Once
	parameters []string
	body       []string
}

// Value returns an object-like macro with a replacement.
func Value(replacement string) *Macro { return &Macro{Text: " " + replacement} }

// TakesArguments reports whether m is function-like.
func (m *Macro) TakesArguments() bool { return strings.HasPrefix(m.Text, "(") }

// Body returns the tokens of the replacement.
func (m *Macro) Body() []string {
	m.once.Do(func() {
		m.body = tokenize(m.Text)
		if end := slices.Index(m.body, ")"); m.TakesArguments() && end > 0 {
			m.parameters = slices.DeleteFunc(slices.Clone(m.body[1:end]), func(word string) bool { return word == "," })
			m.body = m.body[end+1:]
		}
	})
	return m.body
}

// Parameters returns the names of a function-like macro's parameters.
func (m *Macro) Parameters() []string {
	m.Body()
	return m.parameters
}

// MaxExpansion limits the tokens that the macros of one condition may expand to.
const MaxExpansion = 100_000

// ErrExpansion is the refusal of a condition past MaxExpansion, or nested absurdly deep.
var ErrExpansion = fmt.Errorf("the macros of a condition expand past the limit of %d tokens, or %d levels", MaxExpansion, maxDepth)

const maxDepth = 1000

// unknownWord stands for a value that is not known. No real token spells it.
const unknownWord = "<unknown>"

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
	for len(words) > 0 && e.budget >= 0 {
		word := words[0]
		words = words[1:]
		if e.budget--; len(e.hidden) > maxDepth {
			e.budget = -1
		}
		switch {
		case !IsIdentifier(word) || isOperatorWord(word) || slices.Contains(e.hidden, word):
			out = append(out, word)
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
	if arguments, after, ok := splitArguments(words); ok {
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
	arguments, after, called := splitArguments(rest)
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
	for i := 0; i < len(body) && len(out) <= MaxExpansion; i++ {
		words, glued := body[i:i+1], i > 0 && body[i-1] == "##"
		switch n := slices.Index(m.parameters, body[i]); {
		case body[i] == "##":
			continue
		case body[i] == "__VA_ARGS__":
			words = []string{unknownWord}
		case n >= len(written):
			words = nil
		case n >= 0 && (glued || i+1 < len(body) && body[i+1] == "##"):
			words = written[n]
		case n >= 0:
			words = expanded[n]
		}
		if glued && len(words) > 0 && len(out) > 0 {
			const longestName = 1000
			if out[len(out)-1] += words[0]; strings.Contains(out[len(out)-1], unknownWord) || len(out[len(out)-1]) > longestName {
				out[len(out)-1] = unknownWord
			}
			words = words[1:]
		}
		out = append(out, words...)
	}
	return out
}

// splitArguments reads "(a, b)" from the start of words.
func splitArguments(words []string) (arguments [][]string, rest []string, ok bool) {
	depth, start := 0, 1
	for i := 0; i < len(words) && words[0] == "("; i++ {
		switch words[i] {
		case "(":
			depth++
		case ",":
			if depth == 1 {
				arguments, start = append(arguments, words[start:i]), i+1
			}
		case ")":
			if depth--; depth == 0 {
				return append(arguments, words[start:i]), words[i+1:], true
			}
		}
	}
	return nil, words, false
}
