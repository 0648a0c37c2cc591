package sched

// The arbiter picks the waves that issue in a turn, for all four SIMDs at once. Each
// wave is a bit of a 64-bit mask: a SIMD has a lane of 16 bits, with its most
// favoured wave lowest. So a category's winners are the lowest set bit of each lane,
// which takes a few integer operations and no branch.
//
// A wave that cannot issue yet sits in a timing wheel: a mask for each of the next 64
// turns. Waves that sleep for longer wait in one more mask until the wheel reaches them.

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/model"
)

const (
	wheelTurns = 64
	laneBits   = 16 // the most wave slots that a machine file admits
	laneTops   = 0x8000_8000_8000_8000
)

func lane(simd int) uint64 { return (1<<laneBits - 1) << (simd * laneBits) }

// lowestOfLanes keeps the lowest set bit of each lane: x AND -x, with no borrow
// from one lane to the next.
func lowestOfLanes(x uint64) uint64 { return x & ((laneTops - x&^laneTops) ^ (laneTops &^ x)) }

type simd struct {
	index int
	waves []*wave
	top   int                  // the highest bit in use
	busy  int64                // until this turn it is not idle
	free  [allCategories]int64 // the turn in which each held slot is free

	matrixIdle int64 // from this turn its matrix unit's idle time has not been shared out
}

type arbiter struct {
	ready uint64                // waves that need only their slot
	wants [allCategories]uint64 // waves by the category of their next instruction
	held  [allCategories]uint64 // lanes whose slot is held from an earlier turn

	due   uint64 // the entries of wheel that may hold a wave
	far   uint64
	farAt int64 // the earliest turn of a wave in far
	wheel [wheelTurns]uint64

	// Chores are rare, so one comparison a turn stands guard for all of them.
	choreAt  int64
	unranked uint64 // SIMDs in which an age or priority is out of step with its bit
	holding  uint64 // bit 4c+s: SIMD s holds its slot of category c

	ranked [simds * laneBits]*wave
	simds  [simds]simd
}

func (a *arbiter) reset() {
	old := a.simds
	*a = arbiter{farAt: never, unranked: 1<<simds - 1}
	for i := range a.simds {
		a.simds[i] = simd{index: i, waves: old[i].waves[:0]}
	}
}

// file puts w, which is in no mask, where turn w.at will find it.
func (a *arbiter) file(w *wave, now int64) {
	if w.at-now < wheelTurns {
		a.fileNear(w)
		return
	}
	a.wants[w.category] |= w.bit
	a.far |= w.bit
	a.farAt = min(a.farAt, w.at)
	a.choreAt = min(a.choreAt, w.at)
}

// fileNear is file for a turn that the wheel reaches.
func (a *arbiter) fileNear(w *wave) {
	a.wants[w.category] |= w.bit
	entry := uint64(w.at) % wheelTurns
	a.wheel[entry] |= w.bit
	a.due |= 1 << entry
}

// hold keeps a slot busy until a later turn.
func (a *arbiter) hold(s *simd, c model.Category, until int64) {
	s.busy = max(s.busy, until)
	a.block(s, c, until)
}

// block keeps a category's waves from issuing until a later turn.
func (a *arbiter) block(s *simd, c model.Category, until int64) {
	s.free[c] = until
	a.held[c] |= lane(s.index)
	a.holding |= 1 << (int(c)*simds + s.index)
	a.choreAt = min(a.choreAt, until)
}

// winners gives the waves that have the first claim to a free slot in turn now.
func (a *arbiter) winners(now int64, upset bool) uint64 {
	if now >= a.choreAt {
		a.doChores(now)
	}
	entry := uint64(now) % wheelTurns
	ready := a.ready | a.wheel[entry]
	a.ready, a.wheel[entry] = ready, 0
	a.due &^= 1 << entry
	if upset {
		return a.youngest(ready)
	}
	first := func(c model.Category) uint64 { return lowestOfLanes(ready & a.rivals(c)) }
	return ready&a.wants[model.IssueInternal] |
		first(model.IssueVector) | first(model.IssueScalar) | first(model.IssueVMEM) |
		first(model.IssueLDS) | first(model.IssueExport) | first(model.IssueBranch)
}

