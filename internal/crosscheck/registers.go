package crosscheck

// Each lane of each register remembers the instruction that wrote it, and the
// first instruction since then at which the static side called the register dead.
// A read thus yields a dependency, and tests the liveness of the whole way from
// the write, not just of its two ends.

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

const allLanes = ^uint64(0)

// A value is what some lanes of a register hold.
type value struct {
	lanes  uint64
	writer int32 // kernel.None for what the frame started with
	deadAt int32 // or kernel.None
}

// writers record which instruction of a frame last wrote each lane of each register.
type writers struct {
	values [isa.NumAllRegs][]value
	alive  isa.Regs // the registers with a value that has not been called dead
	// touched are the registers whose values are set; the others hold what the frame started with.
	touched isa.Regs
	// entryDeadAt is deadAt for the registers that are not touched, and not alive.
	entryDeadAt [isa.NumAllRegs]int32
}

// An edge is a value's way from one instruction to another.
type edge struct {
	producer, consumer int32
	reg                isa.Reg
}

func (w *writers) reset() {
	w.touched = isa.Regs{}
	for i := range w.alive {
		w.alive[i] = allLanes
	}
}

func (w *writers) of(r isa.Reg) []value {
	if !w.touched.Has(r) {
		w.touched.Add(r, 1)
		entry := value{allLanes, kernel.None, kernel.None}
		if !w.alive.Has(r) {
			entry.deadAt = w.entryDeadAt[r]
		}
		w.values[r] = append(w.values[r][:0], entry)
	}
	return w.values[r]
}

// markDead marks the values that are not live before an instruction.
func (w *writers) markDead(index int, live *isa.Regs) {
	for word := range w.alive {
		dying := w.alive[word] &^ live[word]
		w.alive[word] &^= dying
		for ; dying != 0; dying &= dying - 1 {
			r := isa.Reg(word*64 + bits.TrailingZeros64(dying))
			if !w.touched.Has(r) {
				w.entryDeadAt[r] = int32(index)
				continue
			}
			for i := range w.values[r] {
				if v := &w.values[r][i]; v.deadAt == kernel.None {
					v.deadAt = int32(index)
				}
			}
		}
	}
}

func (w *writers) write(r isa.Reg, lanes uint64, index int) {
	if lanes == 0 {
		return
	}
	old := w.of(r)
	kept := old[:0]
	for _, v := range old {
		if v.lanes &^= lanes; v.lanes != 0 {
			kept = append(kept, v)
		}
	}
	w.values[r] = append(kept, value{lanes, int32(index), kernel.None})
	w.alive[r>>6] |= 1 << (r & 63)
}

// inherit makes a frame's call the writer of all that the callee wrote. A callee
// that hands back the EXEC that it was given has not changed it.
func (f *frame) inherit(callee *frame, changedExec bool) {
	for r := range callee.touched.All() {
		if r&^1 == isa.ExecLo && !changedExec {
			continue
		}
		var written uint64
		for _, v := range callee.values[r] {
			if v.writer != kernel.None {
				written |= v.lanes
			}
		}
		f.write(r, written, f.index)
	}
}

func (c *checker) followRegisters(w *wave, f *frame, s *emu.Step) {
	at := place{f.fn, s.Index}
	f.markDead(s.Index, &f.fn.live[s.Index])
	for slot, read := range s.Reads {
		if isMeaninglessRead(s, read) || c.isStrayIndex(at, read.Reg) {
			continue
		}
		// Lanes that a callee has not written are read by its call, in the caller.
		lanes := c.read(f, read.Reg, read.Lanes, slot)
		for depth := len(w.frames) - 2; depth >= 0 && lanes != 0; depth-- {
			lanes = c.read(w.frames[depth], read.Reg, lanes, byCallee)
		}
	}
	for _, write := range s.Writes {
		if !c.isStrayIndex(at, write.Reg) {
			f.write(write.Reg, write.Lanes, s.Index)
		}
	}
}

