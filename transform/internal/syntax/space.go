package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// Space is where code runs.
type Space uint8

// The execution spaces.
const (
	Unknown Space = iota // outside a function, or in one whose qualifiers may hide in a macro
	Host
	Device // in a __device__ or __global__ function
	HostAndDevice
)

// SpaceOf returns where the code at token i runs.
func (f *File) SpaceOf(i int) Space {
	space := Unknown
	for open := f.Outer(i); open >= 0; open = f.Outer(open) {
		if !f.Is(open, "{") || f.Block(open).Kind != Body {
			continue
		}
		head := f.Block(open).Head
		if f.Find(head, "__device__", "__global__") >= 0 {
			if f.Find(head, "__host__") >= 0 {
				return HostAndDevice
			}
			return Device
		}
		if space = Host; f.InDirective(i) || f.hasMacroQualifier(head) {
			space = Unknown
		}
	}
	return space
}

// hasMacroQualifier reports whether a function's head has a name in capitals before its parameters.
func (f *File) hasMacroQualifier(head token.Range) bool {
	for i := head.First; i <= head.Last && !f.Is(i, "("); i++ {
		if f.Kind(i) == token.Identifier && IsMacroCase(f.Text(i)) {
			return true
		}
	}
	return false
}

// IsMacroCase reports whether a name is spelled as macros are: longer than a
// template parameter, and without lower-case letters.
func IsMacroCase(name string) bool {
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' {
			return false
		}
	}
	return len(name) > 1
}

// Function returns the brace that opens the outermost function body around token i, or -1.
func (f *File) Function(i int) int {
	open := f.Outer(i)
	if open < 0 {
		return -1
	}
	function, known := f.functions[open]
	if !known {
		if function = f.Function(open); function < 0 && f.Is(open, "{") && f.Block(open).Kind == Body {
			function = open
		}
		f.functions[open] = function
	}
	return function
}
