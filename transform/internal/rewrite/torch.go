package rewrite

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// renameTorchV1 renames PyTorch's own classes, whose ROCm names differed up to 2.10.
// They are what the old hipify changes and the current one does not.
func (e *editor) renameTorchV1() {
	current := map[int]bool{}
	for _, edit := range hipifymap.New(rules.Torch).Edits(e.File.File) {
		current[edit.Start] = true
	}
	for _, edit := range hipifymap.New(rules.TorchV1).Edits(e.File.File) {
		i := e.IndexAt(edit.Start)
		if _, toolkit := e.Rules.Name(e.Text(i)); !current[edit.Start] && !toolkit && e.Kind(i) == token.Identifier && e.free(i) {
			e.replace(lint.At(i), edit.Text)
			e.count("torch", 0)
		}
	}
}
