package dropin

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/hipshift/hipshift/transform/hipify"
)

// statistics is what -print-stats reports, of one file or of all.
type statistics struct {
	lines, warnings int
	renames         map[hipify.Rename]int
}

func newStatistics(content []byte, renames map[hipify.Rename]int) statistics {
	return statistics{lines: bytes.Count(content, []byte("\n")), renames: renames}
}

func (s *statistics) add(other statistics) {
	s.lines += other.lines
	s.warnings += other.warnings
	for rename, count := range other.renames {
		s.renames[rename] += count
	}
}

// print keeps hipify-perl's layout, which scripts parse.
func (s *statistics) print(w io.Writer, file string) {
	total := 0
	for _, count := range s.renames {
		total += count
	}
	fmt.Fprintf(w, `
[HIPIFY] info: file '%s' statistics:
  CONVERTED refs count: %d
  TOTAL lines of code: %d
  WARNINGS: %d
[HIPIFY] info: CONVERTED refs by names:
`, file, total, s.lines, s.warnings)
	for _, rename := range slices.SortedFunc(maps.Keys(s.renames), func(a, b hipify.Rename) int { return cmp.Compare(a.From, b.From) }) {
		fmt.Fprintf(w, "  %s => %s: %d\n", rename.From, rename.To, s.renames[rename])
	}
}
