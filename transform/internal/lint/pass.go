// Package lint judges what a ROCm build will compile: a file, after whatever its converter
// does to it. Each rule is one file, with its name, its manual page and its logic.
package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Pass is one file in one state, as the rules see it.
type Pass struct {
	*syntax.File
	Node   *units.File
	Graph  *units.Graph
	Rules  *rules.Set
	Matrix *units.Matrix
	Config *project.Config

	// Converter ran on the file, and made the Edits, which are sorted.
	Converter rules.Converter
	Edits     []source.Edit
	// Warp is the width that hipshift's own conversion chose; otherwise it is empty.
	Warp project.Warp
	// Inherited returns the declarations of a name in the project files that this one includes. It may be nil.
	Inherited func(name string) []*units.Declared
	// Stands reports whether a global declaration of this file hides the toolkit's name. It may be nil.
	Stands func(*units.Declared) bool
	// Shared reports whether an NVIDIA build may read token i too. It is set when Porting.
	Shared func(i int) bool
	// BareCompiler is set if the result must compile with no flag from a build.
	BareCompiler bool
	// OwnGroups is set if cooperative groups come from the generated header.
	OwnGroups bool
	// KeptForNVIDIA is what the edits put under a test that ROCm fails.
	KeptForNVIDIA []source.Span
	// Deleted finds the removed file that an include meant, or returns "". It may be nil.
	Deleted func(project.Include) string

	Candidates []*Candidate

	mentions []Mention
	declared map[string][]*units.Declared
	meanings map[string]meanings
	openers  []int
}

// Porting reports whether hipshift itself converts the file. Its author has then
// not dealt with ROCm yet, so changes of meaning are worth a warning too.
func (p *Pass) Porting() bool { return p.Converter == rules.Hipshift }

// At returns the range of one token.
func At(i int) token.Range { return token.Range{First: i, Last: i} }

// After returns what the converter leaves in place of token i, and whether it touched it.
// A token inside a longer replacement is left empty.
func (p *Pass) After(i int) (text string, edited bool) {
	span := p.Span(i)
	n, _ := slices.BinarySearchFunc(p.Edits, span.Start+1, func(e source.Edit, end int) int { return e.End - end })
	switch {
	case n == len(p.Edits) || p.Edits[n].Start >= span.End:
		return p.Text(i), false
	case p.Edits[n].Span == span:
		return p.Edits[n].Text, true
	}
	return "", true
}

// Untouched reports whether the converter leaves token i as it is.
func (p *Pass) Untouched(i int) bool {
	_, edited := p.After(i)
	return !edited
}

// InCode reports whether token i is compiled: it is outside directives, or in a #define.
func (p *Pass) InCode(i int) bool {
	directive, inside := p.DirectiveOf(i)
	return !inside || directive.Name == "define"
}
