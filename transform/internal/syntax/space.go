package syntax

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/token"
)

// Space is where code runs.
type Space uint8

// The execution spaces.
const (
	Unknown Space = iota // outside a function, or in one whose qualifiers may hide in a macro
	Host
	Device // in a __device__ or __global__ function
	HostAndDevice
)

// Function returns the brace that opens the outermost block of code around token i, or -1.
// Outside macros, that is a function's body.
func (f *File) Function(i int) int {
	open := f.brace(i)
	if open < 0 {
		return -1
	}
	function, known := f.functions[open]
	if !known {
		if function = f.Function(open); function < 0 && f.Block(open).Kind >= Statements {
			function = open
		}
		f.functions[open] = function
	}
	return function
}

// SpaceOf returns where the code at token i runs. A lambda without qualifiers runs where its function does.
func (f *File) SpaceOf(i int) Space {
	// A constructor's initializers, like the parameters of any function, come before its brace.
	if body := f.bodyAfter(i); body >= 0 {
		i = body + 1
	}
	for open := f.brace(i); open >= 0; open = f.brace(open) {
		if f.hasDeviceQualifier(open) {
			if space := f.Block(open).Space; space >= Device {
				return space
			}
		}
	}
	if function := f.Function(i); function >= 0 {
		return f.Block(function).Space
	}
	return Unknown
}

// RunsOnlyOnDevice is SpaceOf(i) == Device, but parses nothing for host code.
func (f *File) RunsOnlyOnDevice(i int) bool {
	for open := f.brace(i); open >= 0; open = f.brace(open) {
		if f.hasDeviceQualifier(open) {
			return f.SpaceOf(i) == Device
		}
	}
	return false
}

// bodyAfter returns the brace of the function whose head holds token i, or -1.
func (f *File) bodyAfter(i int) int {
	if f.Function(i) >= 0 {
		return -1
	}
	for f.Block(f.brace(i)).Kind == Initializer {
		i = f.brace(i)
	}
	t, n := f.nodeAt(i)
	if function := n.above("function_definition"); !function.isFrame() && function.child("body").is("compound_statement") {
		return t.tokensOf(function.child("body")).First
	}
	return -1
}

// hasDeviceQualifier reports, without parsing, whether the head of a brace may have one.
func (f *File) hasDeviceQualifier(open int) bool {
	has, known := f.qualified[open]
	if !known {
		has = f.Has("__device__", "__global__") &&
			f.Find(token.Range{First: f.excerptAround(open, cuts{atElse: true}).First, Last: open}, "__device__", "__global__") >= 0
		f.qualified[open] = has
	}
	return has
}

// writtenSpace goes by the qualifiers in a head, outside its brackets.
func (f *File) writtenSpace(head token.Range) Space {
	device, host := false, false
	for i := head.First; i <= head.Last; i = max(i, f.Partner(i)) + 1 {
		device, host = device || f.Is(i, "__device__", "__global__"), host || f.Is(i, "__host__")
	}
	switch {
	case device && host:
		return HostAndDevice
	case device:
		return Device
	}
	return Unknown
}

// spaceIn returns the space of a function or lambda. Without a qualifier it is the host's, unless a macro may hold one.
func (f *File) spaceIn(t *tree, head token.Range, function *node) Space {
	if space := f.writtenSpace(head); space != Unknown || f.InDirective(head.Last) || function.faulty || slices.ContainsFunc(t.macros, head.Contains) {
		return space
	}
	declarator := t.tokensOf(function.child("declarator"))
	name := f.Find(declarator, "(") - 1
	constructs := f.Is(name-1, "~") || f.Is(name-1, "::") && f.Text(name-2) == f.Text(name) || isNamed(f.Block(t.brace).Scope, f.Text(name))
	// A constructor's "type" is a macro, and so is any other name without a type, as in TEST(a, b).
	if function.is("lambda_expression") || constructs != (function.child("type") != nil) {
		return Host
	}
	return Unknown
}
