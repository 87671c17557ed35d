package eval

import "github.com/hipshift/hipshift/transform/internal/source"

// Scope is a part of a file that runs or is skipped as a whole. The file's own has no Parent.
type Scope struct {
	Parent    *Scope
	Test      *Condition // what must hold, if anything
	AfterExit bool       // Test only says that an earlier branch did not return or fail
	Function  string     // the function whose body this is
	Unit      *Scope     // the function, job, stage or file whose variables it uses

	// These are of a function of CMake.
	parameters []string
	isMacro    bool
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
	Keyed    bool       // Variable is the key of a table or the keyword of an argument, so nothing reads it by name
	Holder   *Statement // for a key, the statement that takes the whole table
	Command  string
	Filters  bool          // the command makes a new list from a part of what it reads
	Words    []source.Span // literal text
	Reads    []Read
}

// Read is a variable whose value goes into a statement unfiltered.
type Read struct {
	Name        string
	Start       int
	HasFallback bool // as in ${NAME:-default}
}

// Chain is an if with its further branches, or a case.
type Chain struct {
	Head     source.Span
	Scope    *Scope // the one around it
	Branches []*Branch
	HasElse  bool
}

// Branch is a part of a chain that has a test.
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

// call is a command of CMake that is no part of a block's syntax, or a call in Python.
type call struct {
	scope      *Scope
	start      int
	name       string        // in lower case for CMake, and with its dots for Python
	arguments  []source.Span // of CMake, with their quotes
	assignment cmakeAssignment
}

// literal is a string of Python, without its quotes.
type literal struct {
	source.Span
	scope *Scope
}
