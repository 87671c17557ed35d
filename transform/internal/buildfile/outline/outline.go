// Package outline reduces a build file to what its languages have in common: statements that
// put text into variables or hand it to commands, and the conditions under which they run.
// It knows nothing of ROCm, and it runs nothing.
//
// Offsets count the bytes of a [File]'s Text.
package outline

import "github.com/hipshift/hipshift/transform/internal/source"

// Outline is one file. Its slices are in the order of the text.
type Outline struct {
	Statements  []*Statement
	Chains      []*Chain
	Comparisons []*Condition // every test that is not made of others
	Imports     []Import
	Comments    []source.Span
	// Calls and Strings are as written, for a caller that knows more of a command than Statements keep.
	Calls   []Call   // of CMake, bar those that only open or close a block, and of Python
	Strings []String // of Python
}

// Scope is a part of a file that runs or is skipped as a whole. The file's own has no Parent.
type Scope struct {
	Parent    *Scope
	Test      *Condition // what must hold, if anything
	AfterExit bool       // Test only says that an earlier branch did not return or fail
	Function  string     // the function whose body this is
	Unit      *Scope     // the function, job, stage or file whose variables it uses
}

// Effect is what a statement does to its variable.
type Effect uint8

// The effects.
const (
	Set    Effect = iota
	Append        // keeps what the variable had
	Edit          // may take something out
	Return        // the variable is a function's result
)

// Statement is an assignment or a command.
type Statement struct {
	Scope    *Scope
	Start    int
	Variable string
	Effect   Effect
	Unit     *Scope     // where Variable lives
	Keyed    bool       // Variable is a key or a keyword, which nothing reads by name
	Holder   *Statement // for a key, the statement that takes the whole table
	Command  string
	Words    []source.Span // literal text
	Reads    []Read
}

// Read is a variable whose value goes into a statement unfiltered.
type Read struct {
	Name        string
	Start       int
	HasFallback bool
}

// Call is a command or the call of a function.
type Call struct {
	Scope     *Scope
	Start     int
	Name      string        // in lower case for CMake, and with its dots for Python
	Arguments []source.Span // of CMake, with their quotes; a parenthesis is one of its own
}

// String is a string literal, without its quotes.
type String struct {
	source.Span
	Scope *Scope
}

// Chain is an if with its further branches, or a case.
type Chain struct {
	Head     source.Span
	Branches []*Branch
	HasElse  bool
}

// Branch is an arm of a chain that has a test.
type Branch struct {
	Test       *Condition
	Statements []*Statement // without those of chains inside it
}

// Import is one name that Python imports.
type Import struct {
	Scope      *Scope
	Level      int // leading dots
	Module     string
	ModuleSpan source.Span
	Name       string // empty for "import a.b", and "*" for all
	NameSpan   source.Span
	Optional   bool // a try around it handles its failure
}
