package outline

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

func readCMake(text string) *Outline {
	r := &cmakeReader{builder: newBuilder(text)}
	for r.at < len(text) {
		name, ok := r.token()
		if ok && strings.HasPrefix(strings.TrimLeft(text[r.at:], " \t"), "(") {
			arguments := r.arguments()
			r.command(strings.ToLower(r.slice(name)), span(name.Start, r.at), arguments)
		}
	}
	return &r.Outline
}

type cmakeReader struct {
	*builder
	at int
}

// token returns the next argument or parenthesis.
func (r *cmakeReader) token() (source.Span, bool) {
	for r.at < len(r.text) {
		start := r.at
		switch r.text[start] {
		case ' ', '\t', '\n':
			r.at++
			continue
		case '#':
			if r.at++; !r.skipBrackets() {
				r.at = lineEnd(r.text, start)
			}
			r.Comments = append(r.Comments, span(start, r.at))
			continue
		case '(', ')':
			r.at++
		default:
			if !r.skipBrackets() {
				r.skipWord()
			}
		}
		return span(start, r.at), true
	}
	return source.Span{}, false
}

// skipBrackets passes [[text]] or [=[text]=].
func (r *cmakeReader) skipBrackets() bool {
	rest, ok := strings.CutPrefix(r.text[r.at:], "[")
	body := strings.TrimLeft(rest, "=")
	if !ok || !strings.HasPrefix(body, "[") {
		return false
	}
	_, after, _ := strings.Cut(body, "]"+rest[:len(rest)-len(body)]+"]")
	r.at = len(r.text) - len(after)
	return true
}

func (r *cmakeReader) skipWord() {
	for quoted := false; r.at < len(r.text); r.at++ {
		switch c := r.text[r.at]; {
		case c == '\\' && r.at+1 < len(r.text):
			r.at++
		case c == '"':
			quoted = !quoted
		case !quoted && strings.IndexByte(" \t\n()#", c) >= 0:
			return
		}
	}
}

func (r *cmakeReader) arguments() (arguments []source.Span) {
	r.token()
	for open := 1; ; {
		token, ok := r.token()
		switch r.slice(token) {
		case "(":
			open++
		case ")":
			open--
		}
		if !ok || open == 0 {
			return arguments
		}
		arguments = append(arguments, token)
	}
}

var cmakeBlockCommands = []string{"if", "elseif", "else", "endif", "function", "endfunction", "macro", "endmacro", "endforeach", "while", "endwhile"}

func (r *cmakeReader) command(name string, whole source.Span, arguments []source.Span) {
	word := func(i int) string {
		if i < 0 || i >= len(arguments) {
			return ""
		}
		return strings.Trim(r.slice(arguments[i]), `"`)
	}
	assign := func(variable int, effect Effect, values []source.Span) {
		name := strings.TrimSuffix(strings.TrimPrefix(word(variable), "ENV{"), "}")
		s := r.add(Statement{Start: whole.Start, Variable: name, Effect: effect})
		r.values(s, values)
		keepIfSelfRead(s)
	}
	from := func(i int) []source.Span { return arguments[min(i, len(arguments)):] }
	if !slices.Contains(cmakeBlockCommands, name) {
		r.Calls = append(r.Calls, Call{r.scope, whole.Start, name, arguments})
	}
	switch name {
	case "if":
		r.openChain(whole)
		fallthrough
	case "elseif":
		r.branch(r.test(arguments, testSyntax{cmakeLogic, r.simpleTest}, 0))
	case "else":
		r.branch(nil)
	case "function", "macro":
		r.openUnit(strings.ToLower(word(0)))
	case "foreach":
		assign(0, Set, from(1))
		if loop := r.Statements[len(r.Statements)-1]; word(1) == "IN" && word(2) == "LISTS" && word(3) != "" {
			loop.Reads = append(loop.Reads, Read{Name: word(3), Start: arguments[3].Start})
		}
		r.openBlock()
	case "while":
		r.openBlock()
	case "endif", "endfunction", "endmacro", "endforeach", "endwhile":
		r.close()
	case "return", "continue", "break":
		r.stop()
	case "message":
		if word(0) == "FATAL_ERROR" {
			r.stop()
		}
	case "set", "unset", "option":
		values := from(1)
		if cache := slices.IndexFunc(values, func(s source.Span) bool { return r.slice(s) == "CACHE" }); cache >= 0 {
			values = values[:cache]
		} else if name == "option" {
			values = from(2)
		}
		assign(0, Set, values)
	case "list", "string":
		switch word(0) {
		case "APPEND", "PREPEND", "INSERT":
			assign(1, Append, from(2))
		case "REMOVE_ITEM", "REMOVE_AT", "FILTER", "POP_BACK", "POP_FRONT":
			assign(1, Edit, nil)
		case "TRANSFORM":
			if word(2) == "REPLACE" {
				assign(1, Edit, nil)
			}
		case "REPLACE":
			assign(3, Edit, nil)
		case "REGEX":
			if word(1) == "REPLACE" {
				assign(4, Edit, nil)
			} else {
				assign(3, Edit, nil)
			}
		}
	case "rocm_check_target_ids": // ROCm's own filter, which drops what the compiler lacks
		assign(0, Set, nil)
		r.values(r.add(Statement{Start: whole.Start, Command: name}), from(1))
	default:
		r.call(name, whole.Start, arguments)
	}
}

