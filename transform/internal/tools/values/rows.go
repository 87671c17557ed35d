package values

import "encoding/binary"

// row is the numbers of all the arguments of one call, or of all its results.
type row []uint64

func sizeOf(types []valueType) (size int) {
	for _, t := range types {
		size += t.size()
	}
	return size
}

func pack(types []valueType, rows []row) (packed []byte) {
	for _, r := range rows {
		packed = appendRow(packed, types, r)
	}
	return packed
}

func appendRow(packed []byte, types []valueType, numbers row) []byte {
	for _, t := range types {
		for _, x := range numbers[:t.count] {
			packed = binary.LittleEndian.AppendUint64(packed, x)[:len(packed)+t.bytes]
		}
		numbers = numbers[t.count:]
	}
	return packed
}

// unpackRow returns the row with some index.
func unpackRow(types []valueType, packed []byte, index int) (numbers row) {
	packed = packed[index*sizeOf(types):]
	for _, t := range types {
		for range t.count {
			var wide [8]byte
			packed = packed[copy(wide[:t.bytes], packed):]
			numbers = append(numbers, t.canonical(binary.LittleEndian.Uint64(wide[:])))
		}
	}
	return numbers
}
