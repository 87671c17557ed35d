package token

import "fmt"

// This file keeps track of what is open: brackets, a directive, and groups of #if.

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

// openGroup is an #if whose #endif has not come yet.
type openGroup struct {
	directive int32
	nest      nest // every branch starts from these brackets
}

func (s *scanner) openBracket(c byte) {
	if c == '{' && s.directive < 0 {
		s.Braces++
	}
	s.emit(Punctuator, s.at+1)
	if s.outer, s.depth = int32(len(s.tokens)-1), s.depth+1; c == '{' {
		s.braces++
	}
	if s.depth > MaxNesting {
		s.err = &NestingError{"brackets", s.at - 1}
	}
}

func openerOf(closer byte) byte {
	switch closer {
	case ')':
		return '('
	case ']':
		return '['
	}
	return '{'
}

// closeBracket tolerates broken code: a brace closes whatever was left open inside it,
// and any other stray bracket closes nothing.
func (s *scanner) closeBracket(c byte) {
	if c == '}' && s.directive < 0 {
		s.Braces--
	}
	opener := openerOf(c)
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
	directive := Directive{Name: s.Text(s.directive + 1), Range: Range{s.directive, len(s.tokens) - 1}, Braces: s.Braces, group: -1, end: -1, branch: -1}
	s.directive, s.prose, s.nest = -1, false, s.outside

	switch index, open := int32(len(s.Directives)), len(s.groups); {
	case directive.OpensGroup():
		directive.group, directive.last = index, index
		if s.groups = append(s.groups, openGroup{index, s.nest}); open == MaxNesting {
			s.err = &NestingError{"#if directives", s.Span(directive.First).Start}
		}
	case open > 0 && directive.OpensAlternative():
		directive.group, s.nest = s.groups[open-1].directive, s.groups[open-1].nest
		opener := &s.Directives[directive.group]
		s.Directives[opener.last].next, opener.last = index, index
	case open > 0 && directive.Name == "endif":
		directive.group, s.groups = s.groups[open-1].directive, s.groups[:open-1]
		opener := &s.Directives[directive.group]
		s.Directives[opener.last].next, opener.end = index, index
	}
	s.Directives = append(s.Directives, directive)
	if open := len(s.groups); open > 0 {
		s.Directives[len(s.Directives)-1].branch = s.Directives[s.groups[open-1].directive].last
	}
}
