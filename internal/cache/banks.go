package cache

// Some chips deal the lines of L1 to banks in turn, and a line that is being fetched holds a
// place in its bank. The rows of a tile whose pitch is a multiple of all the banks' lines
// meet in one bank, so that only a part of the usual bytes can be in flight.

import (
	"math"
	"math/bits"
	"slices"
)

// mostBanks is the most that a machine file admits.
const mostBanks = 16

// bunchingOf gives how many times its even share the fullest bank holds of one wave's lines.
func (s *streams) bunchingOf(i int, parts []segment) float64 {
	if s.banks <= 1 || len(parts) <= 1 || s.isImage(i) {
		return 1
	}
	var held [mostBanks]int64
	shift, next, lines := bits.TrailingZeros(uint(s.lineBytes)), int64(math.MinInt64), int64(0)
	banks := int64(s.banks)
	for _, part := range parts {
		first, end := max(next, part.first>>shift), (part.end-1)>>shift+1
		for line := first; line < min(end, first+banks); line++ {
			held[uint64(line)%uint64(banks)] += (end - line + banks - 1) / banks
		}
		lines, next = lines+end-first, end
	}
	return float64(slices.Max(held[:])) / float64((lines+banks-1)/banks)
}
