package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Prologue is the includes that a file gains. nvcc reads its runtime header before the
// first line, where no macro of the project can disturb it, and so these go first too.
type Prologue struct {
	offset  int
	newline string
	opening string   // a line end, if the text before offset lacks one
	headers []string // that the file needs in any case
	present []string // that it includes just before offset
	helpers bool     // it includes the generated header already
}

// Edit returns the insertion, given the parts of the generated header that the file
// needs and the text that brings them in. It is empty if nothing is missing.
func (p Prologue) Edit(parts []compat.Part, helpers string) source.Edit {
	headers, last := slices.Clone(p.headers), ""
	for _, part := range parts {
		if part.Requires != "" && !slices.Contains(headers, part.Requires) && !slices.Contains(p.present, part.Requires) {
			headers = append(headers, part.Requires)
		}
	}
	if len(parts) > 0 && (!p.helpers || len(headers) > 0 || !strings.HasPrefix(helpers, "#include")) {
		last = helpers
	}
	var text strings.Builder
	for _, header := range headers {
		text.WriteString("#include <" + header + ">\n")
	}
	if text.WriteString(last); text.Len() == 0 {
		return source.Edit{}
	}
	return source.Insert(p.offset, p.opening+strings.ReplaceAll(text.String(), "\n", p.newline))
}

func (e *editor) planPrologue() {
	p := &e.Prologue
	e.newline()
	step := e.placePrologue()
	// Includes of the system and the toolkit that open the file do no harm before the runtime's.
	for ; step < len(e.Node.Steps) && e.followsDirective(step); step++ {
		if opener := e.Node.Steps[step]; slices.Contains(opener.Condition, blasTypesMacro) && int(opener.Next) == step+2 {
			step += 2 // an earlier run wrote it
			continue
		} else if opener.Op != preproc.Include {
			break
		}
		edge := e.Node.EdgeAt(step)
		name, generated := e.includedAs(edge), compat.IsHeader(edge.Name)
		folder, _, nested := strings.Cut(name, "/")
		rocm := nested && (strings.HasPrefix(folder, "hip") || strings.HasPrefix(folder, "roc") || folder == "rccl" || folder == "thrust")
		if edge.To != nil || !rocm && !generated && !project.IsSystemHeader(name) {
			break
		}
		p.helpers = p.helpers || generated
		if p.present = append(p.present, name); rocm || generated {
			e.movePrologue(e.Span(e.Directives[step].Last).Start)
		}
	}
	if e.needsRuntime() && !slices.Contains(p.present, runtimeHeader) {
		p.headers = append(p.headers, runtimeHeader)
		e.placePrologue()
		p.present = nil
	}
	for _, header := range e.impliedHeaders() {
		if !slices.Contains(p.present, header) {
			p.headers = append(p.headers, header)
		}
	}
}

func (e *editor) followsDirective(step int) bool {
	first := e.Directives[step].First
	return first == 0 || e.Kind(first-1) == token.DirectiveEnd
}

// placePrologue goes past the opening comment and the include guard, and returns the step that follows.
func (e *editor) placePrologue() (step int) {
	steps := e.Node.Steps
	for step < len(steps) && e.followsDirective(step) && (step == e.Node.GuardStep() ||
		steps[step].Op == preproc.Define && steps[step].Operand == e.Node.Guard || e.Is(e.Directives[step].First+2, "once")) {
		step++
	}
	if step > 0 {
		e.movePrologue(e.Span(e.Directives[step-1].Last).Start)
		return step
	}
	// A comment right above the first declaration belongs to it.
	begin, offset := e.Source.Begin(), e.Source.LineAt(e.Span(0).Start).Start
	for !e.InDirective(0) && offset > begin && strings.TrimSpace(e.Source.Slice(e.Source.LineAt(offset-1))) != "" {
		offset = e.Source.LineAt(offset - 1).Start
	}
	if before := e.Source.Text[:offset]; strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/") ||
		strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), `\`) || e.Node.Suppressions.IsOff(offset) {
		offset = begin
	}
	e.Prologue.offset, e.Prologue.opening = offset, ""
	return 0
}

// movePrologue puts it after the line that ends at an offset.
func (e *editor) movePrologue(lineEnd int) {
	e.Prologue.offset, e.Prologue.opening = e.Source.NextLine(lineEnd), ""
	if lineEnd == len(e.Source.Text) {
		e.Prologue.opening = e.newline()
	}
}

func (e *editor) needsRuntime() bool {
	off := e.Node.Suppressions.Off
	if e.view.kept[0] || len(off) > 0 && off[0].Start <= e.Span(0).Start && off[0].End >= e.Span(e.Len()-1).End {
		return false
	}
	if e.Node.Language == project.CUDASource {
		return e.usesCUDA[e.Node.ID] || len(e.Converted)+len(e.Parts) > 0
	}
	if e.Node.Traits&usesCUDA == 0 {
		return false
	}
	// A bare compiler defines the platform's macro only in that header.
	if at := e.firstPlatformTest(); at >= 0 {
		return !e.includesRuntimeBefore(at)
	}
	// A header that no source here includes must stand by itself.
	uses := slices.Collect(e.Uses(builtIns...))
	launches, _ := e.Launches()
	for _, launch := range launches {
		uses = append(uses, launch.Open.First)
	}
	slices.Sort(uses)
	for _, i := range uses {
		if len(e.Node.Includers) == 0 && e.Node.Language != project.Other && e.Node.IsTop(e.Node.BranchAt(e.File.File, i)) && !e.InDirective(i) {
			return !e.includesRuntimeBefore(e.DirectivesBefore(i))
		}
	}
	return false
}

func (e *editor) firstPlatformTest() int {
	for n, step := range e.Node.Steps {
		if slices.Contains(e.Node.ConditionIn(n, true), platformMacro) && !e.view.kept[step.In] && !e.Node.Suppressions.IsOff(e.Span(e.Directives[n].First).Start) {
			return n
		}
	}
	if e.guardedAt > 0 {
		return e.DirectivesBefore(e.guardedAt)
	}
	return -1
}

func (e *editor) includesRuntimeBefore(step int) bool {
	return slices.ContainsFunc(e.Node.Includes, func(edge units.Edge) bool {
		return edge.Step < step && edge.To == nil && e.Node.IsTop(e.Node.Steps[edge.Step].In) && e.includedAs(edge) == runtimeHeader
	})
}
