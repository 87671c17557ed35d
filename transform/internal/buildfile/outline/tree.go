package outline

import (
	"context"
	"sort"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// node is a node of tree-sitter's, copied once because each question to the original is a call into C.
type node struct {
	source.Span // in the file, not in the excerpt
	kind, field string
	named       bool
	children    []*node // without comments
}

const errorKind = "ERROR"

// child returns the first child in a field, or an empty node.
func (n *node) child(field string) *node {
	for _, child := range n.children {
		if child.field == field {
			return child
		}
	}
	return &node{}
}

func (n *node) namedChildren() (named []*node) {
	for _, child := range n.children {
		if child.named {
			named = append(named, child)
		}
	}
	return named
}

// contains reports whether n or a node below it fits.
func (n *node) contains(fits func(*node) bool) bool {
	for _, child := range n.children {
		if child.contains(fits) {
			return true
		}
	}
	return fits(n)
}

// excerpt is pieces of a file, joined for a parser.
type excerpt struct {
	text            []byte
	starts, origins []int // of each piece: in text, and in the file
}

func whole(file string) *excerpt {
	return &excerpt{text: []byte(file), starts: []int{0}, origins: []int{0}}
}

func (e *excerpt) add(file string, piece source.Span) {
	e.starts, e.origins = append(e.starts, len(e.text)), append(e.origins, piece.Start)
	e.text = append(e.text, file[piece.Start:piece.End]...)
}

// addLine adds a piece with the line feed after it, if the file has one.
func (e *excerpt) addLine(file string, line source.Span) {
	e.add(file, span(line.Start, min(line.End+1, len(file))))
}

func (e *excerpt) origin(offset int) int {
	piece := sort.SearchInts(e.starts, offset+1) - 1
	return e.origins[piece] + offset - e.starts[piece]
}

var parsers = sync.Pool{New: func() any { return sitter.NewParser() }}

// parse returns the tree of an excerpt, and notes its comments. If the parser gives up, the tree is empty.
func (b *builder) parse(language *sitter.Language, e *excerpt) *node {
	// Error recovery can take quadratic time. Real files need a thousandth of this.
	const patience = 5 * time.Second
	if len(e.text) == 0 {
		return &node{}
	}
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	parser.SetLanguage(language) // also drops what a timeout left behind
	parser.SetOperationLimit(int(patience.Microseconds()))
	// A context that can be cancelled would poison the parser for its next use.
	tree, err := parser.ParseCtx(context.Background(), nil, e.text)
	if err != nil {
		return &node{}
	}
	defer tree.Close() // the collector cannot see C memory
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return b.copyNode(cursor, e, 0)
}

func (b *builder) copyNode(cursor *sitter.TreeCursor, e *excerpt, depth int) *node {
	const deepest = 400
	original := cursor.CurrentNode()
	n := &node{kind: original.Type(), field: cursor.CurrentFieldName(), named: original.IsNamed()}
	start, end := int(original.StartByte()), int(original.EndByte())
	n.Start = min(e.origin(start), len(b.text))
	if n.End = n.Start; end > start {
		n.End = min(e.origin(end-1)+1, len(b.text))
	}
	if depth == deepest {
		n.kind = errorKind
	} else if cursor.GoToFirstChild() {
		for more := true; more; more = cursor.GoToNextSibling() {
			if child := b.copyNode(cursor, e, depth+1); child.kind == "comment" {
				b.Comments = append(b.Comments, child.Span)
			} else {
				n.children = append(n.children, child)
			}
		}
		cursor.GoToParent()
	}
	return n
}
