package outline

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// File is a build file as the readers take it.
type File struct {
	Original *source.File
	Language Language
	// Text has LF line ends and no byte order mark. A byte beyond ASCII is "_", except in valid Python, whose names may have them.
	Text    string
	dropped []int // where Text lacks a carriage return of the original
}

// NewFile prepares a file for reading, and parses nothing yet.
func NewFile(original *source.File) *File {
	f := &File{Original: original, Language: LanguageOf(original.Path), Text: original.Text[original.Begin():]}
	for at := 0; ; at++ {
		length := strings.Index(f.Text[at:], "\r\n")
		if length < 0 {
			break
		}
		at += length
		f.dropped = append(f.dropped, at-len(f.dropped))
	}
	f.Text = strings.ReplaceAll(f.Text, "\r\n", "\n")
	if f.Language != Python || !utf8.ValidString(f.Text) {
		f.Text = toASCII(f.Text)
	}
	return f
}

func toASCII(text string) string {
	ascii := []byte(text)
	for i, c := range ascii {
		if c >= utf8.RuneSelf {
			ascii[i] = '_'
		}
	}
	return string(ascii)
}

// Read parses the whole file.
func (f *File) Read() *Outline {
	switch f.Language {
	case CMake:
		return readCMake(f.Text)
	case Make:
		return readMake(f.Text)
	case Shell:
		return readShell(f.Text)
	case Dockerfile:
		return readDockerfile(f.Text)
	case YAML:
		return readYAML(f.Text)
	case Python:
		return readPython(f.Text, whole(f.Text))
	}
	return &Outline{}
}

// Slice returns a part of Text.
func (f *File) Slice(s source.Span) string { return f.Text[s.Start:s.End] }

// OriginalSpan returns where a part of Text lies in the original.
func (f *File) OriginalSpan(s source.Span) source.Span {
	return span(f.originalOffset(s.Start), f.originalOffset(s.End))
}

// Line returns the line of an offset, counted from 1.
func (f *File) Line(offset int) int { return f.Original.Line(f.originalOffset(offset)) }

func (f *File) originalOffset(at int) int {
	return f.Original.Begin() + at + sort.SearchInts(f.dropped, at)
}
