package token

import (
	"slices"
	"sort"
)

// Ranges is a set of tokens: sorted ranges that do not overlap.
type Ranges []Range

// Union returns the tokens of some ranges in any order. It reuses their memory.
func Union(ranges []Range) Ranges {
	slices.SortFunc(ranges, func(a, b Range) int { return a.First - b.First })
	union := ranges[:0]
	for _, r := range ranges {
		if last := len(union) - 1; last >= 0 && r.First <= union[last].Last {
			union[last].Last = max(union[last].Last, r.Last)
		} else if r.Len() > 0 {
			union = append(union, r)
		}
	}
	return union
}

// Contains reports whether token i is in the set.
func (rs Ranges) Contains(i int) bool {
	n := sort.Search(len(rs), func(n int) bool { return rs[n].Last >= i })
	return n < len(rs) && rs[n].First <= i
}
