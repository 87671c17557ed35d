package ptx

import (
	"math/bits"
	"strings"
)

// integerOperation returns the operation of an instruction on integers or predicates, or nil.
func (m *Module) integerOperation(op *opcode, k kind) operation {
	switch op.name {
	case "add", "addc", "sub", "subc", "mul", "mad", "madc":
		return m.sum(op, k)
	case "min", "max":
		wanted, relu := choose(op.name == "min", -1, 1), op.has("relu")
		return k.each(k, func(a, b, _, _ uint64) uint64 {
			x := choose(k.compare(a, b) == wanted, a, b)
			return choose(relu && int64(x) < 0, 0, x)
		})
	case "abs":
		return k.each(k, func(a, _, _, _ uint64) uint64 { return choose(int64(a) < 0, -a, a) })
	case "neg":
		return k.each(k, func(a, _, _, _ uint64) uint64 { return -a })
	case "sad":
		return k.each(k, func(a, b, c, _ uint64) uint64 { return c + choose(k.compare(a, b) < 0, b-a, a-b) })
	case "dp4a", "dp2a":
		return dotProduct(op)
	case "vabsdiff2", "vabsdiff4":
		return choose(k.signed, nil, absoluteDifferences(op))
	}
	return k.each(k, bitOperation(op, k))
}

// sum covers what adds two terms, of which the first may be a part of a product, and may take or give a carry.
func (m *Module) sum(op *opcode, k kind) operation {
	name, takesCarry := strings.CutSuffix(op.name, "c")
	givesCarry, part, to := op.has("cc"), op.take("lo", "hi", "wide"), k
	if part == "wide" {
		to.Bits *= 2
	}
	one := func(a, b, c, _ uint64) uint64 {
		if a, b = k.extend(a), k.extend(b); name == "mul" || name == "mad" {
			a, b = choose(part == "hi", k.highProduct(a, b), a*b), c
		}
		unused, carry := 64-to.Bits, choose(takesCarry, m.carry, 0)
		// At the top of 64 bits, where the carry comes out. It gets there through the bits below.
		result, out := bits.Add64(a<<unused|(1<<unused-1), b<<unused, carry)
		if name == "sub" {
			result, out = bits.Sub64(a<<unused, b<<unused, carry)
		}
		m.carry = choose(givesCarry, out, m.carry)
		return result >> unused
	}
	return choose(k.count > 1, k.each(k, one), one)
}

func (k kind) highProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	if k.Bits < 64 {
		return low >> k.Bits
	}
	return high - choose(k.signed && int64(a) < 0, b, 0) - choose(k.signed && int64(b) < 0, a, 0)
}

func dotProduct(op *opcode) operation {
	left, right, skipped := op.types[0], op.types[len(op.types)-1], choose(op.take("lo", "hi") == "hi", 16, 0)
	left.Bits, right.Bits = choose(op.name == "dp4a", 8, 16), 8
	return func(a, b, c, _ uint64) uint64 {
		for i := range 32 / left.Bits {
			c += left.extend(a>>(i*left.Bits)) * right.extend(b>>(skipped+8*i))
		}
		return c
	}
}

func absoluteDifferences(op *opcode) operation {
	element, adds := kinds[choose(op.name == "vabsdiff4", "u8", "u16")], op.has("add")
	return func(a, b, c, _ uint64) uint64 {
		result := choose(adds, c, 0)
		for at := 0; at < 32; at += element.Bits {
			x, y := element.extend(a>>at), element.extend(b>>at)
			result += (max(x, y) - min(x, y)) << choose(adds, 0, at)
		}
		return result
	}
}
