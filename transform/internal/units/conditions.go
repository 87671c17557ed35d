package units

import (
	"iter"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// IsConverted reports whether this run or an earlier one changes the condition of a step.
func (f *File) IsConverted(step int) bool { return f.Converted[step] != nil || f.original[step] != nil }

// IsUnderROCmTest reports whether a condition around a branch speaks of ROCm, by its author's choice.
func (f *File) IsUnderROCmTest(branch preproc.Branch) bool {
	for step := range f.Around(branch) {
		if tests, _ := f.Tests(step); f.MentionsROCm(step) && !slices.ContainsFunc(tests, f.IsConverted) {
			return true
		}
	}
	return false
}

func (f *File) differsByPlatform(step int, state State) bool {
	return state != Raw && f.Converted[step] != nil || f.original[step] != nil
}

func (f *File) conditionOnNVIDIA(step int) []string {
	if original := f.original[step]; original != nil {
		return original
	}
	return f.Steps[step].Condition
}

// Opener returns the step that opens a branch of code, or -1 for the whole file.
func (s *Summary) Opener(branch preproc.Branch) int { return s.openers()[branch] }

// Around yields the steps that open the branches around one, from the inside out.
func (s *Summary) Around(branch preproc.Branch) iter.Seq[int] {
	return func(yield func(int) bool) {
		for step := s.Opener(branch); step >= 0 && yield(step); {
			step = s.Opener(s.Steps[s.Steps[step].Group].In)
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
