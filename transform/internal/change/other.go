package change

import (
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// ByTable returns what another converter does to a file, right or wrong.
func ByTable(f *token.File, table *hipifymap.Table) *Plan {
	plan := newPlan(f)
	for _, edit := range table.Edits(f) {
		plan.add(token.At(f.IndexAt(edit.Start)), Substitute{edit.Text})
	}
	return plan
}