// call reads any other command. A word in capitals is taken for a keyword that names the values after it.
func (r *cmakeReader) call(name string, start int, arguments []source.Span) {
	s, first := r.add(Statement{Start: start, Command: name}), 0
	for i, argument := range arguments {
		if text := r.slice(argument); text == leadingName(text) && text == strings.ToUpper(text) && text > "9" {
			r.values(s, arguments[first:i])
			s, first = r.add(Statement{Start: argument.Start, Command: name, Variable: text, Keyed: true}), i+1
		}
	}
	r.values(s, arguments[first:])
}

// values adds arguments to s. One in a generator expression has a condition of its own:
// it gets a statement keyed by the language that it is for, or is left out.
func (r *cmakeReader) values(s *Statement, arguments []source.Span) {
	var generated *Statement
	open := 0
	for _, argument := range arguments {
		text := r.slice(argument)
		nested := strings.Count(text, "$<")
		if open == 0 && nested == 0 {
			r.addText(s, argument)
			continue
		}
		rest, ok := strings.CutPrefix(strings.TrimPrefix(text, `"`), "$<$<COMPILE_LANGUAGE:")
		if languages, _, _ := strings.Cut(rest, ">"); ok && open == 0 && nested == 2 && slices.Contains(strings.Split(languages, ","), "HIP") {
			generated = r.add(Statement{Start: argument.Start, Variable: "CMAKE_HIP_FLAGS", Keyed: true, Effect: Append})
		} else if nested > 0 {
			generated = nil
		}
		if generated != nil {
			r.addText(generated, argument)
		}
		open = max(0, open+nested-strings.Count(text, ">"))
	}
}

func cmakeLogic(word string) Operator {
	switch word {
	case "AND":
		return And
	case "OR":
		return Or
	case "NOT":
		return Not
	}
	return Opaque
}

func (r *cmakeReader) simpleTest(words []source.Span) *Condition {
	at := spanOf(words)
	subject := func(word source.Span) Operand {
		text := r.slice(word)
		if text > "9" && text[0] != '"' { // a bare name stands for its variable
			return Operand{Text: strings.TrimSuffix(strings.TrimPrefix(text, "ENV{"), "}")}
		}
		return operandOf(text)
	}
	switch {
	case len(words) == 1:
		return r.isSet(subject(words[0]), at)
	case len(words) == 2 && r.slice(words[0]) == "DEFINED":
		return r.compare(subject(words[1]), relation{operator: IsSet, loose: true}, Operand{}, at)
	case len(words) == 3:
		if meaning := cmakeRelation(r.slice(words[1])); meaning.operator != Opaque {
			left, right := subject(words[0]), operandOf(r.slice(words[2]))
			if left.Literal {
				right = subject(words[2])
			}
			return r.compare(left, meaning, right, at)
		}
	}
	return r.opaque(at)
}

func cmakeRelation(word string) relation {
	word, asText := strings.CutPrefix(strings.TrimPrefix(word, "VERSION_"), "STR")
	switch word {
	case "EQUAL", "MATCHES":
		return relation{operator: Equal}
	case "LESS":
		return relation{operator: Less, asText: asText}
	case "LESS_EQUAL":
		return relation{operator: LessOrEqual, asText: asText}
	case "GREATER":
		return relation{operator: Greater, asText: asText}
	case "GREATER_EQUAL":
		return relation{operator: GreaterOrEqual, asText: asText}
	}
	return relation{}
}
