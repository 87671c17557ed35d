package lint

import (
	"fmt"

	"github.com/hipshift/hipshift/transform/internal/source"
)

var nothingJudged = register(Rule{
	Page: source.Rule{
		Name:     "nothing-judged",
		Severity: source.Error,
		Summary:  "The project has GPU code, and the check judged none of it.",
		Why: `A check that reads no GPU code passes whatever is committed. Either no source reaches that code, or all of it hangs on macros whose values
are not known. The summary names the causes, and ` + "`hipshift init`" + ` works out the configuration. It is reported even with ` + "`--since`" + `,
but not by a check of some files.`,
		Bad: `#ifdef WITH_GPU
__global__ void clear(int *p) { *p = 0; }
#endif`,
		Good: `#define WITH_GPU // or in hipshift.toml: defines = ["WITH_GPU"]
#ifdef WITH_GPU
__global__ void clear(int *p) { *p = 0; }
#endif`,
	},
	Applies: OnlyInCheck,
	Cue:     onlyGPUCode,
	Check:   func(*Pass) {}, // no file shows it by itself
})

// NothingJudged returns the finding for a check that judged none of some GPU lines, at one of them.
func NothingJudged(place source.Place, lines int, help string) source.Finding {
	return source.Finding{
		Rule: &nothingJudged.Page, Severity: source.Error, Place: place, Cause: "project",
		Message: fmt.Sprintf("none of the project's GPU code was judged: not this line, nor %d more", lines-1), Help: help,
	}
}
