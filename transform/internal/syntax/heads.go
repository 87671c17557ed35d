package syntax

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Head is the declaration or definition of a function outside any class.
type Head struct {
	At      int // the token that is its name
	First   int // the token that it starts with
	Scope   string
	Defines bool
	// Links is set if the linker joins it with other units by its name: it is neither static, inline, a template nor qualified.
	Links bool
}

// Heads returns the file's functions. It is asked of every file of a project, so it goes by tokens, and skips all bodies.
// A variable such as `T a(1);` passes for a declaration.
func (f *File) Heads() (heads []Head) {
	scopes := map[int]string{-1: ""} // by the brace that opens a namespace
	for i, first := 0, 0; i < f.Len(); i++ {
		if f.Kind(i) == token.DirectiveStart {
			directive, _ := f.DirectiveOf(i)
			i, first = directive.Last, directive.Last+1
			continue
		}
		if f.Kind(i) != token.Punctuator {
			continue
		}
		scope, isOutside := scopes[f.Outer(i)]
		switch text := f.Text(i); {
		case text == ";" || text == "}":
			first = i + 1
		case text == "{":
			if name, ok := f.namespaceName(token.Range{First: first, Last: i - 1}); ok && isOutside {
				scopes[i] = scope + name
			} else {
				i = max(i, f.Partner(i))
			}
			first = i + 1
		case text == "(" && f.Partner(i) > i:
			if head, ok := f.headAt(first, i-1); ok && isOutside {
				head.Scope, head.Links = scope, head.Links && !strings.Contains(scope, AnonymousNamespace)
				heads = append(heads, head)
			}
			i = f.Partner(i)
		}
	}
	return heads
}

// longestHead bounds the tokens that are looked at before a function's name, and after its parameters.
const longestHead = 64

// namespaceName returns what the words before a brace add to the scope, if they open a namespace or `extern "C"`.
func (f *File) namespaceName(words token.Range) (name string, ok bool) {
	if f.Is(words.Last-1, "extern") && f.Kind(words.Last) == token.String {
		return "", true
	}
	for i := words.Last; i >= max(words.First, words.Last-longestHead); i-- {
		if f.Is(i, "namespace") {
			if i == words.Last {
				return AnonymousNamespace + "::", true
			}
			return strings.Join(f.Texts(token.Range{First: i + 1, Last: words.Last}), "") + "::", true
		}
	}
	return "", false
}

func (f *File) headAt(first, name int) (Head, bool) {
	if name <= first || f.Kind(name) != token.Identifier || token.IsKeyword(f.Text(name)) || strings.HasPrefix(f.Text(name), "__") {
		return Head{}, false
	}
	end := f.Partner(name+1) + 1
	for limit := end + longestHead; end < limit && !f.Is(end, "{", ";", "=", ",", ""); {
		end = max(end, f.Partner(end)) + 1
	}
	if !f.Is(end, "{", ";") {
		return Head{}, false
	}
	head := Head{At: name, First: first, Defines: f.Is(end, "{"), Links: name-first < longestHead && !f.Is(name-1, "::", ")", ".", "->")}
	for i := first; i < name && head.Links; i++ {
		switch word := f.Text(i); word {
		case "static", "template", "constexpr", "typedef", "using", "=":
			head.Links = false
		default:
			head.Links = !strings.Contains(word, "inline") && !strings.Contains(word, "INLINE")
		}
	}
	return head, true
}
