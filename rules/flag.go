package rules

import "strings"

// Flag is an option that nvcc has and hipcc lacks.
type Flag struct {
	Clang    string `toml:"clang"`    // what does the same for hipcc, if anything
	Note     string `toml:"note"`     // advice where Clang is not the whole answer
	Accepted bool   `toml:"accepted"` // clang takes it for something else or ignores it, so compiling goes on
}

// NVCCFlag looks up an option as it is written, such as "-rdc=true".
// An entry with that value comes before the one for the option's name.
func NVCCFlag(option string) (Flag, bool) {
	if flag, ok := builtinFlags.get(option); ok {
		return flag, true
	}
	if strings.HasPrefix(option, "-arch=sm_") || strings.HasPrefix(option, "-arch=compute_") {
		option = "--gpu-architecture" // with other values, -arch is Apple's
	}
	name, _, _ := strings.Cut(option, "=")
	return builtinFlags.get(name)
}
