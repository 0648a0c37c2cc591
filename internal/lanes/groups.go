package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// What holds for every group may leave open a branch, a loop or an access that one group's
// ids decide, or a wave's place on its compute unit. The graph is then evaluated again for a
// few groups, and their mean fills the gaps.

// innerGroups is how many groups stand for those between the first and the last.
const innerGroups = 8

// A chosenGroup stands for a share of the dispatch.
type chosenGroup struct {
	id    [3]int
	share float64
}

// chooseGroups lists the groups of a small dispatch. Of a larger one it takes some that are
// spread along each axis, and the first and the last, which code often treats apart.
func chooseGroups(extents [3]int) (chosen []chosenGroup) {
	total := float64(extents[0]) * float64(extents[1]) * float64(extents[2])
	if total <= innerGroups+2 {
		for g := range int(total) {
			chosen = append(chosen, chosenGroup{[3]int{g % extents[0], g / extents[0] % extents[1], g / extents[0] / extents[1]}, 1 / total})
		}
		return chosen
	}
	for i := range innerGroups {
		g := chosenGroup{share: (total - 2) / total / innerGroups}
		for axis, extent := range extents {
			// Each axis has an order of its own, and the ids have all remainders by four.
			stratum := (i*(2*axis+1) + axis) % innerGroups
			if g.id[axis] = (2*stratum + 1) * extent / (2 * innerGroups); extent >= 4*innerGroups {
				g.id[axis] += stratum%4 - g.id[axis]%4
				g.id[axis] = min(g.id[axis], extent-1)
			}
		}
		chosen = append(chosen, g)
	}
	return append(chosen, chosenGroup{share: 1 / total}, chosenGroup{[3]int{extents[0] - 1, extents[1] - 1, extents[2] - 1}, 1 / total})
}

// settleInSample returns the waves' facts, with those that a sample of the groups adds.
func (e *evaluator) settleInSample(waves []*waveFacts) []*waveFacts {
	l, chosen, assumed := e.launch, []chosenGroup{{share: 1}}, Assumptions(0)
	if l.placed = e.readsPlace; l.placed {
		assumed = AssumedPlace
	}
	dispatched := l.groups[0] > 0 && l.loadsGroup
	if dispatched {
		chosen, assumed = chooseGroups(l.groups), assumed|AssumedGroups
	}
	if assumed == 0 || !slices.ContainsFunc(waves, e.hasGaps) {
		return waves
	}
	var samples [][]*waveFacts
	for i, g := range chosen {
		if dispatched {
			l.group = &g.id
		}
		sample := e.evaluateUnder(l, false)
		if i == 0 && !gains(waves, sample) {
			return waves
		}
		samples = append(samples, sample)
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
