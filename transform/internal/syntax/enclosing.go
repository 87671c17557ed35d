package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// Node is a node of tree-sitter's tree, for a question that has no method of its own.
type Node struct {
	// Kind is the grammar's name for it, such as "call_expression" or "expression_statement".
	Kind string
	// Field is its role in its parent, such as "left", "condition" or "arguments"; it may be empty.
	Field  string
	Tokens token.Range
}

// Enclosing returns the nodes that hold token i, from its own outwards, up to the nearest braces,
// which [File.Block] describes. For the g of `if (g(1)) {}` they are identifier, call_expression, condition_clause and if_statement.
// It returns none where the parser is unsure. The last statement of a macro's body may be a fragment of a longer one.
func (f *File) Enclosing(i int) (nodes []Node) {
	t, n := f.nodeAt(i)
	for ; !n.isFrame(); n = n.parent {
		if n.faulty {
			return nil
		}
		nodes = append(nodes, Node{n.kind, n.field, t.tokensOf(n)})
	}
	return nodes
}
