package transform

import (
	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/rewrite"
)

// chooseWarp returns the warp width for a project whose headers are all in a graph, and the reason.
func (w *workspace) chooseWarp(graph *build.Graph) (project.Warp, string) {
	if w.config.Warp != "" {
		return w.config.Warp, "it was asked for"
	}
	for _, file := range graph.Files {
		if file.Traits&rewrite.PicksWarpWidth != 0 && file.Language != project.HIPSource {
			return project.WarpNative, w.display(file.Path) + " picks a width of its own for ROCm"
		}
	}
	return project.Warp32, "no header picks a width of its own for ROCm"
}
