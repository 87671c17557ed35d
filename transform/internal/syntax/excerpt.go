package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file picks the tokens to parse for a question. It cuts only where no statement can go on,
// so an excerpt may hold several statements; the parser tells them apart.

const (
	// longestExcerpt bounds the tokens that one question looks at, which keeps a file linear.
	longestExcerpt = 1500
)

// excerpt is a run of tokens at one level of braces.
type excerpt struct {
	token.Range
	// branch is the first token of the innermost branch of an #if that holds the token in question, or -1.
	// Of a group that does not hold that token, only the last branch is read, which is the one that brackets pair with.
	branch int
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
	e := excerpt{branch: -1}
	for branch := range f.Branches(i) {
		e.branch = branch.Opener.Last + 1
		break
	}
	for open := f.Outer(i); open >= 0 && !f.Is(open, "{"); open = f.Outer(open) {
		if f.Partner(open) > i {
			i = open
		}
	}
	if open := f.Partner(i); open >= 0 && open < i {
		i = open
	}
	e.Range = token.Range{First: i, Last: max(i, f.Partner(i))}
	back, forth := f.extendBack(&e, c), f.extendForth(&e, c)
	e.truncated = !back || !forth
	return e
}

func (f *File) extendBack(e *excerpt, c cuts) bool {
	limit, inMacro := f.bounds(e.First).First, f.InDirective(e.First)
	inARow := 0 // directives since the last code
	for at, steps := e.First-1, 0; steps < longestExcerpt; steps++ {
		if at < limit || inARow > mostDirectivesInARow {
			return true
		}
		if directive, inside := f.DirectiveOf(at); inside && !inMacro {
			at, inARow = f.before(directive), inARow+1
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
	inARow := 0
	for at, steps := e.Last+1, 0; steps < longestExcerpt; steps++ {
		if at > limit || inARow > mostDirectivesInARow || f.Is(e.Last, "{") {
			return true
		}
		if directive, inside := f.DirectiveOf(at); inside && !inMacro {
			at, inARow = f.after(directive, e.branch), inARow+1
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

// endOfExcerpt returns its last token or, if that is a brace which another branch of an #if closes, the closing one.
func (f *File) endOfExcerpt(e excerpt) int {
	if f.Is(e.Last, "{") {
		return f.closer(e.Last)
	}
	return e.Last
}

// endsExcerpt reports whether nothing that ends with the token last can go on with the token next.
func (f *File) endsExcerpt(last, next int, c cuts) bool {
	switch f.Text(last) {
	case ",":
		return c.atCommas
	case ";":
		return f.Is(next, "else") && c.atElse || !f.Is(next, "else") && !f.mayEndDo(next)
	case "}":
	default: // only a macro that needs no semicolon can end so before one of these
		return f.Is(next, "namespace", "template", "using") && (f.Is(last, ")") || f.Kind(last) == token.Identifier && !isKeyword(f.Text(last)))
	}
	switch word := f.Text(next); {
	case f.Kind(next) != token.Identifier, word == "catch", word == "__attribute__":
		return false
	case word == "else":
		return c.atElse
	case word == "while":
		return !f.mayEndDo(next) && !f.Is(f.Partner(last)-1, "do")
	default: // it may be the x of `struct {...} x;`
		return isKeyword(word) || !f.Is(next+1, ";", ",", "[", "=")
	}
}

// mayEndDo reports whether token i starts a `while (...);`.
func (f *File) mayEndDo(i int) bool { return f.Is(i, "while") && f.Is(f.Partner(i+1)+1, ";") }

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
