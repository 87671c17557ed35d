package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file searches scopes for a name, as C++ does but for overloading: of several functions, one of the project's counts.

const (
	// mostSteps bounds the bases and usings that one search follows. Past it, a name is taken for the project's, and so is left alone.
	mostSteps = 256
	// mostAlternatives bounds the declarations of one name in one scope that a search looks at.
	mostAlternatives = 32
)

// Hides reports whether a plain name, written at token i, means anything but the toolkit's.
// If a local of that name is in scope, local is the token that declares the nearest; otherwise it is -1.
func (l *Lookup) Hides(i int, name string, local int) bool {
	found, holder := l.search(key{name: name}, i).unqualified(l.scopeAt(i))
	if found.kind != toolkitEntry {
		return true
	}
	// A using-declaration in a block can bring the toolkit's name back, until another local hides it again.
	return local >= 0 && (holder.kind == Namespace || local > found.at)
}

// FindsMember reports whether the plain name at token i means one of the members that were declared.
func (l *Lookup) FindsMember(i int) bool {
	found, _ := l.search(key{name: l.file.Text(i)}, i).unqualified(l.scopeAt(i))
	return found.kind == ownEntry
}

// FindsToolkit reports whether the qualified name at token i is the toolkit's, which a using-declaration has put into that scope.
func (l *Lookup) FindsToolkit(i int) bool {
	owner, _ := l.resolveType(l.file.pathEndingAt(i).qualifier(), l.scopeAt(i), i)
	return owner != nil && l.search(key{name: l.file.Text(i)}, i).qualified(owner).kind == toolkitEntry
}

// NamesClassWith reports whether a type names a class that has a declared member, itself or as an argument.
func (l *Lookup) NamesClassWith(written token.Range, member string) bool {
	for i := written.First; i <= written.Last && !l.file.Is(i, "{"); i++ {
		if l.file.Kind(i) != token.Identifier || l.file.Is(i+1, "::") {
			continue
		}
		class, _ := l.resolveType(l.file.pathEndingAt(i), l.scopeAt(i), i)
		if class != nil && class.kind == Class && l.search(key{name: member}, i).qualified(class).kind == ownEntry {
			return true
		}
	}
	return false
}

// search is the state of one search for a name.
type search struct {
	*Lookup
	key key
	at  int // the token that asks
	// usings is the number of using-declarations that count: where the search follows one, only those before it.
	usings int
	seen   map[*scope]bool
	steps  int
}

func (l *Lookup) search(k key, at int) *search {
	return &search{Lookup: l, key: k, at: at, usings: l.usings}
}

// visit reports whether a scope is new to the search, and within its limit.
func (s *search) visit(next *scope) bool {
	if s.seen[next] || s.gaveUp() {
		return false
	}
	if s.seen == nil {
		s.seen = map[*scope]bool{}
	}
	s.seen[next] = true
	s.steps++
	return true
}

// takes reports whether the search goes on through a using-directive.
func (s *search) takes(using entry) bool {
	if s.isRead(using.at, s.at) && s.visit(using.scope) {
		return true
	}
	s.steps++
	return false
}

func (s *search) gaveUp() bool { return s.steps >= mostSteps }

// unqualified searches from a scope outwards. It also returns the scope at which it stopped.
func (s *search) unqualified(from *scope) (entry, *scope) {
	// The members of a namespace that a using-directive names count as members of the nearest namespace around both.
	var appearing map[*scope][]*scope
	for level := from; level != nil; level = level.parent {
		for _, named := range s.nominatedBy(level, nil) {
			if appearing == nil {
				appearing = map[*scope][]*scope{}
			}
			around := namespaceAround(level, named)
			appearing[around] = append(appearing[around], named)
		}
		found := s.declaredIn(level, true)
		if found.kind == noEntry {
			found = s.inherited(level, false)
		}
		for _, named := range appearing[level] {
			found = better(found, s.declaredIn(named, false))
		}
		if s.gaveUp() {
			return entry{kind: ownEntry, scope: s.unknown}, level
		}
		if found.kind != noEntry {
			return found, level
		}
	}
	return entry{}, nil
}

