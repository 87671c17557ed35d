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
	blocks       map[int]Block
	globals      map[string][]Declaration
	declarations map[int]*Declaration // nil for a name that was parsed and declares nothing
	places       map[string][]int
	functions    map[int]int // by bracket
	crowded      map[int]bool
	overlong     token.Range      // a part of the last statement that was found too long
	scopes       map[int][]string // by brace
	answers      map[question]bool
	usings       map[string]int
	recent       *snippet // neighbouring questions are often about one statement
}

// New wraps a tokenized file; nothing is parsed yet.
func New(tokens *token.File) *File {
	return &File{
		File: tokens, blocks: map[int]Block{}, functions: map[int]int{}, globals: map[string][]Declaration{},
		declarations: map[int]*Declaration{}, places: map[string][]int{}, crowded: map[int]bool{}, overlong: token.Nowhere,
		scopes: map[int][]string{}, answers: map[question]bool{},
	}
}

// Release frees f's memory early; f must not be used afterwards.
func (f *File) Release() {
	f.remember(nil)
	f.File.Release()
}

// longestStatement bounds the tokens that one question looks at, which keeps a file linear.
const longestStatement = 1500

var parsers = sync.Pool{New: func() any {
	parser := sitter.NewParser()
	parser.SetLanguage(cpp.GetLanguage())
	return parser
}}

// excerpt says which tokens to parse.
type excerpt struct {
	prefix, suffix string
	token.Range
	brace int // the innermost one that is not emptied, or -1
}

// snippet is a parsed excerpt.
type snippet struct {
	excerpt excerpt
	tree    *sitter.Tree // nil if the excerpt is too long
	root    *sitter.Node
	tokens  []int    // those that the text has
	offsets []uint32 // where each starts in it
}

// parse hands the tokens of r, between prefix and suffix, to ask. Braces that do not hold
// the token focus are emptied. Nodes are valid only during the call.
func (f *File) parse(prefix string, r token.Range, suffix string, focus int, ask func(snippet)) {
	wanted := excerpt{prefix, suffix, r, -1}
	for open := f.Outer(focus); open >= r.First; open = f.Outer(open) {
		if f.isCrowded(open) {
			return
		}
		if wanted.brace < 0 && f.Is(open, "{") {
			wanted.brace = open
		}
	}
	s := f.recent
	if s != nil && s.excerpt == wanted {
		f.recent = nil // taken out, since ask may parse too
	} else {
		s = f.parseExcerpt(wanted)
	}
	if s.tree != nil {
		ask(*s)
	}
	f.remember(s)
}

// isCrowded reports whether a bracket holds too much to parse, even with its inner braces emptied.
func (f *File) isCrowded(open int) bool {
	if f.Partner(open)-open <= longestStatement {
		return false
	}
	crowded, known := f.crowded[open]
	if !known {
		count := 0
		for i := open + 1; i < f.Partner(open) && count <= longestStatement; i++ {
			if count++; f.Is(i, "{") {
				i = max(i, f.Partner(i)-1)
			}
		}
		crowded = count > longestStatement
		f.crowded[open] = crowded
	}
	return crowded
}

func (f *File) parseExcerpt(e excerpt) *snippet {
	s := &snippet{excerpt: e}
	text := []byte(e.prefix)
	for i := e.First; i <= e.Last; i++ {
		if last := f.hiddenUntil(i, e.Range); last >= i {
			i = last
			continue
		}
		if len(s.tokens) == longestStatement {
			return s
		}
		s.tokens, s.offsets = append(s.tokens, i), append(s.offsets, uint32(len(text)))
		text = append(append(text, f.standIn(i)...), ' ')
		if end := f.Partner(i); end > i && f.Is(i, "{") && (e.brace < i || e.brace > end) {
			i = end - 1
		}
	}
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	// A context that can be cancelled would poison the parser for its next use.
	if tree, err := parser.ParseCtx(context.Background(), nil, append(text, e.suffix...)); err == nil {
		s.tree, s.root = tree, tree.RootNode()
	}
	return s
}

func (f *File) remember(s *snippet) {
	if f.recent != nil && f.recent.tree != nil {
		f.recent.tree.Close() // the collector cannot see C memory
	}
	f.recent = s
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
		return token.Nowhere
	}
	first, _ := slices.BinarySearch(s.offsets, node.StartByte())
	end, _ := slices.BinarySearch(s.offsets, node.EndByte())
	if first >= end {
		return token.Nowhere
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
	if launch, ok := f.launchAround(i, statement); ok {
		prefix, statement, suffix = "int x = f(", launch.Configuration(), ");"
	}
	f.parse(prefix, statement, suffix, i, func(s snippet) {
		if leaf := s.leaf(i); leaf != nil {
			ask(s, leaf)
		}
	})
}
