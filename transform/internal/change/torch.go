package change

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// renameTorchV1 renames PyTorch's own classes, whose ROCm names differed up to 2.10.
// They are what the old hipify changes and the current one does not.
func (p *planner) renameTorchV1() {
	current := map[int]bool{}
	for _, edit := range hipifymap.New(rules.Torch).Edits(p.file) {
		current[edit.Start] = true
	}
	for _, edit := range hipifymap.New(rules.TorchV1).Edits(p.file) {
		i := p.IndexAt(edit.Start)
		if _, toolkit := p.Rules().Name(p.Text(i)); !current[edit.Start] && !toolkit && p.Kind(i) == token.Identifier && p.mayChange(i) {
			p.add(token.At(i), Rename{edit.Text})
			p.count("torch", 0)
		}
	}
}
