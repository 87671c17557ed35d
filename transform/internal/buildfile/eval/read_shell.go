package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

type shellReader struct {
	*reader
	conditions map[*outline.Node]*Condition
}

// readShell reads a shell file, or a script inside a file of another language.
func (r *reader) readShell(script *outline.Node) {
	r.openBlock()
	shellReader{r, map[*outline.Node]*Condition{}}.statements(script.Children)
	r.close()
}

func (r shellReader) statements(nodes []*outline.Node) {
	for _, n := range nodes {
		if n.Named {
			r.statement(n)
		}
	}
}

func (r shellReader) statement(n *outline.Node) {
	switch n.Kind {
	case outline.Unparsed:
		r.narrow(unknown()) // what follows may be the body of an if that did not parse
	case "variable_assignment":
		r.assignment(n, false)
	case "command":
		r.command(n)
	case "unset_command":
		for _, name := range n.NamedChildren() {
			if name.Kind == "variable_name" {
				r.add(Statement{Start: name.Start, Variable: r.Slice(name.Span)})
			}
		}
	case "test_command":
		r.condition(n)
	case "list":
		r.list(n)
	case "if_statement":
		r.openChain(span(n.Start, max(n.Start, n.Child("condition").End)))
		r.clause(n)
		r.close()
	case "case_statement":
		r.cases(n)
	case "function_definition":
		r.openUnit(r.Slice(n.Child("name").Span))
		r.statement(n.Child("body"))
		r.close()
	case "for_statement":
		loop := r.add(Statement{Start: n.Start, Variable: r.Slice(n.Child("variable").Span)})
		for _, child := range n.Children {
			if child.Role == "value" {
				r.value(loop, child)
			}
		}
		fallthrough
	case "while_statement", "c_style_for_statement":
		r.openBlock()
		r.statement(n.Child("body"))
		r.close()
	case "program":
		for _, child := range n.Children {
			if r.isExit(child) { // only at the top is it sure to end the script
				r.stop()
			}
			r.statement(child)
		}
	case "compound_statement", "do_group", "subshell", "pipeline", "redirected_statement",
		"declaration_command", "variable_assignments":
		r.statements(n.Children)
	}
}

// clause reads an if, an elif or an else, and the clauses after it.
func (r shellReader) clause(n *outline.Node) {
	then := slices.IndexFunc(n.Children, func(child *outline.Node) bool { return child.Kind == "then" })
	var test *Condition
	for _, child := range n.Children[:then+1] {
		if child.Named {
			test = r.condition(child)
		}
	}
	if test == nil && n.Kind != "else_clause" {
		test = unknown()
	}
	r.branch(test)
	for _, child := range n.Children[then+1:] {
		if child.Kind == "elif_clause" || child.Kind == "else_clause" {
			r.clause(child)
		} else if child.Named {
			r.statement(child)
		}
	}
}

func (r shellReader) cases(n *outline.Node) {
	subject := n.Child("value")
	r.openChain(span(n.Start, max(n.Start, subject.End)))
	for _, item := range n.Children {
		if item.Kind == outline.Unparsed {
			r.branch(unknown())
		}
		if item.Kind != "case_item" {
			continue
		}
		end := slices.IndexFunc(item.Children, func(child *outline.Node) bool { return child.Kind == ")" })
		if end < 0 {
			r.branch(unknown())
			continue
		}
		patterns := span(item.Start, item.Children[end].Start)
		test := &Condition{Operator: Or}
		for pattern := range strings.SplitSeq(r.Slice(patterns), "|") {
			if pattern = strings.Trim(pattern, "( \t\r\n\\"); pattern == "*" {
				test = nil
				break
			}
			test.Parts = append(test.Parts, r.compare(r.operand(subject.Span), relation{operator: Equal}, operandOf(pattern), patterns))
		}
		r.branch(test)
		r.statements(item.Children[end:])
	}
	r.close()
}

