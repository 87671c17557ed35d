// Package rewrite is hipshift's own converter. It works out a file's edits; package lint
// then reports whatever those leave that ROCm cannot build. Each kind of change is one file.
package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Result is what converting a file needs besides the edits in its pass.
type Result struct {
	Parts     []compat.Part  // of the generated header
	Converted map[string]int // places, by library
	Oldest    rules.Version  // the first release with every name that was written
	Prologue  Prologue
}

// editor collects the edits of one file. The first change to claim a token keeps it.
type editor struct {
	*lint.Pass
	*Port
	Result
	view       *view
	claimed    map[int]bool
	composites []composite
	guardedAt  int // the first token that was put under a test of the platform, or 0
}

// In this order: those that know more about a token come before the plain renaming.
var changes = []func(*editor){
	(*editor).convertConditions,
	(*editor).convertIncludes,
	(*editor).repairLaunches,
	(*editor).replacePTX,
	(*editor).keepWarpMeaning,
	(*editor).substituteGroups,
	(*editor).guardNeedlessCopies,
	(*editor).convertBLAS,
	(*editor).rewriteCalls,
	(*editor).convertGraphicsArguments,
	(*editor).callHelpers,
	(*editor).supplyOverloads,
	(*editor).preferOwnOperators,
	(*editor).preferOwnAtomics,
	(*editor).swapPastedPrefixes,
	(*editor).renameNames,
	(*editor).planPrologue,
}

// Convert sets the edits of a pass, and what its rules need to know of the port.
func (port *Port) Convert(p *lint.Pass) Result {
	e := &editor{Pass: p, Port: port, Result: Result{Converted: map[string]int{}}, view: port.viewOf(p.Node), claimed: map[int]bool{}}
	p.Converter, p.Warp = rules.Hipshift, port.Width
	p.Inherited, p.Stands = port.inheritedBy(p), e.view.stands
	p.Shared = func(i int) bool { return e.view.shared[p.Node.BranchAt(p.File.File, i)] }
	for _, change := range changes {
		change(e)
	}
	source.SortEdits(p.Edits)
	e.applyComposites()
	return e.Result
}

// free reports whether token i may be changed: no change has it, a ROCm build
// may read it, and no comment turns conversion off.
func (e *editor) free(i int) bool {
	return !e.claimed[i] && !e.view.kept[e.Node.BranchAt(e.File.File, i)] && !e.Node.Suppressions.IsOff(e.Span(i).Start)
}

// mine reports whether token i is free, and is the toolkit's name.
func (e *editor) mine(i int) bool { return e.free(i) && e.MeansToolkit(i) }

func (e *editor) claim(r token.Range) {
	for i := r.First; i <= r.Last; i++ {
		e.claimed[i] = true
	}
}

func (e *editor) replace(r token.Range, text string) {
	e.claim(r)
	e.edit(e.SpanOf(r), text)
}

func (e *editor) edit(span source.Span, text string) {
	e.Edits = append(e.Edits, source.Edit{Span: span, Text: text})
}

func (e *editor) insert(offset int, text string) {
	if text != "" {
		e.Edits = append(e.Edits, source.Insert(offset, text))
	}
}

// wrap puts text around some tokens, which stay free.
func (e *editor) wrap(r token.Range, before, after string) {
	e.insert(e.SpanOf(r).Start, before)
	e.insert(e.SpanOf(r).End, after)
}

// remove takes out token i with the blanks after it.
func (e *editor) remove(i int) {
	span := e.Span(i)
	span.End = len(e.Source.Text) - len(strings.TrimLeft(e.Source.Text[span.End:], " \t"))
	e.claimed[i] = true
	e.edit(span, "")
}

// lines ends each text with the file's line end.
func (e *editor) lines(texts ...string) string {
	return strings.Join(texts, e.newline()) + e.newline()
}

func (e *editor) newline() string {
	if e.Prologue.newline == "" {
		e.Prologue.newline = e.Source.Newline()
	}
	return e.Prologue.newline
}

func (e *editor) count(library rules.Library, since rules.Version) {
	e.Converted[string(cmp.Or(library, "project"))]++
	e.Oldest = max(e.Oldest, since)
}

// helper records that the token at i now needs a helper of the generated header, and returns its name.
func (e *editor) helper(i int, name string) string {
	helper, _ := compat.Named(name)
	e.need(i, helper)
	return name
}

func (e *editor) need(i int, helper compat.Helper) {
	since, _ := rules.ParseVersion(helper.Part.Since) // empty means any
	if lacking := e.Matrix.Lacking(rules.Lifetime{Since: since}); !lacking.IsEmpty() {
		e.Report(lint.NotInRelease, lint.At(i), fmt.Sprintf("the HIP form of %s needs ROCm %s, and the project builds on %s", e.Text(i), since, e.Matrix.Oldest),
			fmt.Sprintf(`require that release with rocm = ">=%s"`, since)).Configs = lacking
	}
	if e.Matrix.Newest >= since && helper.Part.Name != "" && !slices.Contains(e.Parts, helper.Part) {
		e.Parts = append(e.Parts, helper.Part)
	}
	e.Oldest = max(e.Oldest, since)
}
