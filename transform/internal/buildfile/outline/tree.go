package outline

import (
	"context"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
)

// deepestNode bounds the recursion of everything that walks a tree. What lies deeper is Unparsed.
const deepestNode = 400

var treeSitters = sync.Pool{New: func() any { return sitter.NewParser() }}

// parseTree has tree-sitter parse an excerpt, and notes its comments.
func (p *parser) parseTree(language *sitter.Language, e *excerpt) *Node {
	// Error recovery can take quadratic time. Real files need a thousandth of this.
	const patience = 5 * time.Second
	if len(e.text) == 0 {
		return leaf(Text, "", e.origin(0, 0))
	}
	treeSitter := treeSitters.Get().(*sitter.Parser)
	defer treeSitters.Put(treeSitter)
	treeSitter.SetLanguage(language) // also drops what a timeout left behind
	treeSitter.SetOperationLimit(int(patience.Microseconds()))
	// The binding breaks a parser for its next use if the context can be cancelled.
	tree, err := treeSitter.ParseCtx(context.Background(), nil, e.text)
	if err != nil {
		return leaf(Unparsed, "", e.origin(0, len(e.text)))
	}
	defer tree.Close() // the collector cannot see C memory
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return p.copyNode(cursor, e, 0)
}

// copyNode copies tree-sitter's tree once, because each question to it is a call into C.
func (p *parser) copyNode(cursor *sitter.TreeCursor, e *excerpt, depth int) *Node {
	original := cursor.CurrentNode()
	n := &Node{
		Span: e.origin(min(int(original.StartByte()), len(e.text)), min(int(original.EndByte()), len(e.text))),
		Kind: Kind(original.Type()), Role: Role(cursor.CurrentFieldName()), Named: original.IsNamed(),
	}
	switch {
	case depth == deepestNode:
		n.Kind = Unparsed
	case n.Kind == "string_content": // Python's has children for its escapes only, and its blanks are no gaps
	case cursor.GoToFirstChild():
		for more := true; more; more = cursor.GoToNextSibling() {
			if child := p.copyNode(cursor, e, depth+1); child.Kind == "comment" {
				p.comments = append(p.comments, child.Span)
			} else {
				n.Children = append(n.Children, child)
			}
		}
		cursor.GoToParent()
		if len(n.Children) == 0 {
			n.End = n.Start // it had only comments, which belong to no node
		}
	}
	return n
}
