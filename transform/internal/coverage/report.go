package coverage

import (
	"cmp"
	"path"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Report is the share of GPU lines that were judged.
type Report struct {
	// Lines leaves out what the configuration excludes, and OtherLines, which no ROCm build reads.
	Lines, Judged, OtherLines int
	// Gaps has the causes of all that was not judged, the largest first.
	Gaps []Gap
}

// Gap is GPU lines that were not judged, for one cause.
type Gap struct {
	// One of these is set: the macro that they hang on, or a glob for their files, which no source reaches.
	Macro, Files string
	Lines        int
	// IsDerived is set if the project defines the macro itself, under a condition that is unknown.
	IsDerived bool
	// File and Offset are one of the lines.
	File   *units.File
	Offset int
}

// Measure counts the GPU lines of the files that pass a test.
func (r *Reads) Measure(isAsked func(*units.File) bool) *Report {
	m := &measure{Reads: r, forNVIDIA: r.forNVIDIA(), gaps: map[[2]string]*Gap{}, causes: map[*units.File]string{}}
	m.strays, m.rootOf = NewReads(r.model), map[*units.File]*units.File{}
	m.walkStrays()
	for _, file := range r.model.Graph.Files {
		if isAsked(file) && file.AllLines().GPU() > 0 && !file.IsTwin && !r.model.IsExcluded(file.Path) {
			m.count(file)
		}
	}
	for _, gap := range m.gaps {
		m.Gaps = append(m.Gaps, *gap)
	}
	slices.SortFunc(m.Gaps, func(a, b Gap) int {
		return cmp.Or(b.Lines-a.Lines, cmp.Compare(a.Macro, b.Macro), cmp.Compare(a.Files, b.Files))
	})
	return &m.Report
}

type measure struct {
	*Reads
	Report
	forNVIDIA []bool                      // by file ID
	strays    *Reads                      // of the files that no source reaches
	rootOf    map[*units.File]*units.File // the first of those whose walk read a file
	gaps      map[[2]string]*Gap
	causes    map[*units.File]string // see causeOfFile
	defined   map[string]bool        // see definedInReach
}

// forNVIDIA marks the files that no source reaches, but that cuda_only names or an unread branch includes.
func (r *Reads) forNVIDIA() []bool {
	graph := r.model.Graph
	marked := graph.Spread(graph.Where(func(file *units.File) bool { return r.Entered(file) || r.model.IsLeftOut(file.Path) }), units.Down)
	for id, file := range graph.Files {
		marked[id] = marked[id] && !r.Entered(file)
	}
	return marked
}

// walkStrays reads the other files as if they were sources, so that their branches for NVIDIA do not count either.
func (m *measure) walkStrays() {
	graph := m.model.Graph
	isStray := func(file *units.File) bool { return !m.Entered(file) && !m.forNVIDIA[file.ID] }
	leadsToLines := graph.Spread(graph.Where(func(file *units.File) bool { return isStray(file) && file.AllLines().GPU() > 0 }), units.Up)
	strays := graph.Where(func(file *units.File) bool { return isStray(file) && leadsToLines[file.ID] })
	for _, sources := range []bool{true, false} {
		for _, file := range strays {
			if file.Language.IsSource() != sources || m.strays.Entered(file) {
				continue
			}
			m.model.Walk(units.Root{File: file}, m.model.Matrix.ROCm, func(unit *units.Unit) {
				m.strays.Add(unit)
				for _, visit := range unit.Visits {
					m.rootOf[visit.File] = cmp.Or(m.rootOf[visit.File], file)
				}
			})
		}
	}
}

func (m *measure) count(file *units.File) {
	for n := range file.Branches {
		branch := preproc.Branch(n)
		lines, status := file.LinesIn(branch), m.Status(file, branch)
		if lines.GPU() == 0 {
			continue
		}
		switch {
		case status == Judged:
			m.Lines, m.Judged = m.Lines+lines.GPU(), m.Judged+lines.GPU()
		case status == Doubtful:
			macro := m.causeOf(file, branch)
			m.addGap(Gap{Macro: macro, IsDerived: len(m.model.Graph.Definitions(macro)) > 0}, file, lines)
		case m.Entered(file):
			if macro := m.assumedUndefined(file, branch); macro != "" {
				m.addGap(Gap{Macro: macro}, file, lines)
			} else {
				m.OtherLines += lines.GPU()
			}
		case m.forNVIDIA[file.ID] || m.strays.Status(file, branch) == Unread:
			m.OtherLines += lines.GPU()
		default:
			m.addGap(Gap{Files: m.globFor(m.rootOf[file])}, file, lines)
		}
	}
}

func (m *measure) addGap(cause Gap, file *units.File, lines units.Lines) {
	key := [2]string{cause.Macro, cause.Files}
	if m.gaps[key] == nil {
		cause.File, cause.Offset = file, lines.First
		m.gaps[key] = &cause
	}
	m.gaps[key].Lines += lines.GPU()
	m.Lines += lines.GPU()
}

// globFor groups files by the first two folders of their paths, and by their extension.
func (m *measure) globFor(file *units.File) string {
	const deepest = 2
	var folders []string
	for dir := path.Dir(m.model.Tree.Rel(file.Path)); dir != "." && dir != "/"; dir = path.Dir(dir) {
		folders = append(folders, dir)
	}
	pattern := "*" + project.LiteralGlob(path.Ext(file.Path))
	if len(folders) == 0 {
		return pattern
	}
	return path.Join(project.LiteralGlob(folders[max(0, len(folders)-deepest)]), "**", pattern)
}

// outermost returns the step that opens the outermost branch around a branch that has its status, or -1 if the whole file has.
func (r *Reads) outermost(file *units.File, branch preproc.Branch) int {
	status := r.Status(file, branch)
	for step := file.Opener(branch); step >= 0; step = file.Opener(branch) {
		if branch = file.Steps[file.Steps[step].Group].In; r.Status(file, branch) != status {
			return step
		}
	}
	return -1
}

// causeOf returns the unknown macro that a doubtful branch hangs on, here or in a file that includes this one.
func (m *measure) causeOf(file *units.File, branch preproc.Branch) string {
	if step := m.outermost(file, branch); step >= 0 && len(m.Unknown(file, step)) > 0 {
		return preferredCause(m.Unknown(file, step))
	}
	return m.causeOfFile(file)
}

func (m *measure) causeOfFile(file *units.File) string {
	cause, known := m.causes[file]
	if known {
		return cause
	}
	m.causes[file] = "" // which ends a cycle of includes
	for _, includer := range file.Includers {
		for _, edge := range includer.Includes {
			if in := includer.Steps[edge.Step].In; cause == "" && edge.To == file && m.Status(includer, in) == Doubtful {
				cause = m.causeOf(includer, in)
			}
		}
	}
	m.causes[file] = cause
	return cause
}

// preferredCause picks one of a condition's macros. Of `A_CUDA || A_HIP`, the second is the one to define.
func preferredCause(macros []string) string {
	sorted := slices.Sorted(slices.Values(macros))
	return sorted[max(0, slices.IndexFunc(sorted, units.MentionsROCm))]
}

// assumedUndefined returns a macro that switches an unread branch off only because it is taken for the project's own:
// some file defines it, but none that a source reads. The build may well define it too.
func (m *measure) assumedUndefined(file *units.File, branch preproc.Branch) string {
	step := m.outermost(file, branch)
	if step < 0 {
		return ""
	}
	for _, word := range file.Steps[step].Condition {
		if len(m.model.Graph.Definitions(word)) > 0 && !m.definedInReach()[word] && !m.model.IsSettled(word) {
			return word
		}
	}
	return ""
}

func (m *measure) definedInReach() map[string]bool {
	if m.defined == nil {
		m.defined = map[string]bool{}
		for _, file := range m.model.Graph.Where(func(file *units.File) bool { return m.Entered(file) || m.forNVIDIA[file.ID] }) {
			for _, step := range file.Steps {
				if step.Op == preproc.Define {
					m.defined[step.Operand] = true
				}
			}
		}
	}
	return m.defined
}
