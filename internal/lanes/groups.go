package lanes

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// What holds for every group may leave open a branch, a loop or an access that one group's
// ids decide, or a wave's place on its compute unit. The graph is then evaluated again for a
// few groups, and their mean fills the gaps.

// How many groups stand for those between the first and the last. Where the first few
// take different paths, more are taken, as far as so many evaluations of a node allow.
const (
	fewestInner = 8
	mostInner   = 256
	sampleNodes = 1 << 17
)

// A chosenGroup stands for a share of the dispatch.
type chosenGroup struct {
	id    [3]int
	share float64
}

// chooseGroups lists the groups of a small dispatch. Of a larger one it takes some that are
// spread along each axis, and the first and the last, which code often treats apart.
func chooseGroups(extents [3]int, inner int) (chosen []chosenGroup) {
	total := float64(extents[0]) * float64(extents[1]) * float64(extents[2])
	if total <= float64(inner+2) {
		for g := range int(total) {
			chosen = append(chosen, chosenGroup{[3]int{g % extents[0], g / extents[0] % extents[1], g / extents[0] / extents[1]}, 1 / total})
		}
		return chosen
	}
	// Each axis goes through its strata by an odd step of its own, chosen so that the groups form an even lattice.
	steps := [3]int{1, inner*37/100 | 3, inner*71/100 | 1}
	for i := range inner {
		g := chosenGroup{share: (total - 2) / total / float64(inner)}
		for axis, extent := range extents {
			g.id[axis] = idWithin((i*steps[axis]+axis)%inner, inner, extent)
		}
		chosen = append(chosen, g)
	}
	return append(chosen, chosenGroup{share: 1 / total}, chosenGroup{[3]int{extents[0] - 1, extents[1] - 1, extents[2] - 1}, 1 / total})
}

// idWithin picks an id in one of some equal parts of an axis. The parts' ids have all remainders by four.
func idWithin(part, parts, extent int) int {
	middle := (2*part + 1) * extent / (2 * parts)
	switch {
	case extent >= 4*parts:
		return min(middle-middle%4+part%4, extent-1)
	case extent >= 2*parts:
		return middle - middle%2 + (part+part/2)%2
	}
	return middle
}

// evaluateGroups gives the waves' facts in each chosen group, or nil if the first adds nothing to those known.
func (e *evaluator) evaluateGroups(l launch, chosen []chosenGroup, dispatched bool, known []*waveFacts) (samples [][]*waveFacts) {
	for i, g := range chosen {
		if dispatched {
			l.group = &g.id
		}
		sample := e.evaluateUnder(l, false)
		if i == 0 && known != nil && !gains(known, sample) {
			return nil
		}
		samples = append(samples, sample)
	}
	return samples
}

// settleInSample returns the waves' facts, with those that a sample of the groups adds.
func (e *evaluator) settleInSample(waves []*waveFacts) []*waveFacts {
	l, chosen, assumed := e.launch, []chosenGroup{{share: 1}}, Assumptions(0)
	if l.placed = e.readsPlace; l.placed {
		assumed = AssumedPlace
	}
	dispatched := l.groups[0] > 0 && l.loadsGroup
	if dispatched {
		chosen, assumed = chooseGroups(l.groups, fewestInner), assumed|AssumedGroups
	}
	if assumed == 0 || !slices.ContainsFunc(waves, e.hasGaps) {
		return waves
	}
	samples := e.evaluateGroups(l, chosen, dispatched, waves)
	if samples == nil {
		return waves
	}
	differs := func(other []*waveFacts) bool { return !slices.EqualFunc(samples[0], other, samePaths) }
	if len(chosen) == fewestInner+2 && slices.ContainsFunc(samples, differs) {
		affordable := min(sampleNodes/(len(e.nodes)*len(samples[0])), mostInner)
		if inner := 1 << bits.Len(uint(affordable)) / 2; inner > fewestInner {
			chosen = chooseGroups(l.groups, inner)
			samples = e.evaluateGroups(l, chosen, dispatched, nil)
		}
	}
	settled := make([]*waveFacts, max(len(waves), len(samples[0])))
	for wave := range settled {
		w := *waves[wave%len(waves)]
		w.accesses = fillGaps(w.accesses, chosen, func(g int) []met[Access] { return samples[g][wave%len(samples[g])].accesses }, foldAccess, clearerAccess,
			func(a *Access) { a.Assumed |= assumed })
		w.branches = fillGaps(w.branches, chosen, func(g int) []met[Branch] { return samples[g][wave%len(samples[g])].branches }, foldBranch, clearerBranch,
			func(b *Branch) { b.Assumed |= assumed })
		w.loops = fillGaps(w.loops, chosen, func(g int) []met[Loop] { return samples[g][wave%len(samples[g])].loops }, foldLoop, clearerLoop,
			func(l *Loop) { l.Assumed |= assumed })
		settled[wave] = &w
	}
	return settled
}

