package transform

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/buildfile"
	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/pipeline"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// concerned returns the findings that the files of the focus cause or suffer.
//
// A file plainly has to do with what is in it, in what it includes, and under the macros that it defines.
// But an edit may also have taken something out, and the file then shows nothing of it. So each finding is a suspect
// that some earlier text of the file could have prevented. Where git has that text, only the new ones count.
func (c *checker) concerned(sinceFollows bool) ([]confirm.Finding, error) {
	all := c.outcome.Findings
	if c.job.Focus == nil {
		return all, nil
	}
	reach := newReach(c.outcome, c.job.Focus)
	reach.decidesConfig = c.ConfigIsProposed() || (c.MayPropose() || c.Config.FollowBuildFiles) && slices.ContainsFunc(c.Paths, buildfile.Matches)
	// A hook is never told of a deletion, and nothing shows what a deleted file had to do with.
	deletesCode := slices.ContainsFunc(c.job.Deleted, func(file string) bool { return !buildfile.Matches(file) })
	suspects := slices.DeleteFunc(slices.Clone(all), func(f confirm.Finding) bool {
		return reach.isPlain(f) || len(c.Paths) == 0 || !reach.mayCause(f) && !deletesCode
	})
	if len(suspects) > 0 && !sinceFollows {
		var err error
		if suspects, err = c.withoutOld(suspects, reach); err != nil {
			return nil, err
		}
	}
	isSuspect := map[spot]bool{}
	for _, f := range suspects {
		isSuspect[spotOf(f)] = true
	}
	return pipeline.KeepWithFolds(all, func(f confirm.Finding) bool { return reach.isPlain(f) || isSuspect[spotOf(f)] }), nil
}

// spot is a finding, as far as it stays the same while its file does.
type spot struct {
	path     string
	offset   int
	rule     *source.Rule
	severity source.Severity
}

func spotOf(f confirm.Finding) spot { return spot{f.Path, f.Span.Start, f.Rule, f.Severity} }

// withoutOld takes out the suspects that HEAD has too, unless a file whose edit git does not show may have caused them.
func (c *checker) withoutOld(suspects []confirm.Finding, reach *reach) ([]confirm.Finding, error) {
	head, gitError := c.before()
	showsEdits := gitError == nil && !slices.ContainsFunc(c.outcome.Graph.Files, func(file *units.File) bool {
		return c.job.Focus.Has(file.Path) && !head.Overlays(file.Path)
	})
	if reach.decidesConfig && showsEdits {
		showsEdits = !slices.ContainsFunc(c.Paths, func(file string) bool { return !head.Overlays(file) })
	}
	stays := func(f confirm.Finding) bool { return !showsEdits && reach.mayCause(f) }
	open := slices.DeleteFunc(slices.Clone(suspects), stays)
	if len(open) == 0 || gitError != nil {
		return suspects, nil //nolint:nilerr // outside a repository, all suspects count
	}
	old, err := c.findingsIn(head, pipeline.Condense(open), nil)
	spots, moved := map[spot]bool{}, map[place]int{}
	for _, f := range old {
		spots[spotOf(f)] = true
		moved[place{f.Path, identity(f.Finding)}]++
	}
	return slices.DeleteFunc(suspects, func(f confirm.Finding) bool {
		if head.Overlays(f.Path) {
			return !stays(f) && take(moved, place{f.Path, identity(f.Finding)})
		}
		return !stays(f) && spots[spotOf(f)]
	}), err
}
