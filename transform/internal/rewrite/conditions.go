package rewrite

import (
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

const (
	platformMacro = "__HIP_PLATFORM_AMD__"
	archMacro     = "__CUDA_ARCH__"
)

// equivalentArchs are the NVIDIA generations whose plain C++ features, up to bfloat16, AMD GPUs have; newest first.
var equivalentArchs = []string{"800", "750", "700", "600", "520", "350", "200"}

// conditionEdits converts the tests of NVIDIA's macros. It needs no other file,
// since its result decides which files a build reads. The edits are sorted.
func conditionEdits(f *syntax.File, s *units.Summary, set *rules.Set, minimal bool) (edits []source.Edit) {
	for group, step := range s.Steps {
		if step.Op != preproc.If || s.MentionsROCm(group) || isBesideROCmGroup(f, s, group) || s.Suppressions.IsOff(f.Span(f.Directives[group].First).Start) {
			continue
		}
		tests, _ := s.Tests(group)
		compares := slices.ContainsFunc(tests, func(n int) bool { return comparesVersion(s.Steps[n].Condition) })
		for _, n := range tests {
			for i := f.Directives[n].First; i < f.Directives[n].Last; i++ {
				if f.Kind(i) != token.Identifier {
					continue
				}
				name, _ := set.Name(f.Text(i))
				if f.Is(i, "__NVCC__") && standsForGPUCompiler(f, s, set, n) {
					name.HIP = "__HIPCC__"
				}
				if name.HIP != "" && (name.Kind == rules.Guard || name.Kind == rules.VersionMacro && !compares) {
					edits = append(edits, source.Edit{Span: f.Span(i), Text: name.HIP})
				}
			}
		}
		if compares && !minimal {
			edits = append(edits, takeCurrentBranch(f, s, set, group)...)
		}
	}
	source.SortEdits(edits)
	return edits
}

// isBesideROCmGroup reports whether `#ifdef __CUDACC__ ... #endif` has a twin for HIP right before or after it.
func isBesideROCmGroup(f *syntax.File, s *units.Summary, group int) bool {
	end := group
	for end < len(s.Steps) && s.Steps[end].Op != preproc.Endif {
		end = int(s.Steps[end].Next)
	}
	forROCm := func(n int) bool {
		return slices.Equal(s.Steps[n].Condition[:min(1, len(s.Steps[n].Condition))], []string{"defined"}) && s.MentionsROCm(n) &&
			!slices.Contains(s.Steps[n].Condition, "||") && int(s.Steps[n].Next) < len(s.Steps) && s.Steps[s.Steps[n].Next].Op == preproc.Endif
	}
	return end+1 < len(s.Steps) && s.Steps[end+1].Op == preproc.If && f.Directives[end].Last+1 == f.Directives[end+1].First && forROCm(end+1) ||
		group > 0 && s.Steps[group-1].Op == preproc.Endif && f.Directives[group-1].Last+1 == f.Directives[group].First && forROCm(int(s.Steps[group-1].Group))
}

// standsForGPUCompiler reports whether a test of __NVCC__ guards ordinary CUDA, not something of nvcc's own.
func standsForGPUCompiler(f *syntax.File, s *units.Summary, set *rules.Set, step int) bool {
	group := s.Guarded(f.File, step)
	for n := int(s.Steps[step].Next); n < len(s.Steps) && s.Steps[n].Op != preproc.Endif; n = int(s.Steps[n].Next) {
		group.Last = s.Guarded(f.File, n).Last
	}
	return !lint.NeedsNVIDIA(f, set, group) && slices.ContainsFunc(f.Texts(group), func(word string) bool {
		name, _ := set.Name(word)
		header, _ := set.Header(strings.Trim(word, `<>"`))
		return slices.Contains(builtIns, word) || name.HIP != "" && name.HIP != word && name.Kind != rules.VersionMacro || header.HIP != ""
	})
}

// comparesVersion reports whether a condition uses the value of a version macro, not only its presence.
func comparesVersion(condition []string) bool {
	return slices.ContainsFunc(condition, lint.IsVersionMacro) &&
		slices.ContainsFunc(condition, func(word string) bool { return slices.Contains([]string{"<", ">", "<=", ">=", "==", "!="}, word) })
}

// testsToolkitAge reports whether a group asks for a version or a feature of CUDA, and not for a platform.
func testsToolkitAge(s *units.Summary, set *rules.Set, step int) bool {
	tests, _ := s.Tests(step)
	return !lint.WasRedirected(s, tests) && !s.MentionsROCm(step) && slices.ContainsFunc(tests, func(n int) bool {
		return slices.ContainsFunc(s.ConditionIn(n, true), func(word string) bool {
			name, known := set.Name(word)
			return known && name.Kind != rules.Guard
		})
	})
}

// takeCurrentBranch sends ROCm where a current NVIDIA build goes, if that branch can be converted.
// The conditions stay in place, and keep their meaning on NVIDIA.
func takeCurrentBranch(f *syntax.File, s *units.Summary, set *rules.Set, group int) (edits []source.Edit) {
	device, host := maps.Clone(lint.CurrentCUDA), maps.Clone(lint.CurrentCUDA)
	host[archMacro] = ""
	taken, sure := lint.Versions{}.Pick(s, group, false)
	wanted, converts := taken, false
	for _, arch := range equivalentArchs {
		if device[archMacro] = arch; sure {
			wanted, sure = device.Pick(s, group, false)
			if converts = wanted < 0 || !lint.NeedsNVIDIA(f, set, s.Guarded(f.File, wanted)); converts {
				break
			}
		}
	}
	if !sure || !converts || wanted == taken {
		return nil
	}
	tests, _ := s.Tests(group)
	for _, n := range tests {
		truth := func(v lint.Versions) preproc.Truth {
			result, _ := preproc.Evaluate(s.Steps[n].Condition, v) // an error is Unknown
			return result
		}
		if wanted >= 0 && n > wanted || truth(device) == truth(lint.Versions{}) {
			continue
		}
		macro := "__HIP_DEVICE_COMPILE__"
		if truth(host) == truth(device) {
			macro = platformMacro
		}
		directive := f.Directives[n]
		if directive.Name != "if" && directive.Name != "elif" {
			return nil
		}
		before, after := "defined("+macro+") || ", ""
		if truth(device) == preproc.False {
			before = "!defined(" + macro + ") && "
		}
		if f.Find(directive.Operands(), "&&", "||", "?") >= 0 {
			before, after = before+"(", ")"
		}
		span := f.SpanOf(directive.Operands())
		if f.Span(directive.First+1).End == span.Start { // #if(...)
			before = " " + before
		}
		edits = append(edits, source.Insert(span.Start, before), source.Insert(span.End, after))
	}
	return edits
}

func (e *editor) convertConditions() {
	if e.Node.Converted == nil {
		return // the first reading found none
	}
	for _, edit := range conditionEdits(e.File, e.Node.Summary, e.Rules, e.Minimal) {
		i, inserted := e.IndexAt(edit.Start), edit.Start == edit.End
		if edit.Text == ")" {
			i = e.IndexAt(edit.Start - 1)
		}
		directive, _ := e.DirectiveOf(i)
		if !e.free(directive.First) || edit.Text == "" {
			continue
		}
		e.Edits = append(e.Edits, edit)
		if !inserted {
			e.claimed[i] = true
			e.count("runtime", 0)
		} else if edit.Text != ")" {
			e.Report(lint.CUDAVersionTest, directive.Operands(),
				"this tests an NVIDIA version, so ROCm was sent to the newest branch that converts, up to CUDA 12 and compute capability 8.0",
				"check that this branch suits AMD GPUs").Branch = e.Node.Steps[e.Node.Steps[e.DirectivesBefore(i)].Group].In
		}
	}
}
