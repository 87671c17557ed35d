package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/token"
)

func (e *editor) renameNames() {
	for _, m := range e.Mentions() {
		if m.HIP != "" && m.HIP != m.Key && e.free(m.At) {
			e.rename(m)
		}
	}
	e.renameTestedMacros()
	for i := range e.Uses(vectorTypes...) {
		e.dropTag(i)
	}
	for i := range e.Uses(lint.NeedlessQualifiers...) {
		if directive, inside := e.DirectiveOf(i); e.mine(i) && (!inside || i != directive.First+2) {
			e.remove(i)
			e.count("runtime", 0)
		}
	}
	if e.TorchV1 {
		e.renameTorchV1()
	}
}

func (e *editor) rename(m lint.Mention) {
	if m.Kind == rules.VersionMacro {
		if m.Key == archMacro {
			return
		}
		e.Report(lint.CUDAVersionTest, lint.At(m.At), m.Key+" became HIP_VERSION, which is numbered differently: 6.4 is 60400000 and more",
			"check any arithmetic on it")
	}
	at, hip := lint.At(m.At), m.HIP
	if qualifier, _, qualified := strings.Cut(m.Key, "::"); qualified {
		if tail, same := strings.CutPrefix(hip, qualifier+"::"); same {
			hip = tail
		} else if at.First -= 2; !e.free(at.First) {
			return
		}
	}
	e.reportCollision(m)
	e.replace(at, hip)
	e.count(m.Library, m.Since)
	if m.Typedef {
		e.dropTag(m.At)
	}
}

// reportCollision speaks up if the project already uses the HIP name for something of its own.
// In a ROCm branch, that is a stand-in for an old release.
func (e *editor) reportCollision(m lint.Mention) {
	if e.sharedNames[m.HIP] && e.DeclaredAt(m.At, m.HIP) {
		e.Report(lint.MergedNames, lint.At(m.At), m.Key+" becomes "+m.HIP+", which the project declares itself", "rename the project's "+m.HIP).Cause = m.HIP
	}
}

// dropTag removes `struct` or `enum` before a name that is only a typedef in HIP.
func (e *editor) dropTag(i int) {
	if e.IsTagOfUse(i-1) && e.free(i-1) && !e.declaresOwn(e.Text(i)) {
		e.remove(i - 1)
	}
}

// declaresOwn reports whether the project has a type of this name, such as a float3 for builds without a GPU.
func (e *editor) declaresOwn(name string) bool {
	return e.AnyUse(name, "defines a struct", func(i int) bool { return e.Is(i+1, "{") && e.Is(i-1, "struct") })
}

// renameTestedMacros converts names in #ifdef and #undef, which conditionEdits leaves to this pass.
func (e *editor) renameTestedMacros() {
	for n, step := range e.Node.Steps {
		if step.Condition == nil && step.Op != preproc.Undef {
			continue
		}
		for i := e.Directives[n].First; i < e.Directives[n].Last; i++ {
			if e.Kind(i) != token.Identifier {
				continue
			}
			name, _ := e.Rules.Name(e.Text(i))
			if name.HIP != "" && name.HIP != e.Text(i) && name.Kind != rules.Guard && name.Kind != rules.VersionMacro && name.Kind != rules.Namespace && e.free(i) && !e.IsOwn(i) {
				e.replace(lint.At(i), name.HIP)
			}
		}
	}
}
