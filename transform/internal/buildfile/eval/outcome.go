package eval

import "github.com/hipshift/hipshift/transform/internal/buildfile/outline"

// outcome is what the variables hold when a build has reached the end of its script. A flow reads them
// there, and not where they are used, because Make's variables and the bodies of functions are evaluated late.
type outcome struct {
	variables unitVariables
	kept      map[*Statement]bool      // no later assignment can have replaced its values
	edited    map[string]bool          // something, anywhere in the file, may take values out of a variable of that name
	lastKeys  map[localName]*Statement // the last statement that may set a key
}

// localName is a variable or a key in one function, job or file.
type localName struct {
	name string
	unit *Scope
}

func (b *Build) outcome() *outcome {
	if b.result == nil {
		b.result = b.runToEnd()
	}
	return b.result
}

func (b *Build) runToEnd() *outcome {
	o := &outcome{
		variables: newUnitVariables(newVariables(nil)),
		kept:      map[*Statement]bool{}, edited: map[string]bool{}, lastKeys: map[localName]*Statement{},
	}
	written := map[localName]bool{}
	for _, s := range b.Statements {
		for _, read := range s.Reads {
			o.edited[read.Name] = o.edited[read.Name] || s.Filters
		}
		if s.Variable == "" {
			continue
		}
		runs := b.Enters(s.Scope)
		o.edited[s.Variable] = o.edited[s.Variable] || b.mayEdit(s)
		switch {
		case s.Keyed:
			if s.Effect == Set && runs != No {
				o.lastKeys[localName{s.Variable, s.Unit}] = s
			}
			continue
		case s.Effect == Set:
			o.variables.of(s.Unit).set(s.Variable, runs, value{origin: s, present: runs})
		default:
			o.variables.of(s.Unit).add(s.Variable, value{origin: s, present: runs})
		}
		written[localName{s.Variable, s.Unit}] = true
	}
	for v := range written {
		for _, it := range o.variables.of(v.unit).surelyKept(v.name) {
			o.kept[it.origin] = true
		}
	}
	return o
}

// mayEdit reports whether a statement may take values out of a variable, in a way that its layer does not show.
func (b *Build) mayEdit(s *Statement) bool {
	if s.Effect == Edit {
		return b.withAnyOptions().Enters(s.Scope) != No
	}
	// Outside Python, a function may replace a variable of its caller.
	first := b.writers[s.Variable][0]
	return s.Effect == Set && !s.Keyed && b.Language != outline.Python &&
		s.Unit.Function != "" && first.Unit.Function == "" && b.Enters(s.Scope) != No
}

// lasts reports whether a statement is sure to run, and nothing may take its values out of its variable.
func (b *Build) lasts(s *Statement) bool {
	switch o := b.outcome(); {
	case !b.runs(s), s.Variable != "" && o.edited[s.Variable]:
		return false
	case s.Variable == "":
		return true
	case s.Keyed:
		// The same key twice in one scope belongs to two tables, so the later does not replace the earlier.
		last := o.lastKeys[localName{s.Variable, s.Unit}]
		return last == nil || s.Start >= last.Start || last.Scope == s.Scope
	default:
		return o.kept[s]
	}
}
