// Package syntax answers questions of structure with tree-sitter's C++ grammar: what is a
// declaration, where an argument ends, what a value is stored in.
//
// Parsing is slow and the grammar knows no CUDA, so a question parses one statement, rebuilt
// from its tokens without CUDA's extensions, and only if the tokens leave the answer open.
package syntax

import (
	"context"
	"slices"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/cpp"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// File answers questions about one tokenized file. It is for one goroutine.
type File struct {
	*token.File
	blocks  map[int]Block
	globals map[string][]Declaration
}

// New wraps a tokenized file; nothing is parsed yet.
func New(tokens *token.File) *File { return &File{tokens, map[int]Block{}, map[string][]Declaration{}} }

// longestStatement bounds the tokens that one question looks at, which keeps a file linear.
const longestStatement = 1500

var parsers = sync.Pool{New: func() any {
	parser := sitter.NewParser()
	parser.SetLanguage(cpp.GetLanguage())
	return parser
}}

// snippet is a parsed run of tokens.
type snippet struct {
	root    *sitter.Node
	tokens  []int    // those that the text has
	offsets []uint32 // where each starts in it
}

// parse hands the tokens of r, between prefix and suffix, to ask. Braces that do not hold
// the token focus are emptied. Nodes are valid only during the call.
func (f *File) parse(prefix string, r token.Range, suffix string, focus int, ask func(snippet)) {
	var s snippet
	text := []byte(prefix)
	for i := r.First; i <= r.Last; i++ {
		if last := f.foreignUntil(i, r); last >= i {
			i = last
			continue
		}
		if len(s.tokens) == longestStatement {
			return
		}
		s.tokens, s.offsets = append(s.tokens, i), append(s.offsets, uint32(len(text)))
		if f.Kind(i) == token.String {
			text = append(text, `"" `...)
		} else {
			text = append(append(text, f.Text(i)...), ' ')
		}
		if end := f.Partner(i); end > i && f.Is(i, "{") && (focus < i || focus > end) {
			i = end - 1
		}
	}
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	// A context that can be cancelled would poison the parser for its next use.
	tree, err := parser.ParseCtx(context.Background(), nil, append(text, suffix...))
	if err != nil {
		return
	}
	defer tree.Close() // the collector cannot see C memory
	s.root = tree.RootNode()
	ask(s)
}

// foreignUntil returns the last token of what starts at i and is not plain C++, or -1.
func (f *File) foreignUntil(i int, within token.Range) int {
	switch f.Text(i) {
	case "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__forceinline__",
		"__noinline__", "__inline__", "__restrict__", "__restrict", "__grid_constant__":
		return i
	case "__launch_bounds__", "__align__", "__attribute__", "__declspec", "__cluster_dims__", "_Pragma":
		return max(i, f.Partner(i+1))
	case "##":
		return i + 1
	case "#":
		if directive, ok := f.DirectiveOf(i); ok && !directive.Contains(within.First-1) {
			return directive.Last
		}
		return i
	case "<<<", "<<":
		if launch, ok := f.launchAt(i); ok {
			return launch.Close.Last
		}
	}
	return -1
}

// leaf returns the node of token i, or nil.
func (s snippet) leaf(i int) *sitter.Node {
	n, ok := slices.BinarySearch(s.tokens, i)
	if !ok {
		return nil
	}
	start := sitter.Point{Column: s.offsets[n]}
	return s.root.NamedDescendantForPointRange(start, sitter.Point{Column: start.Column + 1})
}

// tokensOf returns the tokens that a node covers.
func (s snippet) tokensOf(node *sitter.Node) token.Range {
	if node == nil {
		return token.Range{First: 0, Last: -1}
	}
	first, _ := slices.BinarySearch(s.offsets, node.StartByte())
	end, _ := slices.BinarySearch(s.offsets, node.EndByte())
	if first >= end {
		return token.Range{First: 0, Last: -1}
	}
	return token.Range{First: s.tokens[first], Last: s.tokens[end-1]}
}

// isField reports whether node is one of the named fields of parent.
func isField(parent, node *sitter.Node, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		field := parent.ChildByFieldName(name)
		return field != nil && field.Equal(node)
	})
}

// parseAround parses the statement or declaration that holds token i, and hands ask its node.
func (f *File) parseAround(i int, ask func(s snippet, leaf *sitter.Node)) {
	statement, ok := f.Statement(i)
	if !ok {
		return
	}
	prefix, suffix := "", ";"
	switch f.Block(f.Outer(statement.First)).Kind {
	case Body:
		prefix, suffix = "void f(){", ";}"
	case Class:
		prefix, suffix = "struct S{", ";};"
	}
	f.parse(prefix, statement, suffix, i, func(s snippet) {
		if leaf := s.leaf(i); leaf != nil {
			ask(s, leaf)
		}
	})
}
