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
	for open := f.brace(i); open >= 0; open = f.brace(open) {
		if f.hasDeviceQualifier(open) {
			if space := f.Block(open).Space; space >= Device {
				return f.spaceInLocalClass(i, open, space)
			}
		}
	}
	function := f.Function(i)
	if function >= 0 {
		i = function
	}
	// A constructor's initializers, like the parameters of any function, come before its brace.
	if body := f.bodyAfter(i); body >= 0 {
		function = body
	}
	return f.Block(function).Space
}

// spaceInLocalClass returns the space at token i, in a function that opens at a brace and has the space around.
// That holds for a method of a local class too, unless the method says __host__, or has a macro that may.
func (f *File) spaceInLocalClass(i, function int, around Space) Space {
	if f.Find(token.Range{First: function, Last: i}, "struct", "class", "union") < 0 {
		return around
	}
	const mostClasses = 8
	for classes := 0; i > function; i = f.brace(i) {
		if f.Block(f.brace(i)).Kind != Class {
			continue
		}
		if classes++; classes > mostClasses {
			return Unknown
		}
		body := f.bodyAfter(i)
		if body < 0 && f.Is(i, "{") {
			body = i
		}
		if method := f.Block(body); method.Kind == Function && (method.Space == Unknown || f.Find(method.Head, "__host__") >= 0) {
			return method.Space
		}
	}
	return around
}

// RunsOnlyOnDevice is SpaceOf(i) == Device, but parses nothing for host code.
func (f *File) RunsOnlyOnDevice(i int) bool { return f.mayBeDeviceCode(i) && f.SpaceOf(i) == Device }

// RunsOnDevice is RunsOnlyOnDevice, and also true of code for both the host and the device.
func (f *File) RunsOnDevice(i int) bool { return f.mayBeDeviceCode(i) && f.SpaceOf(i) >= Device }

func (f *File) mayBeDeviceCode(i int) bool {
	for open := f.brace(i); open >= 0; open = f.brace(open) {
		if f.hasDeviceQualifier(open) {
			return true
		}
	}
	// The initializers of a constructor are in no brace of its own.
	for open := f.Outer(i); f.Is(open, "(", "["); open = f.Outer(open) {
		if !f.Is(f.Outer(open), "(", "[") && (f.Is(open-2, ":", ",", "::") || f.Is(open-1, ">", ">>")) {
			return f.followsDeviceQualifier(i)
		}
	}
	return false
}

// bodyAfter returns the brace of the function whose head holds token i, or -1. The token must be in a class or a namespace.
func (f *File) bodyAfter(i int) int {
	for f.Block(f.brace(i)).Kind == Initializer {
		i = f.brace(i)
	}
	t, n := f.nodeAt(i)
	function := n.above("function_definition")
	body := function.child("body")
	if try := function.childOfKind("try_statement"); try != nil {
		body = try.child("body")
	}
	if function.isFrame() || !body.is("compound_statement") {
		return -1
	}
	return t.tokensOf(body).First
}

// hasDeviceQualifier reports, without parsing, whether the head of a brace may have one.
func (f *File) hasDeviceQualifier(open int) bool {
	has, known := f.qualified[open]
	if !known {
		has = f.followsDeviceQualifier(open)
		f.qualified[open] = has
	}
	return has
}

func (f *File) followsDeviceQualifier(i int) bool {
	return f.Has("__device__", "__global__") &&
		f.Find(f.withOtherBranches(token.Range{First: f.excerptAround(i, cuts{atElse: true}).First, Last: i}), "__device__", "__global__") >= 0
}

// withOtherBranches widens a head that starts in or right after an #else to the whole of that group,
// if that lies within the head: `#ifdef __CUDACC__ __device__ #else inline #endif void f()`.
func (f *File) withOtherBranches(head token.Range) token.Range {
	directive, inside := f.DirectiveOf(head.First - 1)
	if !inside || directive.OpensGroup() {
		return head
	}
	group, ok := f.Group(directive)
	if !ok || group.Last > head.Last {
		return head
	}
	if earlier := (token.Range{First: group.First, Last: directive.First}); earlier.Len() < longestExcerpt && f.Find(earlier, ";", "{") < 0 {
		head.First = group.First
	}
	return head
}

// writtenSpace goes by the qualifiers in a head, outside its brackets and its directives, and in branches that go with its brace.
func (f *File) writtenSpace(head token.Range) Space {
	device, host := false, false
	open := head.Last + 1
	for i, steps := f.withOtherBranches(head).First, 0; i < open && steps < longestExcerpt; i, steps = max(i, f.Partner(i))+1, steps+1 {
		if f.Is(i, "__device__", "__global__", "__host__") && f.InDirective(i) == f.InDirective(open) && f.MayReadBoth(i, open) {
			device, host = device || !f.Is(i, "__host__"), host || f.Is(i, "__host__")
		}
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
	// A constructor's "type" is a macro, and so is any other name without a type, as in TEST(a, b).
	if function.is("lambda_expression") || f.hasNoResult(t, function) != (function.child("type") != nil) {
		return Host
	}
	return Unknown
}

// hasNoResult reports whether a function is a constructor, a destructor or a conversion.
func (f *File) hasNoResult(t *tree, function *node) bool {
	name := function.child("declarator")
	for name.isDeclarator() || name.is("init_declarator") {
		name = name.innerDeclarator()
	}
	path, class := f.pathOf(t, name), f.Block(t.brace).name
	if len(path.Parts) > 1 {
		class = path.qualifier()
	}
	for name.is("qualified_identifier") {
		name = name.child("name")
	}
	return name.is("destructor_name", "operator_cast") || name != nil && path.last().Name == class.last().Name
}
