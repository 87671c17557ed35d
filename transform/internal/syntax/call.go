package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Call is the parenthesized arguments after a name.
type Call struct {
	Open, Close int
	Arguments   []token.Range
}

// Call returns the arguments that follow token i, if it is called and no template decides their number.
func (f *File) Call(i int) (Call, bool) {
	open := i + 1
	if f.IsMacroHead(i) || !f.Is(open, "(") || f.Partner(open) < 0 || f.HasVaryingList(f.Inside(open)) {
		return Call{}, false
	}
	return Call{open, f.Partner(open), f.Split(f.Inside(open))}, true
}

// IsMacroHead reports whether token i is the name that a #define defines.
func (f *File) IsMacroHead(i int) bool { return f.Is(i-1, "define") && f.InDirective(i) }

// Split divides a list of expressions. Only the parser can tell whether a comma after
// a "<" belongs to a template's arguments; where it fails, every comma divides.
func (f *File) Split(list token.Range) []token.Range {
	if list.Len() <= 0 {
		return nil
	}
	var commas []int
	angled, ambiguous := false, false
	for i := list.First; i <= list.Last; i = max(i, f.Partner(i)) + 1 {
		if directive, inside := f.DirectiveOf(i); inside && directive.First == i {
			i = directive.Last
			continue
		}
		angled = angled || f.Is(i, "<")
		if f.Is(i, ",") {
			commas, ambiguous = append(commas, i), angled
		}
	}
	if ambiguous {
		words, ok := f.plainWords(excerpt{Range: list, branch: -1})
		if root := parse("int x=x(", words, ");"); ok && !root.faulty {
			t := &tree{words: words, root: root}
			commas = slices.DeleteFunc(commas, func(comma int) bool { return t.nodeAt(comma).is("template_argument_list") })
		}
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
	for at := i + 1; at < i+longestExcerpt && !f.Is(at, ";", ""); at = max(at, f.Partner(at)) + 1 {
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
