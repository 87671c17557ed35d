package syntax

import "slices"

// This file finds the scope that a token is in, and the one that a path names.

// scopeAt returns the scope in which the search for a plain name at token i starts.
func (l *Lookup) scopeAt(i int) *scope {
	open := l.file.brace(i)
	s := l.scopeOfBlock(open)
	if directive, inside := l.file.DirectiveOf(i); inside && open < 0 && l.byName[unnamed(directive.First)] != nil {
		s = l.byName[unnamed(directive.First)]
	}
	if l.file.Block(open).Kind == Namespace {
		if owner := l.resolveOwner(l.file.ownerAt(i), s, i); owner != nil {
			return owner
		}
	}
	return s
}

func (l *Lookup) scopeOfBlock(open int) *scope {
	if open < 0 {
		return l.global
	}
	s := l.byBrace[open]
	if s != nil {
		return s
	}
	switch block := l.file.Block(open); {
	case block.Scope == l.file.Block(l.file.brace(open)).Scope:
		s = l.scopeAt(open)
	case l.byName[block.Scope] != nil:
		s = l.byName[block.Scope]
	default:
		s = l.newScope(block.Scope, l.scopeAt(open), block.Kind)
		s.open, s.templated = open, s.templated || block.template
	}
	l.byBrace[open] = s
	return s
}

// resolveOwner returns the scope that a definition such as `a::B<T>::f` belongs to, as far as it is known; otherwise nil.
func (l *Lookup) resolveOwner(path Path, from *scope, at int) (owner *scope) {
	for n, part := range path.Parts {
		named := l.resolvePart(path, n, owner, from, at).scope
		if special := named.specialization(part.Arguments); special != nil {
			named = special
		}
		if named != nil {
			owner = named
		}
	}
	return owner
}

func (s *scope) specialization(arguments string) *scope {
	if s == nil {
		return nil
	}
	return s.specializations[arguments]
}

// resolveType returns the scope that a path names, or nil, and whether the path depends on a template that it is written in.
func (l *Lookup) resolveType(path Path, from *scope, at int) (named *scope, dependent bool) {
	if path.Parameter {
		return l.parameter, true
	}
	if dependent = path.Dependent; path.Global {
		named = l.global
	}
	for n, part := range path.Parts {
		found := l.resolvePart(path, n, named, from, at)
		var arguments []*scope
		for _, class := range part.Classes {
			argument, dependentArgument := l.resolveType(class, from, at)
			arguments, dependent = append(arguments, argument), dependent || dependentArgument
		}
		named, dependent = instantiate(found.scope, part.Arguments, arguments), dependent || found.dependent
	}
	return named, dependent
}

// resolvePart finds part n of a path, in the scope that the parts before it name.
func (l *Lookup) resolvePart(path Path, n int, qualifier, from *scope, at int) entry {
	part := path.Parts[n]
	s := l.search(key{part.Name, true}, at)
	var found entry
	switch {
	case n == 0 && !path.Global:
		var holder *scope
		found, holder = s.unqualified(from)
		// A class inside a template depends on its parameters, and so does the template's own name without arguments.
		inTemplate := holder != nil && holder.templated && len(holder.entries[s.key]) > 0
		if found.kind == ownEntry {
			found.dependent = inTemplate && (found.scope != holder || part.Arguments == "" || holder.parent.templated)
		} else {
			found.dependent = inTemplate && found.dependent
		}
	case n == 0:
		found = entry{kind: ownEntry, scope: s.qualified(l.global).scope}
	case qualifier != nil:
		found = s.qualified(qualifier)
		found.dependent = false
	}
	if found.kind == noEntry {
		found.scope = l.latest[part.Name]
	}
	return found
}

// instantiate returns what a class template is for some arguments. Unless they are spelled as those of a specialization are,
// it is taken to have the members of all that may fit. One that derives from a parameter gets those of the arguments.
func instantiate(template *scope, spelled string, arguments []*scope) *scope {
	if special := template.specialization(spelled); special != nil {
		return special
	}
	if template == nil || spelled == "" || !template.mixin && len(template.specializations) == 0 {
		return template
	}
	if !template.mixin {
		arguments = nil
	}
	instance := anyOf(template, append(arguments, template.specialized)...)
	instance.mixin = slices.ContainsFunc(arguments, func(argument *scope) bool { return argument != nil && argument.mixin })
	return instance
}
