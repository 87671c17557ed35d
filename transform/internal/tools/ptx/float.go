package ptx

import (
	"math"
	"math/big"
)

// floatOperation returns what an instruction does to one element, or nil.
func floatOperation(op *opcode, f Format) operation {
	switch op.name {
	case "abs":
		return func(a, _, _, _ uint64) uint64 { return a &^ f.sign() }
	case "neg":
		return func(a, _, _, _ uint64) uint64 { return a ^ f.sign() }
	case "copysign":
		return func(a, b, _, _ uint64) uint64 { return a&f.sign() | b&^f.sign() }
	}
	compute, clamp := arithmetic(op, f), clamping(op, f)
	if compute == nil {
		return nil
	}
	flush := choose(op.has("ftz"), f.flush, func(x uint64) uint64 { return x })
	return func(a, b, c, _ uint64) uint64 {
		return clamp(flush(compute(f.Value(flush(a)), f.Value(flush(b)), f.Value(flush(c)))))
	}
}

func clamping(op *opcode, f Format) func(uint64) uint64 {
	one := f.bitsOf(1, "")
	switch op.take("sat", "relu") {
	case "sat":
		return func(x uint64) uint64 { return choose(f.Value(x) > 0, min(x, one), 0) }
	case "relu":
		return func(x uint64) uint64 { return choose(f.Value(x) <= 0, 0, x) }
	}
	return func(x uint64) uint64 { return x }
}

var estimates = map[string]func(a, b float64) float64{
	"sin":   func(a, _ float64) float64 { return math.Sin(a) },
	"cos":   func(a, _ float64) float64 { return math.Cos(a) },
	"tanh":  func(a, _ float64) float64 { return math.Tanh(a) },
	"ex2":   func(a, _ float64) float64 { return math.Exp2(a) },
	"lg2":   func(a, _ float64) float64 { return math.Log2(a) },
	"sqrt":  func(a, _ float64) float64 { return math.Sqrt(a) },
	"rsqrt": func(a, _ float64) float64 { return 1 / math.Sqrt(a) },
	"rcp":   func(a, _ float64) float64 { return 1 / a },
	// It multiplies by the reciprocal, which is 0 if that would be a denormal.
	"div": func(a, b float64) float64 { return a * choose(math.Abs(b) > 0x1p126, math.Copysign(0, b), 1/b) },
}

func arithmetic(op *opcode, f Format) func(a, b, c float64) uint64 {
	if estimate := estimates[op.name]; estimate != nil && op.has("approx") {
		return func(a, b, _ float64) uint64 { return f.bitsOf(estimate(a, b), "") }
	}
	mode := rounding(op.take("rn", "rz", "rm", "rp"))
	switch op.name {
	case "add":
		return func(a, b, _ float64) uint64 { return f.fused(a, 1, b, mode) }
	case "sub":
		return func(a, b, _ float64) uint64 { return f.fused(a, 1, -b, mode) }
	case "mul":
		return func(a, b, _ float64) uint64 { return f.fused(a, b, math.Copysign(0, a*b), mode) }
	case "fma":
		return func(a, b, c float64) uint64 { return f.fused(a, b, c, mode) }
	case "div":
		return func(a, b, _ float64) uint64 { return f.quotient(a, b, mode) }
	case "rcp":
		return func(a, _, _ float64) uint64 { return f.quotient(1, a, mode) }
	case "sqrt":
		return func(a, _, _ float64) uint64 { return f.root(a, mode) }
	case "min", "max":
		keepsNaN, isMin := op.has("NaN"), op.name == "min"
		return func(a, b, _ float64) uint64 {
			if !keepsNaN {
				a, b = choose(math.IsNaN(a), b, a), choose(math.IsNaN(b), a, b)
			}
			return f.bitsOf(choose(isMin, min(a, b), max(a, b)), "") // Go, too, puts -0 below 0
		}
	}
	return nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (f Format) fused(a, b, c float64, mode rounding) uint64 {
	if !isFinite(a) || !isFinite(b) || !isFinite(c) {
		return f.bitsOf(math.FMA(a, b, c), mode)
	}
	x := exact(a)
	if mode == "rm" { // then a sum that cancels is -0
		x.SetMode(big.ToNegativeInf)
	}
	if x.Mul(x, exact(b)).Sign() == 0 && c == 0 && x.Signbit() != math.Signbit(c) {
		return choose(mode == "rm", f.sign(), 0)
	}
	return f.round(x.Add(x, exact(c)), mode)
}

// enough is so many bits that a quotient or a root of doubles which has them rounds as the true one does.
const enough = 192

func (f Format) quotient(a, b float64, mode rounding) uint64 {
	if !isFinite(a) || !isFinite(b) || b == 0 {
		return f.bitsOf(a/b, mode)
	}
	return f.round(new(big.Float).SetPrec(enough).Quo(exact(a), exact(b)), mode)
}

func (f Format) root(a float64, mode rounding) uint64 {
	if !isFinite(a) || a <= 0 {
		return f.bitsOf(math.Sqrt(a), mode)
	}
	// Sqrt may be off in its last bit, even for a square.
	return f.round(new(big.Float).SetPrec(enough+64).Sqrt(exact(a)).SetPrec(enough), mode)
}
