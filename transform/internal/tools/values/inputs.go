package values

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// inputs has the packed rows of arguments that cases have asked for.
type inputs map[string][]byte

// of returns the edges and, if CUDA defines the result exactly, many more rows.
func (in inputs) of(c Case) []byte {
	key := fmt.Sprintf("%q %t", c.Arguments, c.isExact())
	if in[key] == nil {
		types := typesOf(c.Arguments)
		if in[key] = pack(types, edgeRows(types)); c.isExact() {
			in[key] = append(in[key], pack(types, furtherRows(types))...)
		}
	}
	return in[key]
}

// edgeCounts is, by the number of arguments, how many edge values each takes. All their combinations are tried.
var edgeCounts = map[int]int{1: 100, 2: 19, 3: 8, 4: 5}

// edges returns the values at which implementations part, the most telling first.
func (n number) edges() []uint64 {
	var values []uint64
	switch top := n.sign(); {
	case n.below > 0:
		values = slices.DeleteFunc([]uint64{0, 1, 2, 31, 5, 16}, func(x uint64) bool { return x >= uint64(n.below) })
	case n.isFloat():
		one := n.encode(1)
		values = []uint64{0, one + 1, n.nan(), n.infinity(), top | one, n.infinity() - 1, top, 1, top | n.infinity(), one}
		for _, x := range []float64{0.5, 2.75, 0x1p70, 0x1p-70, 2, 0.1, 0.75, 1.5, 2.5, 3.5, 10, 88.5, 127.5, 255.5, 448, 464, 465, 720,
			0x1p-10, 0x1.8p-10, 0x1p-17, 0x1.002p0, 0x1.01p0, 0x1.010002p0, 0x1.0020000001p0, 32767.5, 40000, 61440, 65520, 0x1p24, 0x1p31, 0x1p32,
			0x1p63, 0x1p64, 0x1p600, 0x1p-600} {
			values = append(values, n.encode(x), top|n.encode(x))
		}
		values = append(values, top|1, 1<<n.fraction-1, 1<<n.fraction, top|1<<n.fraction, one-1, top|(n.infinity()-1), top|n.nan())
	default:
		values = []uint64{0, n.mask(), 1, top, top - 1, 33, 0x807f01ff_7f8001fe, 3, 32, 31, 2, n.mask() - 1, top + 1, 1 << 23, 1<<24 + 1}
		for _, x := range []uint64{257, 259, 2049, 2051, 65519, 65520, 1<<24 + 1<<16 + 1, 1<<53 + 1, 1<<60 + 1<<36 + 1} {
			values = append(values, x, -x)
		}
	}
	var distinct []uint64
	for _, x := range values {
		if !slices.Contains(distinct, x&n.mask()) {
			distinct = append(distinct, x&n.mask())
		}
	}
	return distinct
}

// random favours what uniform bits would miss: edges, small integers, values near 1, and short significands, which make ties.
func (n number) random(source *rand.PCG, edges []uint64) uint64 {
	x, choice := source.Uint64(), source.Uint64()
	shift := int(choice >> 8 % 64)
	switch {
	case n.below > 0:
		return x % uint64(n.below)
	case choice%8 == 0:
		return edges[x%uint64(len(edges))]
	case choice%8 <= 2:
	case !n.isFloat():
		x = uint64(int64(x) >> (64 - 8*n.bytes + shift%(8*n.bytes)))
	default:
		if spread := uint64(2) << (choice >> 16 % uint64(bits.Len(uint(min(n.bias(), 127))))); choice%8 <= 6 {
			x = x&^n.infinity() | (uint64(n.bias())-spread/2+1+choice>>24%spread)<<n.fraction&n.infinity()
		}
		if choice>>48%2 == 0 {
			x &^= 1<<(shift%n.fraction) - 1
		}
	}
	return x & n.mask()
}

// edgeRows returns every combination of edge values. In every other row, the elements of a vector differ.
func edgeRows(types []valueType) []row {
	edges, combinations := make([][]uint64, len(types)), 1
	for i, t := range types {
		edges[i] = t.edges()
		edges[i] = edges[i][:min(len(edges[i]), edgeCounts[len(types)])]
		combinations *= len(edges[i])
	}
	rows := make([]row, combinations)
	for r := range rows {
		stride := 1
		for i, t := range types {
			for element := range t.count {
				combination := r + r%2*element*(6*r+3)
				rows[r] = append(rows[r], edges[i][combination/stride%len(edges[i])])
			}
			stride *= len(edges[i])
		}
	}
	return rows
}

// furtherRows returns every value of a single 16-bit argument, or else the same pseudo-random rows in every run.
func furtherRows(types []valueType) []row {
	if len(types) == 1 && types[0].size() == 2 {
		rows := make([]row, 1<<16)
		for r := range rows {
			rows[r] = row{uint64(r)}
		}
		return rows
	}
	rows, source := make([]row, 1<<13), rand.NewPCG(1, 2)
	for _, t := range types {
		edges := t.edges()
		for r := range rows {
			for range t.count {
				rows[r] = append(rows[r], t.random(source, edges))
			}
		}
	}
	return rows
}
