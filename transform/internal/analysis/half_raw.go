package analysis

import (
	"iter"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// RawHalfBits yields the elements of the braces that initialize a __half_raw or a __half2_raw,
// which CUDA takes for bits and HIP for a value. It leaves out those that mean the same to both.
func (f *File) RawHalfBits() iter.Seq[token.Range] {
	return func(yield func(token.Range) bool) {
		for i := range f.Uses("__half_raw", "__half2_raw") {
			if f.Is(i-1, "struct", "union", "class", "->") || !f.MeansToolkit(i) {
				continue
			}
			for _, open := range f.initializersOf(i) {
				if !f.yieldElements(open, yield) {
					return
				}
			}
		}
	}
}

// initializersOf returns the opening braces in T{...}, (T){...}, and T a{...}, b[2] = {...}.
func (f *File) initializersOf(typeName int) (braces []int) {
	if f.Is(typeName+1, "{") {
		return []int{typeName + 1}
	}
	if f.Is(typeName-1, "(") && f.Is(typeName+1, ")") && f.Is(typeName+2, "{") && (f.Kind(typeName-2) != token.Identifier || f.Is(typeName-2, "return")) {
		return []int{typeName + 2}
	}
	at := typeName + 1
	for f.Is(at, "const", "constexpr", "volatile") {
		at++
	}
	for f.Kind(at) == token.Identifier && !token.IsKeyword(f.Text(at)) {
		for at++; f.Is(at, "[") && f.Partner(at) > at; {
			at = f.Partner(at) + 1
		}
		if f.Is(at, "=") {
			at++
		}
		if f.Is(at, "{") && f.Partner(at) > at {
			braces, at = append(braces, at), f.Partner(at)+1
		}
		if !f.Is(at, ",") {
			break
		}
		at++
	}
	return braces
}

func (f *File) yieldElements(open int, yield func(token.Range) bool) bool {
	for _, element := range f.Split(f.Inside(open)) {
		switch first := element.First; {
		case element.Len() == 0 || f.Is(first, ".", compat.Namespace, "__half_raw", "__half2_raw", "__VA_ARGS__") || f.DirectivesBefore(first) != f.DirectivesBefore(element.Last+1) || f.Is(first, "#"):
		case element.Len() == 1 && f.Kind(first) == token.Number && strings.Trim(f.Text(first), "0xXuU") == "":
		case f.Is(first, "{"):
			if !f.yieldElements(first, yield) {
				return false
			}
		case !yield(element):
			return false
		}
	}
	return true
}
