package eval

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// cmakeAssignment is what a command does to a variable. It is zero for a command that writes none.
type cmakeAssignment struct {
	variable  source.Span
	effect    Effect
	values    []source.Span // for an Edit, what it looks for
	operation listOperation
	exported  bool // to the cache or to the parent's scope
}

// listOperation says how the items of the variable follow from the values.
type listOperation uint8

const (
	notComputed listOperation = iota
	replaceItems
	appendItems
	removeItems
	filterItems // the values are INCLUDE or EXCLUDE, REGEX and a pattern
)

// assignmentOf is the one place that knows how CMake's commands write variables.
func (r cmakeReader) assignmentOf(command string, arguments []source.Span) cmakeAssignment {
	// writes takes the position of the variable. The values follow it.
	writes := func(position int, effect Effect, operation listOperation) cmakeAssignment {
		if position >= len(arguments) {
			return cmakeAssignment{}
		}
		return cmakeAssignment{variable: arguments[position], effect: effect, values: from(arguments, position+1), operation: operation}
	}
	if command == "list" || command == "string" {
		command += " " + r.word(arguments, 0)
	}
	switch command {
	case "set":
		return r.withoutScopeKeywords(writes(0, Set, replaceItems))
	case "foreach":
		return writes(0, Set, notComputed)
	case "option":
		a := writes(0, Set, notComputed)
		a.values = from(a.values, 1) // the first is the help text
		return a
	case "unset", "rocm_check_target_ids":
		a := writes(0, Set, notComputed)
		a.values = nil
		return a
	case "list APPEND", "list PREPEND":
		return writes(1, Append, appendItems)
	case "list INSERT", "string APPEND", "string PREPEND":
		return writes(1, Append, notComputed)
	case "list REMOVE_ITEM":
		return writes(1, Edit, removeItems)
	case "list FILTER":
		return writes(1, Edit, filterItems)
	case "list REMOVE_AT", "list POP_BACK", "list POP_FRONT":
		return writes(1, Edit, notComputed)
	case "list TRANSFORM":
		if r.word(arguments, 2) == "REPLACE" {
			return writes(1, Edit, notComputed)
		}
	case "string REPLACE":
		return writes(3, Edit, notComputed)
	case "string REGEX":
		if r.word(arguments, 1) == "REPLACE" {
			return writes(4, Edit, notComputed)
		}
		return writes(3, Edit, notComputed)
	}
	return cmakeAssignment{}
}

// withoutScopeKeywords ends the values of set() at CACHE or PARENT_SCOPE.
func (r cmakeReader) withoutScopeKeywords(a cmakeAssignment) cmakeAssignment {
	end := slices.IndexFunc(a.values, func(s source.Span) bool { return r.Slice(s) == "CACHE" || r.Slice(s) == "PARENT_SCOPE" })
	if end >= 0 {
		a.values, a.exported = a.values[:end], true
	}
	return a
}

// from returns the arguments from a position on, which may be past their end.
func from(arguments []source.Span, position int) []source.Span {
	return arguments[min(position, len(arguments)):]
}
