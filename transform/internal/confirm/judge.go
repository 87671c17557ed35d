// Package confirm joins the rules with the model of a build. It runs the rules once for each
// file and state, and keeps the candidates that some source really reaches.
package confirm

import (
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/parallel"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/rewrite"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Judge finds the faults of one build.
type Judge struct {
	Model *units.Model
	Tree  *project.Tree
	// Port converts, if the model's converter is hipshift; Foreign does for any other, and for twins.
	Port    *rewrite.Port
	Foreign *hipifymap.Table
	// Thorough also reports code that hangs on an unknown macro, every macro body, and every
	// use of a name. A conversion must list all that may need a person; a hook must not cry wolf.
	Thorough bool
	// Deleted finds the removed file that an include in a file meant. It may be nil.
	Deleted func(from string, include project.Include) string

	start sync.Once
	files []file
	mutex sync.Mutex
	// hidden has the conditions that unknown macros left open.
	hidden map[units.Hidden]bool
}

// file is what is known of one file; the mutex of the judge guards all but the readings.
type file struct {
	readings [units.States]Reading
	reached  bool
	sure     []bool // by branch: some root surely reads it
	refusal  *witnessed
}

// Reading is a file in one state.
type Reading struct {
	Edits      []source.Edit
	Conversion rewrite.Result

	once       sync.Once
	candidates []*lint.Candidate
	confirmed  []*witnessed // by candidate
}

// HasCandidates reports whether a walk could confirm anything here.
func (r *Reading) HasCandidates() bool { return len(r.candidates) > 0 }

// witnessed is a finding with the best chain that leads to it so far.
type witnessed struct {
	source.Finding
	depth, root int
}

// beats prefers the shortest chain, and then the first root, so that no result depends on timing.
func (w *witnessed) beats(depth, root int) bool {
	return w != nil && (w.depth < depth || w.depth == depth && w.root <= root)
}

func witness(finding source.Finding, unit *units.Unit, visit *units.Visit, root int) *witnessed {
	finding.Chain = append(unit.Chain(visit), source.Link{Path: finding.Path, Line: finding.Line})
	return &witnessed{finding, visit.Depth, root}
}

func (j *Judge) prepare() {
	j.start.Do(func() { j.files, j.hidden = make([]file, len(j.Model.Graph.Files)), map[units.Hidden]bool{} })
}

// Read converts and lints a file, once.
func (j *Judge) Read(node *units.File, state units.State) *Reading {
	j.prepare()
	reading := &j.files[node.ID].readings[state]
	reading.once.Do(func() {
		if node.Refusal == nil && (j.Port == nil || j.Deleted != nil || !j.Port.HasNothingToDo(node)) {
			j.read(reading, node, state)
		}
	})
	return reading
}

func (j *Judge) read(reading *Reading, node *units.File, state units.State) {
	f, refusal := node.Reread(j.Tree)
	m := j.Model
	p := &lint.Pass{File: f, Node: node, Graph: m.Graph, Rules: m.Matrix.Rules, Matrix: m.Matrix, Config: m.Config, Converter: rules.NoConverter, BareCompiler: j.Thorough}
	if refusal != nil {
		reading.candidates = []*lint.Candidate{{Finding: lint.Refused(refusal), Configs: m.Matrix.ROCm}}
		reading.confirmed = make([]*witnessed, 1)
		return
	}
	defer f.Release()
	if j.Deleted != nil {
		p.Deleted = func(include project.Include) string { return j.Deleted(node.Path, include) }
	}
	switch {
	case state == units.Twin:
		p.Converter, p.Edits = rules.Torch, j.Foreign.Edits(f.File)
	case state == units.Converted && j.Port == nil:
		p.Converter, p.Edits = m.Converter, j.Foreign.Edits(f.File)
	case state == units.Converted:
		reading.Conversion = j.Port.Convert(p)
		reading.Edits = p.Edits
	case j.Port != nil:
		reading.Edits = j.Port.RenamedIncludes(p)
	}
	if !m.Config.Exclude.Match(j.Tree.Rel(node.Path)) {
		lint.Run(p)
	}
	reading.candidates, reading.confirmed = p.Candidates, make([]*witnessed, len(p.Candidates))
}

// Walk judges what the roots read, on all cores.
func (j *Judge) Walk(roots []units.Root, progress func(done, total int)) {
	j.prepare()
	parallel.Each(len(roots), func(root int) {
		j.Model.Walk(roots[root], j.Model.Matrix.ROCm, func(unit *units.Unit) {
			for n := range unit.Visits {
				j.confirm(unit, &unit.Visits[n], root)
			}
			j.record(unit, root)
		})
		progress(root+1, len(roots))
	})
}

func (j *Judge) confirm(unit *units.Unit, visit *units.Visit, root int) {
	reading := j.Read(visit.File, visit.State)
	for n, c := range reading.candidates {
		active := visit.Branches[c.Branch].Sure
		if j.Thorough {
			active = visit.Branches[c.Branch].Possible
		}
		if active = active.And(c.Configs); active.IsEmpty() || j.settled(&reading.confirmed[n], visit.Depth, root) {
			continue
		}
		if c.Holds != nil {
			active = active.And(c.Holds(unit))
		}
		if c.Macro != "" && !j.Thorough && !active.IsEmpty() {
			active = active.And(unit.Expands(c.Macro))
		}
		if !active.IsEmpty() {
			j.offer(&reading.confirmed[n], witness(c.Finding, unit, visit, root))
		}
	}
}

func (j *Judge) settled(best **witnessed, depth, root int) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return (*best).beats(depth, root)
}

func (j *Judge) offer(best **witnessed, w *witnessed) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !(*best).beats(w.depth, w.root) {
		*best = w
	}
}

func (j *Judge) record(unit *units.Unit, root int) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, hidden := range unit.Hidden {
		j.hidden[hidden] = true
	}
	for n := range unit.Visits {
		visit := &unit.Visits[n]
		f := &j.files[visit.File.ID]
		f.reached = true
		for _, refusal := range []*units.Refusal{visit.File.Refusal, visit.Refusal} {
			if refusal != nil && !f.refusal.beats(visit.Depth, root) {
				f.refusal = witness(lint.Refused(refusal), unit, visit, root)
			}
		}
		if len(visit.File.Suppressions.Ignores) > 0 {
			if f.sure == nil {
				f.sure = make([]bool, len(visit.Branches))
			}
			for branch, active := range visit.Branches {
				f.sure[branch] = f.sure[branch] || !active.Sure.IsEmpty()
			}
		}
	}
}

// Reached reports whether a walk read a file.
func (j *Judge) Reached(node *units.File) bool { return j.files[node.ID].reached }
