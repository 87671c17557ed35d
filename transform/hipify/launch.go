package hipify

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// launchStyle is how a tool spells the parts of hipLaunchKernelGGL. Each string has one %s.
type launchStyle struct {
	kernel, templateKernel string
	extent                 string // the grid and the block
}

var (
	perlLaunch  = launchStyle{kernel: "%s", templateKernel: "HIP_KERNEL_NAME(%s)", extent: "%s"}
	torchLaunch = launchStyle{kernel: "(%s)", templateKernel: "(%s)", extent: "dim3(%s)"}
)

// rewriteLaunches turns k<<<g, b>>>(x) into hipLaunchKernelGGL(k, g, b, 0, 0, x). It only adds
// and replaces punctuation, so comments and lines stay. A launch that it cannot take apart
// keeps its chevrons, which hipcc accepts; launches counts those too.
func rewriteLaunches(text string, style launchStyle) (rewritten string, launches int, err error) {
	if !strings.Contains(text, "<<") {
		return text, 0, nil
	}
	tokens, err := token.Scan(&source.File{Text: text})
	if err != nil {
		return "", 0, err
	}
	defer tokens.Release()
	f := syntax.New(tokens)
	found, _ := f.Launches()
	var edits []source.Edit
	for _, launch := range found {
		edits = append(edits, style.edits(f, launch)...)
	}
	source.SortEdits(edits)
	rewritten, err = source.Apply(text, source.Span{End: len(text)}, edits)
	return rewritten, len(found), err
}

func (s launchStyle) edits(f *syntax.File, launch syntax.Launch) []source.Edit {
	kernel, known := kernelOf(f, launch)
	call, called := f.Call(launch.Close.Last)
	configuration := f.Split(launch.Configuration())
	// More than three closing brackets means that one token also closes a template.
	closing := strings.Join(f.Texts(launch.Close), "")
	if !known || !called || closing != ">>>" || len(configuration) < 2 || len(configuration) > 4 ||
		f.DirectivesBefore(kernel.First) != f.DirectivesBefore(call.Open) ||
		slices.ContainsFunc(configuration, func(part token.Range) bool { return part.Len() <= 0 }) {
		return nil
	}
	var edits []source.Edit
	wrap := func(part token.Range, format string) {
		// A macro ends an argument at any comma outside parentheses.
		if format == "%s" && hasBareComma(f, part) {
			format = "(%s)"
		}
		before, after, _ := strings.Cut(format, "%s")
		edits = append(edits, source.Insert(f.SpanOf(part).Start, before), source.Insert(f.SpanOf(part).End, after))
	}
	edits = append(edits, source.Insert(f.Span(kernel.First).Start, "hipLaunchKernelGGL("))
	if f.Is(kernel.Last, ">", ">>", ">>>") {
		wrap(kernel, s.templateKernel)
	} else {
		wrap(kernel, s.kernel)
	}
	for n, part := range configuration {
		switch {
		case n >= 2:
			wrap(part, "%s")
		case f.Is(part.First, "{"):
			wrap(part, "dim3(%s)")
		default:
			wrap(part, s.extent)
		}
	}
	separator := ", "
	if len(call.Arguments) == 0 {
		separator = ""
	} else if next := f.Source.Text[f.Span(call.Open).End]; next <= ' ' {
		separator = ","
	}
	return append(edits,
		source.Edit{Span: f.SpanOf(launch.Open), Text: ", "},
		source.Edit{Span: f.SpanOf(launch.Close), Text: strings.Repeat(", 0", 4-len(configuration))},
		source.Edit{Span: f.Span(call.Open), Text: separator},
	)
}

// kernelOf returns the expression before the chevrons.
func kernelOf(f *syntax.File, launch syntax.Launch) (token.Range, bool) {
	last := launch.Open.First - 1
	if open := f.Partner(last); f.Is(last, ")") && f.Is(open-1, ";", "{", "}") {
		return token.Range{First: open, Last: last}, true // the parser may take it for a cast
	}
	for f.Is(last-1, "##") { // the parser is shown only the first piece of a pasted name
		last -= 2
	}
	kernel, ok := f.Operand(last)
	kernel.Last = launch.Open.First - 1
	// After a word or a closing brace of a text template, the name may be longer than it looks.
	glued := f.Span(kernel.First-1).End == f.Span(kernel.First).Start && f.Is(kernel.First-1, "}")
	return kernel, ok && !glued && !f.Is(kernel.First-1, "::", ".", "->", "##", "template")
}

func hasBareComma(f *syntax.File, r token.Range) bool {
	for i := r.First; i <= r.Last; i++ {
		if f.Is(i, "(") {
			i = max(i, f.Partner(i))
		} else if f.Is(i, ",") {
			return true
		}
	}
	return false
}
