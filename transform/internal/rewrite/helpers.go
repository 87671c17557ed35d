package rewrite

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// locationCalls take a device number up to CUDA 12 and a cudaMemLocation from 13 on; the helpers take either.
var locationCalls = map[string]string{
	"cudaMemAdvise":        "hipshift::mem_advise",
	"cudaMemPrefetchAsync": "hipshift::mem_prefetch_async",
}

// callHelpers points what HIP lacks, but can express exactly, at the generated header.
func (e *editor) callHelpers() {
	if e.Minimal {
		return
	}
	for _, word := range e.Node.Notable {
		if helper, ok := compat.Replacement(word); ok && !e.Rules.Overrides(word) {
			for i := range e.Uses(word) {
				if e.mine(i) && e.mayCall(i, helper) {
					e.useHelper(i, helper.Name, "device")
				} else if helper.Warp && e.free(i) && e.Shared(i) && e.Is(i+1, "(") && e.isOverloaded(i) {
					e.Report(lint.MergedNames, lint.At(i), "the project overloads "+word+", so its calls are left on the hardware's warp width",
						"give the overload another name, and convert again").Cause = word
				}
			}
		}
	}
	for _, m := range e.Mentions() {
		if helper := compat.StandIn(m.Key); helper != "" && e.free(m.At) && (m.HIP == "" || !m.Includes(e.Matrix.Oldest)) {
			e.useHelper(m.At, helper, m.Library)
		}
		if helper := locationCalls[m.Key]; helper != "" && e.free(m.At) && e.Has("cudaMemLocation") {
			e.useHelper(m.At, helper, m.Library)
		}
	}
}

// isOverloaded reports whether the name at i is that of a global function of the project's.
func (e *editor) isOverloaded(i int) bool {
	return !e.IsMember(i) && e.Qualifier(i) == "" && e.HasOverload(e.Text(i))
}

func (e *editor) mayCall(i int, helper compat.Helper) bool {
	switch {
	case helper.Warp && !e.Shared(i):
		return false // written for AMD's own width
	case lint.IsEverydayName(e.Text(i)):
		return e.Is(i+1, "(") && (e.usesCUDA[e.Node.ID] || e.SpaceOf(i) != syntax.Host)
	}
	return true
}

func (e *editor) useHelper(i int, name string, library rules.Library) {
	e.replace(lint.At(i), e.helper(i, name))
	e.count(library, 0)
}
