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
	// of the counts before and after it. SGPRs includes VCC.
	VGPRs []uint16
	SGPRs []uint8
	// PeakVGPRs and PeakSGPRs are the first instructions with the highest
	// counts, or kernel.None if there is no code.
	PeakVGPRs, PeakSGPRs int

	code    *Code
	needs   []bank  // at each block's entry: the scalars, then a bank for each ring
	start   []int32 // by block, into needs
	defined []isa.RegSet
	keeps   []bool // by instruction: a sleeping lane needs the old value of a VGPR that it writes
}

// A bank is half of a RegSet: the scalar registers or the VGPRs.
type bank [4]uint64

func (b *bank) add(r isa.Reg)      { b[r>>6&3] |= 1 << (r & 63) }
func (b *bank) remove(r isa.Reg)   { b[r>>6&3] &^= 1 << (r & 63) }
func (b *bank) has(r isa.Reg) bool { return b[r>>6&3]>>(r&63)&1 != 0 }
func (b *bank) include(c *bank)    { b[0] |= c[0]; b[1] |= c[1]; b[2] |= c[2]; b[3] |= c[3] }

// A demand is the registers that are needed at a point.
type demand struct {
	scalars bank
	rings   [maxDepth + 1]bank
	spare   [maxDepth + 1]bank // room for undoMove
}

// Liveness returns the kernel's liveness, which it computes once.
func (c *Code) Liveness() *Liveness {
	if c.liveness != nil {
		return c.liveness
	}
	k := c.Kernel
	l := &Liveness{code: c, start: make([]int32, len(k.Blocks)+1), PeakVGPRs: kernel.None, PeakSGPRs: kernel.None}
	c.liveness = l
	if len(k.Code) == 0 {
		return l
	}
	for b := range k.Blocks {
		l.start[b+1] = l.start[b] + 2 + int32(c.masks.depth[k.Blocks[b].First])
	}
	l.needs = make([]bank, l.start[len(k.Blocks)])
	var d demand
	c.solveBackward(func(b int) bool {
		l.atExit(b, &d)
		for i := k.Blocks[b].End - 1; i >= k.Blocks[b].First; i-- {
			c.undoMove(i, &d)
			c.undoTouches(i, &d)
		}
		entry := l.entry(b)
		changed := entry[0] != d.scalars || !slices.Equal(entry[1:], d.rings[:len(entry)-1])
		entry[0] = d.scalars
		copy(entry[1:], d.rings[:])
		return changed
	})
	l.findDefined()
	l.count()
	return l
}

func (l *Liveness) entry(b int) []bank { return l.needs[l.start[b]:l.start[b+1]] }

// neededAt reports whether any lane needs a register at a block's entry.
func (l *Liveness) neededAt(b int, r isa.Reg) bool {
	entry := l.entry(b)
	if !r.IsVGPR() {
		return entry[0].has(r)
	}
	for i := 1; i < len(entry); i++ {
		if entry[i].has(r) {
			return true
		}
	}
	return false
}

// atExit sets d to what a block's successors need.
func (l *Liveness) atExit(b int, d *demand) {
	depth := l.code.masks.exitDepth[b]
	d.scalars = bank{}
	clear(d.rings[:depth+1])
	for _, to := range l.code.Kernel.Blocks[b].Succs() {
		if to == kernel.None {
			continue
		}
		entry, x := l.entry(to), l.code.crossing(b, to)
		d.scalars.include(&entry[0])
		for r := range depth + 1 {
			gather(&d.rings[r], entry[1:], x.apply(1<<r))
		}
	}
}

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
	after := append(d.spare[:0], d.rings[:m.depthAfter()+1]...)
	for r := range c.masks.depth[i] + 1 {
		d.rings[r] = bank{}
		gather(&d.rings[r], after, m.apply(1<<r))
	}
}

// readsSleepers are the instructions that may read the lanes outside EXEC.
const readsSleepers = isa.LaneSelect | isa.Call | isa.IndirectJump

