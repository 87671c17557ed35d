package rewrite

import (
	"fmt"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// repairLaunches joins chevrons that a formatter split, which nvcc accepts and clang does not.
func (e *editor) repairLaunches() {
	launches, _ := e.Launches()
	for _, launch := range launches {
		if e.free(launch.Open.First) {
			e.join(launch.Open)
			e.join(launch.Close)
			e.spellOutSizes(launch)
		}
	}
}

// spellOutSizes turns a uint3 into the dim3 that a launch takes, which only CUDA does by itself.
func (e *editor) spellOutSizes(launch syntax.Launch) {
	if !e.Has("uint3") {
		return
	}
	for _, size := range e.Split(launch.Configuration()) {
		if d, ok := e.DeclarationOf(size.First); ok && size.Len() == 1 && e.Is(d.Type.Last, "uint3") {
			e.replace(size, fmt.Sprintf("dim3(%[1]s.x, %[1]s.y, %[1]s.z)", e.Text(size.First)))
			e.count("runtime", 0)
		}
	}
}

func (e *editor) join(chevrons token.Range) {
	joined := strings.Join(e.Texts(chevrons), "")
	if len(joined) == e.SpanOf(chevrons).End-e.SpanOf(chevrons).Start {
		return
	}
	// A comment or line break between them moves behind.
	for i := chevrons.First; i < chevrons.Last; i++ {
		if gap := e.Source.Slice(source.Span{Start: e.Span(i).End, End: e.Span(i + 1).Start}); strings.Trim(gap, " \t") != "" {
			joined += gap
		}
	}
	e.replace(chevrons, joined)
	e.count("runtime", 0)
}
