package sched

// A SIMD's waves are bits of a mask, the most favoured lowest, so arbitration is a
// count of trailing zeros. A wave that cannot issue yet sits in a timing wheel: a
// mask for each of the next 64 turns. Waves that sleep for longer wait in one more
// mask until their time comes within the wheel's reach.

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/model"
)

const (
	wheelTurns = 64
	rankBits   = 64
)

type simd struct {
	index int
	next  int64 // no instruction can issue before this turn
	busy  int64 // until this turn some instruction holds a slot

	ready uint64                      // waves that need only their slot
	wants [model.NumCategories]uint64 // waves by the category of their next instruction
	free  [model.NumCategories]int64  // the turn in which each slot is free

	due   uint64 // the entries of wheel that hold a wave
	far   uint64
	farAt int64 // the earliest turn of a wave in far
	wheel [wheelTurns]uint64

	waves    []*wave
	ranked   [rankBits]*wave // by bit
	top      int             // the highest bit in use
	unranked bool            // a wave's age or priority is out of step with its bit
}

// file puts w, which is in no mask, where turn w.at will find it.
func (s *simd) file(w *wave, now int64) {
	s.wants[w.category] |= w.bit
	if w.at-now >= wheelTurns {
		s.far |= w.bit
		s.farAt = min(s.farAt, w.at)
		return
	}
	entry := uint64(w.at) % wheelTurns
	s.wheel[entry] |= w.bit
	s.due |= 1 << entry
}

// wake makes the waves that are due in turn now ready.
func (s *simd) wake(now int64) {
	entry := uint64(now) % wheelTurns
	s.ready |= s.wheel[entry]
	s.wheel[entry] = 0
	s.due &^= 1 << entry
}

// approach moves the far waves that the wheel now reaches into it.
func (s *simd) approach(now int64) {
	far := s.far
	s.far, s.farAt = 0, never
	for bit := range bitsOf(far) {
		s.file(s.ranked[bit], now)
	}
}

// nextWake gives the first turn from now in which a sleeping wave is due.
func (s *simd) nextWake(now int64) int64 {
	if s.due == 0 {
		return s.farAt
	}
	return min(s.farAt, now+int64(bits.TrailingZeros64(bits.RotateLeft64(s.due, -int(now%wheelTurns)))))
}

// favour orders waves for arbitration: by priority, then age, then number.
func favour(a, b *wave) int {
	switch {
	case a.priority != b.priority:
		return cmp.Compare(b.priority, a.priority)
	case a.born != b.born:
		return cmp.Compare(a.born, b.born)
	}
	return cmp.Compare(a.index, b.index)
}

// demote follows a change to the age of w, which is in no mask. Nearly always w is
// now the least favoured, and a fresh bit at the top says so.
func (s *simd) demote(w *wave) {
	last := s.ranked[s.top]
	switch {
	case last == w:
	case s.top == rankBits-1 || favour(w, last) < 0:
		s.unranked = true
	default:
		s.top++
		s.ranked[s.top], w.bit = w, 1<<s.top
	}
}

// rank gives every wave its bit afresh.
func (s *simd) rank(now int64) {
	for entry := range bitsOf(s.due) {
		s.wheel[entry] = 0
	}
	s.ready, s.due, s.far, s.farAt, s.wants = 0, 0, 0, never, [model.NumCategories]uint64{}
	slices.SortFunc(s.waves, favour)
	for i, w := range s.waves {
		s.ranked[i], w.bit = w, 1<<i
		switch {
		case w.at == never:
		case w.at <= now:
			s.ready |= w.bit
			s.wants[w.category] |= w.bit
		default:
			s.file(w, now)
		}
	}
	s.top, s.unranked = len(s.waves)-1, false
}
