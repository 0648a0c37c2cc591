package crosscheck

// The simulator completes every operation at once. Here each stays in flight for
// as long as hardware may keep it: until a wait, or a full counter, proves it done.
// Operations of one queue end in order, but for scalar loads.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A flight is an operation on one counter.
type flight struct {
	place
	frame  int64 // the serial of the frame that issued it
	serial int64 // both flights of a store have the same
	// holds are its results or, on expcnt, the sources that it has yet to read.
	holds []emu.Access
}

const numQueues = int(emu.ParameterQueue) + 1

type flights struct {
	queues [isa.NumCounters][numQueues][]flight // the oldest first
	held   isa.RegSet                           // at least what they hold
	issued int64
	spare  [][]emu.Access
}

func (fs *flights) clear() {
	for counter := range fs.queues {
		for q := range fs.queues[counter] {
			fs.drop(&fs.queues[counter][q], len(fs.queues[counter][q]))
		}
	}
	fs.held = isa.RegSet{}
}

// drop ends the oldest count flights of a queue.
func (fs *flights) drop(queue *[]flight, count int) {
	for _, f := range (*queue)[:count] {
		fs.spare = append(fs.spare, f.holds)
	}
	*queue = slices.Delete(*queue, 0, count)
}

// complete is drop for operations that are known to be done. A store that is
// done has read its data.
func (fs *flights) complete(counter isa.Counter, q emu.Queue, count int) {
	queue := &fs.queues[counter][q]
	if counter != isa.ExpCnt {
		reading, last := fs.queues[isa.ExpCnt][q], (*queue)[count-1].serial
		for i := 0; i < len(reading) && reading[i].serial <= last; i++ {
			reading[i].holds = reading[i].holds[:0]
		}
	}
	fs.drop(queue, count)
}

func (fs *flights) regroup() {
	fs.held = isa.RegSet{}
	for counter := range fs.queues {
		for _, queue := range &fs.queues[counter] {
			for i := range queue {
				for _, held := range queue[i].holds {
					fs.held.Add(held.Reg, 1)
				}
			}
		}
	}
}

func (c *checker) followFlights(w *wave, f *frame, s *emu.Step) {
	fs, at := &w.flights, place{f.fn, s.Index}
	if s.Waits {
		c.wait(fs, f, s.Wait)
		return
	}
	for _, read := range s.Reads {
		if fs.held.Has(read.Reg) && !readsForNobody(s, read) {
			c.touch(fs, at, read, false, s.Queue)
		}
	}
	for _, write := range s.Writes {
		if fs.held.Has(write.Reg) {
			c.touch(fs, at, write, true, s.Queue)
		}
	}
	if s.Queue != emu.NoQueue {
		c.issue(fs, f, s)
	}
	if s.SkippedCall { // the calling convention has a function start by waiting for everything
		fs.clear()
	}
}

// touch checks a read or write by an instruction that joins the queue own.
func (c *checker) touch(fs *flights, at place, access emu.Access, writes bool, own emu.Queue) {
	for counter := range isa.NumCounters {
		for q, queue := range &fs.queues[counter] {
			inOrder := writes && access.Late && emu.Queue(q) == own && own != emu.ScalarQueue
			if counter == isa.ExpCnt && !writes || counter != isa.ExpCnt && inOrder {
				continue
			}
			for i := range queue {
				for _, held := range queue[i].holds {
					if held.Reg == access.Reg && held.Lanes&access.Lanes != 0 {
						c.tooSoon(at, &queue[i], access.Reg, writes, counter)
					}
				}
			}
		}
	}
}

func (c *checker) tooSoon(at place, f *flight, r isa.Reg, writes bool, counter isa.Counter) {
	if !c.fresh(inFlightCheck, at, f.index, true) {
		return
	}
	use, state := "reads", "may still be loading it"
	if writes {
		use = "overwrites"
	}
	if counter == isa.ExpCnt {
		state = "may not have read it yet"
	}
	c.fail(inFlightCheck, at, f.place, "%s %s %s while the %s on line %d %s (%s)", at.op(), use, r, f.op(), f.line(), state, counter)
}

func (c *checker) issue(fs *flights, f *frame, s *emu.Step) {
	c.compared[inFlightCheck]++
	fs.issued++
	limits, raises := &c.machine.Counters, s.Raises
	if s.Queue == emu.VectorQueue && !limits.StoresRaiseExp {
		raises.Exp = 0
	}
	full := [...]int{limits.VM, limits.Exp, limits.LGKM}
	for i, amount := range [...]int{raises.VM, raises.Exp, raises.LGKM} {
		if amount == 0 {
			continue
		}
		counter, issued := isa.Counter(i), flight{place: place{f.fn, s.Index}, frame: f.serial, serial: fs.issued}
		queue := &fs.queues[counter][s.Queue]
		if s.Queue == emu.ScalarQueue { // with no order, one flight stands for every trip
			if again := slices.IndexFunc(*queue, func(g flight) bool { return g.place == issued.place }); again >= 0 {
				(*queue)[again].frame = f.serial
				continue
			}
		} else if len(*queue) >= max(full[counter], 1) {
			fs.complete(counter, s.Queue, 1)
		}
		if last := len(fs.spare) - 1; last >= 0 {
			issued.holds, fs.spare = fs.spare[last][:0], fs.spare[:last]
		}
		accesses := s.Writes
		if counter == isa.ExpCnt {
			accesses = s.Reads
		}
		for _, access := range accesses {
			if access.Late {
				issued.holds = append(issued.holds, access)
				fs.held.Add(access.Reg, 1)
			}
		}
		*queue = append(*queue, issued)
	}
}

func (c *checker) wait(fs *flights, f *frame, counts emu.Counters) {
	at := place{f.fn, f.index}
	listed := f.fn.waits.At(f.index)
	for i, most := range [...]int{counts.VM, counts.Exp, counts.LGKM} {
		counter := isa.Counter(i)
		for q, queue := range &fs.queues[counter] {
			done := len(queue) - most
			if most == emu.NoWait || done <= 0 || emu.Queue(q) == emu.ScalarQueue && most > 0 {
				continue
			}
			for _, retired := range queue[:done] {
				// A function's waits_for lists only its own operations.
				if retired.frame == f.serial {
					c.compareRetired(at, listed, retired.place, counter)
				}
			}
			fs.complete(counter, emu.Queue(q), done)
		}
	}
	fs.regroup()
}

func (c *checker) compareRetired(at place, listed *flow.Wait, op place, counter isa.Counter) {
	c.compared[waitsCheck]++
	if listed != nil && slices.ContainsFunc(listed.Covered, func(p flow.Pending) bool {
		return int(p.Op) == op.index && p.Queue.Counter() == counter
	}) || !c.fresh(waitsCheck, at, op.index, true) {
		return
	}
	if cut := at.fn.waits.Truncated; cut != kernel.None {
		c.note(waitsCheck, at, "waits_for lacks the %s on line %d, since too many operations were in flight on line %d to follow them all",
			op.op(), op.line(), place{at.fn, cut}.line())
		return
	}
	c.fail(waitsCheck, at, op, "the wait retires the %s on line %d (%s), which its waits_for lacks", op.op(), op.line(), counter)
}
