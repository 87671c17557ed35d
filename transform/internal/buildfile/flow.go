package buildfile

import "github.com/hipshift/hipshift/transform/internal/buildfile/outline"

// variable is a name in a function, a job or a file.
type variable struct {
	name string
	unit *outline.Scope
}

// history is what happens to a variable in one build.
type history struct {
	writers []*outline.Statement
	lastSet *outline.Statement // the last that may replace its value
	lastKey *outline.Statement // the same for a key of that name
}

// historyOf fills in the histories of all variables of a name at once, which keeps this linear.
func (b *build) historyOf(v variable) *history {
	if _, done := b.filtered[v.name]; !done {
		b.filtered[v.name] = b.trace(v.name)
	}
	return b.variables[v]
}

// trace also reports whether something may take values out of a variable of that name.
func (b *build) trace(name string) (filtered bool) {
	for _, writer := range b.writers[name] {
		v := variable{name, writer.Unit}
		if b.variables[v] == nil {
			b.variables[v] = &history{}
		}
		h := b.variables[v]
		h.writers = append(h.writers, writer)
		switch {
		case writer.Effect == outline.Edit:
			filtered = filtered || b.withAnyOptions().enters(writer.Scope) != no
		case writer.Effect != outline.Set || b.enters(writer.Scope) == no:
		case writer.Keyed:
			h.lastKey = writer
		default:
			h.lastSet = writer
			// Outside Python, a function may set its caller's variable.
			filtered = filtered || b.Language != outline.Python && writer.Unit.Function != "" &&
				writer.Unit != b.writers[name][0].Unit && b.writers[name][0].Unit.Function == ""
		}
	}
	for _, reader := range b.readers[name] {
		filtered = filtered || reader.Command == "rocm_check_target_ids"
	}
	return filtered
}

// lasts reports whether a statement runs, and nothing later may take its values out of its variable.
func (b *build) lasts(s *outline.Statement) bool {
	if !b.runs(s) || s.Variable == "" {
		return b.runs(s)
	}
	switch h := b.historyOf(variable{s.Variable, s.Unit}); {
	case b.filtered[s.Variable]:
		return false
	case s.Keyed: // the same key twice in one scope belongs to two tables
		return h.lastKey == nil || s.Start >= h.lastKey.Start || h.lastKey.Scope == s.Scope
	default:
		return h.lastSet == nil || s.Start >= h.lastSet.Start
	}
}

// flow is the statements whose values are sure to arrive somewhere.
type flow struct {
	*build
	arrives map[*outline.Statement]bool
	visited map[variable]bool
}

func (b *build) newFlow() *flow {
	return &flow{build: b, arrives: map[*outline.Statement]bool{}, visited: map[variable]bool{}}
}

// from adds a statement, and all that feed it.
func (f *flow) from(s *outline.Statement) {
	if f.arrives[s] || !f.lasts(s) {
		return
	}
	f.arrives[s] = true
	for _, read := range s.Reads {
		f.fromVariable(read.Name, s.Scope.Unit)
	}
}

// fromVariable adds the statements that feed a name as a unit sees it.
func (f *flow) fromVariable(name string, unit *outline.Scope) {
	for v := (variable{name, unit}); !f.visited[v]; v.unit = v.unit.Parent.Unit {
		f.visited[v] = true
		h := f.historyOf(v)
		if h != nil {
			for _, writer := range h.writers {
				if !writer.Keyed {
					f.from(writer)
				}
			}
		}
		if h != nil && h.lastSet != nil || v.unit.Parent == nil {
			return
		}
	}
}
