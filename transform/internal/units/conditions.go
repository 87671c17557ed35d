package units

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// SetConverted records what a converter's sorted edits make of the conditions.
func (s *Summary) SetConverted(f *token.File, edits []source.Edit) {
	for n, directive := range f.Directives {
		span := f.SpanOf(directive.Range)
		for len(edits) > 0 && edits[0].Start < span.Start {
			edits = edits[1:]
		}
		inside := 0
		for inside < len(edits) && edits[inside].End <= span.End {
			inside++
		}
		if inside > 0 && s.Steps[n].Condition != nil {
			if s.Converted == nil {
				s.Converted = map[int][]string{}
			}
			s.Converted[n] = preproc.EditedCondition(f, directive, edits[:inside])
		}
	}
}

// ConditionIn returns the condition of a step as a build reads it.
func (s *Summary) ConditionIn(step int, converted bool) []string {
	if changed, ok := s.Converted[step]; ok && converted {
		return changed
	}
	return s.Steps[step].Condition
}

// TestsCUDAMacro reports whether a condition names something that a converter may rename.
func (s *Summary) TestsCUDAMacro() bool {
	return slices.ContainsFunc(s.Steps, func(step preproc.Step) bool {
		return slices.ContainsFunc(step.Condition, func(word string) bool {
			return strings.Contains(word, "CU") || strings.Contains(word, "cu") || strings.Contains(word, "NV")
		})
	})
}

// MentionsROCm reports whether any condition of a step's group tests a ROCm macro.
func (s *Summary) MentionsROCm(step int) bool { return s.rocmGroups()[s.Steps[step].Group] }

func (s *Summary) findROCmGroups() map[int32]bool {
	groups := map[int32]bool{}
	for _, step := range s.Steps {
		if slices.ContainsFunc(step.Condition, speaksOfROCm) {
			groups[step.Group] = true
		}
	}
	return groups
}

// speaksOfROCm also takes a project's own switches, such as WITH_ROCM and MY_USE_HIP.
func speaksOfROCm(word string) bool {
	return strings.Contains(word, "ROCM") || strings.Contains(word, "HIP") && slices.Contains(strings.Split(word, "_"), "HIP") || IsROCmMacro(word)
}
