package source

import (
	"strings"
	"unicode/utf8"
)

const charBlock = 512

// characters counts the Unicode code points in a span, by the bytes that can start one.
func (f *File) characters(s Span) int {
	if s.End-s.Start <= charBlock {
		return utf8.RuneCountInString(f.Slice(s))
	}
	f.charsOnce.Do(func() {
		f.charsAt = []int32{0}
		for at := 0; at+charBlock <= len(f.Text); at += charBlock {
			f.charsAt = append(f.charsAt, f.charsAt[at/charBlock]+int32(runeStarts(f.Text[at:at+charBlock])))
		}
	})
	before := func(offset int) int {
		return int(f.charsAt[offset/charBlock]) + runeStarts(f.Text[offset-offset%charBlock:offset])
	}
	return before(s.End) - before(s.Start)
}

func runeStarts(text string) (n int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
	}
	return n
}

// Place is a span as people are told of it. It stays valid without the file.
// Lines and columns count from 1, columns in code points; the end column is exclusive.
type Place struct {
	Path               string
	Line, Column       int
	EndLine, EndColumn int
	Excerpt            string // the first line, cut if it is very long
	ExcerptColumn      int    // the column at which Excerpt starts
	Checksum           uint64 // of the file
}

// Place locates a span.
func (f *File) Place(s Span) Place {
	const margin = 160
	line, last := f.LineAt(s.Start), f.LineAt(s.End)
	column := func(line Span, offset int) int { return 1 + f.characters(Span{line.Start, max(line.Start, offset)}) }
	shown := Span{max(line.Start, s.Start-margin), max(line.Start, min(line.End, s.Start+margin))}
	for shown.Start > line.Start && shown.Start < min(s.Start, shown.End) && !utf8.RuneStart(f.Text[shown.Start]) {
		shown.Start++
	}
	for shown.End < line.End && shown.End > max(s.Start, shown.Start) && !utf8.RuneStart(f.Text[shown.End]) {
		shown.End--
	}
	return Place{
		Path: f.Path, Checksum: f.Checksum(),
		Line: f.Line(s.Start), Column: column(line, s.Start),
		EndLine: f.Line(s.End), EndColumn: column(last, s.End),
		Excerpt: strings.Clone(f.Slice(shown)), ExcerptColumn: column(line, shown.Start),
	}
}
