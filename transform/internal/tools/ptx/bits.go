package ptx

import "math/bits"

// bitOperation returns what an instruction on bits does to extended operands, or nil.
func bitOperation(op *opcode, k kind) operation {
	switch op.name {
	case "and":
		return func(a, b, _, _ uint64) uint64 { return a & b }
	case "or":
		return func(a, b, _, _ uint64) uint64 { return a | b }
	case "xor":
		return func(a, b, _, _ uint64) uint64 { return a ^ b }
	case "not":
		return func(a, _, _, _ uint64) uint64 { return ^a }
	case "shl":
		return func(a, b, _, _ uint64) uint64 { return a << uint32(b) }
	case "shr":
		return func(a, b, _, _ uint64) uint64 { return choose(k.signed, uint64(int64(a)>>uint32(b)), a>>uint32(b)) }
	case "shf":
		left, clamps := op.take("l", "r") == "l", op.take("clamp", "wrap") == "clamp"
		return func(a, b, c, _ uint64) uint64 {
			both, n := b<<32|a, choose(clamps, min(c, 32), c%32)
			return choose(left, both<<n>>32, both>>n)
		}
	case "popc":
		return func(a, _, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }
	case "clz":
		return func(a, _, _, _ uint64) uint64 { return uint64(k.Bits - bits.Len64(a)) }
	case "brev":
		return func(a, _, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - k.Bits) }
	case "bfind":
		asShift := op.has("shiftamt")
		return choose(k.signed, nil, func(a, _, _, _ uint64) uint64 {
			return uint64(choose(asShift && a != 0, k.Bits-bits.Len64(a), bits.Len64(a)-1))
		})
	case "bfe":
		return k.extractField
	case "bfi":
		return func(a, b, position, length uint64) uint64 {
			field := uint64(1<<uint8(length)-1) << uint8(position)
			return a<<uint8(position)&field | b&^field
		}
	}
	return map[string]operation{"lop3": lookUp, "prmt": permute, "fns": findSetBit}[op.name]
}

func (k kind) extractField(a, position, length, _ uint64) uint64 {
	above := 64 - min(uint8(length), 64)
	if k.signed {
		return uint64(int64(a) >> uint8(position) << above >> above)
	}
	return a >> uint8(position) << above >> above
}

func lookUp(a, b, c, table uint64) (result uint64) {
	for row := range 8 {
		if table>>row&1 == 1 {
			result |= choose(row&4 != 0, a, ^a) & choose(row&2 != 0, b, ^b) & choose(row&1 != 0, c, ^c)
		}
	}
	return result
}

func permute(a, b, selectors, _ uint64) (result uint64) {
	for i := range 4 {
		selector := selectors >> (4 * i)
		chosen := (b<<32 | a) >> (selector % 8 * 8) & 0xff
		result |= choose(selector&8 != 0, chosen>>7*0xff, chosen) << (8 * i)
	}
	return result
}

func findSetBit(mask, base, offset, _ uint64) uint64 {
	const none = 0xffffffff
	left := int(int32(offset))
	if left == 0 {
		return choose(mask>>base&1 == 1, base, none)
	}
	for step := choose(left > 0, 1, -1); base < 32; base += uint64(step) {
		if left -= step * int(mask>>base&1); left == 0 {
			return base
		}
	}
	return none
}
