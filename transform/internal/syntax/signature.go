package syntax

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Signature is the types of a function as they are written, without namespaces.
type Signature struct {
	Result     []string
	Parameters [][]string
}

// SignatureOf fails if a condition, a template's tag or a macro has a say in the parameters.
func (f *File) SignatureOf(head Head) (Signature, bool) {
	call, ok := f.Call(head.At)
	if !ok || f.DirectivesBefore(call.Open) != f.DirectivesBefore(call.Close) {
		return Signature{}, false
	}
	s := Signature{Result: f.typeWords(token.Range{First: head.First, Last: head.At - 1})}
	for _, parameter := range call.Arguments {
		if initializer := f.Find(parameter, "="); initializer >= 0 {
			parameter.Last = initializer - 1
		}
		if f.Find(parameter, "(", "[", "...") >= 0 {
			return Signature{}, false
		}
		words := f.typeWords(parameter)
		if len(words) == 0 || len(words) == 1 && IsMacroCase(words[0]) {
			return Signature{}, false
		}
		if words = withoutName(words); !slices.Equal(words, []string{"void"}) {
			s.Parameters = append(s.Parameters, words)
		}
	}
	return s, true
}

// typeWords leaves out namespaces, attributes, and the words that do not change what the linker looks for.
func (f *File) typeWords(r token.Range) (words []string) {
	for i := r.First; i <= r.Last; i++ {
		switch word := f.Text(i); {
		case f.Partner(i) > i:
			i = f.Partner(i)
		case f.Is(i, "::", "struct", "class", "enum", "extern") || f.Is(i+1, "::", "(") && f.Kind(i) == token.Identifier && word != "const" && !isFundamental(word):
		case f.Kind(i) == token.String || strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__") || word == "__restrict" || word == "restrict":
		case word == ">>":
			words = append(words, ">", ">")
		default:
			words = append(words, strings.Clone(word))
		}
	}
	return words
}

// withoutName takes the name off a parameter, if it has one.
func withoutName(words []string) []string {
	last := len(words) - 1
	hasType := slices.ContainsFunc(words[:last], func(word string) bool { return word != "const" && word != "volatile" })
	if name := words[last]; hasType && !isFundamental(name) && name != "const" && !strings.ContainsAny(name, "*&>") {
		return words[:last]
	}
	return words
}

// isFundamental reports whether a word is, or is a part of, a type that C++ itself has.
func isFundamental(word string) bool {
	return slices.Contains([]string{"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"}, word)
}

// SameParameters reports whether two signatures may have the same parameters. Two names may be aliases of one type.
func (s Signature) SameParameters(other Signature) bool {
	return slices.EqualFunc(s.Parameters, other.Parameters, mayBeOneType)
}

// SameResult is that for the result. It passes over what may be a macro for an attribute, such as DLL_PUBLIC.
func (s Signature) SameResult(other Signature) bool {
	a, b := slices.DeleteFunc(slices.Clone(s.Result), IsMacroCase), slices.DeleteFunc(slices.Clone(other.Result), IsMacroCase)
	if len(a) == 0 || len(b) == 0 || a[0] == "auto" || b[0] == "auto" {
		return true
	}
	// Hardly anyone gives void another name.
	isVoid := func(words []string) bool { return words[len(words)-1] == "void" }
	if isVoid(a) || isVoid(b) {
		return isVoid(a) == isVoid(b)
	}
	return len(a) != len(b) || mayBeOneType(a, b)
}

func mayBeOneType(a, b []string) bool {
	baseA, shapeA := splitType(a)
	baseB, shapeB := splitType(b)
	switch plainA, plainB := plainType(baseA), plainType(baseB); {
	case plainA != "" && plainB != "":
		return plainA == plainB && shapeA == shapeB
	case slices.Equal(baseA, baseB):
		return shapeA == shapeB
	}
	// A type is no alias of a template that takes it, as optional<Tensor> does Tensor.
	wraps := func(outer, inner []string) bool {
		return len(outer) == len(inner)+3 && slices.Equal(outer[2:len(outer)-1], inner)
	}
	return !wraps(baseA, baseB) && !wraps(baseB, baseA)
}

// splitType returns the name of a type, and its pointers and references with the const of what they lead to.
func splitType(words []string) (base []string, shape string) {
	isConst, depth := false, 0
	for _, word := range words {
		switch {
		case depth == 0 && word == "const":
			isConst = true
		case depth == 0 && strings.ContainsAny(word, "*&"):
			if isConst {
				shape += "const"
			}
			shape, isConst = shape+word, false
		default:
			base, depth = append(base, word), depth+strings.Count(word, "<")-strings.Count(word, ">")
		}
	}
	return base, shape
}

// fixedWidths has what the C library's names for integers stand for on the 64-bit Linux that ROCm runs on.
var fixedWidths = map[string]string{
	"int16_t": "short", "int32_t": "int", "int64_t": "long", "uint16_t": "short unsigned", "uint32_t": "unsigned",
	"uint64_t": "long unsigned", "size_t": "long unsigned",
}

// plainType returns one spelling for all of a fundamental type's, and "" for another type.
func plainType(base []string) string {
	if len(base) == 1 && fixedWidths[base[0]] != "" {
		return fixedWidths[base[0]]
	}
	if len(base) == 0 || slices.ContainsFunc(base, func(word string) bool { return !isFundamental(word) }) {
		return ""
	}
	words := slices.DeleteFunc(slices.Sorted(slices.Values(base)), func(word string) bool { return word == "int" || word == "signed" })
	if len(words) == 0 {
		return "int"
	}
	return strings.Join(words, " ")
}
