package analysis

// A lone wave's time.
//
// A pass may have more trips than can be scheduled, and branches that go either
// way, so the scheduler runs samples of it. Each instruction's mean stall over
// the samples is then multiplied by its exact number of executions. Where the
// pass is short and has one path, the sample is the pass, and the result is exact.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// A sample has at most loneInstructions, or loneTimesSize times the region's own.
const (
	loneInstructions = 4000
	loneTimesSize    = 6
	mixedSamples     = 16  // passes to sample where they differ
	leadInstructions = 256 // how far back the loads in flight at a region's start are sought
	coldInstructions = 32  // the same for a block that no sample ran
)

// inCallee is the reason under which a callee's issue turns count at its call.
const inCallee = sched.NumReasons

// A breakdown is a time by reason.
type breakdown [inCallee + 1]float64

func (b *breakdown) addEvent(e *sched.Event, weight float64) {
	b[inCallee] += weight * float64(e.Held)
	if e.Stall > 0 {
		for reason, cycles := range e.Stalls {
			b[reason] += weight * float64(cycles)
		}
	}
}

func isWaitStall(r sched.Reason) bool { return r <= sched.LGKMCnt }

func reasonName(r sched.Reason) string {
	if r == inCallee {
		return "call"
	}
	return r.String()
}

// A loneRun is one wave's pass through a region, alone on its compute unit.
type loneRun struct {
	total, issue float64
	reasons      breakdown
	stalls       []stall // by index
}

// A stall is the time that one instruction loses in a pass, for one reason.
type stall struct {
	index  int32
	blame  int32 // the operation that a wait stalled for, or kernel.None
	next   int32 // in a tally: the instruction's next stall, from 1
	reason sched.Reason
	cycles float64
}

func (r *loneRun) waitStall() float64 {
	return r.reasons[sched.VMCnt] + r.reasons[sched.ExpCnt] + r.reasons[sched.LGKMCnt]
}

// A tally sums weighted events. Its slices by index are zero between runs.
type tally struct {
	weight   []float64 // by index: the weight of its executions
	first    []int32   // by index: its first stall, from 1
	critical []bool    // by index; not cleared, and filled only on request
	stalls   []stall
}

func (t *tally) add(index, blame int, reason sched.Reason, cycles float64) {
	for at := t.first[index]; at != 0; at = t.stalls[at-1].next {
		if s := &t.stalls[at-1]; s.reason == reason && s.blame == int32(blame) {
			s.cycles += cycles
			return
		}
	}
	t.stalls = append(t.stalls, stall{int32(index), int32(blame), t.first[index], reason, cycles})
	t.first[index] = int32(len(t.stalls))
}

// listen returns the listener that tallies a run of p.
func (t *timing) listen(p *path) sched.Listener {
	u := t.unit
	tally, instructions := &u.tally, len(u.kernel.Code)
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
			tally.add(index, kernel.None, inCallee, note.weight*float64(e.Held))
		}
		if e.Stall == 0 {
			return
		}
		for reason, cycles := range e.Stalls {
			reason := sched.Reason(reason)
			if reason == sched.Branch && note.call == kernel.None {
				span := p.spans[e.Span]
				cycles -= t.branchDelay(index, span.Taken && int(span.End) == index+1)
			}
			if cycles != 0 {
				blame := kernel.None
				if isWaitStall(reason) && note.call == kernel.None && e.Blame < instructions {
					blame = e.Blame
				}
				tally.add(index, blame, reason, note.weight*float64(cycles))
			}
		}
	}
}

// branchDelay gives the delay that depends only on a branch's direction. It is
// left out of the samples and added by the exact counts.
func (t *timing) branchDelay(index int, taken bool) int64 {
	delay, turn := int64(t.ops[index].NotTaken), int64(t.unit.machine.Unit.TurnCycles)
	if taken {
		delay = int64(t.ops[index].Taken)
	}
	return (delay + turn - 1) / turn * turn
}

// runLone times a lone wave's pass. With lead, a marked region inherits what is in flight before it.
func (t *timing) runLone(m *measure, lead bool) loneRun {
	u := t.unit
	p := &u.path
	listen := t.listen(p)
	m.samples(p, lead, func() { m.play(p, listen) })
	for s := range m.stretches() {
		if last := t.lastKept(s); s.runs > 0 && last >= s.first && u.tally.weight[last] == 0 {
			p.reset()
			m.leadUpTo(s.first, coldInstructions, s.first, s.end, p)
			t.extend(p, s.first, s.end, false, 1)
			u.scheduler.Lone(sched.Program{Ops: t.ops, Path: p.spans}, false, listen)
		}
	}
	return t.scaleTally(m)
}

// lastKept gives the last instruction of a block that the variant did not drop.
func (t *timing) lastKept(s stretch) int {
	last := s.end - 1
	for len(t.dropped) > 0 && last >= s.first && t.ops[last].Hold == 0 {
		last--
	}
	return last
}

// samples fills p with one sample path after another, and calls run on each.
func (m *measure) samples(p *path, lead bool, run func()) {
	limit := max(loneInstructions, loneTimesSize*m.size)
	passes := 1
	if m.mixed {
		limit *= 4
		passes = mixedSamples
	}
	short := m.shortener.Capped(max(limit/passes, limit/4))
	passes = max(1, min(passes, int(float64(limit)/max(short.Instructions, 1))))
	walker := m.flow.Walker(short)
	p.reset()
	for pass := range passes {
		if m.kind == MarkedRegion && lead {
			first := m.course.base
			m.leadUpTo(first, leadInstructions, first, first+len(m.course.graph.Code), p)
		}
		m.walk(walker, p, 4*limit)
		// A loop's trips follow each other; other passes start afresh.
		if m.kind != LoopRegion || pass == passes-1 {
			run()
			p.reset()
		}
	}
}

