package pipeline

import (
	"maps"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// findUnbuilt returns the sources that no ROCm build compiles although the configuration has them, each with the evidence.
// Only an error is worth the search.
func (r *run) findUnbuilt() map[string]string {
	var failing []string
	for _, finding := range r.Findings {
		if finding.File != nil && finding.Severity == source.Error && len(finding.Chain) > 0 {
			failing = append(failing, finding.Chain[0].Path)
		}
	}
	if r.FindUnbuilt == nil || len(failing) == 0 {
		return nil
	}
	all, unbuilt := r.FindUnbuilt(r.Tree, failing), map[string]string{}
	for _, root := range r.program.Roots {
		if why := all[root.File.Path]; why != "" {
			unbuilt[root.File.Path] = why
		}
	}
	return unbuilt
}

// runWithout checks again, as if cuda_only had some more sources.
func (r *run) runWithout(unbuilt map[string]string) (*Outcome, error) {
	w, job := *r.Workspace, r.Job
	w.Unbuilt, job.FindUnbuilt, job.Earlier, job.Summaries = unbuilt, nil, nil, r.Graph
	outcome, err := Run(&w, job)
	if err == nil {
		paths := slices.Sorted(maps.Keys(unbuilt))
		r.note("Taken for sources that ROCm does not build, since %s: %s. If so, add them to cuda_only.", unbuilt[paths[0]], r.firstAndCount(paths))
		outcome.Counts.Notes = r.Counts.Notes
	}
	return outcome, err
}
