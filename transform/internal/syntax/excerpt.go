package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file picks the tokens to parse for a question. It cuts only where no statement can go on,
// so an excerpt may hold several statements; the parser tells them apart.

const (
	// longestExcerpt bounds the tokens that one question looks at, which keeps a file linear.
	longestExcerpt = 1500
	// mostDirectivesInARow is as many as are taken to lie within one statement.
	mostDirectivesInARow = 32
)

// excerpt is a run of tokens at one level of braces.
type excerpt struct {
	token.Range
	// skipped is the other branches of each #if that holds the token in question.
	skipped []token.Range
	// truncated is set if it goes on for longer than longestExcerpt.
	truncated bool
}

// cuts says which tokens end an excerpt, besides semicolons and closing braces.
type cuts struct {
	atCommas bool // as in a list of enumerators or initializers
	atElse   bool // which keeps a chain of else-if short
}

// excerptAround returns the excerpt that holds token i.
func (f *File) excerptAround(i int, c cuts) excerpt {
	for open := f.Outer(i); open >= 0 && !f.Is(open, "{"); open = f.Outer(open) {
		if f.Partner(open) > i {
			i = open
		}
	}
	if open := f.Partner(i); open >= 0 && open < i {
		i = open
	}
	e := excerpt{Range: token.Range{First: i, Last: max(i, f.Partner(i))}}
	back, forth := f.extendBack(&e, c), f.extendForth(&e, c)
	slices.SortFunc(e.skipped, func(a, b token.Range) int { return a.First - b.First })
	e.truncated = !back || !forth
	return e
}

func (f *File) extendBack(e *excerpt, c cuts) bool {
	limit, inMacro := f.bounds(e.First).First, f.InDirective(e.First)
	entered, inARow := 0, 0 // groups entered through their #endif; directives since the last code
	for at, steps := e.First-1, 0; steps < longestExcerpt; steps++ {
		if at < limit || inARow > mostDirectivesInARow {
			return true
		}
		if directive, inside := f.DirectiveOf(at); inside && !inMacro {
			at, inARow = directive.First-1, inARow+1
			switch group, ok := f.Group(directive); {
			case !ok:
			case directive.Name == "endif":
				entered++
			case directive.OpensGroup():
				entered = max(0, entered-1)
			case entered == 0:
				e.skipped, at = append(e.skipped, token.Range{First: group.First, Last: directive.Last}), group.First-1
			}
			continue
		}
		open := f.Partner(at)
		if f.Is(at, "{") || f.Is(at, "}") && open < 0 || f.endsExcerpt(at, e.First, c) {
			return true
		}
		if open >= 0 && open < at {
			at = open
		}
		e.First, at, inARow = at, at-1, 0
	}
	return false
}

func (f *File) extendForth(e *excerpt, c cuts) bool {
	limit, inMacro := f.bounds(e.Last).Last, f.InDirective(e.Last)
	entered, inARow := 0, 0
	for at, steps := e.Last+1, 0; steps < longestExcerpt; steps++ {
		if at > limit || inARow > mostDirectivesInARow || f.Is(e.Last, "{") {
			return true
		}
		if directive, inside := f.DirectiveOf(at); inside && !inMacro {
			at, inARow = directive.Last+1, inARow+1
			switch group, ok := f.Group(directive); {
			case !ok:
			case directive.OpensGroup():
				entered++
			case directive.Name == "endif":
				entered = max(0, entered-1)
			case entered == 0:
				e.skipped, at = append(e.skipped, token.Range{First: directive.First, Last: group.Last}), group.Last+1
			}
			continue
		}
		if f.Is(at, "}") || f.endsExcerpt(e.Last, at, c) {
			return true
		}
		e.Last = max(at, f.Partner(at))
		at, inARow = e.Last+1, 0
	}
	return false
}

// endsExcerpt reports whether nothing that ends with the token last can go on with the token next.
func (f *File) endsExcerpt(last, next int, c cuts) bool {
	switch f.Text(last) {
	case ",":
		return c.atCommas
	case ";":
		return c.atElse || !f.Is(next, "else")
	case "}":
	default:
		return false
	}
	switch word := f.Text(next); {
	case f.Kind(next) != token.Identifier, word == "catch", word == "__attribute__":
		return false
	case word == "else":
		return c.atElse
	case word == "while":
		return !f.Is(f.Partner(last)-1, "do")
	default: // it may be the x of `struct {...} x;`
		return isKeyword(word) || !f.Is(next+1, ";", ",", "[", "=")
	}
}

// holdsStatements reports whether a brace has a semicolon of its own, which no initializer has.
func (f *File) holdsStatements(open int) bool {
	inside := f.Inside(open)
	for i, steps := inside.First, 0; i <= inside.Last && steps < longestExcerpt; i, steps = max(i, f.Partner(i))+1, steps+1 {
		if f.Is(i, ";", "if", "for", "while", "switch") && f.Outer(i) == open {
			return true
		}
	}
	return false
}
