package token

import (
	"slices"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/source"
)

var recycled = sync.Pool{New: func() any { return new(File) }}

func newFile(text *source.File) *File {
	f := recycled.Get().(*File)
	*f = File{Source: text, Directives: f.Directives[:0], tokens: f.tokens[:0], literals: f.literals[:0], words: f.words.emptied(len(text.Text))}
	return f
}

// Release lets the next Scan reuse f's memory. It is optional; f must not be used afterwards.
func (f *File) Release() {
	const mostToKeep = 200_000 // tokens; one huge file should not stay in memory
	if f.Source = nil; cap(f.tokens) <= mostToKeep && !f.compact {
		clear(f.words.entries) // these two refer to the text
		clear(f.Directives)
		recycled.Put(f)
	}
}

// Compact moves f out of the memory that Scan reuses, into just as much as it needs.
func (f *File) Compact() {
	roomy := *f
	f.Directives, f.tokens, f.literals = slices.Clone(f.Directives), slices.Clone(f.tokens), slices.Clone(f.literals)
	f.words, f.compact = wordIndex{slices.Clone(f.words.slots), slices.Clone(f.words.entries)}, true
	roomy.Release()
}

// Size estimates the bytes of memory that a compact file takes, with its text.
func (f *File) Size() int {
	const perToken = 24
	return len(f.Source.Text) + perToken*len(f.tokens)
}
