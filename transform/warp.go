package transform

import (
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/rewrite"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// chooseWarp returns the warp width for a project whose headers are all in a graph, and the reason.
func (w *workspace) chooseWarp(graph *units.Graph) (project.Warp, string) {
	if w.config.Warp != "" {
		return w.config.Warp, "it was asked for"
	}
	picking := graph.Where(func(file *units.File) bool {
		return file.Traits&rewrite.PicksWarpWidth != 0 && file.Language != project.HIPSource
	})
	// One program's choice must not decide for the others in a tree of several.
	alone := len(graph.Where(func(file *units.File) bool {
		return file.Traits&rewrite.HasWarpCode != 0 && file.Traits&rewrite.PicksWarpWidth == 0
	})) == 0
	for _, file := range picking {
		if file.Language == project.Header || alone {
			return project.WarpNative, w.display(file.Path) + " picks a width of its own for ROCm"
		}
	}
	return project.Warp32, "no header picks a width of its own for ROCm"
}
