package eval

import (
	"slices"
	"sort"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// Spot is a place in Python code.
type Spot struct {
	// Nodes are those around it, from the innermost outwards.
	Nodes []*outline.Node
	// Scope has the tests that lead there, also those of its own expression, as in `a and a.b`.
	Scope *Scope
}

// Around returns a node around the place: 0 is the innermost. Past the file, it is an empty node.
func (p Spot) Around(level int) *outline.Node {
	if level >= len(p.Nodes) {
		return &outline.Node{}
	}
	return p.Nodes[level]
}

// Within reports whether a node around the spot has one of some kinds.
func (p Spot) Within(kinds ...outline.Kind) bool {
	return slices.ContainsFunc(p.Nodes, func(n *outline.Node) bool { return slices.Contains(kinds, n.Kind) })
}

// SpotAt returns the spot of an offset in a Python script.
func (s *Script) SpotAt(offset int) Spot {
	// The tests inside expressions are read into a script of their own, so that this one does not list them twice.
	r := &pythonReader{reader: newReader(&Script{Outline: s.Outline})}
	var nodes []*outline.Node
	for n := s.Root; n != nil; {
		nodes = append(nodes, n)
		if scope, ok := s.nodeScopes[n]; ok {
			r.scope = scope
		}
		child := childAt(n, offset)
		if child != nil {
			if test := r.testBefore(n, child); test != nil {
				r.narrow(test)
			}
		}
		n = child
	}
	slices.Reverse(nodes)
	return Spot{nodes, r.scope}
}

func childAt(n *outline.Node, offset int) *outline.Node {
	next := sort.Search(len(n.Children), func(i int) bool { return n.Children[i].End > offset })
	if next == len(n.Children) || n.Children[next].Start > offset {
		return nil
	}
	return n.Children[next]
}

// testBefore returns what must hold for a child of a node to be evaluated, or nil.
func (r *pythonReader) testBefore(n, child *outline.Node) *Condition {
	switch n.Kind {
	case "boolean_operator":
		if child.Role != "right" {
			return nil
		}
		if n.Child("operator").Kind == "and" {
			return r.condition(n.Child("left"))
		}
		return not(r.condition(n.Child("left")))
	case "conditional_expression":
		switch parts := n.NamedChildren(); {
		case len(parts) != 3:
			return unknown()
		case child == parts[0]:
			return r.condition(parts[1])
		case child == parts[2]:
			return not(r.condition(parts[1]))
		}
	case "assert_statement":
		if parts := n.NamedChildren(); len(parts) > 1 && child == parts[1] {
			return not(r.condition(parts[0]))
		}
	case "lambda", "elif_clause", outline.Unparsed: // the body of an elif has a scope of its own
		return unknown()
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		if child.Kind != "for_in_clause" {
			return unknown()
		}
	}
	return nil
}