// nominatedBy appends the namespaces that the using-directives of a scope lead to.
func (s *search) nominatedBy(from *scope, nominated []*scope) []*scope {
	for _, using := range from.usings {
		if using.at >= s.at || s.gaveUp() {
			break
		}
		if s.takes(using) {
			nominated = s.nominatedBy(using.scope, append(nominated, using.scope))
		}
	}
	return nominated
}

func namespaceAround(a, b *scope) *scope {
	for a.parent != nil && (a != b || a.kind != Namespace) {
		if b.depth > a.depth {
			b = b.parent
		} else {
			a = a.parent
		}
	}
	return a
}

// qualified searches one scope, and failing that its bases and the namespaces that it uses.
func (s *search) qualified(in *scope) entry {
	found := s.declaredIn(in, false)
	if found.kind != noEntry {
		return found
	}
	found = s.inherited(in, true)
	for _, using := range in.usings {
		if using.at >= s.at || s.gaveUp() {
			break
		}
		if s.takes(using) {
			found = better(found, s.qualified(using.scope))
		}
	}
	if in == s.unknown || s.gaveUp() {
		return entry{kind: ownEntry, scope: s.unknown}
	}
	return found
}

func (s *search) inherited(class *scope, dependentToo bool) (found entry) {
	for n, from := range class.bases {
		if n == mostSteps || s.gaveUp() {
			return entry{kind: ownEntry, scope: s.unknown}
		}
		if (dependentToo || !from.dependent) && s.visit(from.scope) {
			found = better(found, s.qualified(from.scope))
		}
	}
	return found
}

// declaredIn returns what a scope itself declares. Inside tells that the token that asks is in that scope.
func (s *search) declaredIn(in *scope, inside bool) (found entry) {
	for n, e := range in.entries[s.key] {
		if n == mostAlternatives {
			if found.kind == noEntry && e.at < s.at {
				return entry{kind: ownEntry, scope: e.scope}
			}
			break
		}
		if e.order > s.usings || !s.isKnown(e, in, inside) {
			continue
		}
		if e.kind == importedEntry {
			e = s.follow(e)
		}
		found = better(found, e)
	}
	return found
}

func (s *search) isKnown(e entry, in *scope, inside bool) bool {
	return s.isRead(e.at, s.at) && (e.at < s.at || inside && in.kind == Class && s.file.seesWholeClass(s.at, in.open))
}

// follow returns what a using-declaration brings in. A name from outside the project is not the toolkit's either.
func (s *search) follow(using entry) entry {
	found := entry{kind: outsideEntry}
	if s.gaveUp() {
		found.kind = ownEntry
	} else if using.scope != nil {
		imported := &search{Lookup: s.Lookup, key: s.key, at: using.at + 1, usings: using.order - 1, steps: s.steps + 1}
		if e := imported.qualified(using.scope); e.kind != noEntry {
			found = e
		}
		s.steps = imported.steps
	}
	found.at, found.dependent = using.at, false
	return found
}

// better chooses between two meanings that are found together.
func better(a, b entry) entry {
	if b.kind > a.kind {
		return b
	}
	return a
}

// seesWholeClass reports whether token i, in the class that opens at a brace, sees the members that come later.
// It does in a function's body, and in what else a compiler puts off until the class is complete.
func (f *File) seesWholeClass(i, open int) bool {
	for ; i > open; i = f.brace(i) {
		if f.Block(f.brace(i)).Kind == Class && f.isPutOff(i) {
			return true
		}
	}
	return false
}

func (f *File) isPutOff(i int) bool {
	t, n := f.nodeAt(i)
	if n == nil || t.root.faulty || f.Is(i, "{") && f.Block(i).Kind >= Statements {
		return true
	}
	for ; !n.isFrame(); n = n.parent {
		switch {
		case n.is("field_initializer_list", "noexcept"):
			return true
		case n.isField("default_value") && n.parent.parent.is("parameter_list"):
			return true
		case n.isField("default_value") && n.parent.is("field_declaration"):
			return f.Find(token.Range{First: t.tokensOf(n.parent).First, Last: t.tokensOf(n.parent.child("declarator")).First}, "static") < 0
		}
	}
	return false
}
