package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// A slot is what a register holds. For a scalar register it is a node; a mask
// lies in a pair as its node and that node's complement. For a VGPR it is an
// index in cells. Zero is a value that nothing is known of and that gets a node
// when it is first read.
type slot int32

// A cell is a write to a VGPR: the lanes of a mask hold value, and the rest are as in old.
type cell struct {
	value ref
	lanes mask
	old   slot
}

const (
	chunkRegs = 16
	numChunks = isa.NumAllRegs / chunkRegs
	// maxLayers is how many partial writes a graph of all trips looks through.
	maxLayers = 6
)

type chunk [chunkRegs]slot

// A chunkSet has a bit for each chunk of the registers.
type chunkSet uint64

const _ chunkSet = 1 << (numChunks - 1) // fails to compile if the chunks outgrow the set

// fileEnd returns the register after the last of a vector register's own file.
func fileEnd(r isa.Reg) isa.Reg {
	if r.IsAGPR() {
		return isa.A0 + isa.NumAGPRs
	}
	return isa.V0 + isa.NumVGPRs
}

// A snapshot is all the registers, as indices of chunks that snapshots share.
type snapshot [numChunks]int32

// A registerFile is the registers at the instruction being translated.
type registerFile struct {
	graph
	regs     [numChunks]chunk
	base     snapshot // regs, but for the dirty chunks
	dirty    chunkSet
	chunks   []chunk
	cells    []cell
	spills   []spill
	merges   []maskMerge
	pairs    map[[2]slot]mask
	layers   int // how many partial writes a read of a VGPR looks through
	exec     mask
	nonEmpty mask // a mask that is known to have a lane
	// keepsOneSided says that a register which only one of two paths has written outlives their
	// meeting. That is worth its nodes where given values may rule out the other path.
	keepsOneSided bool
}

func (f *registerFile) get(r isa.Reg) slot { return f.regs[r/chunkRegs][r%chunkRegs] }

func (f *registerFile) set(r isa.Reg, s slot) {
	if r < isa.NumAllRegs {
		f.regs[r/chunkRegs][r%chunkRegs] = s
		f.dirty |= 1 << (r / chunkRegs)
	}
}

func (f *registerFile) save() snapshot {
	for ; f.dirty != 0; f.dirty &= f.dirty - 1 {
		if c := bits.TrailingZeros64(uint64(f.dirty)); f.regs[c] != f.chunks[f.base[c]] {
			f.base[c] = int32(len(f.chunks))
			f.chunks = append(f.chunks, f.regs[c])
		}
	}
	return f.base
}

func (f *registerFile) restore(s *snapshot) {
	for c, id := range s {
		if id != f.base[c] || f.dirty&(1<<c) != 0 {
			f.regs[c] = f.chunks[id]
		}
	}
	f.base, f.dirty = *s, 0
	f.exec = f.maskIn(isa.ExecLo)
}

// word returns a scalar slot as a number.
func (f *registerFile) word(s slot) ref {
	if s == 0 {
		return f.fresh(true)
	}
	r := ref(max(s, ^s))
	if !f.nodes[r].isMask() {
		return r
	}
	m := f.maskOf(r)
	if lanes, known := f.leafLanes(m); known {
		if s < 0 {
			lanes >>= 32
		}
		return f.constant(uint32(lanes))
	}
	return f.add(node{op: opHalf, uniform: true, flag: s < 0, a: ref(m)})
}

func (f *registerFile) named(r isa.Reg) slot {
	if f.get(r) == 0 {
		f.set(r, slot(f.fresh(true)))
	}
	return f.get(r)
}

func (f *registerFile) scalar(r isa.Reg) ref { return f.word(f.named(r)) }

// maskOf returns the mask that a node stands for in a register.
func (f *registerFile) maskOf(r ref) mask {
	switch n := f.nodes[r]; n.op {
	case opMask:
		return n.mask()
	case opMerged:
		m := f.merges[n.a]
		merged := f.mergedMask(&m)
		f.nodes[r] = node{op: opMask, c: int32(merged)}
		return merged
	case opCarry:
		return f.and(n.mask(), f.variable(r))
	}
	return f.variable(r)
}

