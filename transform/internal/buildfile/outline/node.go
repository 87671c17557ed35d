package outline

import "github.com/hipshift/hipshift/transform/internal/source"

// Node is a part of a file.
type Node struct {
	source.Span
	Kind     Kind
	Role     Role
	Named    bool // false for punctuation, and for the keywords of shell and Python
	Children []*Node
}

// Kind is what a node is. Nodes of shell and Python have the kinds of their tree-sitter grammars, such as "if_statement".
type Kind string

// The kinds of nodes in CMake, Make, Dockerfiles and YAML. File, Text and Unparsed occur in every language.
const (
	File        Kind = "file"
	Command     Kind = "command"     // a Name and its Arguments, or a Name and its Test
	Condition   Kind = "condition"   // Arguments in CMake; Left and Right, or only Left, in Make
	Assignment  Kind = "assignment"  // of Make: a Name, an Operator and a Value; Targets if it is only for those
	Rule        Kind = "rule"        // of Make: Targets, an Operator, and the rest as Arguments
	Recipe      Kind = "recipe"      // one line of a Make rule's shell, as Arguments
	Define      Kind = "define"      // of Make: a Command, the lines of a Body, and the Command endef
	Phrase      Kind = "phrase"      // words that belong together, such as the value of an assignment
	Word        Kind = "word"        // with its quotes, escapes and variables
	Script      Kind = "script"      // shell inside a Dockerfile or YAML; its child is the tree
	Mapping     Kind = "mapping"     // of YAML: Pairs
	Pair        Kind = "pair"        // a Key and a Value
	Sequence    Kind = "sequence"    // of YAML
	Scalar      Kind = "scalar"      // of YAML, without its quotes; an alias is one too
	Punctuation Kind = "punctuation" // a bracket, a comma or an operator
	Text        Kind = "text"        // any other bytes that are no gap, such as YAML's colons and dashes
	Unparsed    Kind = "ERROR"       // a syntax error; the name is tree-sitter's
)

// Role is what a node is to its parent. Nodes of shell and Python have the field names of their grammars.
type Role string

// The roles in CMake, Make, Dockerfiles and YAML.
const (
	Name     Role = "name"
	Argument Role = "argument"
	Test     Role = "condition"
	Left     Role = "left"
	Right    Role = "right"
	Target   Role = "target"
	Operator Role = "operator"
	Key      Role = "key"
	Value    Role = "value"
	Body     Role = "body"
)

// Child returns the first child in a role. Without one it returns an empty node, so that calls can be chained.
func (n *Node) Child(role Role) *Node {
	for _, child := range n.Children {
		if child.Role == role {
			return child
		}
	}
	return &Node{}
}

// Exists is false for the empty node that [Node.Child] returns.
func (n *Node) Exists() bool { return n.Kind != "" }

// Spans returns where the children in a role are.
func (n *Node) Spans(role Role) (spans []source.Span) {
	for _, child := range n.Children {
		if child.Role == role {
			spans = append(spans, child.Span)
		}
	}
	return spans
}

// NamedChildren returns the children without punctuation and keywords.
func (n *Node) NamedChildren() (named []*Node) {
	for _, child := range n.Children {
		if child.Named {
			named = append(named, child)
		}
	}
	return named
}

// Has reports whether n or a node below it fits.
func (n *Node) Has(fits func(*Node) bool) bool {
	for _, child := range n.Children {
		if child.Has(fits) {
			return true
		}
	}
	return fits(n)
}

func leaf(kind Kind, role Role, at source.Span) *Node {
	return &Node{Span: at, Kind: kind, Role: role, Named: kind != Punctuation && kind != Text}
}

// branch returns a node that reaches from its first child to its last. There must be one.
func branch(kind Kind, role Role, children ...*Node) *Node {
	n := leaf(kind, role, span(children[0].Start, children[len(children)-1].End))
	n.Children = children
	return n
}

func wordsAt(role Role, spans []source.Span) []*Node {
	words := make([]*Node, len(spans))
	for i, at := range spans {
		words[i] = leaf(Word, role, at)
	}
	return words
}
