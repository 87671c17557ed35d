package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Call is a rewrite of the calls of one function that have a given number of arguments.
// The result is Text[0], argument Arguments[0], Text[1], and so on.
type Call struct {
	Arity     int
	Text      []string // one longer than Arguments
	Arguments []int    // counted from 0
}

// Calls returns the rewrites for a function, one to an arity.
func (s *Set) Calls(function string) []Call {
	if calls := s.callsByName()[function]; calls != nil {
		return calls()
	}
	return nil
}

func (s *Set) indexCalls() map[string]func() []Call {
	patterns := map[string][]string{}
	// The project's own come first, and so win whatever they call their parameters.
	for _, pattern := range append(slices.Sorted(maps.Keys(s.calls.own)), slices.Sorted(s.calls.keys())...) {
		function, _, _ := strings.Cut(pattern, "(")
		patterns[function] = append(patterns[function], pattern)
	}
	index := map[string]func() []Call{}
	for function := range patterns {
		index[function] = sync.OnceValue(func() []Call { return s.parseCalls(patterns[function]) })
	}
	return index
}

func (s *Set) parseCalls(patterns []string) (calls []Call) {
	for _, pattern := range patterns {
		template, _ := s.calls.get(pattern)
		_, parameters, _ := parsePattern(pattern) // checked on loading
		if !slices.ContainsFunc(calls, func(c Call) bool { return c.Arity == len(parameters) }) {
			calls = append(calls, parseTemplate(template, parameters))
		}
	}
	return calls
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isIdentifier(word string) bool {
	return word != "" && !unicode.IsDigit(rune(word[0])) && strings.TrimLeftFunc(word, isWordRune) == ""
}

// parsePattern reads "function(a, b)".
func parsePattern(pattern string) (function string, parameters []string, err error) {
	function, list, opened := strings.Cut(pattern, "(")
	list, closed := strings.CutSuffix(list, ")")
	valid := opened && closed && isIdentifier(function)
	if strings.TrimSpace(list) != "" {
		for parameter := range strings.SplitSeq(list, ",") {
			parameter = strings.TrimSpace(parameter)
			valid = valid && isIdentifier(parameter) && !slices.Contains(parameters, parameter)
			parameters = append(parameters, parameter)
		}
	}
	if !valid {
		return "", nil, fmt.Errorf(`%q is not a call with distinct parameter names, such as "copy(to, from)"`, pattern)
	}
	return function, parameters, nil
}

func parseTemplate(template string, parameters []string) Call {
	call := Call{Arity: len(parameters), Text: []string{""}}
	for template != "" {
		piece := template[:max(1, len(template)-len(strings.TrimLeftFunc(template, isWordRune)))]
		template = template[len(piece):]
		if argument := slices.Index(parameters, piece); argument >= 0 {
			call.Arguments = append(call.Arguments, argument)
			call.Text = append(call.Text, "")
		} else {
			call.Text[len(call.Text)-1] += piece
		}
	}
	return call
}

func validateCall(pattern, template string) error {
	function, parameters, err := parsePattern(pattern)
	if err != nil {
		return err
	}
	if template == "" || strings.ContainsAny(template, "\r\n") || !isBalanced(template) {
		return fmt.Errorf("the rewrite of %s must be one line with balanced parentheses", function)
	}
	for at := range template {
		if arity, called := arityAt(template, at, function); called && arity == len(parameters) {
			return fmt.Errorf("the rewrite of %s matches its own result, so a second run would change it again", function)
		}
	}
	return nil
}

func isBalanced(template string) bool {
	depth := 0
	for _, r := range template {
		switch r {
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}

// arityAt counts the arguments of a call of function, if one starts at an offset of the template.
func arityAt(template string, at int, function string) (arity int, called bool) {
	before := template[:at]
	list, named := strings.CutPrefix(template[at:], function)
	if list, called = strings.CutPrefix(strings.TrimLeft(list, " \t"), "("); !named || !called || strings.TrimRightFunc(before, isWordRune) != before {
		return 0, false
	}
	depth := 0
	for _, r := range list {
		switch {
		case r == ')' && depth == 0:
			return arity, true
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			arity++
		}
		arity = max(arity, 1)
	}
	return arity, true
}
