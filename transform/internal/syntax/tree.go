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

type excerptKey struct{ whole, firstSkipped, lastSkipped token.Range }

// overlong is a part of the last excerpt that was found too long, so that it is not measured again for each of its tokens.
type overlong struct {
	token.Range
	brace int
}

// frames has the text that goes around an excerpt in each kind of block.
var frames = map[BlockKind]struct{ prefix, suffix string }{
	Namespace:   {"", ";"},
	Class:       {"struct x{", ";};"},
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
	atCommas := context == Enum || context == Initializer
	e := f.excerptAround(i, cuts{atCommas: atCommas, atElse: true})
	// Only a declaration in the parentheses of an if, a loop or a switch can reach into an else.
	if f.mayDeclareForElse(i, e) {
		chain := e
		chain.skipped = slices.Clone(e.skipped)
		chain.truncated = e.truncated || !f.extendForth(&chain, cuts{atCommas: atCommas})
		if t := f.parseExcerpt(chain, brace, context); t.root != nil {
			return t
		}
	}
	t := f.parseExcerpt(e, brace, context)
	if t.root == nil {
		f.overlong = overlong{e.Range, brace}
		return &tree{excerpt: excerpt{Range: token.At(i)}, brace: brace}
	}
	if !f.Is(f.pastDirectives(e.Last+1), "else") {
		f.recent = t
	}
	return t
}

func (f *File) mayDeclareForElse(i int, e excerpt) bool {
	return f.Is(f.pastDirectives(e.Last+1), "else") && f.Is(f.Outer(i), "(", "[") && f.mayDeclare(i)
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
	key := excerptKey{whole: e.Range}
	if len(e.skipped) > 0 {
		key.firstSkipped, key.lastSkipped = e.skipped[0], e.skipped[len(e.skipped)-1]
	}
	if t := f.trees[key]; t != nil {
		return t
	}
	t := &tree{excerpt: e, brace: brace}
	if words, ok := f.plainWords(e); ok && !e.truncated {
		if len(words) > 0 && words[0].text == "else" {
			words = words[1:]
		}
		t.words, t.macros = f.withoutMacros(words, context)
		t.root = parse(frames[context].prefix, t.words, frames[context].suffix)
	}
	if f.parsedWords += len(t.words); f.parsedWords > mostWordsKept {
		clear(f.trees)
		f.parsedWords = 0
	}
	f.trees[key] = t
	return t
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
