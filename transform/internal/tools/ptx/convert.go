package ptx

import (
	"cmp"
	"math"
	"math/big"
	"strings"
)

// conversion returns the operation of cvt, or nil.
func conversion(op *opcode) operation {
	if len(op.types) != 2 {
		return nil
	}
	to, from := op.types[0], op.types[1]
	one := elementConversion(op, to, from)
	if to.count > from.count {
		return func(a, b, _, _ uint64) uint64 { return one(a)<<to.Bits | one(b) }
	}
	if to.count > 1 {
		return from.each(to, func(a, _, _, _ uint64) uint64 { return one(a) })
	}
	return func(a, _, _, _ uint64) uint64 { return to.extend(one(from.extend(a))) }
}

var toWhole = map[string]func(float64) float64{
	"rni": math.RoundToEven, "rzi": math.Trunc, "rmi": math.Floor, "rpi": math.Ceil, "": func(x float64) float64 { return x },
}

func elementConversion(op *opcode, to, from kind) func(uint64) uint64 {
	mode, whole := rounding(op.take("rn", "rz", "rm", "rp")), toWhole[op.take("rni", "rzi", "rmi", "rpi")]
	switch {
	case from.isFloat() && to.isFloat():
		clamp, limit := clamping(op, to.Format), choose(op.has("satfinite"), to.Value(to.largest()), math.Inf(1))
		return func(a uint64) uint64 { return clamp(to.bitsOf(max(-limit, min(limit, whole(from.Value(a)))), mode)) }
	case from.isFloat():
		ofNaN := choose(to.Bits == 64 || from.Bits == 64, to.sign(), 0)
		return func(a uint64) uint64 { return to.saturate(whole(from.Value(a)), ofNaN) }
	case to.isFloat() && from.signed:
		return func(a uint64) uint64 { return to.round(new(big.Float).SetInt64(int64(from.extend(a))), mode) }
	case to.isFloat():
		return func(a uint64) uint64 { return to.round(new(big.Float).SetUint64(from.extend(a)), mode) }
	}
	return func(a uint64) uint64 { return a }
}

// saturate returns the integer that is nearest to a whole number.
func (k kind) saturate(x float64, ofNaN uint64) uint64 {
	least, most := choose(k.signed, k.sign(), 0), choose(k.signed, k.sign()-1, k.mask())
	switch {
	case math.IsNaN(x):
		return ofNaN
	case x <= -float64(least):
		return least
	case x >= float64(most):
		return most
	case x < 0:
		return -uint64(-x)
	}
	return uint64(x)
}

// relations has, for each comparison, whether it holds for less, equal and greater.
var relations = map[string][3]bool{
	"eq": {false, true, false}, "ne": {true, false, true}, "lt": {true, false, false}, "le": {true, true, false},
	"gt": {false, false, true}, "ge": {false, true, true}, "nan": {},
}

// comparison returns the operation of set and setp, or nil.
func comparison(op *opcode) operation {
	if len(op.modifiers) == 0 {
		return nil
	}
	name, k := op.take(op.modifiers[0]), op.types[len(op.types)-1]
	holds, known := relations[strings.TrimSuffix(name, "u")]
	ifUnordered, yes := name == "nan" || strings.HasSuffix(name, "u"), uint64(1)
	if to := op.types[0]; op.name == "set" {
		if yes = k.mask(); to.isFloat() {
			yes = to.bitsOf(1, "")
		}
	}
	return choose(known, k.each(k, func(a, b, _, _ uint64) uint64 {
		if !k.isFloat() {
			return choose(holds[1+k.compare(a, b)], yes, 0)
		}
		x, y := k.Value(a), k.Value(b)
		return choose(choose(math.IsNaN(x) || math.IsNaN(y), ifUnordered, holds[1+cmp.Compare(x, y)]), yes, 0)
	}), nil)
}

// compare takes extended integers.
func (k kind) compare(a, b uint64) int {
	return choose(k.signed, cmp.Compare(int64(a), int64(b)), cmp.Compare(a, b))
}
