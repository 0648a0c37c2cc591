package flow

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Liveness says which registers hold a value that may still be read. A register
// is live at a point if some lane can go from there to a read of it without
// writing it, and something can have given it a value. An instruction's own
// sources are live before it and its results after it, even unused ones.
type Liveness struct {
	// VGPRs and SGPRs count the live registers at each instruction: the larger
	// of the counts before and after it. SGPRs includes VCC, flat_scratch and xnack_mask.
	VGPRs []uint16
	SGPRs []uint8
	// AGPRs is like VGPRs, and is nil unless the code may touch an AGPR.
	AGPRs []uint16
	// The peaks are the first instructions with the highest counts, or kernel.None
	// if there are no counts.
	PeakVGPRs, PeakAGPRs, PeakSGPRs int

	code         *Code
	needs        []bank  // at each block's entry: the scalars, then for each vector file a bank for each ring
	start        []int32 // by block, into needs
	defined      []isa.Regs
	sleeperKeeps []bool // by instruction: a sleeping lane needs the old value of a register that it writes
}

// A demand is the registers that are needed at a point.
type demand struct {
	scalars bank
	rings   [maxVectorFiles][maxDepth + 1]bank // by vector file, then by ring
	spare   [maxDepth + 1]bank                 // room for undoMove
}

// Liveness returns the kernel's liveness, which it computes once.
func (c *Code) Liveness() *Liveness {
	if c.liveness != nil {
		return c.liveness
	}
	k := c.Kernel
	l := &Liveness{code: c, start: make([]int32, len(k.Blocks)+1), PeakVGPRs: kernel.None, PeakAGPRs: kernel.None, PeakSGPRs: kernel.None}
	c.liveness = l
	if len(k.Code) == 0 {
		return l
	}
	for b := range k.Blocks {
		l.start[b+1] = l.start[b] + 1 + int32(c.vectorFiles*l.ringCount(b))
	}
	l.needs = make([]bank, l.start[len(k.Blocks)])
	var d demand
	c.solveBackward(func(b int) bool {
		l.atExit(b, &d)
		for i := k.Blocks[b].End - 1; i >= k.Blocks[b].First; i-- {
			c.undoMove(i, &d)
			c.undoTouches(i, &d)
		}
		changed := *l.scalarsAt(b) != d.scalars
		*l.scalarsAt(b) = d.scalars
		for file := range c.vectorFiles {
			entry := l.ringsAt(b, file)
			changed = changed || !slices.Equal(entry, d.rings[file][:len(entry)])
			copy(entry, d.rings[file][:])
		}
		return changed
	})
	l.findDefined()
	l.count()
	return l
}

// scalarsAt returns the scalar registers that are needed at a block's entry.
func (l *Liveness) scalarsAt(b int) *bank { return &l.needs[l.start[b]] }

// ringsAt returns, by ring, the registers of a vector file that are needed at a block's entry.
func (l *Liveness) ringsAt(b, file int) []bank {
	n := l.ringCount(b)
	return l.needs[int(l.start[b])+1+file*n:][:n]
}

func (l *Liveness) ringCount(b int) int {
	return int(l.code.masks.depth[l.code.Kernel.Blocks[b].First]) + 1
}

// neededAt reports whether any lane needs a register at a block's entry.
func (l *Liveness) neededAt(b int, r isa.Reg) bool {
	if !r.IsVector() {
		return l.scalarsAt(b).has(r)
	}
	entry := l.ringsAt(b, fileOf(r))
	for i := range entry {
		if entry[i].has(r) {
			return true
		}
	}
	return false
}

// neededByActive returns the registers that the active lanes need at a block's entry.
func (l *Liveness) neededByActive(b int) (needed isa.Regs) {
	*bankOf(&needed, scalarFile) = *l.scalarsAt(b)
	for file := range l.code.vectorFiles {
		entry := l.ringsAt(b, file)
		*bankOf(&needed, file) = entry[len(entry)-1]
	}
	return needed
}

// atExit sets d to what a block's successors need.
func (l *Liveness) atExit(b int, d *demand) {
	c, depth := l.code, l.code.masks.exitDepth[b]
	d.scalars = bank{}
	for file := range c.vectorFiles {
		clear(d.rings[file][:depth+1])
	}
	for _, to := range c.Kernel.Blocks[b].Succs() {
		if to == kernel.None {
			continue
		}
		x := c.crossing(b, to)
		d.scalars.include(l.scalarsAt(to))
		for file := range c.vectorFiles {
			entry := l.ringsAt(to, file)
			for r := range depth + 1 {
				gather(&d.rings[file][r], entry, x.apply(1<<r))
			}
		}
	}
}

// gather adds to a bank those of some rings.
func gather(into *bank, banks []bank, from rings) {
	for ; from != 0; from &= from - 1 {
		into.include(&banks[bits.TrailingZeros32(uint32(from))])
	}
}

