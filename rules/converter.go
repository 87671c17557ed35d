package rules

import "iter"

// Converter is the tool that a project's ROCm build runs on its sources first.
type Converter string

// The converters that hipshift can model.
const (
	Hipshift    Converter = "hipshift"
	Torch       Converter = "torch"    // PyTorch's hipify from 2.11 on
	TorchV1     Converter = "torch-v1" // PyTorch's hipify up to 2.10
	Perl        Converter = "perl"     // hipify-perl
	NoConverter Converter = "none"
)

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Converter) UnmarshalText(text []byte) error {
	return oneOf(c, text, "converter", Hipshift, Torch, TorchV1, Perl, NoConverter)
}

// IsTorch reports whether c is a version of PyTorch's hipify.
func (c Converter) IsTorch() bool { return c == Torch || c == TorchV1 }

// Replacement returns what the newest c turns key into, right or wrong. A key is a name, a qualified
// name, a header's path, or a path with its context, such as `include <cuda.h`.
func (c Converter) Replacement(key string) (string, bool) {
	replacements, _ := builtinConverters.get(key)
	replacement, ok := replacements[c]
	return replacement, ok
}

// ConverterKeys yields every key that some converter replaces, in no fixed order.
func ConverterKeys() iter.Seq[string] {
	return table[map[Converter]string]{builtin: builtinConverters}.keys()
}

// EarlierPerl is what hipify-perl did with a key in the releases before some change.
type EarlierPerl struct {
	Before      Version `toml:"before"`
	Replacement *string `toml:"perl"` // nil if it left the key as it was
}

var builtinEarlierPerl = newBuiltin[EarlierPerl](convertersFile, "earlier_perl")

// PerlReplacement is [Converter.Replacement] for the hipify-perl of one release.
func PerlReplacement(key string, release Version) (string, bool) {
	earlier, changed := builtinEarlierPerl.get(key)
	switch {
	case !changed || release >= earlier.Before:
		return Perl.Replacement(key)
	case earlier.Replacement == nil:
		return "", false
	}
	return *earlier.Replacement, true
}
