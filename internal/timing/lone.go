package timing

// A lone wave's time.
//
// A pass may have more trips than can be scheduled, and branches that go either
// way, so the scheduler runs samples of it. Each instruction's mean stall over
// the samples is then multiplied by its exact number of executions. Where the
// pass is short and has one path, the sample is the pass, and the result is exact.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// Lone is the time of one wave's pass, alone on its compute unit.
type Lone struct {
	Total, Issue float64
	Reasons      Breakdown
	Stalls       []Stall // by index
}

// WaitStall gives the time for which waits hold the wave beyond their own turns.
func (l *Lone) WaitStall() float64 {
	return l.Reasons[sched.VMCnt] + l.Reasons[sched.ExpCnt] + l.Reasons[sched.LGKMCnt]
}

// runLone times a lone wave's pass. With lead, a range inherits what is in flight before it.
func (m *classMeasure) runLone(lead bool) Lone {
	f, t := m.function, m.function.timer
	p := &t.path
	listen := f.tallyEvents(p)
	m.samples(p, lead, func() { m.play(p, listen) })
	for b := range m.pass.blocks() {
		if last := f.lastKept(b); b.Runs > 0 && last >= b.First && t.tally.weight[last] == 0 {
			p.reset()
			f.leadUpTo(b.First, coldInstructions, b.First, b.End, p)
			f.extend(p, b.First, b.End, false, 1)
			t.scheduler.Lone(sched.Program{Ops: f.ops, Path: p.spans}, false, listen)
		}
	}
	return m.scaleTally()
}

// lastKept gives the last instruction of a block that no change has dropped.
func (f *Function) lastKept(b BlockRun) int {
	last := b.End - 1
	for len(f.detours) > 0 && last >= b.First && f.ops[last].Hold == 0 {
		last--
	}
	return last
}

// samples fills p with one sample path after another, and calls run on each.
func (m *classMeasure) samples(p *path, lead bool, run func()) {
	limit := max(loneInstructions, loneTimesSize*m.size)
	passes := 1
	if m.mixed {
		limit *= 4
		passes = mixedSamples
	}
	short := m.shortener.Capped(max(limit/passes, limit/4))
	passes = max(1, min(passes, int(float64(limit)/max(short.Instructions, 1))))
	walker := m.pass.flow.Walker(short)
	p.reset()
	for pass := range passes {
		if lead {
			m.leadIn(p)
		}
		m.walk(walker, p, 4*limit)
		// A loop's trips follow each other; other passes start afresh.
		if m.pass.extent != Trip || pass == passes-1 {
			run()
			p.reset()
		}
	}
}

func (m *classMeasure) play(p *path, listen sched.Listener) {
	scheduler := m.function.timer.scheduler
	program := sched.Program{Ops: m.function.ops, Path: p.spans}
	switch {
	case len(p.spans) == 0:
	case m.pass.extent == Trip:
		scheduler.Steady(program, listen)
	default:
		scheduler.Lone(program, m.launched(), listen)
	}
}

// tallyEvents returns the listener that adds a run of p to the timer's tally.
func (f *Function) tallyEvents(p *path) sched.Listener {
	tally, instructions := &f.timer.tally, len(f.listing.Kernel.Code)
	return func(e *sched.Event) {
		note := p.notes[e.Span]
		if note.weight == 0 {
			return
		}
		index := e.Op
		if note.call == kernel.None {
			tally.weight[index] += note.weight
		} else {
			index = int(note.call)
			tally.add(index, kernel.None, InCallee, note.weight*float64(e.Held))
		}
		if e.Stall == 0 {
			return
		}
		for reason, left := sched.Reason(0), e.Stall; left != 0; reason++ {
			cycles := e.StallFor(reason)
			if left -= cycles; reason == sched.Branch && note.call == kernel.None {
				span := p.spans[e.Span]
				cycles -= f.branchDelay(index, span.Taken && int(span.End) == index+1)
			}
			if cycles != 0 {
				blame := kernel.None
				if Reason(reason).IsWait() && note.call == kernel.None && e.Blame < instructions {
					blame = e.Blame
				}
				tally.add(index, blame, Reason(reason), note.weight*float64(cycles))
			}
		}
	}
}

// branchDelay gives the delay that depends only on a branch's direction. It is
// left out of the samples and added by the exact counts.
func (f *Function) branchDelay(index int, taken bool) int64 {
	delay, turn := int64(f.ops[index].NotTaken), int64(f.timer.machine.Unit.TurnCycles)
	if taken {
		delay = int64(f.ops[index].Taken)
	}
	return (delay + turn - 1) / turn * turn
}

// scaleTally turns the timer's tally into the stalls of one true pass, and clears it.
func (m *classMeasure) scaleTally() Lone {
	f := m.function
	tally := &f.timer.tally
	lone := Lone{Stalls: make([]Stall, 0, len(tally.stalls)+4)}
	emit := func(index int, blame int32, reason Reason, cycles float64) {
		if cycles > 1e-9 {
			lone.Stalls = append(lone.Stalls, Stall{Index: int32(index), Blame: blame, Reason: reason, Cycles: cycles})
			lone.Reasons[reason] += cycles
		}
	}
	for b := range m.pass.blocks() {
		call, endCall := f.callRange(b.First, b.End)
		for i := b.First; i < b.End; i++ {
			if weight := tally.weight[i]; weight > 0 && b.Runs > 0 {
				lone.Issue += b.Runs * float64(f.ops[i].Hold)
				isCall := call < endCall && f.listing.Calls[call].Index == i
				if op := &f.ops[i]; !isCall && op.Taken == 0 && op.NotTaken == 0 {
					for at := tally.first[i]; at != 0; at = tally.stalls[at-1].next {
						stall := &tally.stalls[at-1]
						emit(i, stall.Blame, stall.Reason, stall.Cycles/weight*b.Runs)
					}
				} else {
					time := f.jumpTime(i, b, weight)
					if isCall {
						f.addCallTime(call, &time)
						call++
					}
					for reason, cycles := range time {
						emit(i, kernel.None, Reason(reason), cycles*b.Runs)
					}
				}
			}
			tally.weight[i], tally.first[i] = 0, 0
		}
	}
	tally.stalls = tally.stalls[:0]
	if m.pass.extent == Trip {
		slices.SortStableFunc(lone.Stalls, func(a, b Stall) int { return cmp.Compare(a.Index, b.Index) })
	}
	lone.Total = lone.Issue
	for _, cycles := range lone.Reasons {
		lone.Total += cycles
	}
	return lone
}

// jumpTime gives the mean stall of one execution of a branch or call.
func (f *Function) jumpTime(index int, b BlockRun, weight float64) (time Breakdown) {
	tally := &f.timer.tally
	for at := tally.first[index]; at != 0; at = tally.stalls[at-1].next {
		time[tally.stalls[at-1].Reason] += tally.stalls[at-1].Cycles / weight
	}
	odds := 0.0
	if op := f.listing.Kernel.Code[index].Op; alwaysJumps(op) {
		odds = 1
	} else if op.Has(isa.Conditional) {
		odds = b.Taken / b.Runs
	}
	time[sched.Branch] += odds*float64(f.branchDelay(index, true)) + (1-odds)*float64(f.branchDelay(index, false))
	return time
}
