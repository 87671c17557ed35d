package syntax

import (
	"context"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/cpp"
)

// This file runs tree-sitter, and keeps the trees of short texts.

var parsers = sync.Pool{New: func() any {
	parser := sitter.NewParser()
	parser.SetLanguage(cpp.GetLanguage())
	return parser
}}

var kindNames = sync.OnceValue(func() (names []string) {
	language := cpp.GetLanguage()
	for symbol := range sitter.Symbol(language.SymbolCount()) {
		names = append(names, language.SymbolName(symbol))
	}
	return names
})

// parse returns the tree of some words between a prefix and a suffix.
func parse(prefix string, words []word, suffix string) *node {
	var text strings.Builder
	text.WriteString(prefix)
	offsets := make([]uint32, len(words)+1) // the last is the suffix's
	for n, w := range words {
		offsets[n] = uint32(text.Len())
		text.WriteString(w.text)
		text.WriteByte(' ')
	}
	offsets[len(words)] = uint32(text.Len())
	text.WriteString(suffix)
	return parsed.get(text.String(), func() *node { return parseText(text.String(), offsets) })
}

func parseText(text string, offsets []uint32) *node {
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	// A context that can be cancelled would poison the parser for its next use.
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(text))
	if err != nil {
		return &node{kind: "ERROR", last: len(offsets), faulty: true}
	}
	defer tree.Close() // the collector cannot see C memory
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return copyNode(cursor, tree.RootNode(), offsets, true)
}

func copyNode(cursor *sitter.TreeCursor, from *sitter.Node, offsets []uint32, mayBeFaulty bool) *node {
	n := &node{kind: "ERROR", field: cursor.CurrentFieldName(), faulty: mayBeFaulty && from.HasError()}
	if symbol := int(from.Symbol()); symbol < len(kindNames()) {
		n.kind = kindNames()[symbol]
	}
	start := from.StartByte()
	if n.first, _ = slices.BinarySearch(offsets, start); start < offsets[0] {
		n.first = -1
	}
	n.last, _ = slices.BinarySearch(offsets, from.EndByte())
	n.last--
	if n.first == n.last && n.is("identifier", "type_identifier", "field_identifier", "primitive_type", "number_literal") || !cursor.GoToFirstChild() {
		return n
	}
	for more := true; more; more = cursor.GoToNextSibling() {
		if child := cursor.CurrentNode(); child.IsNamed() {
			copied := copyNode(cursor, child, offsets, n.faulty)
			copied.parent, n.children = n, append(n.children, copied)
		}
	}
	cursor.GoToParent()
	return n
}

// parsed keeps the trees of short texts for all files. As all names look alike, most statements have been seen before.
var parsed = treeCache{trees: map[string]*node{}}

type treeCache struct {
	mutex sync.Mutex
	trees map[string]*node
	bytes int
}

func (c *treeCache) get(text string, parse func() *node) *node {
	const longestText, mostBytes = 400, 200_000 // a byte of text makes some 50 of tree
	if len(text) > longestText {
		return parse()
	}
	c.mutex.Lock()
	root := c.trees[text]
	c.mutex.Unlock()
	if root != nil {
		return root
	}
	root = parse()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bytes += len(text); c.bytes > mostBytes {
		clear(c.trees)
		c.bytes = 0
	}
	c.trees[text] = root
	return root
}
