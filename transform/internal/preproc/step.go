package preproc

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// stepReader reads a file's directives in order. A header may have thousands, so what
// the steps keep of its text shares a few blocks of memory.
type stepReader struct {
	*token.File
	line, offset int // of the last directive
	text         strings.Builder
	macros       []Macro
}

func newStepReader(f *token.File) *stepReader {
	r := &stepReader{File: f, line: 1}
	size, defines := 0, 0
	for _, directive := range f.Directives {
		operands := directive.Operands()
		if directive.Name == "define" {
			operands.Last, defines = directive.Last, defines+1
		}
		span := f.SpanOf(operands)
		size += span.End - span.Start
	}
	r.text.Grow(size)
	r.macros = make([]Macro, defines)
	return r
}

// keep copies a text out of the file.
func (r *stepReader) keep(text string) string {
	r.text.WriteString(text)
	return r.text.String()[r.text.Len()-len(text):]
}

func (r *stepReader) read(directive token.Directive) Step {
	start := r.Span(directive.First).Start
	r.line, r.offset = r.line+source.CountLineEnds(r.Source.Text[r.offset:start]), start
	step, operands := Step{Line: int32(r.line)}, directive.Operands()
	switch directive.Name {
	case "if", "ifdef", "ifndef":
		step.Op, step.Condition = If, r.condition(directive)
	case "elif", "elifdef", "elifndef":
		step.Op, step.Condition = Elif, r.condition(directive)
	case "else":
		step.Op = Else
	case "endif":
		step.Op = Endif
	case "include", "import":
		if r.Kind(operands.First) == token.HeaderName {
			step.Op = Include
		}
	case "undef":
		step.Op = Undef
	case "define":
		step.Op, step.Macro, r.macros = Define, &r.macros[0], r.macros[1:]
		step.Macro.Text = r.keep(r.Source.Text[r.Span(operands.First).End:r.Span(directive.Last).Start])
	}
	if step.Op >= Include {
		step.Operand = r.keep(r.Text(operands.First))
	}
	return step
}

func (r *stepReader) condition(directive token.Directive) []string {
	words := r.Texts(directive.Operands())
	for i, word := range words {
		words[i] = r.keep(word)
	}
	return asIf(directive, words)
}

// Condition returns the condition that a directive would have with other operands.
func Condition(directive token.Directive, operands string) []string {
	return asIf(directive, tokenize(operands))
}

// asIf spells the operands of a directive as #if would.
func asIf(directive token.Directive, words []string) []string {
	switch {
	case strings.HasSuffix(directive.Name, "ifdef"):
		return slices.Concat([]string{"defined"}, words[:min(1, len(words))])
	case strings.HasSuffix(directive.Name, "ifndef"):
		return slices.Concat([]string{"!", "defined"}, words[:min(1, len(words))])
	}
	return words
}

// tokenize splits a part of a directive.
func tokenize(text string) []string {
	f, _ := token.Scan(&source.File{Text: "#if " + text}) // its nesting passed once already
	defer f.Release()
	if len(f.Directives) == 0 {
		return nil
	}
	return f.Texts(f.Directives[0].Operands())
}
