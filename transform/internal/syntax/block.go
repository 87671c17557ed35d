package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// BlockKind is what a pair of braces holds.
type BlockKind uint8

// The kinds of blocks.
const (
	Namespace   BlockKind = iota // also extern "C", and the file itself
	Class                        // also struct and union
	Enum                         //
	Body                         // of a function or a statement
	Initializer                  //
)

// Block is a pair of braces, judged by the tokens before it.
// It picks the context in which a statement is parsed.
type Block struct {
	Kind BlockKind
	Head token.Range // from the start of its statement up to the brace
	Name string      // of a namespace, class or scoped enum
}

// Block describes the brace at open; for -1, the file.
func (f *File) Block(open int) Block {
	block, ok := f.blocks[open]
	if !ok && open >= 0 {
		block = f.classify(open)
		f.blocks[open] = block
	}
	return block
}

func (f *File) classify(open int) Block {
	block := Block{Kind: Body, Head: token.Range{First: f.headStart(open), Last: open - 1}}
	outer := f.Outer(open)
	if f.Is(open-1, "=", ",", "(", "return") || f.Is(open-1, "{") && f.Block(outer).Kind == Initializer {
		block.Kind = Initializer
		return block
	}
	// Reading backwards, a keyword counts only if no parameter list comes between.
	for i := open - 1; i >= block.Head.First; i-- {
		switch f.Text(i) {
		case "namespace", "extern":
			block.Kind = Namespace
		case "struct", "class", "union":
			if block.Kind = Class; f.Is(i-1, "enum") {
				block.Kind = Enum
			}
		case "enum":
			block.Kind = Enum
			return block
		case "=", "return": // as in a = T{...}, but not in a = [] {...}
			if f.Find(token.Range{First: i, Last: open}, "[") < 0 && f.Outer(i) == outer && f.Find(token.Range{First: block.Head.First, Last: i}, "struct", "class") < 0 {
				return Block{Kind: Initializer, Head: block.Head}
			}
			continue
		case ":":
			block.Name = ""
			continue
		case ")":
			if i = f.Partner(i); f.Is(i-1, "__align__", "alignas", "__attribute__", "__declspec", "__builtin_align__") {
				i--
				continue
			}
			block.Name = ""
			return block
		default:
			if block.Name == "" && f.Kind(i) == token.Identifier && !f.Is(i, "final") {
				block.Name = f.Text(i)
			}
			continue
		}
		return block
	}
	block.Name = ""
	return block
}

// MacroBody returns the replacement of a #define, and its parameters if it takes any.
func (f *File) MacroBody(define token.Directive) (body, parameters token.Range) {
	name := define.First + 2
	if f.Is(name+1, "(") && f.Span(name+1).Start == f.Span(name).End && f.Partner(name+1) > 0 {
		end := f.Partner(name + 1)
		return token.Range{First: end + 1, Last: define.Last - 1}, token.Range{First: name + 1, Last: end}
	}
	return token.Range{First: name + 1, Last: define.Last - 1}, token.Nowhere
}

// bounds returns the tokens that a statement with token i cannot leave.
func (f *File) bounds(i int) token.Range {
	directive, ok := f.DirectiveOf(i)
	switch {
	case !ok:
		return token.Range{First: 0, Last: f.Len() - 1}
	case directive.Name == "define":
		body, _ := f.MacroBody(directive)
		return body
	}
	return directive.Operands()
}

// headStart walks back from token i, over whole brackets, to the token after the previous ; { or }.
func (f *File) headStart(i int) int {
	first := f.bounds(i).First
	for steps := 0; i > first && steps < longestStatement; steps++ {
		switch previous := i - 1; {
		case previous == f.Outer(i), f.Is(previous, ";", "}"):
			return i
		case f.Kind(previous) == token.DirectiveEnd:
			directive, _ := f.DirectiveOf(previous)
			if directive.Name != "endif" || f.Is(f.beforeDirectives(previous), ";", "{", "}", "") {
				return i
			}
			i = directive.First // a head may have a part for each platform
		case f.Is(previous, ")", "]") && f.Partner(previous) >= 0:
			i = f.Partner(previous)
		default:
			i = previous
		}
	}
	return i
}

func (f *File) beforeDirectives(i int) int {
	for steps := 0; f.InDirective(i) && steps < longestStatement; steps++ {
		directive, _ := f.DirectiveOf(i)
		i = directive.First - 1
	}
	return i
}

// Statement returns the statement or declaration around token i, with the body of a function
// or class that it defines. It fails for one of unreasonable length.
func (f *File) Statement(i int) (token.Range, bool) {
	for outer := f.Outer(i); outer >= 0; outer = f.Outer(i) {
		if f.Is(outer, "{") && f.Block(outer).Kind != Initializer && f.Block(outer).Kind != Enum {
			break
		}
		i = outer
	}
	if f.overlong.Contains(i) && f.Outer(i) == f.Outer(f.overlong.First) {
		return token.Range{}, false
	}
	first := f.headStart(i)
	// The declarators in `struct {...} a, b;` and `int a[] = {...}, b;` follow a brace.
	for steps := 0; f.Is(first-1, "}") && f.continuesAfter(f.Partner(first-1)) && steps < longestStatement; steps++ {
		first = f.headStart(f.Partner(first - 1))
	}
	limit, last := f.bounds(i).Last, i
	for steps := 0; steps < longestStatement; last, steps = last+1, steps+1 {
		switch partner := f.Partner(last); {
		case last > limit, f.Is(last, ";"), partner >= 0 && partner < last:
			return token.Range{First: first, Last: last - 1}, true
		case partner > last && f.Is(last, "{") && !f.continuesAfter(last):
			return token.Range{First: first, Last: partner}, true
		case partner > last:
			last = partner
		}
	}
	f.overlong = token.Range{First: i, Last: last - 1}
	return token.Range{}, false
}

func (f *File) continuesAfter(open int) bool {
	kind := f.Block(open).Kind
	return kind != Body && kind != Namespace || kind == Body && f.Is(f.Partner(open)+1, ",", ")", ".", "(")
}

// Inside returns the tokens between the bracket at open and its partner, or to the end if it has none.
func (f *File) Inside(open int) token.Range {
	if end := f.Partner(open); end > open {
		return token.Range{First: open + 1, Last: end - 1}
	}
	return token.Range{First: open + 1, Last: f.bounds(open).Last}
}
