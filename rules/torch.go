package rules

import (
	_ "embed"
	"iter"
)

//go:embed data/torch.toml
var torchFile string

var builtinTorchNames = newBuiltin[TorchName](torchFile, "torch_names")

// TorchName is a name that a ROCm build of PyTorch has only with one version of its hipify.
type TorchName struct {
	Only      Converter `toml:"only"`
	Otherwise string    `toml:"otherwise"` // what the other version calls it
}

// TorchNames yields those names, in no fixed order.
func TorchNames() iter.Seq[string] { return table[TorchName]{builtin: builtinTorchNames}.keys() }

// LookUpTorch returns the entry of one of the [TorchNames].
func LookUpTorch(name string) (TorchName, bool) { return builtinTorchNames.get(name) }
