package sched

import (
	"iter"
	"math/bits"
)

// counterRing exceeds the greatest count that a machine file admits.
const counterRing = 32

// A flight is one unit of a counter.
type flight struct {
	falls      int64 // the turn in which it no longer counts
	op, number int32
}

// A counter keeps its latest flights, sorted by the time at which they fall. It is
// never lowered: the count is at most n once all but the last n flights have fallen.
type counter struct {
	raised  int
	flights [counterRing]flight
}

func (c *counter) at(i int) *flight { return &c.flights[uint(i)%counterRing] }

func (c *counter) raise(f flight) {
	i := c.raised
	for oldest := max(i-counterRing+1, 0); i > oldest && c.at(i-1).falls > f.falls; i-- {
		*c.at(i) = *c.at(i - 1)
	}
	*c.at(i) = f
	c.raised++
}

// blocker gives the flight whose fall brings the count down to most, if any.
func (c *counter) blocker(most int) *flight {
	if most >= min(c.raised, counterRing) {
		return nil
	}
	return c.at(c.raised - 1 - most)
}

// await gives the first turn from at in which the count is down to most.
func (c *counter) await(most int, at int64, reason Reason, e *Event) int64 {
	f := c.blocker(most)
	if f == nil || f.falls <= at {
		return at
	}
	e.stall(reason, f.falls-at)
	e.blame(f)
	return f.falls
}

// bitsOf yields the positions of the set bits, lowest first.
func bitsOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}