// undoMove takes d back across the change that instruction i makes to EXEC.
func (c *Code) undoMove(i int, d *demand) {
	m := c.masks.moves[i]
	if m.kind == stay {
		return
	}
	for file := range c.vectorFiles {
		banks := &d.rings[file]
		after := append(d.spare[:0], banks[:m.depthAfter()+1]...)
		for r := range c.masks.depth[i] + 1 {
			banks[r] = bank{}
			gather(&banks[r], after, m.apply(1<<r))
		}
	}
}

// readsSleepers are the instructions that may read the lanes outside EXEC.
const readsSleepers = isa.LaneSelect | isa.Call | isa.IndirectJump

// undoTouches takes d back across the reads and writes of instruction i.
func (c *Code) undoTouches(i int, d *demand) {
	depth := c.masks.depth[i]
	touches := c.Touches(i)
	for j := len(touches) - 1; j >= 0; j-- {
		r, role, b := touches[j].Reg(), touches[j].Role(), &d.scalars
		if r.IsVector() {
			b = &d.rings[fileOf(r)][depth]
		}
		if role == Write {
			b.remove(r)
		} else if !role.Writes() {
			b.add(r)
		}
	}
	if !c.Kernel.Code[i].Op.Has(readsSleepers) {
		return
	}
	for _, t := range touches {
		if r := t.Reg(); r.IsVector() && !t.Role().Writes() {
			for reach := c.reachOf(i, r); reach != 0; reach &= reach - 1 {
				d.rings[fileOf(r)][bits.TrailingZeros32(uint32(reach))].add(r)
			}
		}
	}
}

// inputs returns the registers that may hold a value when the kernel starts.
func (l *Liveness) inputs() isa.Regs {
	c, k := l.code, l.code.Kernel
	inputs := c.certain
	if k.Stage == kernel.Compute && k.ABI.Convention != kernel.Unstated {
		// Of the vector registers, only those of the work-item ids can be set.
		clear(inputs[isa.V0/64:])
		inputs.Add(isa.V0, len(k.Declared.GroupShape))
		return inputs
	}
	// A VGPR that holds spilled SGPRs is never written whole, and is no input.
	var seen isa.Regs
	for _, t := range c.touches {
		if r := t.Reg(); r.IsVector() && !seen.Has(r) {
			seen.Add(r, 1)
			if t.Role() == PartialWrite {
				inputs[r>>6] &^= 1 << (r & 63)
			}
		}
	}
	if len(k.Calls) > 0 {
		inputs.Add(isa.V0, 1)
	}
	launched := l.neededByActive(0)
	for file := range maxVectorFiles {
		bankOf(&inputs, file).intersect(bankOf(&launched, file))
	}
	return inputs
}

// findDefined finds the registers that may have a value at each block's entry.
// Every block of a loop can reach every other, so they share one set.
func (l *Liveness) findDefined() {
	c, k := l.code, l.code.Kernel
	l.defined = make([]isa.Regs, len(k.Blocks))
	l.defined[0] = l.inputs()
	for place := 0; place < len(c.order); {
		group := []int{int(c.order[place])}
		loop := k.Blocks[group[0]].Loop
		if loop != kernel.None {
			group = k.Loops[loop].Blocks
		}
		place += len(group)
		var defined isa.Regs
		for _, b := range group {
			defined.Include(&l.defined[b])
			for _, t := range c.touches[c.touchStart[k.Blocks[b].First]:c.touchStart[k.Blocks[b].End]] {
				if r := t.Reg(); t.Role().Writes() {
					defined[r>>6] |= 1 << (r & 63)
				}
			}
		}
		for _, b := range group {
			for _, to := range k.Blocks[b].Succs() {
				if to != kernel.None {
					l.defined[to].Include(&defined)
				}
			}
		}
	}
}

// LiveSets are the registers that are live around an instruction.
type LiveSets struct{ Before, After isa.Regs }

// A liveWalk goes backwards through a block and yields the live sets.
type liveWalk struct {
	*Liveness
	demand
	fresh []firstWrite
}

// A firstWrite is where a block gives a register its first value.
type firstWrite struct {
	index int
	reg   isa.Reg
}

