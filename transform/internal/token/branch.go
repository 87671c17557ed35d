package token

import "iter"

// Branch is one alternative of an #if, from the directive that opens it up to the one that ends it.
type Branch struct {
	Range
	Opener Directive
	Group  Range // from the #if to the #endif
}

// Branches yields the branches that hold token i, from the innermost outwards. It leaves out a group without an #endif.
func (f *File) Branches(i int) iter.Seq[Branch] {
	return func(yield func(Branch) bool) {
		for before := f.DirectivesBefore(i); before > 0 && f.Directives[before-1].branch >= 0; {
			opener := f.Directives[f.Directives[before-1].branch]
			group, closed := f.Group(opener)
			if closed && !yield(Branch{Range{opener.First, f.Directives[opener.next].First - 1}, opener, group}) {
				return
			}
			before = int(opener.group)
		}
	}
}

// LastAlternative returns the directive that opens the last branch of the group that d opens.
func (f *File) LastAlternative(d Directive) Directive { return f.Directives[d.last] }

// IsDisabled reports whether a branch is that of an `#if 0`.
func (f *File) IsDisabled(b Branch) bool {
	return b.Opener.Name == "if" && b.Opener.Operands().Len() == 1 && f.Is(b.Opener.Operands().First, "0")
}

// MayReadBoth reports whether a build that reads the token use can read the token declared too.
// It cannot if they are in different branches of one #if, or if only the second is under `#if 0`.
func (f *File) MayReadBoth(declared, use int) bool {
	for branch := range f.Branches(declared) {
		if branch.Contains(use) {
			return true
		}
		if branch.Group.Contains(use) || f.IsDisabled(branch) {
			return false
		}
	}
	return true
}

// ReadWith returns the parts of a range after the token declared for which [File.MayReadBoth] holds.
func (f *File) ReadWith(declared int, r Range) (parts []Range) {
	const mostParts = 32 // the last then has all the rest
	for branch := range f.Branches(declared) {
		if branch.Last >= r.Last || len(parts) == mostParts {
			break
		}
		parts = append(parts, Range{r.First, branch.Last})
		if f.IsDisabled(branch) {
			return parts
		}
		r.First = max(r.First, branch.Group.Last+1)
	}
	return append(parts, r)
}
