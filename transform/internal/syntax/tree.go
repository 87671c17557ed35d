package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// tree is a parsed excerpt.
type tree struct {
	excerpt
	brace  int // around the excerpt, or -1
	words  []word
	macros []int // the names that were left out as macros
	root   *node // nil if the excerpt is too long
}

// overlong is a part of the last excerpt that was found too long, so that it is not measured again for each of its tokens.
type overlong struct {
	token.Range
	brace int
}

// frames has the text that goes around an excerpt in each kind of block.
var frames = map[BlockKind]struct{ prefix, suffix string }{
	Namespace:   {"", ""},
	Class:       {"struct x{", "};"},
	Enum:        {"enum{", "};"},
	Initializer: {"int x={", "};"},
	Statements:  {"void x(){", ";}"},
}

// nodeAt returns the tree around token i, and the smallest node that holds the token.
// The node is nil if the parser did not get the token.
func (f *File) nodeAt(i int) (*tree, *node) {
	t := f.treeAround(i)
	return t, t.nodeAt(i)
}

func (t *tree) nodeAt(i int) *node {
	n, found := slices.BinarySearchFunc(t.words, i, func(w word, i int) int { return w.token - i })
	if !found || t.root == nil {
		return nil
	}
	return t.root.smallestAround(n)
}

func (f *File) treeAround(i int) *tree {
	brace := f.brace(i)
	if t := f.recent; t != nil && t.brace == brace && t.Contains(i) && f.DirectivesBefore(t.First) == f.DirectivesBefore(t.Last) {
		return t
	}
	if f.overlong.brace == brace && f.overlong.Contains(i) && !f.InDirective(i) {
		return &tree{excerpt: excerpt{Range: token.At(i)}, brace: brace}
	}
	context := f.contextOf(i)
	e := f.excerptAround(i, cuts{atCommas: context == Enum || context == Initializer, atElse: true})
	t := f.parseExcerpt(e, brace, context)
	if t.root == nil {
		f.overlong = overlong{e.Range, brace}
		return &tree{excerpt: excerpt{Range: token.At(i)}, brace: brace}
	}
	// Around a stray bracket or the head of a #define, the excerpt is not the one that its neighbours have.
	if f.bounds(i).Contains(i) && (!f.Is(i, "{", "}", "(", ")", "[", "]") || f.Partner(i) >= 0) {
		f.recent = t
	}
	return t
}

// contextOf returns the kind of block whose content token i is parsed as.
func (f *File) contextOf(i int) BlockKind {
	brace := f.brace(i)
	if kind := f.Block(brace).Kind; kind < Statements && (brace >= 0 || !f.InDirective(i)) {
		return kind
	}
	return Statements // which may also define functions and classes, as a macro's body may
}

func (f *File) parseExcerpt(e excerpt, brace int, context BlockKind) *tree {
	const mostWordsKept = 50_000
	if t := f.trees[e]; t != nil {
		return t
	}
	t := &tree{excerpt: e, brace: brace}
	if words, ok := f.plainWords(e); ok && !e.truncated {
		t.words, t.macros = f.withoutMacros(f.withPlainStart(words, context), context)
		t.root = parseIn(context, t.words)
		// A spare semicolon after a function or a namespace is an error to the grammar.
		if last := len(t.words) - 1; t.root.faulty && context <= Class && last > 0 && t.words[last].text == ";" && t.words[last-1].text == "}" {
			if root := parseIn(context, t.words[:last]); !root.faulty {
				t.words, t.root = t.words[:last], root
			}
		}
	}
	if f.parsedWords += len(t.words); f.parsedWords > mostWordsKept {
		clear(f.trees)
		f.parsedWords = 0
	}
	f.trees[e] = t
	return t
}

// withPlainStart mends the start of an excerpt: an else has lost its if, and the grammar takes no declaration after a label.
func (f *File) withPlainStart(words []word, context BlockKind) []word {
	switch {
	case len(words) > 0 && words[0].text == "else":
		return words[1:]
	case context == Statements && len(words) > 2 && words[0].text == anyName && words[1].text == ":" && !f.InDirective(words[0].token):
		words[1].text = ":;"
	}
	return words
}

// parseIn parses some words as the content of a kind of block.
func parseIn(context BlockKind, words []word) *node {
	frame := frames[context]
	if last := len(words) - 1; context <= Class && last >= 0 && words[last].text != ";" && words[last].text != "}" {
		frame.suffix = ";" + frame.suffix
	}
	return parse(frame.prefix, words, frame.suffix)
}

// tokensOf returns the tokens that a node covers.
func (t *tree) tokensOf(n *node) token.Range {
	if n == nil {
		return token.Nowhere
	}
	first, last := max(n.first, 0), min(n.last, len(t.words)-1)
	if first > last {
		return token.Nowhere
	}
	return token.Range{First: t.words[first].token, Last: t.words[last].token}
}

// writtenOut is tokensOf, with the qualifiers and macros before the node that the parser did not get.
func (t *tree) writtenOut(n *node) token.Range {
	r := t.tokensOf(n)
	if r.First = t.First; n.first > 0 {
		r.First = t.words[n.first-1].token + 1
	}
	return r
}

// isFrame reports whether a node is a part of the text around the excerpt, or the root.
func (n *node) isFrame() bool { return n == nil || n.first < 0 || n.parent == nil }

// Statement returns the statement or declaration around token i, with the body of a function or class
// that it defines, and without its semicolon. It fails for one of unreasonable length.
func (f *File) Statement(i int) (token.Range, bool) {
	for brace := f.brace(i); f.Block(brace).Kind == Initializer || f.Block(brace).Kind == Enum; brace = f.brace(i) {
		i = brace
	}
	t, n := f.nodeAt(i)
	statement := t.Range
	for n != nil && !n.parent.isFrame() {
		n = n.parent
	}
	if !n.isFrame() && !t.root.faulty {
		statement = t.writtenOut(n)
	}
	if f.Is(statement.Last, ";") {
		statement.Last--
	}
	return statement, t.root != nil
}
