package eval

import "github.com/hipshift/hipshift/rules"

// Situation is what is assumed about a run of a script. The zero value is a build for some other platform than ROCm, with any options.
type Situation struct {
	OnROCm  bool
	Release rules.Release // zero for any
	// DefaultOptions assumes that nobody sets an option, and that a function runs only if something calls it.
	DefaultOptions bool
	// EntersROCmCode assumes that what is written for ROCm alone runs, whatever other tests surround it.
	EntersROCmCode bool
	// EntersBlocksThatTestForROCm assumes the same of a block in which a test tells ROCm from the other platforms.
	EntersBlocksThatTestForROCm bool
	// BuildsExtensions assumes that PyTorch's extensions are built, whatever tests that are not about the GPU surround them.
	BuildsExtensions bool
	// HasCUDAToolkit assumes that a CUDA toolkit is installed too, and that PyTorch is so old that it finds one on ROCm.
	HasCUDAToolkit bool
	// PassesExits assumes that the build gets past each return or fatal error that it is not sure to meet.
	PassesExits bool
	// NoGuesses leaves a test unknown if it only suggests a platform. It is for a caller that cannot afford to skip a branch wrongly.
	NoGuesses bool
}

// Build is a script in one situation.
type Build struct {
	*Script
	Situation

	// These are worked out on demand.
	tests   map[*Condition]Truth
	scopes  map[*Scope]Truth
	result  *outcome
	targets *targetFlow
	called  map[*Scope]bool  // by function
	callers map[string][]int // offsets, by function
}

// In returns the build for a situation. Each is made once.
func (s *Script) In(situation Situation) *Build {
	if s.builds[situation] == nil {
		b := s.newBuild(situation)
		s.builds[situation] = b
		if situation.HasCUDAToolkit {
			b.passToolkitTests()
		}
		if situation.EntersROCmCode {
			b.enterROCmCode()
		}
		if situation.EntersBlocksThatTestForROCm {
			b.enterBlocksThatTestForROCm()
		}
		if situation.BuildsExtensions {
			b.enterExtensions()
		}
	}
	return s.builds[situation]
}

func (s *Script) newBuild(situation Situation) *Build {
	return &Build{Script: s, Situation: situation, tests: map[*Condition]Truth{}, scopes: map[*Scope]Truth{}}
}

// RunsOnlyOnROCm reports whether a scope may run on ROCm, and on no other platform.
func (s *Script) RunsOnlyOnROCm(scope *Scope) bool {
	return s.In(Situation{}).Enters(scope) == No && s.In(Situation{OnROCm: true}).Enters(scope) != No
}

// withAnyOptions returns the same build, for a user who may have set anything.
func (b *Build) withAnyOptions() *Build {
	situation := b.Situation
	situation.DefaultOptions, situation.EntersROCmCode = false, false
	situation.EntersBlocksThatTestForROCm, situation.BuildsExtensions = false, false
	return b.In(situation)
}

// Holds tells whether a test is true.
func (b *Build) Holds(c *Condition) Truth {
	t, ok := b.tests[c]
	if ok {
		return t
	}
	switch c.Operator {
	case Not:
		t = b.Holds(c.Parts[0]).not()
	case And:
		t = Yes
		for _, part := range c.Parts {
			t = t.and(b.Holds(part))
		}
	case Or:
		t = No
		for _, part := range c.Parts {
			t = t.or(b.Holds(part))
		}
	default:
		t = b.holdsAlone(c)
	}
	b.tests[c] = t
	return t
}

// holdsAlone is Holds for a test that is not made of others.
func (b *Build) holdsAlone(c *Condition) Truth {
	switch m := b.meaningOf(c); {
	case b.OnROCm && b.excludesROCm(c):
		return No
	case m.isOption && b.DefaultOptions:
		return m.byDefault
	case m.isGuess && b.NoGuesses:
		return Doubtful
	case !b.OnROCm:
		return m.elsewhere
	case m.version != nil && b.Release.Version != 0:
		return m.version.on(b.Release)
	default:
		return m.onROCm
	}
}

// Enters tells whether the build gets into a scope.
func (b *Build) Enters(scope *Scope) Truth {
	if scope == nil {
		return Yes
	}
	t, ok := b.scopes[scope]
	if ok {
		return t
	}
	b.scopes[scope] = No // for now, so that a function's call of itself does not make it run
	switch t = b.Enters(scope.Parent); {
	case scope.AfterExit:
		t = t.and(b.getsPast(scope.Test))
	case scope.Test != nil:
		t = t.and(b.Holds(scope.Test))
	case scope.Function != "" && b.DefaultOptions:
		t = t.and(b.callsFunction(scope.Function))
	}
	b.scopes[scope] = t
	return t
}

// getsPast tells whether the build survives an exit, given the test under which it does. An exit that
// has nothing to do with the platform is passed: a script that stops on a missing argument is meant to be given one.
func (b *Build) getsPast(survives *Condition) Truth {
	t := b.withAnyOptions().Holds(survives)
	if t == Maybe || t == Doubtful && b.PassesExits {
		return Yes
	}
	return t
}

// callsFunction tells whether a function runs. One that this file never calls is taken to be
// called by another, unless its name ties it to NVIDIA or to some releases.
func (b *Build) callsFunction(function string) Truth {
	if len(b.readers[function]) == 0 {
		if name := NameOf(function); name.has(nvidiaWords...) || name.mayConcernRelease() {
			return Doubtful
		}
		return Yes
	}
	t := No
	for _, caller := range b.readers[function] {
		if t = t.or(b.Enters(caller.Scope)); t == Yes {
			break
		}
	}
	return t
}

// runs reports whether a statement is sure to run.
func (b *Build) runs(s *Statement) bool { return b.Enters(s.Scope) == Yes }