func (f *registerFile) mergedMask(m *maskMerge) mask {
	mine, theirs := f.pairMask(m.mine[0], m.mine[1]), f.pairMask(m.theirs[0], m.theirs[1])
	if f.and(mine, m.skipped.not()) == f.and(theirs, m.skipped.not()) {
		return mine
	}
	return f.choose(m.stay, mine, theirs)
}

func holdsMask(lo, hi slot) bool { return lo > 0 && hi == ^lo }

// plainMask returns the mask in a pair that holds a whole one, or no lane, or all.
func (f *registerFile) plainMask(lo, hi slot) (mask, bool) {
	if holdsMask(lo, hi) {
		return f.maskOf(ref(lo)), true
	}
	if lo <= 0 || hi <= 0 {
		return noLanes, false
	}
	l, h := &f.nodes[lo], &f.nodes[hi]
	switch {
	case f.stepper != nil && l.op == opConstant && h.op == opConstant:
		return f.leaf(uint64(uint32(h.a))<<32 | uint64(uint32(l.a))), true
	case l.op != h.op || l.a != h.a:
		return noLanes, false
	case l.op == opHalf:
		return mask(l.a), !l.flag && h.flag
	}
	return mask(-l.a), l.op == opConstant && (l.a == 0 || l.a == -1)
}

func (f *registerFile) pairMask(lo, hi slot) mask {
	if m, ok := f.plainMask(lo, hi); ok {
		return m
	}
	m, ok := f.pairs[[2]slot{lo, hi}]
	if !ok {
		m = f.variable(f.add(node{op: opPair, a: f.word(lo), b: f.word(hi)}))
		if lo != 0 && hi != 0 {
			f.pairs[[2]slot{lo, hi}] = m
		}
	}
	return m
}

func (f *registerFile) maskIn(r isa.Reg) mask { return f.pairMask(f.named(r), f.named(r+1)) }

func (f *registerFile) setMaskNode(r isa.Reg, n ref) {
	f.set(r, slot(n))
	f.set(r+1, ^slot(n))
}

func (f *registerFile) maskNode(m mask) ref { return f.add(node{op: opMask, c: int32(m)}) }

func (f *registerFile) setMask(r isa.Reg, m mask) { f.setMaskNode(r, f.maskNode(m)) }

// scc returns SCC as a mask of every lane or none.
func (f *registerFile) scc() mask {
	if f.get(isa.SCC) == 0 {
		f.set(isa.SCC, slot(f.add(node{op: opUnknownMask, uniform: true})))
	}
	r := ref(f.get(isa.SCC))
	if n := f.nodes[r]; n.op == opAny && !n.flag {
		m := f.any(n.mask())
		f.set(isa.SCC, slot(f.maskNode(m)))
		return m
	}
	return f.maskOf(r)
}

// setSCCAny makes SCC say whether m has a lane. Few are read, so scc finishes the work.
func (f *registerFile) setSCCAny(m mask) {
	f.set(isa.SCC, slot(f.add(node{op: opAny, uniform: true, c: int32(m)})))
}

// any returns whether m has a lane, as a mask of every lane or none.
func (f *registerFile) any(m mask) mask {
	if f.row(m).uniform {
		return m
	}
	if _, known := f.leafLanes(m); known || f.within(f.nonEmpty, m) {
		return allLanes
	}
	among := f.amongActive(m)
	if f.row(among).uniform && f.within(f.nonEmpty, f.exec) {
		return among
	}
	return f.variable(f.add(node{op: opAny, flag: true, uniform: true, b: ref(among), c: int32(m)}))
}

// amongActive returns m without its limit to the active lanes, where it has one.
func (f *registerFile) amongActive(m mask) mask {
	if m != f.exec {
		if simple := f.given(m, f.exec); f.and(simple, f.exec) == m {
			return simple
		}
	}
	return m
}

func (f *registerFile) newCell(c cell) slot {
	if c.value == unknown && c.old == 0 {
		return 0
	}
	f.cells = append(f.cells, c)
	return slot(len(f.cells) - 1)
}

