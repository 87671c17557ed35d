package eval

import (
	"slices"
	"strings"
)

// This file has what a situation may take for granted, although no test settles it.

// enter takes a scope, and those around it, to run.
func (b *Build) enter(scope *Scope) {
	for ; scope != nil && b.scopes[scope] != Yes; scope = scope.Parent {
		b.scopes[scope] = Yes
	}
}

func (b *Build) enterROCmCode() {
	for _, s := range b.Statements {
		if b.RunsOnlyOnROCm(s.Scope) {
			b.enter(s.Scope)
		}
	}
}

// enterBlocksThatTestForROCm goes by what their author expects: nobody asks for the platform where only one can be.
func (b *Build) enterBlocksThatTestForROCm() {
	onROCm := b.In(Situation{OnROCm: true})
	for _, chain := range b.Chains {
		if b.choosesROCm(chain) && onROCm.Enters(chain.Scope) != No {
			b.enter(chain.Scope)
		}
	}
}

// choosesROCm reports whether a chain has a test that tells ROCm from all other platforms.
func (s *Script) choosesROCm(chain *Chain) bool {
	onROCm, elsewhere := s.In(Situation{OnROCm: true}), s.In(Situation{})
	return slices.ContainsFunc(chain.Branches, func(branch *Branch) bool {
		here, there := onROCm.Holds(branch.Test), elsewhere.Holds(branch.Test)
		return here == Yes && there == No || here == No && there == Yes
	})
}

// enterExtensions takes each of PyTorch's extensions to be built, unless a test around it may have to do with the GPU.
func (b *Build) enterExtensions() {
	before := b.newBuild(b.Situation)
	for _, s := range slices.Concat(b.writers["extra_compile_args"], b.writers["extra_cuda_cflags"]) {
		if s.Keyed && before.Enters(s.Scope) == Maybe {
			b.enter(s.Scope)
		}
	}
}

// passToolkitTests takes CUDA_HOME to be set, where it is tested before a branch for ROCm.
func (b *Build) passToolkitTests() {
	onROCm, elsewhere, seen := b.In(Situation{OnROCm: true}), b.In(Situation{}), map[*Condition]bool{}
	var pass func(*Condition)
	pass = func(c *Condition) {
		if c.Operator == IsSet && slices.Equal(NameOf(c.Left.Text), Name{"cuda", "home"}) {
			b.tests[c] = Yes
		}
		if !seen[c] {
			seen[c] = true
			for _, part := range c.Parts {
				pass(part)
			}
		}
	}
	for _, chain := range b.Chains {
		forROCm := slices.IndexFunc(chain.Branches, func(branch *Branch) bool {
			return elsewhere.Holds(branch.Test) == No && onROCm.Holds(branch.Test) != No
		})
		for _, branch := range chain.Branches[:max(0, forROCm)] {
			pass(branch.Test)
		}
	}
}

// IsKnownToBeCalled reports whether the file shows that the function around a scope, if any, is meant to run on ROCm:
// it tests for ROCm, or the file calls it from such a function or from outside any.
func (b *Build) IsKnownToBeCalled(scope *Scope) bool {
	if b.called == nil {
		b.called, b.callers = map[*Scope]bool{}, map[string][]int{}
		for _, c := range b.calls {
			name := strings.TrimPrefix(c.name, "self.")
			b.callers[name] = append(b.callers[name], c.start)
		}
		for _, chain := range b.Chains {
			if b.choosesROCm(chain) {
				b.called[chain.Scope.Unit] = true
			}
		}
	}
	unit := scope.Unit
	if _, known := b.called[unit]; !known && unit.Function != "" {
		b.called[unit] = false // for now, so that a function's call of itself does not count
		b.called[unit] = slices.ContainsFunc(b.callers[unit.Function], func(at int) bool {
			caller := b.SpotAt(at).Scope
			return b.Enters(caller) == Yes && b.IsKnownToBeCalled(caller)
		})
	}
	return unit.Function == "" || b.called[unit]
}
