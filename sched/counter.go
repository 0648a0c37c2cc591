package sched

import (
	"iter"
	"math/bits"
)

// counterRing exceeds the greatest count that a machine file admits.
const counterRing = 64

// An origin names the event that raised a counter.
type origin struct{ op, number int32 }

// A counter keeps the turns in which its latest units fall, in rising order. It is
// never lowered: the count is at most n once all but the last n units have fallen.
type counter struct {
	raised  int
	falls   [counterRing]int64
	origins [counterRing]origin // kept only while there are events to blame them in
}

func ring(i int) uint { return uint(i) % counterRing }

// raise adds a unit that falls in the given turn. It is the doing of e, which may be nil.
func (c *counter) raise(falls int64, e *Event) {
	i := c.raised
	for oldest := max(i-counterRing+1, 0); i > oldest && c.falls[ring(i-1)] > falls; i-- {
		c.falls[ring(i)] = c.falls[ring(i-1)]
		if e != nil {
			c.origins[ring(i)] = c.origins[ring(i-1)]
		}
	}
	c.falls[ring(i)] = falls
	if e != nil {
		c.origins[ring(i)] = origin{int32(e.Op), int32(e.Number)}
	}
	c.raised++
}

// downTo gives the turn from which the count is at most the given one.
func (c *counter) downTo(most int) int64 {
	if most >= min(c.raised, counterRing) {
		return 0
	}
	return c.falls[ring(c.raised-1-most)]
}

// await gives the first turn from at in which the count is down to most.
func (c *counter) await(most int, at int64, reason Reason, e *Event) int64 {
	falls := c.downTo(most)
	if falls <= at {
		return at
	}
	if e != nil {
		blamed := c.origins[ring(c.raised-1-most)]
		e.Blame, e.BlameNumber = int(blamed.op), int(blamed.number)
		e.stall(reason, falls-at)
	}
	return falls
}

// bitsOf yields the positions of the set bits, lowest first.
func bitsOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}
