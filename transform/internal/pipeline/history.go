package pipeline

import (
	"maps"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// historyAfter returns what a plan erases from a file, with what earlier runs did.
func historyAfter(f *analysis.File, plan *change.Plan) project.History {
	history := f.Node.History
	conditions := plan.ConditionsAfter(f.Node.Summary)
	// A test of any name but a guard or a version means the same in either spelling.
	maps.DeleteFunc(conditions, func(step int, _ []string) bool { return f.Node.Converted[step] == nil })
	history.Conditions = f.Node.ConvertedConditions(conditions)
	history.OwnGroups = history.OwnGroups || slices.ContainsFunc(f.Node.Includes, func(edge units.Edge) bool {
		return analysis.IsGroupExtra(edge.Name) && plan.IncludeAfter(edge) != edge.Name
	})
	history.NoAliases = slices.Compact(slices.Sorted(slices.Values(slices.Concat(history.NoAliases, seemingAliases(f, plan)))))
	return history
}

// seemingAliases returns the project's declarations of toolkit names that keep their name, and gain their first word of HIP's.
func seemingAliases(f *analysis.File, plan *change.Plan) (keys []string) {
	for _, d := range f.Node.Declared {
		if _, known := f.Rules().Name(d.Name); !known || d.IsLocal() || !plan.Untouched(d.At) {
			continue
		}
		var before, after []string
		for _, part := range []token.Range{d.Type, d.Value} {
			for i := part.First; i <= part.Last; i++ {
				word, _ := plan.After(i)
				before, after = append(before, f.Text(i)), append(after, word)
			}
		}
		if !slices.ContainsFunc(before, units.LooksLikeHIP) && slices.ContainsFunc(after, units.LooksLikeHIP) && len(after) == len(d.TypeWords)+len(d.ValueWords) {
			keys = append(keys, units.DeclarationKey(d.Name, after))
		}
	}
	return keys
}
