package units

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
)

// DeclarationKey returns how a [project.History] names a declaration, given the words of its type and value.
func DeclarationKey(name string, words []string) string { return name + " " + strings.Join(words, "") }

// recallDeclarations takes HIP's words out of the declarations into which an earlier run put them.
// With those words they would pass for aliases, which hide a name of the toolkit from more files.
func (s *Summary) recallDeclarations(history project.History) {
	if len(history.NoAliases) == 0 {
		return
	}
	for n := range s.Declared {
		if d := &s.Declared[n]; slices.Contains(history.NoAliases, DeclarationKey(d.Name, slices.Concat(d.TypeWords, d.ValueWords))) {
			d.TypeWords, d.ValueWords = slices.DeleteFunc(d.TypeWords, LooksLikeHIP), slices.DeleteFunc(d.ValueWords, LooksLikeHIP)
		}
	}
}

// recallConditions takes the conditions that an earlier run converted, each with what it was.
// Without them, a branch under __HIPCC__ that was under __CUDACC__ would look written for ROCm alone.
func (f *File) recallConditions() {
	if len(f.History.Conditions) == 0 {
		return
	}
	f.original = map[int][]string{}
	for condition, steps := range f.stepsByCondition(func(step int) []string { return f.Steps[step].Condition }) {
		pasts := f.History.Conditions[condition]
		if len(pasts) == 1 {
			pasts = slices.Repeat(pasts, len(steps))
		}
		if len(pasts) != len(steps) {
			continue // the file was edited since, or is not converted yet
		}
		for n, past := range pasts {
			if past != "" {
				f.original[steps[n]] = strings.Fields(past)
			}
		}
	}
}

func (f *File) stepsByCondition(conditionOf func(step int) []string) map[string][]int {
	steps := map[string][]int{}
	for n := range f.Steps {
		if f.Steps[n].Condition != nil {
			condition := strings.Join(conditionOf(n), " ")
			steps[condition] = append(steps[condition], n)
		}
	}
	return steps
}

// ConvertedConditions returns them for a [project.History], given those that this run changes, by step.
func (f *File) ConvertedConditions(changed map[int][]string) map[string][]string {
	if len(changed)+len(f.original) == 0 {
		return nil
	}
	after := func(step int) []string {
		if condition, ok := changed[step]; ok {
			return condition
		}
		return f.Steps[step].Condition
	}
	conditions := map[string][]string{}
	for condition, steps := range f.stepsByCondition(after) {
		pasts := make([]string, len(steps))
		for n, step := range steps {
			if changed[step] != nil || f.original[step] != nil {
				pasts[n] = strings.Join(f.conditionOnNVIDIA(step), " ")
			}
		}
		if !slices.ContainsFunc(pasts, func(past string) bool { return past != pasts[0] }) {
			pasts = pasts[:1]
		}
		if len(pasts) > 1 || pasts[0] != "" {
			conditions[condition] = pasts
		}
	}
	return conditions
}

// WasCUDA reports whether a .hip file is what an earlier run made of a .cu file. If that run
// left no record, only an include of the generated header shows it.
func (f *File) WasCUDA() bool {
	return f.Language == project.HIPSource && (f.History.Renamed || len(f.Parts) > 0)
}