// valueIn returns a node that is right for the given lanes of a cell.
func (f *registerFile) valueIn(s slot, lanes mask, layers int) ref {
	for ; s != 0 && layers > 0; layers-- {
		c := f.cells[s]
		if c.lanes == lanes || f.within(lanes, c.lanes) {
			return c.value
		}
		if !f.within(lanes, c.lanes.not()) {
			rest := f.valueIn(c.old, f.and(lanes, c.lanes.not()), layers-1)
			return f.selection(f.given(c.lanes, lanes), c.value, rest)
		}
		s = c.old
	}
	return unknown
}

// vector reads a VGPR in the active lanes. A second read gives the same node.
func (f *registerFile) vector(r isa.Reg) ref {
	s := f.get(r)
	value := f.valueIn(s, f.exec, f.layers)
	if value == unknown {
		value = f.fresh(false)
	}
	if value != f.cells[s].value {
		f.setVector(r, value)
	}
	return value
}

func (f *registerFile) setVector(r isa.Reg, value ref) {
	old := f.get(r)
	if f.stepper != nil {
		f.set(r, f.stepper.written(old, value, f.exec))
		return
	}
	if f.exec == allLanes {
		old = 0
	} else if c := &f.cells[old]; c.lanes == f.exec {
		old = c.old
	}
	f.set(r, f.newCell(cell{value, f.exec, old}))
}

// merge joins other registers into the present ones, which hold where stay does.
// The other path is taken only when the mask skipped has no lane.
func (f *registerFile) merge(other *snapshot, stay, skipped mask) {
	for c, id := range other {
		if id == f.base[c] && f.dirty&(1<<c) == 0 {
			continue
		}
		mine, theirs := f.regs[c], f.chunks[id]
		for i := 0; i < chunkRegs; i++ {
			r, a, b := isa.Reg(c*chunkRegs+i), mine[i], theirs[i]
			switch {
			case a == b:
			case r.IsVector() && f.stepper != nil:
				f.set(r, f.stepper.mergedCells(a, b, stay, skipped))
			case (a == 0 || b == 0) && !f.keepsOneSided || r == isa.SCC:
				f.set(r, 0)
			case r.IsVector():
				f.set(r, f.mergeCells(a, b, stay))
			case i%2 == 0 && (holdsMask(a, mine[i+1]) || holdsMask(b, theirs[i+1])):
				f.mergeMasks(r, maskMerge{[2]slot{a, mine[i+1]}, [2]slot{b, theirs[i+1]}, stay, skipped})
				i++
			default:
				f.set(r, slot(f.selection(stay, f.word(a), f.word(b))))
			}
		}
	}
	f.exec = f.maskIn(isa.ExecLo)
}

// A maskMerge is a pair of registers where two paths meet. Most are never read
// again, so maskOf works it out only on demand.
type maskMerge struct {
	mine, theirs  [2]slot
	stay, skipped mask
}

// maxUnreadMerges is how many merges a mask survives without being read.
const maxUnreadMerges = 6

func (f *registerFile) mergeMasks(r isa.Reg, m maskMerge) {
	var depth ref
	for _, s := range [...]slot{m.mine[0], m.mine[1], m.theirs[0], m.theirs[1]} {
		if n := &f.nodes[max(s, ^s)]; n.op == opMerged {
			depth = max(depth, n.b+1)
		}
	}
	if depth == maxUnreadMerges {
		f.set(r, 0)
		f.set(r+1, 0)
		return
	}
	f.setMaskNode(r, f.add(node{op: opMerged, a: ref(len(f.merges)), b: depth}))
	f.merges = append(f.merges, m)
}

func (f *registerFile) mergeCells(a, b slot, stay mask) slot {
	if mine, theirs := f.spillIn(a), f.spillIn(b); mine != nil && theirs != nil {
		return f.mergeSpills(*mine, theirs)
	}
	// Where one path only wrote some lanes, the others keep their value: the else side may read it.
	var lanes mask
	old := f.cells[a].old
	switch {
	case b != 0 && old == b:
		lanes = f.cells[a].lanes
	case a != 0 && f.cells[b].old == a:
		lanes, old = f.cells[b].lanes, a
	default:
		if lanes = f.or(f.cells[a].lanes, f.cells[b].lanes); old != f.cells[b].old {
			old = 0
		}
	}
	value := f.selection(stay, f.valueIn(a, lanes, f.layers), f.valueIn(b, lanes, f.layers))
	return f.newCell(cell{value, lanes, old})
}
