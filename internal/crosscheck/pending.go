package crosscheck

// The simulator completes every operation at once. Here each stays in flight for
// as long as hardware may keep it: until a wait, or a full counter, proves it done.
// Operations of one queue end in order, but for scalar loads and flat accesses that reach the LDS.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A pendingOp is an operation in flight on one counter.
type pendingOp struct {
	place
	frame  int64 // the serial of the frame that issued it
	serial int64 // a store is pending on two counters, with one serial
	// holds are its results or, on expcnt, the sources that it has yet to read.
	holds []emu.Access
	fill  *fill // of a load into LDS
}

const numQueues = int(emu.ParameterQueue) + 1

// pendingOps are the operations that one wave has in flight.
type pendingOps struct {
	queues [isa.NumCounters][numQueues][]pendingOp // the oldest first
	held   isa.Regs                                // every register that they hold, and perhaps more
	issued int64
	spare  [][]emu.Access // slices to use again for holds
}

func (ops *pendingOps) clear() {
	for counter := range ops.queues {
		for q := range ops.queues[counter] {
			ops.drop(&ops.queues[counter][q], len(ops.queues[counter][q]))
		}
	}
	ops.held = isa.Regs{}
}

// drop ends the oldest count operations of a queue.
func (ops *pendingOps) drop(queue *[]pendingOp, count int) {
	for _, op := range (*queue)[:count] {
		ops.spare = append(ops.spare, op.holds)
	}
	*queue = slices.Delete(*queue, 0, count)
}

// complete is drop for operations that are known to be done. A store that is
// done has read its data.
func (ops *pendingOps) complete(counter isa.Counter, q emu.Queue, count int) {
	queue := &ops.queues[counter][q]
	if counter != isa.ExpCnt {
		reading, last := ops.queues[isa.ExpCnt][q], (*queue)[count-1].serial
		for i := 0; i < len(reading) && reading[i].serial <= last; i++ {
			reading[i].holds = reading[i].holds[:0]
		}
	}
	ops.drop(queue, count)
}

// recountHeld takes out of held what only completed operations held.
func (ops *pendingOps) recountHeld() {
	ops.held = isa.Regs{}
	for counter := range ops.queues {
		for _, queue := range &ops.queues[counter] {
			for i := range queue {
				for _, held := range queue[i].holds {
					ops.held.Add(held.Reg, 1)
				}
			}
		}
	}
}

func (c *checker) followPendingOps(w *wave, f *frame, s *emu.Step) {
	ops, at := &w.pending, place{f.fn, s.Index}
	if s.Waits {
		c.wait(ops, f, s.Wait)
		return
	}
	queue, raises := s.Queue, s.Raises
	if queue == emu.FlatQueue && s.Memory.LDSLanes == 0 { // compilers wait for it as for any vector access
		queue, raises.LGKM = emu.VectorQueue, 0
	}
	for _, read := range s.Reads {
		if ops.held.Has(read.Reg) && !isMeaninglessRead(s, read) {
			c.touch(ops, at, read, false, queue)
		}
	}
	for _, write := range s.Writes {
		if ops.held.Has(write.Reg) {
			c.touch(ops, at, write, true, queue)
		}
	}
	if queue != emu.NoQueue {
		c.issue(ops, f, s, queue, raises)
	}
	if s.SkippedCall { // the calling convention has a function start by waiting for everything
		ops.clear()
	}
}

// touch checks a read or write by an instruction that joins the queue own.
func (c *checker) touch(ops *pendingOps, at place, access emu.Access, writes bool, own emu.Queue) {
	for counter := range isa.NumCounters {
		for q, queue := range &ops.queues[counter] {
			inOrder := writes && access.Late && emu.Queue(q) == own && own.InOrder()
			if counter == isa.ExpCnt && !writes || counter != isa.ExpCnt && inOrder {
				continue
			}
			for i := range queue {
				for _, held := range queue[i].holds {
					if held.Reg == access.Reg && held.Lanes&access.Lanes != 0 {
						c.failEarlyUse(at, &queue[i], access.Reg, writes, counter)
					}
				}
			}
		}
	}
}

