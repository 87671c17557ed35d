package lint

import (
	"iter"
	"slices"

	"github.com/hipshift/hipshift/rules"
)

// missingTorchNames yields the uses of PyTorch's names that its ROCm headers lack with a version of hipify,
// if the project builds with that version and its table leaves them as they are.
func (p *Pass) missingTorchNames(version rules.Converter) iter.Seq2[int, rules.TorchName] {
	return func(yield func(int, rules.TorchName) bool) {
		if p.Workspace().Converter != version {
			return
		}
		for _, word := range p.Node.Notable {
			name, ok := rules.LookUpTorch(word)
			if !ok || name.Only == version {
				continue
			}
			for i := range p.Uses(word) {
				if p.Changes.Untouched(i) && p.meansTorch(i) && !yield(i, name) {
					return
				}
			}
		}
	}
}

func (p *Pass) meansTorch(i int) bool {
	if p.Qualifier(i) == "" {
		return p.MeansToolkit(i)
	}
	return p.InCode(i) && slices.Contains([]string{"cuda", "hip"}, p.Qualifier(i)) && slices.Contains([]string{"at", "c10", "torch"}, p.Qualifier(i-2))
}
