package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

type cmakeReader struct{ *reader }

func (r *reader) readCMake(file *outline.Node) {
	for _, n := range file.Children {
		if n.Kind == outline.Command {
			cmakeReader{r}.command(n)
		}
	}
}

// word returns an argument without its quotes, or "" if there are fewer.
func (r cmakeReader) word(arguments []source.Span, i int) string {
	if i >= len(arguments) {
		return ""
	}
	return strings.Trim(r.Slice(arguments[i]), `"`)
}

func (r cmakeReader) command(n *outline.Node) {
	name, arguments := strings.ToLower(r.Slice(n.Child(outline.Name).Span)), n.Spans(outline.Argument)
	switch name {
	case "if":
		r.openChain(n.Span)
		r.branch(r.condition(n))
	case "elseif":
		r.branch(r.condition(n))
	case "else":
		r.branch(nil)
	case "function", "macro":
		r.openUnit(strings.ToLower(r.word(arguments, 0)))
		r.scope.isMacro = name == "macro"
		for n := 1; n < len(arguments); n++ {
			r.scope.parameters = append(r.scope.parameters, r.word(arguments, n))
		}
	case "while":
		r.openBlock()
	case "endif", "endfunction", "endmacro", "endforeach", "endwhile":
		r.close()
	default:
		c := call{scope: r.scope, start: n.Start, name: name, arguments: arguments, assignment: r.assignmentOf(name, arguments)}
		r.calls = append(r.calls, c)
		r.call(c)
	}
}

func (r cmakeReader) call(c call) {
	switch c.name {
	case "foreach":
		loop := r.assign(c)
		if r.word(c.arguments, 1) == "IN" && r.word(c.arguments, 2) == "LISTS" && r.word(c.arguments, 3) != "" {
			loop.Reads = append(loop.Reads, Read{Name: r.word(c.arguments, 3), Start: c.arguments[3].Start})
		}
		r.openBlock()
	case "return", "continue", "break":
		r.stop()
	case "message":
		if r.word(c.arguments, 0) == "FATAL_ERROR" {
			r.stop()
		}
	case "rocm_check_target_ids": // ROCm's own filter, which drops the targets that the compiler lacks
		r.assign(c)
		r.values(r.add(Statement{Start: c.start, Command: c.name, Filters: true}), from(c.arguments, 1))
	default:
		if c.assignment.variable != (source.Span{}) {
			r.assign(c)
		} else if c.name != "list" && c.name != "string" { // their other operations hand nothing to a compiler
			r.otherCommand(c)
		}
	}
}

func (r cmakeReader) assign(c call) *Statement {
	variable := withoutEnv(strings.Trim(r.Slice(c.assignment.variable), `"`))
	s := r.add(Statement{Start: c.start, Variable: variable, Effect: c.assignment.effect})
	if s.Effect != Edit {
		r.values(s, c.assignment.values)
	}
	keepIfSelfRead(s)
	return s
}

// otherCommand takes each word in capitals for a keyword that names the values after it.
func (r cmakeReader) otherCommand(c call) {
	s, first := r.add(Statement{Start: c.start, Command: c.name}), 0
	for i, argument := range c.arguments {
		if text := r.Slice(argument); isName(text) && text == strings.ToUpper(text) {
			r.values(s, c.arguments[first:i])
			s, first = r.add(Statement{Start: argument.Start, Command: c.name, Variable: text, Keyed: true}), i+1
		}
	}
	r.values(s, c.arguments[first:])
}

// values adds arguments to s, except those in a generator expression, which has a condition of its own.
// $<$<COMPILE_LANGUAGE:HIP>:...> counts as an addition to CMAKE_HIP_FLAGS, and the others are left out.
func (r cmakeReader) values(s *Statement, arguments []source.Span) {
	var hipFlags *Statement
	open := 0
	for _, argument := range arguments {
		text := r.Slice(argument)
		nested := strings.Count(text, "$<")
		if open == 0 && nested == 0 {
			r.addText(s, argument)
			continue
		}
		rest, ok := strings.CutPrefix(strings.TrimPrefix(text, `"`), "$<$<COMPILE_LANGUAGE:")
		if languages, _, _ := strings.Cut(rest, ">"); ok && open == 0 && nested == 2 && slices.Contains(strings.Split(languages, ","), "HIP") {
			hipFlags = r.add(Statement{Start: argument.Start, Variable: "CMAKE_HIP_FLAGS", Keyed: true, Effect: Append})
		} else if nested > 0 {
			hipFlags = nil
		}
		if hipFlags != nil {
			r.addText(hipFlags, argument)
		}
		open = max(0, open+nested-strings.Count(text, ">"))
	}
}
