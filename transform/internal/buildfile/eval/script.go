// Package eval works out what build files do, without running them. It is the only place that
// knows which tests mean ROCm and what variables hold.
//
// It has three layers:
//
//   - A [Script] is an outline in terms that all languages share: statements that put text into
//     variables or hand it to commands, and the conditions under which they run. The files
//     read_LANGUAGE.go say what each command does.
//   - A [Build] is a script in one [Situation]. It tells which tests hold (meaning.go, situation.go)
//     and what each variable holds (variables.go).
//   - Questions are asked of builds. A [Flow] tells which values reach a compiler, for the rules of
//     check. [FindCompilations] tells what a whole project compiles, for init.
package eval

import (
	"slices"
	"sort"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// Script is what one build file says. Its slices are in the order of the text. It is for one goroutine.
type Script struct {
	*outline.Outline
	Statements  []*Statement
	Chains      []*Chain
	Comparisons []*Condition // every test that is not made of others
	Imports     []Import

	calls      []call
	literals   []literal
	nodeScopes map[*outline.Node]*Scope // of Python's statements

	words   []Word                  // sorted
	writers map[string][]*Statement // by variable
	readers map[string][]*Statement // by variable; for a function, its callers

	// The rest is worked out on demand.
	meanings  map[*Condition]meaning
	cudaTests map[*Condition]bool
	builds    map[Situation]*Build
}

// Word is literal text that is a value of a statement.
type Word struct {
	source.Span
	Statement *Statement
}

// NewScript reads an outline.
func NewScript(o *outline.Outline) *Script {
	s := &Script{
		Outline: o,
		writers: map[string][]*Statement{}, readers: map[string][]*Statement{},
		meanings: map[*Condition]meaning{}, builds: map[Situation]*Build{},
	}
	switch r := newReader(s); o.Language {
	case outline.CMake:
		r.readCMake(o.Root)
	case outline.Make:
		r.readMake(o.Root)
	case outline.Shell:
		r.readShell(o.Root)
	case outline.Dockerfile:
		r.readDockerfile(o.Root)
	case outline.YAML:
		r.readYAML(o.Root)
	case outline.Python:
		r.readPython(o.Root)
	}
	s.index()
	return s
}

func (s *Script) index() {
	for _, statement := range s.Statements {
		for _, word := range statement.Words {
			s.words = append(s.words, Word{word, statement})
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
	slices.SortFunc(s.words, func(a, b Word) int { return a.Start - b.Start })
}

// WordAt returns the word around an offset. It is zero in comments, messages, patterns and tests.
func (s *Script) WordAt(offset int) Word {
	next := sort.Search(len(s.words), func(i int) bool { return s.words[i].Start > offset })
	if next == 0 || !s.words[next-1].Contains(offset) {
		return Word{}
	}
	return s.words[next-1]
}

// StatementAt returns the statement that has the text at an offset as a value, or nil.
func (s *Script) StatementAt(offset int) *Statement { return s.WordAt(offset).Statement }

// Writers returns the statements that write a variable of this name, in any function.
func (s *Script) Writers(variable string) []*Statement { return s.writers[variable] }

// WritersBefore returns the first few statements that write a tested variable before the test.
func (s *Script) WritersBefore(c *Condition) []*Statement {
	const most = 8
	var before []*Statement
	for _, writer := range s.writers[c.Left.Text] {
		if writer.Start >= c.Span.Start || len(before) == most {
			break
		}
		before = append(before, writer)
	}
	return before
}
