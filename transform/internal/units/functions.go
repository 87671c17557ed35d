package units

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// Function is the declaration or definition of a function outside any class.
type Function struct {
	syntax.Head
	Name   string
	Offset int // of the name
	Branch preproc.Branch
}

func (s *Summary) findFunctions(f *syntax.File) {
	heads := f.Heads()
	s.Functions = make([]Function, len(heads))
	for n, head := range heads {
		head.Scope = strings.Clone(head.Scope)
		s.Functions[n] = Function{head, strings.Clone(f.Text(head.At)), f.Span(head.At).Start, s.BranchAt(f.File, head.At)}
	}
}
