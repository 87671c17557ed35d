package buildfile

import (
	"slices"
	"sort"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// script is an outline with the indexes that rules need. It is for one goroutine.
type script struct {
	*outline.Outline
	*outline.File
	words    []placedWord // sorted
	writers  map[string][]*outline.Statement
	readers  map[string][]*outline.Statement // of a variable; also the callers of a function
	meanings map[*outline.Condition]meaning
	builds   map[situation]*build
}

type placedWord struct {
	source.Span
	statement *outline.Statement
}

func newScript(f *outline.File, o *outline.Outline) *script {
	s := &script{
		Outline: o, File: f,
		writers: map[string][]*outline.Statement{}, readers: map[string][]*outline.Statement{},
		meanings: map[*outline.Condition]meaning{}, builds: map[situation]*build{},
	}
	for _, statement := range o.Statements {
		for _, word := range statement.Words {
			s.words = append(s.words, placedWord{word, statement})
		}
		if statement.Variable != "" {
			s.writers[statement.Variable] = append(s.writers[statement.Variable], statement)
		}
		if statement.Command != "" {
			s.readers[statement.Command] = append(s.readers[statement.Command], statement)
		}
		for _, read := range statement.Reads {
			if read.Name != statement.Variable || statement.Keyed {
				s.readers[read.Name] = append(s.readers[read.Name], statement)
			}
		}
	}
	slices.SortFunc(s.words, func(a, b placedWord) int { return a.Start - b.Start })
	return s
}

// wordAt returns the literal text around an offset. It is zero in comments, messages, patterns and tests.
func (s *script) wordAt(offset int) placedWord {
	next := sort.Search(len(s.words), func(i int) bool { return s.words[i].Start > offset })
	if next == 0 || !s.words[next-1].Contains(offset) {
		return placedWord{}
	}
	return s.words[next-1]
}

// statementAt returns the statement that has the text at an offset as a value, or nil.
func (s *script) statementAt(offset int) *outline.Statement { return s.wordAt(offset).statement }
