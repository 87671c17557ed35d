package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file works out the integers that host code computes from constants.

// arithmetic is an expression of C++ in the words of a preprocessor's. It shares no memory with its file.
// The names that are left in it are for a unit's macros to settle.
type arithmetic []string

// valueIn returns its value, if the macros of a unit leave no doubt about that.
func (a arithmetic) valueIn(unit *units.Unit) (int64, bool) {
	return preproc.Integer(a, constants{unit, unit.Model.Matrix.ROCm})
}

// standIn gives what to write for the tokens from i to last, if they are something that the caller knows the value of.
type standIn func(i int) (value arithmetic, last int, ok bool)

// sizes are those of the types whose sizeof is worked out. Every platform of ROCm's agrees on them.
var sizes = map[string]string{
	"char": "1", "int8_t": "1", "uint8_t": "1", "short": "2", "half": "2", "__half": "2", "int16_t": "2", "uint16_t": "2",
	"int": "4", "unsigned": "4", "float": "4", "int32_t": "4", "uint32_t": "4", "double": "8", "int64_t": "8", "uint64_t": "8", "size_t": "8",
}

// spell returns an expression without its casts, and with the values of the variables that never change. known may be nil.
func (p *Pass) spell(r token.Range, known standIn) arithmetic {
	return p.appendSpelled(nil, r, known, 0)
}

func (p *Pass) appendSpelled(words arithmetic, r token.Range, known standIn, depth int) arithmetic {
	const deepest, longest = 4, 200
	for i := r.First; i <= r.Last; i++ {
		if len(words) > longest {
			return append(words, "unknown")
		}
		if known != nil {
			if value, last, ok := known(i); ok {
				words, i = slices.Concat(words, arithmetic{"("}, value, arithmetic{")"}), last
				continue
			}
		}
		switch {
		case p.Is(i, "sizeof") && p.Partner(i+1) == i+3 && sizes[p.Text(i+2)] != "":
			words, i = append(words, sizes[p.Text(i+2)]), i+3
		case p.Is(i, "static_cast") && p.Is(i+3, ">") && isIntegerType(p.Text(i+2)):
			i += 3
		case p.Is(i, "(") && p.Partner(i) == i+2 && isIntegerType(p.Text(i+1)):
			i += 2
		case p.Is(i+1, "(") && isIntegerType(p.Text(i)):
		case p.Is(i, "INT_MAX", "INT32_MAX"):
			words = append(words, "0x7fffffff")
		default:
			if value, fixed := p.fixedValueOf(i); fixed && depth < deepest {
				words = append(p.appendSpelled(append(words, "("), value, known, depth+1), ")")
			} else {
				words = append(words, strings.Clone(p.Text(i)))
			}
		}
	}
	return words
}

// isIntegerType leaves out the types that are narrower than int, since a cast to one may change a value.
func isIntegerType(word string) bool {
	return slices.Contains([]string{"int", "unsigned", "long", "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t"}, word)
}

// fixedValueOf returns the initializer of the constant that token i names, or of a local that is never changed.
func (p *Pass) fixedValueOf(i int) (token.Range, bool) {
	if p.Kind(i) != token.Identifier || p.IsMember(i) || p.Is(i+1, "(", "::", ".", "->", "[") || p.Qualifier(i) != "" {
		return token.Nowhere, false
	}
	d, ok := p.NearestDeclaration(i)
	return d.Value, ok && d.Form == syntax.Definition && d.Value.Len() > 0 && (p.IsConstant(d) || p.isNeverChanged(d))
}

// isNeverChanged reports whether nothing assigns to a local or to a member of it, or takes its address.
// A function that takes it by reference is not seen.
func (p *Pass) isNeverChanged(d syntax.Declaration) bool {
	const mostUses = 64
	uses, all := p.usesOfLocal(d, mostUses)
	return d.IsLocal() && all && !slices.ContainsFunc(uses, func(use int) bool {
		after := use + 1
		if p.Is(after, ".") {
			after += 2
		}
		return p.Is(after, "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "++", "--") || p.Is(use-1, "++", "--") ||
			p.Is(use-1, "&") && p.Is(use-2, "(", ",", "=")
	})
}

// usesOfLocal returns the first few tokens that have a local's name in its scope, and whether those are all.
func (p *Pass) usesOfLocal(d syntax.Declaration, most int) (uses []int, all bool) {
	rest := token.Range{First: d.At + 1, Last: d.Local.Last}
	for n := 0; n < most; n++ {
		use := p.Find(rest, p.Text(d.At))
		if use < 0 {
			return uses, true
		}
		if rest.First = use + 1; !p.IsMember(use) {
			uses = append(uses, use)
		}
	}
	return uses, false
}