// rivals gives the waves that want a slot which is free.
func (a *arbiter) rivals(c model.Category) uint64 {
	wants := a.wants[c]
	if c == model.IssueVector {
		wants |= a.wants[issueMatrix]&^a.held[issueMatrix] | a.wants[issuePacked]&^a.held[issuePacked]
	}
	return wants &^ a.held[c]
}

// youngest is winners for a turn that favours the young. Priority still comes first.
func (a *arbiter) youngest(ready uint64) uint64 {
	winners := ready & a.wants[model.IssueInternal]
	for c := model.IssueInternal + 1; c < model.NumCategories; c++ {
		for rivals := ready & a.rivals(c); rivals != 0; {
			first := bits.TrailingZeros64(rivals)
			own := rivals & lane(first/laneBits)
			rivals &^= own
			last := bits.Len64(own) - 1
			for a.ranked[last].priority != a.ranked[first].priority {
				own &^= 1 << last
				last = bits.Len64(own) - 1
			}
			winners |= 1 << last
		}
	}
	return winners
}

// limit drops the winners past the most that a SIMD issues in a turn.
func (a *arbiter) limit(winners uint64, most int) uint64 {
	over := winners &^ a.wants[model.IssueInternal]
	for range most {
		over &^= lowestOfLanes(over)
	}
	return winners &^ over
}

// take removes the waves that issue from every mask.
func (a *arbiter) take(winners uint64) {
	a.ready &^= winners
	w := &a.wants
	w[0], w[1], w[2], w[3] = w[0]&^winners, w[1]&^winners, w[2]&^winners, w[3]&^winners
	w[4], w[5], w[6] = w[4]&^winners, w[5]&^winners, w[6]&^winners
	w[7], w[8] = w[7]&^winners, w[8]&^winners
}

// after gives the next turn in which anything changes, when turn now had no winner.
func (a *arbiter) after(now int64) int64 {
	if a.due == 0 {
		return a.choreAt
	}
	return min(a.choreAt, now+int64(bits.TrailingZeros64(bits.RotateLeft64(a.due, -int(uint64(now)%wheelTurns)))))
}

// doChores ranks waves afresh, frees slots and brings far waves into the wheel.
func (a *arbiter) doChores(now int64) {
	for i := range bitsOf(a.unranked) {
		a.rank(&a.simds[i], now)
	}
	a.unranked = 0
	if a.farAt-now < wheelTurns {
		far := a.far
		a.far, a.farAt = 0, never
		for bit := range bitsOf(far) {
			a.file(a.ranked[bit], now)
		}
	}
	a.choreAt = a.farAt
	for bit := range bitsOf(a.holding) {
		c, s := bit/simds, bit%simds
		if free := a.simds[s].free[c]; free > now {
			a.choreAt = min(a.choreAt, free)
		} else {
			a.held[c] &^= lane(s)
			a.holding &^= 1 << bit
		}
	}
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

// unrank has the waves of s ranked afresh before the next turn.
func (a *arbiter) unrank(s *simd) {
	a.unranked |= 1 << s.index
	a.choreAt = 0
}

// demote follows a rise in w.born; w is in no mask. Nearly always w is now the
// least favoured, and a fresh bit at the top of its lane says so.
func (a *arbiter) demote(w *wave) {
	s := w.simd
	switch last := a.ranked[s.top]; {
	case last == w:
	case s.top%laneBits == laneBits-1 || favour(w, last) < 0:
		a.unrank(s)
	default:
		s.top++
		a.ranked[s.top], w.bit = w, 1<<s.top
	}
}

// rank gives every wave of s its bit afresh.
func (a *arbiter) rank(s *simd, now int64) {
	a.take(lane(s.index))
	a.far &^= lane(s.index)
	for _, w := range s.waves {
		a.wheel[uint64(w.at)%wheelTurns] &^= w.bit
	}
	slices.SortFunc(s.waves, favour)
	for i, w := range s.waves {
		s.top = s.index*laneBits + i
		a.ranked[s.top], w.bit = w, 1<<s.top
		switch {
		case w.at == never:
		case w.at <= now:
			a.ready |= w.bit
			a.wants[w.category] |= w.bit
		default:
			a.file(w, now)
		}
	}
}
