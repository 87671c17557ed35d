package transform

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/git"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/propose"
)

// followBuildFiles lets a check leave out the sources that were added for NVIDIA alone after the configuration was written.
//
// That the build files keep a source from ROCm counts for any. The rest of what init goes by counts only for a source that
// is newer than the configuration: if an older one comes to need CUTLASS, that is the very break to report.
func (c *checker) followBuildFiles(revision string) {
	configured := sync.OnceValue(func() *project.Tree {
		// Without git, or without that commit, no source is new.
		commit, _ := git.Output(context.Background(), c.Tree.Root, "log", "-1", "--format=%H", "--", project.ConfigName)
		if commit = strings.TrimSpace(commit); commit == "" {
			commit = revision
		}
		tree, _ := c.Tree.At(commit)
		return tree
	})
	isNew := func(source string) bool { return configured() != nil && !configured().Listing().Has(source) }
	c.job.FindUnbuilt = func(tree *project.Tree, failing []string) map[string]string {
		if slices.ContainsFunc(failing, isNew) {
			return propose.Unbuilt(tree, isNew)
		}
		return propose.Unbuilt(tree, nil)
	}
}