func (c *checker) failEarlyUse(at place, earlier *pendingOp, r isa.Reg, writes bool, counter isa.Counter) {
	if !c.isNew(inFlightCheck, at, earlier.index, true) {
		return
	}
	use, state := "reads", "may still be loading it"
	if writes {
		use = "overwrites"
	}
	if counter == isa.ExpCnt {
		state = "may not have read it yet"
	}
	c.fail(inFlightCheck, at, earlier.place, "%s %s %s while the %s on line %d %s (%s)",
		at.mnemonic(), use, at.nameOf(r), earlier.mnemonic(), earlier.line(), state, counter)
}

func (c *checker) issue(ops *pendingOps, f *frame, s *emu.Step, own emu.Queue, raises emu.Counters) {
	c.compared[inFlightCheck]++
	ops.issued++
	limits := &c.machine.Counters
	if own == emu.VectorQueue && !limits.StoresRaiseExp {
		raises.Exp = 0
	}
	full := [...]int{limits.VM, limits.Exp, limits.LGKM}
	for i, amount := range [...]int{raises.VM, raises.Exp, raises.LGKM} {
		if amount == 0 {
			continue
		}
		counter, issued := isa.Counter(i), pendingOp{place: place{f.fn, s.Index}, frame: f.serial, serial: ops.issued}
		issued.fill = fillOf(issued.place, &s.Memory)
		queue := &ops.queues[counter][own]
		if !own.InOrder() { // with no order, one entry stands for every trip
			if again := slices.IndexFunc(*queue, func(g pendingOp) bool { return g.place == issued.place }); again >= 0 {
				(*queue)[again].frame = f.serial
				continue
			}
		} else if len(*queue) >= max(full[counter], 1) {
			ops.complete(counter, own, 1)
		}
		if last := len(ops.spare) - 1; last >= 0 {
			issued.holds, ops.spare = ops.spare[last][:0], ops.spare[:last]
		}
		accesses := s.Writes
		if counter == isa.ExpCnt {
			accesses = s.Reads
		}
		for _, access := range accesses {
			if access.Late {
				issued.holds = append(issued.holds, access)
				ops.held.Add(access.Reg, 1)
			}
		}
		*queue = append(*queue, issued)
	}
}

func (c *checker) wait(ops *pendingOps, f *frame, counts emu.Counters) {
	at := place{f.fn, f.index}
	listed := f.fn.waits.At(f.index)
	for i, most := range [...]int{counts.VM, counts.Exp, counts.LGKM} {
		counter := isa.Counter(i)
		for q, queue := range &ops.queues[counter] {
			done := len(queue) - most
			if most == emu.NoWait || done <= 0 || !emu.Queue(q).InOrder() && most > 0 {
				continue
			}
			for _, retired := range queue[:done] {
				// A function's waits_for lists only its own operations.
				if retired.frame == f.serial {
					c.compareRetired(at, listed, retired.place, counter)
				}
			}
			ops.complete(counter, emu.Queue(q), done)
		}
	}
	ops.recountHeld()
}

func (c *checker) compareRetired(at place, listed *flow.Wait, op place, counter isa.Counter) {
	c.compared[waitsCheck]++
	if listed != nil && slices.ContainsFunc(listed.Covered, func(p flow.Pending) bool {
		return int(p.Op) == op.index && p.Queue.Counter() == counter
	}) || !c.isNew(waitsCheck, at, op.index, true) {
		return
	}
	if cut := at.fn.waits.Truncated; cut != kernel.None {
		c.note(waitsCheck, at, "waits_for lacks the %s on line %d, since too many operations were in flight on line %d to follow them all",
			op.mnemonic(), op.line(), place{at.fn, cut}.line())
		return
	}
	c.fail(waitsCheck, at, op, "the wait retires the %s on line %d (%s), which its waits_for lacks", op.mnemonic(), op.line(), counter)
}
