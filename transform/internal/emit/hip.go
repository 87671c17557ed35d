// Package emit turns the changes of a file into edits of its text. [HIP] spells them as HIP.
package emit

import (
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// emitter collects the edits of one file.
type emitter struct {
	*syntax.File
	edits    []source.Edit
	rebuilds []change.Change
	newline  string
}

// HIP returns the sorted edits that carry out a plan. What the file must include is left to its [Prologue].
func HIP(f *syntax.File, plan *change.Plan) []source.Edit {
	if len(plan.Changes) == 0 {
		return nil
	}
	e := &emitter{File: f, edits: make([]source.Edit, 0, len(plan.Changes)), newline: f.Source.Newline()}
	for _, c := range plan.Changes {
		e.spell(c)
	}
	source.SortEdits(e.edits)
	e.applyRebuilds()
	return e.edits
}

func (e *emitter) spell(c change.Change) {
	span := e.SpanOf(c.At)
	switch intent := c.Intent.(type) {
	case change.Rename:
		e.replace(span, intent.To)
	case change.UseHelper:
		e.replace(span, intent.Name)
	case change.Substitute:
		e.replace(span, intent.Text)
	case change.IncludeInstead: // it keeps the quotes or angle brackets
		e.replace(source.Span{Start: span.Start + 1, End: span.End - 1}, intent.Header)
	case change.Remove:
		e.remove(c.At)
	case change.RemoveInclude:
		e.replace(source.Span{Start: e.lineStart(c.At.First), End: e.Source.NextLine(e.Span(c.At.Last - 1).End)}, "")
	case change.JoinChevrons:
		e.replace(span, e.joined(c.At))
	case change.Rebuild:
		e.rebuilds = append(e.rebuilds, c)
	case change.Wrap:
		if e.Kind(c.At.First) == token.DirectiveStart || e.Kind(c.At.Last) == token.DirectiveEnd { // an #if chooses the argument
			span = source.Span{Start: e.Span(c.At.First - 1).End, End: e.Span(c.At.Last + 1).Start}
		}
		e.insert(span.Start, intent.Before)
		e.insert(span.End, intent.After)
	case change.AddTemplateArguments:
		_, end, _ := e.TemplateArguments(c.At.Last)
		e.insert(end, ", "+strings.Join(intent.Arguments, ", "))
	case change.Prefer:
		e.insert(span.Start, compat.Preferred().Name+" ")
	case change.DefineFirst:
		e.insert(e.lineStart(c.At.First), e.lines("#ifndef "+intent.Macro, "#define "+intent.Macro+" // "+intent.Reason, "#endif"))
	case change.Redirect:
		for _, term := range intent.Terms {
			before, after := term.Around(e.File.File)
			if term.First == c.At.First && e.Span(c.At.First-1).End == span.Start { // #if(...)
				before = " " + before
			}
			e.insert(e.Span(term.First).Start, before)
			e.insert(e.Span(term.Last).End, after)
		}
	case change.KeepForNVIDIA:
		e.insert(e.lineStart(c.At.First), e.lines("#ifndef "+change.PlatformMacro))
		if e.Source.LineAt(span.End).End == len(e.Source.Text) {
			e.insert(len(e.Source.Text), e.newline)
		}
		e.insert(e.Source.NextLine(span.End), e.lines("#endif"))
	default:
		panic(fmt.Sprintf("emit: no spelling for %T", intent))
	}
}

func (e *emitter) replace(span source.Span, text string) {
	e.edits = append(e.edits, source.Edit{Span: span, Text: text})
}

func (e *emitter) insert(offset int, text string) {
	if text != "" {
		e.edits = append(e.edits, source.Insert(offset, text))
	}
}

// remove takes out a single word with the blanks after it, and more tokens as they stand.
func (e *emitter) remove(r token.Range) {
	span := e.SpanOf(r)
	if r.Len() == 1 {
		span.End = len(e.Source.Text) - len(strings.TrimLeft(e.Source.Text[span.End:], " \t"))
	}
	e.replace(span, "")
}

// joined returns some chevrons as one token. A comment or line break between them moves behind.
func (e *emitter) joined(chevrons token.Range) string {
	text := strings.Join(e.Texts(chevrons), "")
	for i := chevrons.First; i < chevrons.Last; i++ {
		if gap := e.Source.Slice(source.Span{Start: e.Span(i).End, End: e.Span(i + 1).Start}); strings.Trim(gap, " \t") != "" {
			text += gap
		}
	}
	return text
}

// lineStart returns where lines can be added before token i: the start of its line if only blanks precede it.
func (e *emitter) lineStart(i int) int {
	start := e.Span(i).Start
	if e.StartsLine(i) {
		return len(strings.TrimRight(e.Source.Text[:start], " \t"))
	}
	return start
}

// lines ends each text with the file's line end.
func (e *emitter) lines(texts ...string) string { return strings.Join(texts, e.newline) + e.newline }
