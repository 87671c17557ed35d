package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Find returns the first token of r that is one of texts, or -1. It costs little however long r is,
// so a rule may search a whole function for each of its uses of a name.
func (f *File) Find(r token.Range, texts ...string) int {
	if r.Len() <= longestExcerpt {
		return f.File.Find(r, texts...)
	}
	first := -1
	for _, text := range texts {
		places := f.placesOf(text)
		if n, _ := slices.BinarySearch(places, r.First); n < len(places) && places[n] <= r.Last {
			first, r.Last = places[n], places[n]
		}
	}
	return first
}

type question struct{ word, asks string }

// AnyUse reports whether some use of a word passes a test. It remembers the answer under the
// name asks, so a rule may ask at each use of the word.
func (f *File) AnyUse(word, asks string, test func(i int) bool) bool {
	answer, known := f.answers[question{word, asks}]
	if !known {
		answer = slices.ContainsFunc(slices.Collect(f.Uses(word)), test)
		f.answers[question{word, asks}] = answer
	}
	return answer
}

// placesOf returns the tokens that spell a text, in order. For a name, they are only its uses in code.
func (f *File) placesOf(text string) []int {
	places, known := f.places[text]
	if known {
		return places
	}
	if preproc.IsIdentifier(text) {
		places = slices.Collect(f.Uses(text))
	} else {
		for i := range f.Len() {
			if f.Text(i) == text {
				places = append(places, i)
			}
		}
	}
	f.places[text] = places
	return places
}
