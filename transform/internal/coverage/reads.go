// Package coverage tells how much of a project's GPU code a check judged, and why it did not judge the rest.
package coverage

import (
	"sync"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Status is how far the ROCm build is known to read a branch.
type Status uint8

// The statuses, from the least to the most.
const (
	Unread Status = iota
	// Doubtful is a branch that hangs on an unknown macro.
	Doubtful
	Judged
)

// Reads gathers what the walks of some sources read. It is safe for concurrent use while they run.
type Reads struct {
	model *units.Model

	mutex    sync.Mutex
	branches [][]Status             // by file ID; nil for a file that no walk entered
	unknown  map[condition][]string // the macros that left a condition open
	hidden   map[units.Hidden]bool  // the same, to add each once
}

type condition struct {
	file  *units.File
	group int32
}

// NewReads returns the record of no walk.
func NewReads(model *units.Model) *Reads {
	return &Reads{model: model, branches: make([][]Status, len(model.Graph.Files)), unknown: map[condition][]string{}, hidden: map[units.Hidden]bool{}}
}

// Add takes in one walk.
func (r *Reads) Add(unit *units.Unit) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, visit := range unit.Visits {
		if r.branches[visit.File.ID] == nil {
			r.branches[visit.File.ID] = make([]Status, len(visit.Branches))
		}
		for branch, status := range r.branches[visit.File.ID] {
			if status != Judged {
				r.branches[visit.File.ID][branch] = max(status, statusOf(&visit.Branches[branch]))
			}
		}
	}
	for _, hidden := range unit.Hidden {
		if !r.hidden[hidden] {
			at := condition{hidden.File, hidden.File.Steps[hidden.Step].Group}
			r.hidden[hidden], r.unknown[at] = true, append(r.unknown[at], hidden.Macro)
		}
	}
}

func statusOf(active *matrix.Activity) Status {
	switch {
	case active.Possible.IsEmpty():
		return Unread
	case active.Sure.IsEmpty():
		return Doubtful
	}
	return Judged
}

// Entered reports whether a walk may have read a file.
func (r *Reads) Entered(file *units.File) bool { return r.branches[file.ID] != nil }

// Status returns the most that any walk made of a branch.
func (r *Reads) Status(file *units.File, branch preproc.Branch) Status {
	if !r.Entered(file) {
		return Unread
	}
	return r.branches[file.ID][branch]
}

// Unknown returns the macros that left open a condition of the group that a step belongs to, in no fixed order.
func (r *Reads) Unknown(file *units.File, step int) []string {
	return r.unknown[condition{file, file.Steps[step].Group}]
}