// isMeaninglessRead reports whether a read is that of v_readfirstlane under an empty
// EXEC. It then falls back on lane 0, whose value means nothing to it.
func isMeaninglessRead(s *emu.Step, read emu.Access) bool {
	return s.Exec == 0 && read.Reg.IsVector() && !s.Kernel.Code[s.Index].Op.Has(isa.LaneSelect)
}

// byCallee is the slot of a read that a call stands for.
const byCallee = -1

// read checks a read by a frame's latest instruction, and returns the lanes that
// still held what the frame started with.
func (c *checker) read(f *frame, r isa.Reg, lanes uint64, slot int) (unwritten uint64) {
	at := place{f.fn, f.index}
	if link := &f.fn.Code[f.index].Dst; slot == byCallee && link.Kind == isa.Register && r-link.Reg < isa.Reg(link.Count) {
		return 0 // the return address passes within the call
	}
	for _, v := range f.of(r) {
		if v.lanes&lanes == 0 {
			continue
		}
		if v.writer == kernel.None {
			unwritten |= v.lanes & lanes
			if !f.fn.isInput(r, slot != byCallee) {
				continue
			}
		} else if e := (edge{v.writer, int32(f.index), r}); f.fn.isNew(e, slot) {
			c.compareEdge(at, e)
		}
		c.compared[livenessCheck]++
		if v.deadAt != kernel.None && c.isNew(livenessCheck, at, int(r), true) {
			dead := place{f.fn, int(v.deadAt)}
			c.fail(livenessCheck, at, dead, "%s reads %s, which the analysis calls dead on line %d", at.mnemonic(), at.nameOf(r), dead.line())
		}
	}
	return unwritten
}

// isInput reports whether a register holds a value at the start. Compilers also
// read registers that hold none, for results that nothing uses.
func (fn *function) isInput(r isa.Reg, named bool) bool {
	return fn.live[0].Has(r) || named && (int(r) >= fn.Code[0].Arch.SGPRs() && !r.IsVector() || r == isa.V0 && fn.IsCompute())
}

func (fn *function) isNew(e edge, slot int) bool {
	if slot != byCallee {
		site := &fn.sites[e.consumer]
		for len(site.recent) <= slot {
			site.recent = append(site.recent, edge{producer: kernel.None})
		}
		if site.recent[slot] == e {
			return false
		}
		site.recent[slot] = e
	}
	if _, seen := fn.edges[e]; seen {
		return false
	}
	// Code with very many ways between its writes and reads is checked afresh, not remembered.
	const edgesEach, spareEdges = 32, 1 << 16
	if len(fn.edges) < edgesEach*len(fn.Code)+spareEdges {
		fn.edges[e] = struct{}{}
	}
	return true
}

func (c *checker) compareEdge(at place, e edge) {
	c.compared[dependenciesCheck]++
	if at.fn.depends(int(e.producer), at.index, e.reg) || !c.isNew(dependenciesCheck, at, int(e.reg), true) {
		return
	}
	from := place{at.fn, int(e.producer)}
	if slices.Contains(at.fn.unfollowed, e.reg) {
		c.note(dependenciesCheck, at, "%s has more producers than the graph keeps, and line %d is among those left out", at.nameOf(e.reg), from.line())
		return
	}
	if at.isUnresolvedCall() || from.isUnresolvedCall() {
		c.note(dependenciesCheck, at, "%s reads %s from line %d, which the calling convention assumed for an unknown callee does not foresee",
			at.mnemonic(), at.nameOf(e.reg), from.line())
		return
	}
	c.fail(dependenciesCheck, at, from, "%s reads %s from line %d, and the graph lacks that dependency", at.mnemonic(), at.nameOf(e.reg), from.line())
}

func (p place) isUnresolvedCall() bool {
	call := flow.CallAt(p.fn.Kernel, p.index)
	return call != nil && call.Callee == nil
}
