package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Owners is the classes and namespaces that have a member of one name.
type Owners struct {
	names    map[string]bool
	usedFrom int // the first `using` that brings one of those members in
}

// Owners prepares for [File.Sees], which then costs the same for any number of them.
func (f *File) Owners(member string, names ...string) Owners {
	owners := Owners{map[string]bool{}, f.Len()}
	for _, name := range names {
		owners.names[name] = true
		owners.usedFrom = min(owners.usedFrom, f.firstUsing(name), f.firstUsing(name+"::"+member))
	}
	return owners
}

// Sees reports whether the name at i can mean the member of one of some owners: it is qualified by it;
// or it is inside that class or namespace, a method of it or a class derived from it; or a using names it.
func (f *File) Sees(i int, owners Owners) bool {
	isOwner := func(name string) bool { return owners.names[name] }
	switch {
	case len(owners.names) == 0:
		return false
	case f.Qualifier(i) != "":
		return isOwner(f.Qualifier(i))
	case owners.usedFrom <= i:
		return true
	}
	for open := f.Outer(i); open >= 0; open = f.Outer(open) {
		if f.Is(open, "{") && slices.ContainsFunc(f.scopesOpenedAt(open), isOwner) {
			return true
		}
	}
	if f.Function(i) >= 0 {
		return false
	}
	// A method's parameters and initializers come before its brace.
	statement, ok := f.Statement(i)
	return ok && slices.ContainsFunc(f.names(token.Range{First: statement.First, Last: i}, f.qualifiesDeclarator), isOwner)
}

// scopesOpenedAt returns the names in a brace's head whose members the code inside it may see.
func (f *File) scopesOpenedAt(open int) []string {
	names, known := f.scopes[open]
	if !known {
		if block := f.Block(open); block.Kind == Body {
			names = f.names(block.Head, f.qualifiesDeclarator)
		} else {
			names = f.names(block.Head, func(int) bool { return true })
		}
		f.scopes[open] = names
	}
	return names
}

// names returns the identifiers of r, outside brackets, that pass a test.
func (f *File) names(r token.Range, test func(i int) bool) (names []string) {
	for i := r.First; i <= r.Last; i = max(i, f.Partner(i)) + 1 {
		if f.Kind(i) == token.Identifier && test(i) {
			names = append(names, f.Text(i))
		}
	}
	return names
}

// qualifiesDeclarator tells the N of `int N::f()` from that of `N::T f()`, which opens no scope.
func (f *File) qualifiesDeclarator(i int) bool {
	const deepest = 16
	for depth := range deepest {
		if _, end, ok := f.TemplateArguments(i); ok {
			i = f.IndexAt(end)
		}
		switch {
		case !f.Is(i+1, "::"):
			return depth > 0 && f.Is(i+1, "(", "=", "[")
		case f.Is(i+2, "operator", "~"):
			return true
		}
		i += 2
	}
	return false
}

// firstUsing returns the first `using namespace N` or `using N::name`, or the end; what is "N" or "N::name".
func (f *File) firstUsing(what string) int {
	if f.usings == nil {
		f.usings = map[string]int{}
		for _, using := range slices.Backward(f.placesOf("using")) {
			last := using + 1
			for last < using+longestStatement && (f.Kind(last+1) == token.Identifier || f.Is(last+1, "::")) {
				last++
			}
			if f.Is(using+1, "namespace") {
				f.usings[f.Text(last)] = using
			} else {
				f.usings[f.Qualifier(last)+"::"+f.Text(last)] = using
			}
		}
	}
	if using, ok := f.usings[what]; ok {
		return using
	}
	return f.Len()
}