func (w *liveWalk) block(b int, yield func(i int, sets *LiveSets, asleep *vectorBanks)) {
	c, block := w.code, &w.code.Kernel.Blocks[b]
	defined := w.defined[b]
	w.fresh = w.fresh[:0]
	for i := block.First; i < block.End; i++ {
		for _, t := range c.Touches(i) {
			if r := t.Reg(); t.Role().Writes() && !defined.Has(r) {
				defined.Add(r, 1)
				w.fresh = append(w.fresh, firstWrite{i, r})
			}
		}
	}
	w.atExit(b, &w.demand)
	var asleep vectorBanks
	var sets LiveSets
	var depth uint8
	fill := func(set *isa.Regs) {
		live, has := bankOf(set, scalarFile), bankOf(&defined, scalarFile)
		for i := range live {
			live[i] = w.scalars[i] & has[i]
		}
		for file := range c.vectorFiles {
			live, has, active := bankOf(set, file), bankOf(&defined, file), &w.rings[file][depth]
			for i := range live {
				live[i] = (active[i] | asleep[file][i]) & has[i]
			}
		}
	}
	gatherAsleep := func() {
		for file := range c.vectorFiles {
			gather(&asleep[file], w.rings[file][:], 1<<depth-1)
		}
	}
	for i := block.End - 1; i >= block.First; i-- {
		if c.masks.moves[i].kind != stay || i == block.End-1 {
			c.undoMove(i, &w.demand)
			depth, asleep = c.masks.depth[i], vectorBanks{}
			gatherAsleep()
		}
		fill(&sets.After)
		c.undoTouches(i, &w.demand)
		if c.Kernel.Code[i].Op.Has(readsSleepers) {
			gatherAsleep()
		}
		for n := len(w.fresh) - 1; n >= 0 && w.fresh[n].index == i; n-- {
			defined[w.fresh[n].reg>>6] &^= 1 << (w.fresh[n].reg & 63)
			w.fresh = w.fresh[:n]
		}
		fill(&sets.Before)
		for _, t := range c.Touches(i) {
			switch r := t.Reg(); t.Role() {
			case Read, PassOn:
				sets.Before[r>>6] |= 1 << (r & 63)
			case Write, PartialWrite:
				sets.After[r>>6] |= 1 << (r & 63)
			}
		}
		yield(i, &sets, &asleep)
	}
}

func (l *Liveness) count() {
	k := l.code.Kernel
	l.VGPRs, l.SGPRs, l.sleeperKeeps = make([]uint16, len(k.Code)), make([]uint8, len(k.Code)), make([]bool, len(k.Code))
	if l.code.vectorFiles > agprFile {
		l.AGPRs = make([]uint16, len(k.Code))
	}
	w := liveWalk{Liveness: l}
	for b := range k.Blocks {
		w.block(b, func(i int, sets *LiveSets, asleep *vectorBanks) {
			l.VGPRs[i] = sets.most(vgprFile)
			if l.AGPRs != nil {
				l.AGPRs[i] = sets.most(agprFile)
			}
			l.SGPRs[i] = uint8(max(countSGPRs(&sets.Before), countSGPRs(&sets.After)))
			for _, t := range l.code.Touches(i) {
				if r := t.Reg(); r.IsVector() && t.Role() == Write && asleep[fileOf(r)].has(r) {
					l.sleeperKeeps[i] = true
				}
			}
		})
	}
	l.PeakVGPRs = slices.Index(l.VGPRs, slices.Max(l.VGPRs))
	l.PeakSGPRs = slices.Index(l.SGPRs, slices.Max(l.SGPRs))
	if l.AGPRs != nil {
		l.PeakAGPRs = slices.Index(l.AGPRs, slices.Max(l.AGPRs))
	}
}

// most returns the larger of a vector file's counts before and after the instruction.
func (s *LiveSets) most(file int) uint16 {
	return uint16(max(bankOf(&s.Before, file).count(), bankOf(&s.After, file).count()))
}

// Counted returns, of each register file, the set that Liveness counts: the larger, or in a tie that before.
func (s *LiveSets) Counted() isa.Regs {
	counted := s.Before
	if countSGPRs(&s.After) > countSGPRs(&s.Before) {
		*bankOf(&counted, scalarFile) = *bankOf(&s.After, scalarFile)
	}
	for file := range maxVectorFiles {
		if after := bankOf(&s.After, file); after.count() > bankOf(&s.Before, file).count() {
			*bankOf(&counted, file) = *after
		}
	}
	return counted
}

func countSGPRs(s *isa.Regs) int {
	const throughVCC = 2<<(isa.VCCHi-64) - 1
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]&throughVCC)
}

// Sets returns the live registers around each instruction of Code[first:end].
// It walks each block that the range meets, so ask for a long range at once.
func (l *Liveness) Sets(first, end int) []LiveSets {
	k := l.code.Kernel
	all := make([]LiveSets, end-first)
	w := liveWalk{Liveness: l}
	for b := k.BlockAt(first); b < len(k.Blocks) && k.Blocks[b].First < end; b++ {
		w.block(b, func(i int, sets *LiveSets, _ *vectorBanks) {
			if i >= first && i < end {
				all[i-first] = *sets
			}
		})
	}
	return all
}

// ends reports whether the touch at a site ends the register's value in every lane that needs it.
func (l *Liveness) ends(s site, r isa.Reg) bool {
	return s.role() == Write && (!r.IsVector() || !l.sleeperKeeps[s.index()])
}
