package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file goes by tokens alone, where the parser is lost.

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
			b.Kind = Class
			b.setName(plainPath(f.Text(i + 1)))
			return
		}
	}
	if !f.holdsStatements(open) && !f.Is(open-1, ")") {
		b.Kind = Initializer
		return
	}
	f.readCode(b, t, &node{}, open)
}

// guessLambda returns the bracket that opens the captures of a lambda with its body at a brace, or -1.
func (f *File) guessLambda(open int) int {
	const longestHead = 32
	i := open - 1
	for steps := 0; steps < longestHead && (f.Kind(i) == token.Identifier || f.Is(i, ")", "->", "::", "<", ">", "*", "&")); steps++ {
		if f.Is(i, ")") && f.Partner(i) >= 0 {
			i = f.Partner(i)
		}
		i--
	}
	captures := f.Partner(i)
	if !f.Is(i, "]") || !f.Is(captures-1, "(", ",", "=", "return") || f.Is(captures+1, "[") {
		return -1
	}
	return captures
}

// guessDeclaration takes only what no expression can be: a name right after a type.
func (f *File) guessDeclaration(i int) *Declaration {
	last := i - 1
	for f.Is(last, "*", "&", "const") || f.isQualifier(last) {
		last--
	}
	named := last == i-1 && f.followsType(i) && !f.InDirective(i) && !f.Is(i+1, "(") && !IsMacroCase(f.Text(last))
	if keywords[f.Text(last)] != typeKeyword && !named || f.Kind(i+1) == token.Identifier {
		return nil
	}
	d := NewDeclaration(i, Definition)
	d.Type, d.Specifiers = token.At(last), token.At(last)
	if f.Is(f.Outer(i), "(") {
		d.Form = Parameter
		f.makeLocal(&d, i, f.endOfExcerpt(f.excerptAround(i, cuts{})))
	} else {
		f.placeInBlock(&d, i)
	}
	return &d
}
