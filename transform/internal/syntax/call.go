package syntax

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Call is the parenthesized arguments after a name.
type Call struct {
	Open, Close int
	Arguments   []token.Range
}

// Call returns the arguments that follow token i, if it is called.
func (f *File) Call(i int) (Call, bool) {
	open := i + 1
	if !f.Is(open, "(") || f.Partner(open) < 0 {
		return Call{}, false
	}
	return Call{open, f.Partner(open), f.Split(f.Inside(open))}, true
}

// Split divides a list of expressions. Only the parser can tell whether a comma after
// a "<" belongs to a template's arguments; where it fails, every comma divides.
func (f *File) Split(list token.Range) []token.Range {
	if list.Len() <= 0 {
		return nil
	}
	var commas []int
	angled, ambiguous := false, false
	for i := list.First; i <= list.Last; i = max(i, f.Partner(i)) + 1 {
		angled = angled || f.Is(i, "<")
		if f.Is(i, ",") {
			commas, ambiguous = append(commas, i), angled
		}
	}
	if ambiguous {
		f.parse("int x = f(", list, ");", -1, func(s snippet) {
			if !s.root.HasError() {
				commas = slices.DeleteFunc(commas, func(comma int) bool {
					holder := s.leaf(comma)
					return holder != nil && holder.Type() == "template_argument_list"
				})
			}
		})
	}
	var parts []token.Range
	for _, comma := range append(commas, list.Last+1) {
		parts = append(parts, token.Range{First: list.First, Last: comma - 1})
		list.First = comma + 1
	}
	return parts
}

// TemplateArguments returns the arguments in angle brackets after token i, and the offset of the closing bracket.
func (f *File) TemplateArguments(i int) (arguments []token.Range, end int, ok bool) {
	if !f.Is(i+1, "<") {
		return nil, 0, false
	}
	depth, first := 0, i+2
	for at := i + 1; at < i+longestStatement && !f.Is(at, ";", ""); at = max(at, f.Partner(at)) + 1 {
		switch text := f.Text(at); text {
		case "<":
			depth++
		case ",":
			if depth == 1 {
				arguments, first = append(arguments, token.Range{First: first, Last: at - 1}), at+1
			}
		case ">", ">>", ">>>":
			// The last argument of A<B<C>> ends inside a token, and so includes it.
			if depth -= len(text); depth <= 0 {
				last := at - 1
				if depth+len(text) > 1 {
					last = at
				}
				return append(arguments, token.Range{First: first, Last: last}), f.Span(at).End - 1 + depth, true
			}
		}
	}
	return nil, 0, false
}

// Launch is a kernel launch: kernel<<<configuration>>>(arguments).
type Launch struct {
	Open, Close token.Range // the chevrons; several tokens where an editor split them
}

// Configuration returns the tokens between the chevrons.
func (l Launch) Configuration() token.Range {
	return token.Range{First: l.Open.Last + 1, Last: l.Close.First - 1}
}

// Launches returns the file's kernel launches in order, and each "<<<" that is never closed.
func (f *File) Launches() (launches []Launch, unclosed []int) {
	for i := range f.Uses("<<<", "<<", "<") {
		if launch, ok := f.launchAt(i); ok {
			launches = append(launches, launch)
		} else if f.Is(i, "<<<") && !f.Is(i-1, "operator") && !f.InDirective(i) {
			unclosed = append(unclosed, i)
		}
	}
	slices.SortFunc(launches, func(a, b Launch) int { return a.Open.First - b.Open.First })
	return launches, unclosed
}

// HasLaunch reports whether the file has opening chevrons, joined or split.
func (f *File) HasLaunch() bool {
	for i := range f.Uses("<<<", "<<", "<") {
		if _, ok := f.opensLaunch(i); ok {
			return true
		}
	}
	return false
}

// opensLaunch returns the opening chevrons that token i is part of.
func (f *File) opensLaunch(i int) (token.Range, bool) {
	open := token.Range{First: i, Last: i}
	switch {
	case f.Is(i, "<") && f.Is(i+1, "<") && f.Is(i+2, "<"):
		open.Last += 2
	case f.Is(i, "<<") && f.Is(i+1, "<"):
		open.Last++
	case f.Is(i, "<<") && f.Is(i-1, "<"):
		open.First--
	case !f.Is(i, "<<<"):
		return open, false
	}
	return open, !f.Is(open.First-1, "operator")
}

func (f *File) launchAt(i int) (Launch, bool) {
	open, ok := f.opensLaunch(i)
	angles := 0 // the "<" that no ">" has closed, so that the end of A<B<C<T>>> is not taken for the launch's
	for at := open.Last + 1; ok && !f.Is(at, ";", "") && (f.Partner(at) < 0 || f.Partner(at) > at); at = max(at, f.Partner(at)) + 1 {
		if _, another := f.opensLaunch(at); another {
			break
		}
		if f.Is(at, "<") {
			angles++
		} else if f.Is(at, ">", ">>", ">>>") {
			angles -= len(f.Text(at))
		}
		first, width := at+1, 0
		for width < 3 && f.Is(first-1, ">", ">>", ">>>") {
			first--
			width += len(f.Text(first))
		}
		if width >= 3 && angles < 0 && !strings.HasPrefix(f.Text(at+1), ">") {
			return Launch{open, token.Range{First: first, Last: at}}, true
		}
	}
	return Launch{}, false
}

// launchAround returns the launch in a statement that has token i between its chevrons.
func (f *File) launchAround(i int, statement token.Range) (Launch, bool) {
	for at := i - 1; at >= max(statement.First, i-longestStatement); at-- {
		if !f.Is(at, "<<<", "<<", "<") {
			continue
		}
		if launch, ok := f.launchAt(at); ok {
			return launch, launch.Configuration().Contains(i)
		}
	}
	return Launch{}, false
}

// Operand returns the postfix expression that ends with token i: a.b[0].c, or ns::k<T>.
func (f *File) Operand(i int) (operand token.Range, ok bool) {
	f.parseAround(i, func(s snippet, node *sitter.Node) {
		for ; node != nil && node.StartByte() >= s.offsets[0] && s.tokensOf(node).Last == i && !node.HasError(); node = node.Parent() {
			switch node.Type() {
			case "identifier", "field_expression", "qualified_identifier", "template_function", "subscript_expression", "parenthesized_expression", "call_expression":
				operand, ok = s.tokensOf(node), true
			}
		}
	})
	return operand, ok && !f.IsMember(operand.First)
}