// hasGaps reports whether a wave meets an access, a branch or a loop that is open.
func (e *evaluator) hasGaps(w *waveFacts) bool {
	for block, b := range w.branches {
		loop := e.k.Blocks[block].Loop
		counted := loop >= 0 && w.loops[loop].fact.exact() && w.loops[loop].fact.Exit == block
		if b.times > 0 && !b.fact.decided() && !counted {
			return true
		}
	}
	return slices.ContainsFunc(w.accesses, func(a met[Access]) bool { return a.times > 0 && a.fact.doubt()&^activeInDoubt != 0 })
}

func (b *Branch) decided() bool { return b.Direction != Undecided || b.Mixed }

func clearerAccess(a, than *Access) bool {
	return a.doubt()&^activeInDoubt < than.doubt()&^activeInDoubt
}
func clearerBranch(b, than *Branch) bool { return b.decided() && !than.decided() }
func clearerLoop(l, than *Loop) bool {
	return l.Runs > 0 && (than.Runs == 0 || than.AtMost && !l.AtMost)
}

// gains reports whether one group's facts say more than those of all.
func gains(waves, sample []*waveFacts) bool {
	for wave, s := range sample {
		w := waves[wave%len(waves)]
		if anyClearer(s.accesses, w.accesses, clearerAccess) || anyClearer(s.branches, w.branches, clearerBranch) || anyClearer(s.loops, w.loops, clearerLoop) {
			return true
		}
	}
	return false
}

func anyClearer[T any](facts, than []met[T], clearer func(a, than *T) bool) bool {
	for i := range facts {
		if facts[i].times > 0 && clearer(&facts[i].fact, &than[i].fact) {
			return true
		}
	}
	return false
}

// fillGaps returns a wave's facts of one kind, each replaced by the mean of the chosen groups where that says more.
func fillGaps[T any](known []met[T], chosen []chosenGroup, of func(group int) []met[T], combine func([]met[T]) T, clearer func(a, than *T) bool, mark func(*T)) []met[T] {
	known = slices.Clone(known)
	column := make([]met[T], len(chosen))
	for i := range known {
		reached := false
		for g := range chosen {
			column[g] = of(g)[i]
			column[g].times *= chosen[g].share
			reached = reached || column[g].times > 0
		}
		if !reached {
			known[i].times = 0
		} else if mean := combine(column); clearer(&mean, &known[i].fact) {
			mark(&mean)
			known[i].fact = mean
		}
	}
	return known
}

// placeRegister follows an s_getreg_b32, and reports whether it reads the wave's slot and SIMD. Some code
// gives the waves of a group their roles by these. A sample deals them in turn to the SIMDs of an empty unit.
func (b *builder) placeRegister(in *isa.Inst) bool {
	const hardwareID, slotBits, simdBits = 4, 4, 2
	id, first, width := in.HWReg()
	if id != hardwareID || !b.launch.compute || b.stepper != nil {
		return false
	}
	b.readsPlace = true
	wave := b.add(node{op: opWave, uniform: true})
	simd := b.with(opShiftLeft, b.with(opAnd, wave, 1<<simdBits-1), slotBits)
	place := b.binary(opAdd, simd, b.with(opShiftRight, wave, simdBits))
	if b.launch.sampling == nil {
		place = b.binary(opAdd, b.with(opShiftLeft, b.fresh(true), slotBits+simdBits), place)
	}
	b.write(in.Dst.Reg, b.with(opAnd, b.with(opShiftRight, place, uint32(first)), lowBits(uint8(width))))
	return true
}
