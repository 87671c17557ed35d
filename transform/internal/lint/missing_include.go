package lint

import (
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "missing-include",
		Severity: source.Error,
		Summary:  "The ROCm build includes a project file that was just deleted or renamed.",
		Why: `Whoever moves a header mends the includes that their own build reads, and misses those in .hip files and
ROCm branches. This rule knows the files that git's HEAD, or the revision of --since, has and the work tree lacks.
Other includes that are not found give no finding, as they may be generated or belong to a library.`,
		Bad: `// after git mv sizes.h shapes.h
#include "sizes.h"`,
		Good: `// after git mv sizes.h shapes.h
#include "shapes.h"`,
	},
	Applies: OnlyInCheck,
	Cue:     onlyGPUCode,
	Check:   checkMissingIncludes,
})

func checkMissingIncludes(p *Pass) {
	for _, edge := range p.Node.Includes {
		if edge.Deleted != "" {
			p.Report(token.At(p.IncludeToken(edge)), p.Workspace().Display(edge.Deleted)+" was deleted or renamed, but the ROCm build still includes it",
				"include the file that took its place, or remove the include")
		}
	}
}