func (m *measure) play(p *path, listen sched.Listener) {
	u := m.timing.unit
	program := sched.Program{Ops: m.timing.ops, Path: p.spans}
	switch {
	case len(p.spans) == 0:
	case m.kind == LoopRegion:
		u.scheduler.Steady(program, listen)
	default:
		u.scheduler.Lone(program, m.launched(), listen)
	}
}

// launched reports whether the pass is a wave's whole life.
func (m *measure) launched() bool {
	return m.kind == KernelRegion && m.timing.unit.kernel.Stage != kernel.Function
}

// leadUpTo appends, with no weight, the code that most likely runs just before an
// instruction. A loop that lies within Code[first:end] is not gone round.
func (m *measure) leadUpTo(index, instructions, first, end int, p *path) {
	u := m.timing.unit
	k := u.kernel
	block := k.BlockAt(index)
	if k.Blocks[block].Order == kernel.None {
		return
	}
	start := max(k.Blocks[block].First, index-instructions)
	within := func(b int) bool { return k.Blocks[b].First >= first && k.Blocks[b].End <= end }
	steps := u.wholePass().flow.Lead(block, instructions-(index-start), within)
	if len(steps) > 0 {
		oldest := &k.Blocks[steps[0].Block]
		m.timing.extend(p, max(oldest.First, oldest.End-instructions), oldest.End, steps[0].Taken, 0)
		m.follow(u.whole, steps[1:], p)
	}
	m.timing.extend(p, start, index, false, 0)
}

// scaleTally turns the tally into the stalls of one true pass, and clears it.
func (t *timing) scaleTally(m *measure) loneRun {
	u := t.unit
	tally := &u.tally
	run := loneRun{stalls: make([]stall, 0, len(tally.stalls)+4)}
	emit := func(index int, blame int32, reason sched.Reason, cycles float64) {
		if cycles > 1e-9 {
			run.stalls = append(run.stalls, stall{index: int32(index), blame: blame, reason: reason, cycles: cycles})
			run.reasons[reason] += cycles
		}
	}
	for s := range m.stretches() {
		calls := t.callsIn(s.first, s.end)
		for i := s.first; i < s.end; i++ {
			if weight := tally.weight[i]; weight > 0 && s.runs > 0 {
				run.issue += s.runs * float64(t.ops[i].Hold)
				isCall := len(calls) > 0 && calls[0].index == i
				if op := &t.ops[i]; !isCall && op.Taken == 0 && op.NotTaken == 0 {
					for at := tally.first[i]; at != 0; at = tally.stalls[at-1].next {
						st := &tally.stalls[at-1]
						emit(i, st.blame, st.reason, st.cycles/weight*s.runs)
					}
				} else {
					time := t.jumpTime(i, s, weight)
					if isCall {
						calls[0].addTrueTime(&time)
						calls = calls[1:]
					}
					for reason, cycles := range time {
						emit(i, kernel.None, sched.Reason(reason), cycles*s.runs)
					}
				}
			}
			tally.weight[i], tally.first[i] = 0, 0
		}
	}
	tally.stalls = tally.stalls[:0]
	if m.kind == LoopRegion {
		slices.SortStableFunc(run.stalls, func(a, b stall) int { return cmp.Compare(a.index, b.index) })
	}
	run.total = run.issue
	for _, cycles := range run.reasons {
		run.total += cycles
	}
	return run
}

// jumpTime gives the mean stall of one execution of a branch or call.
func (t *timing) jumpTime(index int, s stretch, weight float64) (time breakdown) {
	tally := &t.unit.tally
	for at := tally.first[index]; at != 0; at = tally.stalls[at-1].next {
		time[tally.stalls[at-1].reason] += tally.stalls[at-1].cycles / weight
	}
	odds := 0.0
	if op := t.unit.kernel.Code[index].Op; alwaysJumps(op) {
		odds = 1
	} else if op.Has(isa.Conditional) {
		odds = s.taken / s.runs
	}
	time[sched.Branch] += odds*float64(t.branchDelay(index, true)) + (1-odds)*float64(t.branchDelay(index, false))
	return time
}

// addTrueTime swaps the time of the callee's sample for that of its true pass,
// and so keeps only what the caller's loads in flight add to it.
func (c *call) addTrueTime(time *breakdown) {
	whole := &c.callee.pass.lone
	for reason := range time {
		time[reason] += whole.reasons[reason] - c.alone[reason]
	}
	time[inCallee] += whole.issue
}

// shortestLatency gives the latency with each unknown branch on its shortest side.
func (m *measure) shortestLatency() float64 {
	c := m.course
	if !m.guesses() {
		return m.lone.total
	}
	other := &pass{kind: m.kind, course: c, loop: m.loop, flow: c.shortest().Flow(m.loop)}
	if sameFlow(m.pass, other.flow) {
		return m.lone.total
	}
	return min(m.lone.total, m.timing.measure(other).lone.total)
}

// guesses reports whether the pass meets a branch of unknown direction.
func (m *measure) guesses() bool {
	for s := range m.stretches() {
		if s.runs > 0 && m.course.unknown[s.block] {
			return true
		}
	}
	return false
}

func sameFlow(p *pass, other *route.Flow) bool {
	for s := range p.stretches() {
		if runs, taken := other.Block(s.block); runs != s.runs || taken != s.taken {
			return false
		}
	}
	return true
}
