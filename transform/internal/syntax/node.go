package syntax

import (
	"slices"
	"sort"
	"strings"
)

// node is a named node of tree-sitter's, copied out of C memory so that it needs no closing
// and can be shared. The methods take a nil node for one that is absent.
type node struct {
	kind, field string
	first, last int // the words that it covers, which may lie in the text around an excerpt
	faulty      bool
	parent      *node
	children    []*node
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

func (n *node) isField(fields ...string) bool { return n != nil && slices.Contains(fields, n.field) }

// child returns the first child in a field.
func (n *node) child(field string) *node {
	for _, child := range n.all() {
		if child.field == field {
			return child
		}
	}
	return nil
}

// childOfKind returns the first child of a kind.
func (n *node) childOfKind(kind string) *node {
	for _, child := range n.all() {
		if child.kind == kind {
			return child
		}
	}
	return nil
}

func (n *node) nextSibling() *node {
	siblings := n.parent.all()
	if at := slices.Index(siblings, n); at+1 < len(siblings) {
		return siblings[at+1]
	}
	return nil
}

// isDeclarator reports whether n is one that wraps a name, as `*p` and `a[2]` do. One with an initializer is not.
func (n *node) isDeclarator() bool {
	return n != nil && strings.HasSuffix(n.kind, "_declarator") && n.kind != "init_declarator"
}

// innerDeclarator returns what a declarator wraps. The grammar does not give that a field in all of them.
func (n *node) innerDeclarator() *node {
	if inner := n.child("declarator"); inner != nil || !n.isDeclarator() || len(n.children) == 0 {
		return inner
	}
	return n.children[len(n.children)-1]
}

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// above returns the nearest node of one of some kinds, from n itself upwards.
func (n *node) above(kinds ...string) *node {
	for n != nil && !n.is(kinds...) {
		n = n.parent
	}
	return n
}

// smallestAround returns the deepest node that covers a word.
func (n *node) smallestAround(word int) *node {
	for {
		at := sort.Search(len(n.children), func(at int) bool { return n.children[at].last >= word })
		if at == len(n.children) || n.children[at].first > word {
			return n
		}
		n = n.children[at]
	}
}
