package pipeline

import (
	"fmt"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// noteSparseCheckout says what a check could not read because git keeps it off the disk.
func (r *run) noteSparseCheckout(walks *confirm.Walks) {
	absent := slices.DeleteFunc(r.Code(r.Sparse), r.IsLeftOut)
	if len(absent) == 0 {
		return
	}
	restored := map[string]*string{}
	for _, path := range absent {
		restored[path] = new(string)
	}
	resolver := r.With(r.Tree.With(restored)).Resolver(r.Compilations)
	var included []string
	for _, file := range r.Graph.Files {
		if _, reached := walks.Reached(file); !reached {
			continue
		}
		for _, edge := range file.Includes {
			if found := resolver.Resolve(file.Path, edge.Include).Path; restored[found] != nil {
				included = append(included, found)
			}
		}
	}
	if included = slices.Compact(slices.Sorted(slices.Values(included))); len(included) > 0 {
		r.note("The sparse checkout lacks %s, which the checked code includes, so findings may be missing or false. `git sparse-checkout add` brings it.", r.firstAndCount(included))
	}
	sources := slices.DeleteFunc(absent, func(path string) bool { return !project.LanguageOf(path).IsSource() || !r.mayBeChosen(path) })
	if len(sources) > 0 {
		r.note("Not checked, since the sparse checkout lacks it: %s.", r.firstAndCount(sources))
	}
}

func (r *run) note(format string, arguments ...any) {
	r.Counts.Notes = append(r.Counts.Notes, fmt.Sprintf(format, arguments...))
}

func (r *run) firstAndCount(paths []string) string {
	if len(paths) == 1 {
		return r.Display(paths[0])
	}
	return fmt.Sprintf("%s (and %d more)", r.Display(paths[0]), len(paths)-1)
}