// undoTouches takes d back across the reads and writes of instruction i.
func (c *Code) undoTouches(i int, d *demand) {
	active := &d.rings[c.masks.depth[i]]
	touches := c.Touches(i)
	for j := len(touches) - 1; j >= 0; j-- {
		r, role, b := touches[j].Reg(), touches[j].Role(), &d.scalars
		if r.IsVGPR() {
			b = active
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
		if r := t.Reg(); r.IsVGPR() && !t.Role().Writes() {
			for reach := c.reachOf(i, r); reach != 0; reach &= reach - 1 {
				d.rings[bits.TrailingZeros32(uint32(reach))].add(r)
			}
		}
	}
}

// inputs returns the registers that may hold a value when the kernel starts.
func (l *Liveness) inputs() isa.RegSet {
	c, k := l.code, l.code.Kernel
	inputs := c.certain
	var ids isa.RegSet
	ids.Add(isa.V0, len(k.Declared.GroupShape))
	if k.Stage == kernel.Compute && k.ABI.Convention != kernel.Unstated {
		copy(inputs[4:], ids[4:])
		return inputs
	}
	// A VGPR that holds spilled SGPRs is never written whole, and is no input.
	var seen isa.RegSet
	for _, t := range c.touches {
		if r := t.Reg(); r.IsVGPR() && !seen.Has(r) {
			seen.Add(r, 1)
			if t.Role() == PartialWrite {
				inputs[r>>6] &^= 1 << (r & 63)
			}
		}
	}
	if len(k.Calls) > 0 {
		inputs.Add(isa.V0, 1)
	}
	launched := l.entry(0)[1:]
	for w := range 4 {
		inputs[4+w] &= launched[len(launched)-1][w]
	}
	return inputs
}

// findDefined finds the registers that may have a value at each block's entry.
// Every block of a loop can reach every other, so they share one set.
func (l *Liveness) findDefined() {
	c, k := l.code, l.code.Kernel
	l.defined = make([]isa.RegSet, len(k.Blocks))
	l.defined[0] = l.inputs()
	for place := 0; place < len(c.order); {
		group := []int{int(c.order[place])}
		loop := k.Blocks[group[0]].Loop
		if loop != kernel.None {
			group = k.Loops[loop].Blocks
		}
		place += len(group)
		var defined isa.RegSet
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
type LiveSets struct{ Before, After isa.RegSet }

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

func (w *liveWalk) block(b int, yield func(i int, sets *LiveSets, asleep *bank)) {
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
	var asleep bank
	var sets LiveSets
	var active *bank
	fill := func(set *isa.RegSet) {
		for i := range 4 {
			set[i] = w.scalars[i] & defined[i]
			set[4+i] = (active[i] | asleep[i]) & defined[4+i]
		}
	}
	for i := block.End - 1; i >= block.First; i-- {
		if c.masks.moves[i].kind != stay || i == block.End-1 {
			c.undoMove(i, &w.demand)
			active, asleep = &w.rings[c.masks.depth[i]], bank{}
			gather(&asleep, w.rings[:], 1<<c.masks.depth[i]-1)
		}
		fill(&sets.After)
		c.undoTouches(i, &w.demand)
		if c.Kernel.Code[i].Op.Has(readsSleepers) {
			gather(&asleep, w.rings[:], 1<<c.masks.depth[i]-1)
		}
		for n := len(w.fresh) - 1; n >= 0 && w.fresh[n].index == i; n-- {
			defined[w.fresh[n].reg>>6] &^= 1 << (w.fresh[n].reg & 63)
			w.fresh = w.fresh[:n]
		}
		fill(&sets.Before)
		for _, t := range c.Touches(i) {
			switch r := t.Reg(); t.Role() {
			case Read:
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
	l.VGPRs, l.SGPRs, l.keeps = make([]uint16, len(k.Code)), make([]uint8, len(k.Code)), make([]bool, len(k.Code))
	w := liveWalk{Liveness: l}
	for b := range k.Blocks {
		w.block(b, func(i int, sets *LiveSets, asleep *bank) {
			l.VGPRs[i] = uint16(max(countVGPRs(&sets.Before), countVGPRs(&sets.After)))
			l.SGPRs[i] = uint8(max(countSGPRs(&sets.Before), countSGPRs(&sets.After)))
			if dst := &k.Code[i].Dst; dst.Reg.IsVGPR() {
				for r := range isa.Reg(dst.Count) {
					l.keeps[i] = l.keeps[i] || asleep.has(dst.Reg+r)
				}
			}
		})
	}
	l.PeakVGPRs = slices.Index(l.VGPRs, slices.Max(l.VGPRs))
	l.PeakSGPRs = slices.Index(l.SGPRs, slices.Max(l.SGPRs))
}

func countVGPRs(s *isa.RegSet) int {
	return bits.OnesCount64(s[4]) + bits.OnesCount64(s[5]) + bits.OnesCount64(s[6]) + bits.OnesCount64(s[7])
}

func countSGPRs(s *isa.RegSet) int {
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
		w.block(b, func(i int, sets *LiveSets, _ *bank) {
			if i >= first && i < end {
				all[i-first] = *sets
			}
		})
	}
	return all
}

// ends reports whether the touch at a site ends the register's value in every lane that needs it.
func (l *Liveness) ends(s site, r isa.Reg) bool {
	return s.role() == Write && (!r.IsVGPR() || !l.keeps[s.index()])
}
