package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

const (
	runtimeHeader  = "hip/hip_runtime.h"
	blasTypesMacro = "HIPBLAS_V2"
)

type includeKey struct {
	branch preproc.Branch
	name   string
}

func (e *editor) convertIncludes() {
	earlier := map[includeKey]bool{}
	e.Edits = append(e.Edits, e.RenamedIncludes(e.Pass)...)
	for _, edge := range e.Node.Includes {
		if i := e.IncludeToken(edge); edge.To == nil && e.free(i) {
			e.convertInclude(edge, i, earlier)
		}
	}
	e.convertComputedIncludes()
	for i := range e.Uses("__has_include") {
		if operand := e.Text(i + 2); len(operand) > 2 && strings.ContainsAny(operand[:1], `<"`) && e.free(i) && !e.Node.MentionsROCm(e.DirectivesBefore(i)) {
			if header, ok := e.header(project.ParseInclude(operand).Name); ok && header.HIP != "" {
				e.replacePath(i+2, header.HIP)
			}
		}
	}
}

// convertComputedIncludes converts `#define HEADER <cuda_fp16.h>`.
func (e *editor) convertComputedIncludes() {
	for n, step := range e.Node.Steps {
		if step.Op != preproc.Define || !strings.HasSuffix(step.Macro.Text, ">") {
			continue
		}
		body, _ := e.MacroBody(e.Directives[n])
		if header, ok := e.header(strings.Trim(step.Macro.Text, " \t<>")); ok && header.HIP != "" && e.Is(body.First, "<") && e.free(body.First) {
			e.replace(body, "<"+header.HIP+">")
			e.count(header.Library, header.Since)
		}
	}
}

// RenamedIncludes mends the includes of .cu files that become .hip files.
func (port *Port) RenamedIncludes(p *lint.Pass) (edits []source.Edit) {
	for _, edge := range p.Node.Includes {
		if port.Renamed != nil && edge.To != nil && !edge.Twin && port.Renamed(edge.To) && project.LanguageOf(edge.Name) == project.CUDASource {
			end := p.Span(p.IncludeToken(edge)).End - 1
			edits = append(edits, source.Edit{Span: source.Span{Start: end - len(".cu"), End: end}, Text: ".hip"})
		}
	}
	return edits
}

// header returns the rule for an include that conversion can follow.
func (e *editor) header(name string) (rules.Header, bool) {
	header, ok := e.Rules.Header(name)
	if e.TorchV1 && header.Library == "torch" {
		if older, renamed := rules.TorchV1.Replacement(name); renamed {
			header.HIP = older
		}
	}
	if e.ownGroups[e.Node.ID] && !e.Minimal && isGroupExtra(name) {
		return e.Rules.Header("cooperative_groups.h")
	}
	return header, ok && header.HIP != name && header.Includes(e.Matrix.Oldest)
}

// includedAs returns what an include of something outside the project becomes.
func (e *editor) includedAs(edge units.Edge) string {
	switch header, ok := e.header(edge.Name); {
	case ok && header.Drop:
		return runtimeHeader
	case ok && header.HIP != "":
		return header.HIP
	}
	return edge.Name
}

// convertInclude takes the headers that earlier includes have become, by branch.
func (e *editor) convertInclude(edge units.Edge, i int, earlier map[includeKey]bool) {
	header, _ := e.header(edge.Name)
	key := includeKey{e.Node.Steps[edge.Step].In, e.includedAs(edge)}
	covered := earlier[key]
	earlier[key] = true
	directive := e.Directives[edge.Step]
	line := source.Span{Start: e.lineStart(directive.First), End: e.Source.NextLine(e.Span(i).End)}
	switch {
	case key.name == edge.Name:
		return
	case covered && (header.Drop || isGroupExtra(edge.Name)) && e.startsLine(directive.First) && strings.TrimSpace(e.Source.Text[e.Span(i).End:line.End]) == "":
		e.claim(directive.Range)
		e.edit(line, "")
	default:
		e.replacePath(i, key.name)
	}
	e.count(header.Library, header.Since)
	const v2ByDefault = 70000
	if (header.Library == "blas" || header.Library == "blaslt") && e.Matrix.Oldest < v2ByDefault && !e.Minimal && !e.Has(blasTypesMacro) {
		e.insert(e.lineStart(e.Directives[edge.Step].First), e.lines(
			"#ifndef "+blasTypesMacro, "#define "+blasTypesMacro+" // cuBLAS's data types, which are the default from ROCm 7.0 on", "#endif"))
	}
}

// replacePath keeps the quotes or angle brackets.
func (e *editor) replacePath(i int, path string) {
	operand := e.Text(i)
	e.replace(lint.At(i), operand[:1]+path+operand[len(operand)-1:])
}

// lineStart returns where lines can be added before token i: the start of its line if only blanks precede it.
func (e *editor) lineStart(i int) int {
	start := e.Span(i).Start
	if e.startsLine(i) {
		return len(strings.TrimRight(e.Source.Text[:start], " \t"))
	}
	return start
}

func (e *editor) startsLine(i int) bool {
	start := e.Span(i).Start
	before := strings.TrimRight(e.Source.Text[e.Source.Begin():start], " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}
