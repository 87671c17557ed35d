package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file steps over directives, so that the code around them reads as one build would see it.

// mostDirectivesInARow is as many as are taken to lie within one statement.
const mostDirectivesInARow = 32

// before returns the token that a compiler has read last when it comes to the code after a directive.
func (f *File) before(d token.Directive) int {
	if group, ok := f.Group(d); ok && d.OpensAlternative() {
		return group.First - 1
	}
	return d.First - 1
}

// after returns the token that a compiler goes on with when it comes to a directive.
// At an #if it takes the branch that holds the token wanted, or else the last.
func (f *File) after(d token.Directive, wanted int) int {
	group, ok := f.Group(d)
	switch {
	case ok && d.OpensAlternative():
		return group.Last + 1
	case !ok || !d.OpensGroup():
		return d.Last + 1
	case group.Contains(wanted):
		for branch := range f.Branches(wanted) {
			if branch.Group == group {
				return branch.Opener.Last + 1
			}
		}
	}
	return f.LastAlternative(d).Last + 1
}

// previous returns the token of code before i; -1 at the start of a macro's body.
func (f *File) previous(i int) int {
	if f.InDirective(i) && !f.bounds(i).Contains(i-1) {
		return -1
	}
	i--
	for n := 0; n < mostDirectivesInARow && f.Kind(i) == token.DirectiveEnd; n++ {
		directive, _ := f.DirectiveOf(i)
		i = f.before(directive)
	}
	return i
}

// next returns the token of code after i; in a macro's body, it may be the end of that.
func (f *File) next(i int) int {
	i++
	for n := 0; n < mostDirectivesInARow && f.Kind(i) == token.DirectiveStart; n++ {
		directive, _ := f.DirectiveOf(i)
		i = f.after(directive, -1)
	}
	return i
}
