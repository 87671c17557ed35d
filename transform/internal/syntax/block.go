package syntax

import (
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// BlockKind is what a pair of braces holds.
type BlockKind uint8

// The kinds of blocks. From Statements on, they hold code that runs.
const (
	Namespace BlockKind = iota // also extern "C", and the file itself
	Class                      // also struct and union
	Enum
	Initializer
	Statements
	Function // the body of one, or of a lambda
)

// Block is a pair of braces, as the tree of the declaration or statement that has them shows it.
type Block struct {
	Kind BlockKind
	// Head is what leads up to the brace: a function's head, with its qualifiers.
	Head token.Range
	// Scope is the namespace or class that a declaration in the block belongs to, such as "a::B". It is empty for the global one.
	Scope string
	// Space and Result are those of a function. Result is the tokens of its type, if they are written.
	Space  Space
	Result token.Range

	// transparent is set if what it declares belongs to the block around it, as an unscoped enum's enumerators do.
	transparent bool
	bases       []token.Range // of a class
}

var wholeFile = &Block{Kind: Namespace, Head: token.Nowhere, Result: token.Nowhere}

// Block describes the brace at open; for -1, the file. The result must not be changed.
func (f *File) Block(open int) *Block {
	if open < 0 {
		return wholeFile
	}
	block := f.blocks[open]
	if block == nil {
		block = f.readBlock(open)
		f.blocks[open] = block
	}
	return block
}

func (f *File) readBlock(open int) *Block {
	t, n := f.nodeAt(open)
	b := &Block{Head: token.Range{First: t.First, Last: open - 1}, Scope: f.Block(t.brace).Scope, Result: token.Nowhere}
	if n != nil && t.tokensOf(n).First != open {
		n = nil // the brace is a stray token of an error
	}
	switch {
	case n.is("declaration_list"):
		b.Kind = Namespace
		if name := t.tokensOf(n.parent.child("name")); name.Len() > 0 && !f.Is(name.First-2, "inline") {
			b.Scope = within(b.Scope, f.path(name))
		}
	case n.is("field_declaration_list"):
		f.readClass(b, t, n.parent, open)
	case n.is("enumerator_list"):
		name := t.tokensOf(n.parent.child("name"))
		b.Kind, b.transparent = Enum, !f.Is(t.tokensOf(n.parent).First+1, "class", "struct")
		if !b.transparent {
			b.Scope = within(b.Scope, f.path(name))
		}
	case n.is("initializer_list") && !isFunctionHead(n.parent.child("declarator")) && !f.holdsStatements(open):
		b.Kind = Initializer
	case n.is("compound_statement", "initializer_list"):
		f.readCode(b, t, n, open)
	default:
		f.guessBlock(b, t, open)
	}
	return b
}

func (f *File) readClass(b *Block, t *tree, class *node, open int) {
	b.Kind = Class
	switch name := t.tokensOf(class.child("name")); {
	case name.Len() > 0:
		b.Scope = within(b.Scope, f.path(name))
	case f.Is(f.Partner(open)+1, ";"): // an anonymous union
		b.transparent = true
	case f.Is(t.First, "typedef") && f.Is(f.Partner(open)+2, ";"):
		b.Scope = within(b.Scope, f.path(token.At(f.Partner(open)+1)))
	default:
		b.Scope = within(b.Scope, unnamed(open))
	}
	for _, clause := range class.children {
		for _, base := range clause.children {
			if clause.is("base_class_clause") && base.is("type_identifier", "qualified_identifier", "template_type") {
				b.bases = append(b.bases, t.tokensOf(base))
			}
		}
	}
}

// readCode tells the body of a function from a block inside one.
func (f *File) readCode(b *Block, t *tree, body *node, open int) {
	b.Kind, b.Scope = Statements, within(b.Scope, unnamed(open))
	holder := body.parent
	if holder.is("catch_clause") {
		holder = holder.parent
	}
	if holder.is("try_statement") && holder.parent.is("function_definition") || holder.is("init_declarator") {
		holder = holder.parent
	}
	defines := holder.is("function_definition", "declaration", "field_declaration") && !holder.isFrame()
	switch inCode := f.Block(t.brace).Kind >= Statements; {
	case holder.is("lambda_expression"):
		b.Kind, b.Head.First = Function, t.tokensOf(holder).First
		b.Space = f.spaceIn(t, b.Head, holder)
	case inCode: // LOOP(i, n) {...} parses as a function too
	case defines:
		b.Kind, b.Head.First, b.Result = Function, t.writtenOut(holder).First, t.tokensOf(holder.child("type"))
		b.Space = f.spaceIn(t, b.Head, holder)
	case !f.InDirective(open) || t.brace >= 0: // a macro stands for its head
		b.Kind, b.Space = Function, f.writtenSpace(b.Head)
	}
}

// guessBlock goes by the nearest keyword, for a head that the parser could not read.
func (f *File) guessBlock(b *Block, t *tree, open int) {
	for i := open - 1; i >= t.First && !f.Is(i, ")", "=", "}"); i-- {
		switch {
		case f.Is(i, "namespace", "extern"):
			b.Kind = Namespace
			return
		case f.Is(i, "enum") || f.Is(i-1, "enum"):
			b.Kind, b.transparent = Enum, true
			return
		case f.Is(i, "struct", "class", "union"):
			b.Kind, b.Scope = Class, within(b.Scope, f.path(token.At(i+1)))
			return
		}
	}
	if !f.holdsStatements(open) && !f.Is(open-1, ")") {
		b.Kind = Initializer
		return
	}
	f.readCode(b, t, &node{}, open)
}

// isFunctionHead reports whether a declarator declares a function, and not a pointer to one.
func isFunctionHead(declarator *node) bool {
	for declarator.is("pointer_declarator", "reference_declarator") && len(declarator.children) > 0 {
		declarator = declarator.children[len(declarator.children)-1]
	}
	return declarator.is("function_declarator") && !declarator.child("declarator").is("parenthesized_declarator")
}

// unnamed is the part of a scope's name that stands for a block without one.
func unnamed(open int) string { return "{" + strconv.Itoa(open) + "}" }

func within(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "::" + name
}

// path spells a qualified name without its template arguments and a leading "::".
func (f *File) path(name token.Range) (path string) {
	depth := 0
	for i := name.First; i <= name.Last; i = max(i, f.Partner(i)) + 1 {
		switch text := f.Text(i); {
		case text == "<":
			depth++
		case f.Is(i, ">", ">>", ">>>"):
			depth -= len(text)
		case depth == 0 && f.Kind(i) == token.Identifier && !isKeyword(text):
			path = within(path, text)
		}
	}
	return strings.Clone(path) // scopes outlive the file's text
}
