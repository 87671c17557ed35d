package analysis

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file is about what nvcc lets pass and clang does not.

// IsNeedlessRegister reports whether the register at token i is only a hint. With an asm label it chooses a register.
func (f *File) IsNeedlessRegister(i int) bool {
	if !f.InCode(i) || f.IsMacroHead(i) || f.IsPasted(i) || f.IsMember(i) || f.Kind(i+1) != token.Identifier {
		return false
	}
	const longest = 16
	end := i
	for end < i+longest && !f.Is(end, ";", "=", ",", "(") {
		end++
	}
	return !f.Is(end-1, AsmKeywords...)
}

// IsOfStd reports whether the name at i is qualified by the standard library's namespace.
func (f *File) IsOfStd(i int) bool {
	return f.InCode(i) && f.Qualifier(i) == "std" && (f.Qualifier(i-2) == "" || f.Qualifier(i-2) == "::")
}

// takenFromNVCC returns the headers that nvcc includes by itself, and whose functions a file without GPU code calls without an include.
func takenFromNVCC(f *syntax.File, s *units.Summary, set *rules.Set, hasGPUCode bool) (headers []string) {
	if hasGPUCode || project.LanguageOf(f.Source.Path).IsSource() {
		return nil
	}
	for header, implied := range rules.ToolkitOf(set).Implied {
		if !implied.ComesWithNVCC() || includesAny(s, func(name string) bool { return name == header || slices.Contains(implied.Or, name) }) {
			continue
		}
		for i := range f.Uses(implied.Names...) {
			if f.Is(i+1, "(") && !f.IsMember(i) && (f.Qualifier(i) == "" || f.Qualifier(i) == "::") {
				headers = append(headers, header)
				break
			}
		}
	}
	return headers
}

// ReadsPlainUserOf reports whether the file is a CUDA source that includes plain C++ which takes a header from nvcc.
// Conversion leaves such C++ as it is, so the source must supply the header.
func (f *File) ReadsPlainUserOf(header string) bool {
	p := f.program
	return f.Node.Language == project.CUDASource && p.spreadUp("takes "+header, func() []*units.File {
		return p.Graph.Where(func(file *units.File) bool { return slices.Contains(file.TakesFromNVCC, header) && !p.usesGPU[file.ID] })
	})[f.Node.ID]
}
