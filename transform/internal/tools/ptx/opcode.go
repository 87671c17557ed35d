package ptx

import (
	"math"
	"slices"
	"strings"
)

// kind is one of PTX's types.
type kind struct {
	Format // of one element
	count  int
	signed bool
}

var kinds = map[string]kind{
	"pred": {Format{Bits: 1}, 1, false}, "s16x2": {Format{Bits: 16}, 2, true}, "u16x2": {Format{Bits: 16}, 2, false},
	"b8": {Format{Bits: 8}, 1, false}, "u8": {Format{Bits: 8}, 1, false}, "s8": {Format{Bits: 8}, 1, true},
	"b16": {Format{Bits: 16}, 1, false}, "u16": {Format{Bits: 16}, 1, false}, "s16": {Format{Bits: 16}, 1, true},
	"b32": {Format{Bits: 32}, 1, false}, "u32": {Format{Bits: 32}, 1, false}, "s32": {Format{Bits: 32}, 1, true},
	"b64": {Format{Bits: 64}, 1, false}, "u64": {Format{Bits: 64}, 1, false}, "s64": {Format{Bits: 64}, 1, true},
	"f16": {half, 1, false}, "f16x2": {half, 2, false}, "bf16": {bfloat, 1, false}, "bf16x2": {bfloat, 2, false},
	"f32": {single, 1, false}, "f64": {double, 1, false}, "e4m3x2": {e4m3, 2, false}, "e5m2x2": {e5m2, 2, false},
}

func (k kind) isFloat() bool { return k.Fraction > 0 }
func (k kind) bytes() int    { return k.Bits * k.count / 8 }
func (k kind) mask() uint64  { return math.MaxUint64 >> (64 - k.Bits) }

// extend gives the lowest element of a register 64 bits.
func (k kind) extend(x uint64) uint64 {
	if k.signed {
		return uint64(int64(x) << (64 - k.Bits) >> (64 - k.Bits))
	}
	return x & k.mask()
}

// operation computes an instruction's result from its operands. Those that it lacks are 0.
type operation func(a, b, c, d uint64) uint64

// each applies an operation to the extended elements of some operands, and makes a value of another type from the results.
func (k kind) each(to kind, op operation) operation {
	if op == nil {
		return nil
	}
	return func(a, b, c, d uint64) (result uint64) {
		for i := range k.count {
			at := i * k.Bits
			result |= op(k.extend(a>>at), k.extend(b>>at), k.extend(c>>at), d) & to.mask() << (i * to.Bits)
		}
		return result
	}
}

// opcode is the first word of an instruction, such as cvt.rn.f16.f32.
type opcode struct {
	name      string
	types     []kind
	modifiers []string // that nothing has taken yet; one that is left is not understood
}

func parseOpcode(text string) *opcode {
	words := strings.Split(text, ".")
	op := &opcode{name: words[0]}
	for _, word := range words[1:] {
		if k, isType := kinds[word]; isType {
			op.types = append(op.types, k)
		} else {
			op.modifiers = append(op.modifiers, word)
		}
	}
	return op
}

// take removes the first modifier that is one of some, and returns it or "".
func (op *opcode) take(choices ...string) string {
	for i, word := range op.modifiers {
		if slices.Contains(choices, word) {
			op.modifiers = slices.Delete(op.modifiers, i, i+1)
			return word
		}
	}
	return ""
}

func (op *opcode) has(modifier string) bool { return op.take(modifier) != "" }

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