// list reads a && b or a || b, in which a is a test or else a command that is expected to work.
func (r shellReader) list(n *outline.Node) {
	if len(n.Children) != 3 {
		r.narrow(unknown())
		return
	}
	left, right, either := n.Children[0], n.Children[2], n.Children[1].Kind == "||"
	switch {
	case r.hasTest(left):
		if left.Kind == "list" {
			r.statement(left)
		}
		test := r.condition(left)
		if either {
			test = not(test)
		}
		r.when(test, func() { r.statement(right) })
	case !either:
		r.statement(left)
		r.statement(right)
	case right.Has(r.isExit):
		r.statement(left)
	default: // a || b: the script copes if a fails, so a may be a probe
		r.when(unknown(), func() { r.statements(n.Children) })
	}
}

func (r shellReader) name(command *outline.Node) string {
	return path.Base(operandOf(r.Slice(command.Child("name").Span)).Text)
}

func (r shellReader) isExit(n *outline.Node) bool {
	return n.Kind == "command" && slices.Contains([]string{"exit", "return", "continue", "break"}, r.name(n))
}

// isTest reports whether a command is run for its exit status alone.
func (r shellReader) isTest(n *outline.Node) bool {
	switch n.Kind {
	case "list", "pipeline":
		return len(n.Children) > 0 && r.isTest(n.Children[len(n.Children)-1])
	case "redirected_statement":
		return r.isTest(n.Child("body"))
	case "command":
		name := r.name(n)
		return strings.HasPrefix(r.Slice(n.Span), "((") || strings.HasPrefix(name, "is_") || strings.HasPrefix(name, "has_") ||
			strings.HasPrefix(name, "ver") || slices.Contains([]string{"test", "grep", "command", "which", "type", "dpkg"}, name)
	}
	return n.Kind == "test_command" || n.Kind == "negated_command"
}

// hasTest reports whether a command, or a step of a list such as a && b, is a test.
func (r shellReader) hasTest(n *outline.Node) bool {
	for !r.isTest(n) {
		if n.Kind != "list" || len(n.Children) == 0 {
			return false
		}
		n = n.Children[0]
	}
	return true
}

// assignment reads A=b. In "A=b command" it is only for that command.
func (r shellReader) assignment(n *outline.Node, forOneCommand bool) {
	s := r.add(Statement{Start: n.Start, Variable: outline.LeadingName(r.Slice(n.Span)), Keyed: forOneCommand})
	if n.Child("name").Kind == "subscript" || slices.ContainsFunc(n.Children, func(child *outline.Node) bool { return child.Kind == "+=" }) {
		s.Effect = Append
	}
	r.value(s, n.Child("value"))
	keepIfSelfRead(s)
}

func (r shellReader) command(n *outline.Node) {
	if r.isExit(n) {
		r.exit(nil)
		return
	}
	name := r.name(n)
	if slices.Contains([]string{"echo", "printf", "grep", "egrep", "sed", "awk", "test"}, name) {
		return // their arguments are messages and patterns, not settings
	}
	s := r.add(Statement{Start: n.Start, Command: name})
	for _, child := range n.Children {
		if child.Kind == "variable_assignment" {
			r.assignment(child, true)
		} else if child.Role == "argument" {
			r.value(s, child)
		}
	}
}

// value adds to s the text and the variables that a word is made of.
func (r shellReader) value(s *Statement, n *outline.Node) {
	switch n.Kind {
	case "word", "number", "raw_string", "string_content":
		s.Words = append(s.Words, n.Span)
	case "string", "concatenation", "array":
		for _, child := range n.Children {
			r.value(s, child)
		}
	case "simple_expansion", "expansion":
		text := strings.TrimLeft(r.Slice(n.Span), " \t\r\n\\")
		start := n.End - len(text)
		text = strings.TrimLeft(text, "${")
		if strings.HasPrefix(text, " ") { // ${{ matrix.arch }}, in a workflow
			s.Reads = append(s.Reads, Read{Name: workflowVariable(text), Start: start})
			return
		}
		read := Read{Name: outline.LeadingName(text), Start: start}
		switch rest := strings.TrimPrefix(text[len(read.Name):], ":"); {
		case rest == "" || rest == "}" || rest[0] == '[':
			s.Reads = append(s.Reads, read)
		case rest[0] == '-' || rest[0] == '=' || rest[0] == '?':
			read.HasFallback = true
			s.Reads = append(s.Reads, read)
			r.addText(s, span(n.End-len(rest)+1, max(n.End-len(rest)+1, n.End-1)))
		}
	}
}
