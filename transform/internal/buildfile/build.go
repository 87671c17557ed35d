package buildfile

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
)

// situation is the circumstances in which a script runs.
type situation struct {
	onROCm   bool
	release  rules.Release // zero for any
	defaults bool          // nobody sets an option
	intended bool          // what is written for ROCm alone runs, whatever other tests surround it
}

// build tells which parts of a script run in one situation.
type build struct {
	*script
	situation
	tests     map[*outline.Condition]truth
	scopes    map[*outline.Scope]truth
	variables map[variable]*history
	filtered  map[string]bool // by a variable's name
}

func (s *script) in(when situation) *build {
	if s.builds[when] == nil {
		s.builds[when] = &build{
			script: s, situation: when,
			tests: map[*outline.Condition]truth{}, scopes: map[*outline.Scope]truth{},
			variables: map[variable]*history{}, filtered: map[string]bool{},
		}
		if when.intended {
			s.builds[when].enterROCmOnlyScopes()
		}
	}
	return s.builds[when]
}

func (b *build) enterROCmOnlyScopes() {
	for _, s := range b.Statements {
		if b.runsOnlyOnROCm(s.Scope) {
			for scope := s.Scope; scope != nil && b.scopes[scope] != yes; scope = scope.Parent {
				b.scopes[scope] = yes
			}
		}
	}
}

func (s *script) runsOnlyOnROCm(scope *outline.Scope) bool {
	return s.in(situation{}).enters(scope) == no && s.in(situation{onROCm: true}).enters(scope) != no
}

// withAnyOptions returns the same build, for a user who may have set anything.
func (b *build) withAnyOptions() *build {
	return b.in(situation{onROCm: b.onROCm, release: b.release})
}

func (b *build) holds(c *outline.Condition) truth {
	t, ok := b.tests[c]
	if ok {
		return t
	}
	switch c.Operator {
	case outline.Not:
		t = b.holds(c.Parts[0]).not()
	case outline.And:
		t = yes
		for _, part := range c.Parts {
			t = t.and(b.holds(part))
		}
	case outline.Or:
		for _, part := range c.Parts {
			t = t.or(b.holds(part))
		}
	default:
		switch m := b.meaningOf(c); {
		case m.isOption && b.defaults:
			t = m.byDefault
		case !b.onROCm:
			t = m.elsewhere
		case m.version != nil && b.release.Version != 0:
			t = m.version.on(b.release)
		default:
			t = m.onROCm
		}
	}
	b.tests[c] = t
	return t
}

// enters tells whether the build gets into a scope.
func (b *build) enters(scope *outline.Scope) truth {
	if scope == nil {
		return yes
	}
	t, ok := b.scopes[scope]
	if ok {
		return t
	}
	b.scopes[scope] = no // a function's call of itself does not make it run
	switch t = b.enters(scope.Parent); {
	case scope.AfterExit:
		// A script that stops on a missing argument is meant to be given one.
		if passes := b.withAnyOptions().holds(scope.Test); passes != maybe {
			t = t.and(passes)
		}
	case scope.Test != nil:
		t = t.and(b.holds(scope.Test))
	case scope.Function != "" && b.defaults:
		t = t.and(b.calls(scope.Function))
	}
	b.scopes[scope] = t
	return t
}

// calls tells whether a function runs. One that only other files call does, unless its name sets it apart.
func (b *build) calls(function string) truth {
	if words := nameOf(function); len(b.readers[function]) == 0 {
		if words.has(nvidiaWords) || slices.ContainsFunc(words, mayConcernRelease) {
			return doubtful
		}
		return yes
	}
	t := no
	for _, caller := range b.readers[function] {
		if t = t.or(b.enters(caller.Scope)); t == yes {
			break
		}
	}
	return t
}

// runs reports whether a statement is sure to run.
func (b *build) runs(s *outline.Statement) bool { return b.enters(s.Scope) == yes }
