package ptx

import (
	"math"
	"math/big"
)

// Format is how a floating-point number is stored. Without a fraction, it is an integer's.
type Format struct {
	Bits, Fraction int
}

var (
	e4m3   = Format{8, 3} // it has no infinity, and one NaN of each sign
	e5m2   = Format{8, 2}
	half   = Format{16, 10}
	bfloat = Format{16, 7}
	single = Format{32, 23}
	double = Format{64, 52}
)

func (f Format) sign() uint64     { return 1 << (f.Bits - 1) }
func (f Format) nan() uint64      { return f.sign() - 1 }
func (f Format) infinity() uint64 { return f.nan() >> f.Fraction << f.Fraction }
func (f Format) largest() uint64  { return choose(f == e4m3, f.nan(), f.infinity()) - 1 }
func (f Format) bias() int        { return int(f.infinity() >> f.Fraction / 2) }

// Value returns the number that some bits stand for.
func (f Format) Value(bits uint64) float64 {
	magnitude := bits & f.nan()
	exponent := max(int(magnitude>>f.Fraction), 1)
	x := math.Ldexp(float64(magnitude-uint64(exponent-1)<<f.Fraction), exponent-f.bias()-f.Fraction)
	if magnitude > f.largest() {
		x = choose(magnitude == f.infinity(), math.Inf(1), math.NaN())
	}
	return choose(bits&f.sign() != 0, -x, x)
}

// flush makes a denormal a zero of its sign.
func (f Format) flush(bits uint64) uint64 { return choose(bits&f.infinity() == 0, bits&f.sign(), bits) }

// rounding is PTX's modifier: rn, rz, rm or rp, to nearest, toward zero, down or up. None is to nearest.
type rounding string

// exact has room for any sum of a double and the product of two.
func exact(x float64) *big.Float { return new(big.Float).SetPrec(4400).SetFloat64(x) }

func (f Format) bitsOf(x float64, mode rounding) uint64 {
	if math.IsNaN(x) {
		return f.nan()
	}
	return f.round(exact(x), mode)
}

// round takes over x.
func (f Format) round(x *big.Float, mode rounding) uint64 {
	sign := choose(x.Signbit(), f.sign(), 0)
	if x.IsInf() || x.Sign() == 0 {
		return sign | choose(x.IsInf(), f.infinity(), 0)
	}
	nearest, outward := mode == "rn" || mode == "", mode == choose[rounding](x.Signbit(), "rm", "rp")
	exponent := max(x.MantExp(nil)-1, 1-f.bias())
	if exponent > f.bias() && f != e4m3 {
		return sign | choose(nearest || outward, f.infinity(), f.largest())
	}
	x.Abs(x).SetMantExp(x, f.Fraction+1-exponent) // in halves of the last place
	halves, _ := x.Uint64()
	bits, isOverHalf, hasRest := uint64(exponent+f.bias()-1)<<f.Fraction+halves/2, halves%2 == 1, !x.IsInt()
	if nearest && isOverHalf && (hasRest || bits%2 == 1) || outward && (isOverHalf || hasRest) {
		bits++
	}
	return sign | bits
}
