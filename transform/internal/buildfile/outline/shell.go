package outline

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/bash"
)

func readShell(text string) *Outline {
	b := newBuilder(text)
	b.shell(whole(text))
	return &b.Outline
}

type shellReader struct {
	*builder
	conditions map[*node]*Condition
}

// shell reads a script, which may be a part of a file in another language.
func (b *builder) shell(script *excerpt) {
	// The grammar fails on [ a \< b ]. Operators are read from the file, so any other will do.
	for _, escaped := range []string{` \< `, ` \> `} {
		script.text = bytes.ReplaceAll(script.text, []byte(escaped), []byte(" != "))
	}
	b.openBlock()
	shellReader{b, map[*node]*Condition{}}.statement(b.parse(bash.GetLanguage(), script))
	b.close()
}

func (r shellReader) statements(nodes []*node) {
	for _, n := range nodes {
		if n.named {
			r.statement(n)
		}
	}
}

func (r shellReader) statement(n *node) {
	switch n.kind {
	case errorKind:
		r.narrow(unknown()) // what follows may be the body of an if that did not parse
	case "variable_assignment":
		r.assignment(n, false)
	case "command":
		r.command(n)
	case "unset_command":
		for _, name := range n.namedChildren() {
			if name.kind == "variable_name" {
				r.add(Statement{Start: name.Start, Variable: r.slice(name.Span)})
			}
		}
	case "test_command":
		r.condition(n)
	case "list":
		r.list(n)
	case "if_statement":
		r.openChain(span(n.Start, max(n.Start, n.child("condition").End)))
		r.clause(n)
		r.close()
	case "case_statement":
		r.cases(n)
	case "function_definition":
		r.openUnit(r.slice(n.child("name").Span))
		r.statement(n.child("body"))
		r.close()
	case "for_statement":
		loop := r.add(Statement{Start: n.Start, Variable: r.slice(n.child("variable").Span)})
		for _, child := range n.children {
			if child.field == "value" {
				r.value(loop, child)
			}
		}
		fallthrough
	case "while_statement", "c_style_for_statement":
		r.openBlock()
		r.statement(n.child("body"))
		r.close()
	case "program":
		for _, child := range n.children {
			if r.isExit(child) { // deeper down, one may only end a subshell, or follow a command that can fail
				r.stop()
			}
			r.statement(child)
		}
	case "compound_statement", "do_group", "subshell", "pipeline", "redirected_statement",
		"declaration_command", "variable_assignments":
		r.statements(n.children)
	}
}

// clause reads an if, an elif or an else, and the clauses after it.
func (r shellReader) clause(n *node) {
	then := slices.IndexFunc(n.children, func(child *node) bool { return child.kind == "then" })
	var test *Condition
	for _, child := range n.children[:then+1] {
		if child.named {
			test = r.condition(child)
		}
	}
	if test == nil && n.kind != "else_clause" {
		test = unknown()
	}
	r.branch(test)
	for _, child := range n.children[then+1:] {
		if child.kind == "elif_clause" || child.kind == "else_clause" {
			r.clause(child)
		} else if child.named {
			r.statement(child)
		}
	}
}

func (r shellReader) cases(n *node) {
	subject := n.child("value")
	r.openChain(span(n.Start, max(n.Start, subject.End)))
	for _, item := range n.children {
		if item.kind == errorKind {
			r.branch(unknown())
		}
		if item.kind != "case_item" {
			continue
		}
		end := slices.IndexFunc(item.children, func(child *node) bool { return child.kind == ")" })
		if end < 0 {
			r.branch(unknown())
			continue
		}
		patterns := span(item.Start, item.children[end].Start)
		test := &Condition{Operator: Or}
		for pattern := range strings.SplitSeq(r.slice(patterns), "|") {
			if pattern = strings.Trim(pattern, "( \t\n\\"); pattern == "*" {
				test = nil
				break
			}
			test.Parts = append(test.Parts, r.compare(r.operand(subject.Span), relation{operator: Equal}, operandOf(pattern), patterns))
		}
		r.branch(test)
		r.statements(item.children[end:])
	}
	r.close()
}

// list reads a && b or a || b, in which a is a test or else a command that is expected to work.
func (r shellReader) list(n *node) {
	if len(n.children) != 3 {
		r.narrow(unknown())
		return
	}
	left, right, either := n.children[0], n.children[2], n.children[1].kind == "||"
	switch {
	case r.hasTest(left):
		if left.kind == "list" {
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
	case right.contains(r.isExit):
		r.statement(left)
	default: // a failure is provided for
		r.when(unknown(), func() { r.statements(n.children) })
	}
}

func (r shellReader) name(command *node) string {
	return path.Base(operandOf(r.slice(command.child("name").Span)).Text)
}

func (r shellReader) isExit(n *node) bool {
	return n.kind == "command" && slices.Contains([]string{"exit", "return", "continue", "break"}, r.name(n))
}

// isTest reports whether n only asks something, and hasTest whether a step of it does.
func (r shellReader) isTest(n *node) bool {
	switch n.kind {
	case "list", "pipeline":
		return len(n.children) > 0 && r.isTest(n.children[len(n.children)-1])
	case "redirected_statement":
		return r.isTest(n.child("body"))
	case "command":
		name := r.name(n)
		return strings.HasPrefix(r.slice(n.Span), "((") || strings.HasPrefix(name, "is_") || strings.HasPrefix(name, "has_") ||
			strings.HasPrefix(name, "ver") || slices.Contains([]string{"test", "grep", "command", "which", "type", "dpkg"}, name)
	}
	return n.kind == "test_command" || n.kind == "negated_command"
}

func (r shellReader) hasTest(n *node) bool {
	for !r.isTest(n) {
		if n.kind != "list" || len(n.children) == 0 {
			return false
		}
		n = n.children[0]
	}
	return true
}

func (r shellReader) assignment(n *node, forOneCommand bool) {
	s := r.add(Statement{Start: n.Start, Variable: leadingName(r.slice(n.Span)), Keyed: forOneCommand})
	if n.child("name").kind == "subscript" || slices.ContainsFunc(n.children, func(child *node) bool { return child.kind == "+=" }) {
		s.Effect = Append
	}
	r.value(s, n.child("value"))
	keepIfSelfRead(s)
}

func (r shellReader) command(n *node) {
	if r.isExit(n) {
		r.exit(nil)
		return
	}
	name := r.name(n)
	if slices.Contains([]string{"echo", "printf", "grep", "egrep", "sed", "awk", "test"}, name) {
		return // messages and patterns
	}
	s := r.add(Statement{Start: n.Start, Command: name})
	for _, child := range n.children {
		if child.kind == "variable_assignment" {
			r.assignment(child, true)
		} else if child.field == "argument" {
			r.value(s, child)
		}
	}
}

func (r shellReader) value(s *Statement, n *node) {
	switch n.kind {
	case "word", "number", "raw_string", "string_content":
		s.Words = append(s.Words, n.Span)
	case "string", "concatenation", "array":
		for _, child := range n.children {
			r.value(s, child)
		}
	case "simple_expansion", "expansion":
		text := strings.TrimLeft(r.slice(n.Span), " \t\n\\")
		start := n.End - len(text)
		text = strings.TrimLeft(text, "${")
		if strings.HasPrefix(text, " ") { // ${{ matrix.arch }}, in a workflow
			name := strings.Trim(text, " }")
			s.Reads = append(s.Reads, Read{Name: name[strings.LastIndexByte(name, '.')+1:], Start: start})
			return
		}
		read := Read{Name: leadingName(text), Start: start}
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
