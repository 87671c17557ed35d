package preproc

import (
	"math"
	"strconv"
	"strings"
)

// Truth is the value of a condition that may hang on an unknown macro.
type Truth uint8

// The truth values.
const (
	False Truth = iota
	True
	Unknown
)

func (t Truth) word() string { return [...]string{"0", "1", unknownWord}[t] }

// Env is what a condition can ask.
type Env interface {
	// Macro says whether a macro is defined and, if it is, how.
	Macro(name string) (*Macro, Truth)
	// HasInclude answers __has_include; the operand has its delimiters.
	HasInclude(operand string) Truth
}

// Evaluate works out a condition. One that is malformed is Unknown; the only error is [ErrExpansion].
func Evaluate(condition []string, env Env) (Truth, error) {
	// Most conditions are an #ifdef or an #ifndef.
	if last := len(condition) - 1; last >= 1 && condition[last-1] == "defined" && (last == 1 || last == 2 && condition[0] == "!") && IsIdentifier(condition[last]) && condition[last] != "__has_include" {
		_, defined := env.Macro(condition[last])
		if last == 2 && defined != Unknown {
			return True - defined, nil
		}
		return defined, nil
	}
	value, err := evaluate(condition, env)
	return value.truth(), err
}

// Integer works out a constant expression, if it has a known value.
func Integer(expression []string, env Env) (int64, bool) {
	value, _ := evaluate(expression, env) // an error leaves it unknown
	return value.bits, value.known
}

func evaluate(words []string, env Env) (number, error) {
	e := expander{env: env, budget: MaxExpansion}
	p := parser{words: e.expand(make([]string, 0, len(words)), words)}
	if e.budget < 0 {
		return number{}, ErrExpansion
	}
	if value := p.conditional(); !p.malformed && len(p.words) == 0 {
		return value, nil
	}
	return number{}, nil
}

type parser struct {
	words     []string
	depth     int
	malformed bool
}

func (p *parser) accept(word string) bool {
	if len(p.words) == 0 || p.words[0] != word {
		return false
	}
	p.words = p.words[1:]
	return true
}

func (p *parser) conditional() number {
	test := p.binary(1)
	if !p.accept("?") {
		return test
	}
	then := p.conditional()
	p.malformed = p.malformed || !p.accept(":")
	otherwise := p.conditional()
	result := [...]number{True: then, False: otherwise, Unknown: {}}[test.truth()]
	result.unsigned = then.unsigned || otherwise.unsigned
	return result
}

func precedence(operator string) int {
	switch operator {
	case "||", "or":
		return 1
	case "&&", "and":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", ">", "<=", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}

func (p *parser) binary(lowest int) number {
	left := p.unary()
	for len(p.words) > 0 && precedence(p.words[0]) >= lowest {
		operator := p.words[0]
		p.words = p.words[1:]
		left = apply(operator, left, p.binary(precedence(operator)+1))
	}
	return left
}

func (p *parser) unary() number {
	if len(p.words) == 0 || p.depth > maxDepth {
		p.malformed, p.words = true, nil
		return number{}
	}
	p.depth++
	defer func() { p.depth-- }()
	word := p.words[0]
	p.words = p.words[1:]
	switch word {
	case "(":
		value := p.conditional()
		p.malformed = p.malformed || !p.accept(")")
		return value
	case "!", "not":
		return apply("==", p.unary(), boolean(false))
	case "-", "+":
		return apply(word, boolean(false), p.unary())
	case "~":
		return apply("^", p.unary(), number{bits: -1, known: true})
	case unknownWord:
		return number{}
	}
	if IsIdentifier(word) || strings.HasPrefix(word, spentMark) {
		return boolean(word == "true")
	}
	if bound, ok := strings.CutPrefix(word, boundMark); ok {
		return number{atLeast: p.literal(bound).bits}
	}
	return p.literal(word)
}

func (p *parser) literal(word string) number {
	if len(word) == 3 && word[0] == '\'' {
		return number{bits: int64(word[1]), known: true}
	}
	digits := strings.TrimRight(word, "uUlLzZ")
	bits, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
	p.malformed = p.malformed || err != nil
	return number{bits: int64(bits), unsigned: bits > math.MaxInt64 || strings.ContainsAny(word[len(digits):], "uU"), known: err == nil}
}
