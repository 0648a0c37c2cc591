package sched

import (
	"slices"

	"github.com/gcnca/gcnca/model"
)

// Lone gives the cycles that one wave, alone on an idle compute unit, takes for a
// pass. For a kernel that includes the time until its counters are zero, which is
// charged to the last instruction. The listener may be nil.
func (s *Scheduler) Lone(p Program, kernel bool, listen Listener) int64 {
	s.lone.reset()
	s.lone.pass(&p, kernel, listen)
	return s.lone.now * turn
}

// A lone wave that has not repeated a state after this many instructions, and this
// many passes, is taken to be steady all the same.
const (
	settleInstructions = 4096
	settlePasses       = 4
)

// Steady repeats the pass with one wave until it has settled, and gives the cycles
// of a pass from then on. Passes may differ, as when a counter fills on every fifth,
// so that is the mean of several. The listener, which may be nil, hears those passes,
// with cycles and numbers that count from the first: a BlameNumber may be negative.
func (s *Scheduler) Steady(p Program, listen Listener) (cycles float64, passes int) {
	n := p.Len()
	if n == 0 {
		return 0, 1
	}
	w := &s.lone
	w.reset()
	var unheard Listener
	if listen != nil {
		unheard = func(*Event) {} // events are kept up, since a heard wait may blame an earlier one
	}
	w.pass(&p, false, unheard)

	// Brent's search for a cycle: compare with a state kept at doubling distances.
	limit := int(max(settlePasses, settleInstructions/n))
	var elapsed int64
	for window, repeated := 1, false; !repeated && window <= limit/2; window *= 2 {
		w.kept = w.state(w.kept[:0])
		from, queues := w.now, w.pipes.free
		for passes = 0; passes < window && !repeated; passes++ {
			w.pass(&p, false, unheard)
			w.latest = w.state(w.latest[:0])
			repeated = slices.Equal(w.kept, w.latest)
		}
		elapsed = w.now - from
		// A queue that is still growing will set the pace once it has filled the wave's counters.
		for port, free := range w.pipes.free {
			if !repeated && queues[port] > from*ticksPerTurn {
				elapsed = max(elapsed, (free-queues[port])/ticksPerTurn)
			}
		}
	}
	if listen != nil {
		from := w.now
		w.epoch = from
		w.renumber()
		for range passes {
			w.pass(&p, false, listen)
		}
		elapsed = w.now - from
	}
	return float64(elapsed*turn) / float64(passes), passes
}

// A loneWave meets no rival, so it needs no arbitration: each instruction issues
// as soon as the wave's own history allows.
type loneWave struct {
	rules  *rules
	now    int64
	epoch  int64       // the turn that events call 0
	before model.Flags // of the last instruction
	history
	unit  loneUnit
	pipes pipes
	event Event

	kept, latest []int64 // states, for Steady
}

func (w *loneWave) reset() {
	w.now, w.epoch, w.before, w.unit = 0, 0, 0, loneUnit{}
	w.pipes.reset()
	w.history.reset(w.rules)
	w.event = Event{Blame: -1}
}

func (w *loneWave) pass(p *Program, kernel bool, listen Listener) {
	var e *Event
	if listen != nil {
		e = &w.event
	}
	for i := p.spanFrom(0); i < len(p.Path); {
		span, following := p.Path[i], p.spanFrom(i+1)
		w.event.Span = i
		ops := p.Ops[span.First:span.End]
		for j := range ops {
			c, last := &ops[j], j == len(ops)-1
			w.event.Op = int(span.First) + j
			w.issue(c, last && span.Taken, last && kernel && following == len(p.Path), e)
			if e != nil {
				listen(e)
				e.forget()
			}
			w.before = c.Flags
			w.event.Number++
		}
		i = following
	}
}

// issue brings the wave past c. Its times and stalls go to e, unless that is nil.
func (w *loneWave) issue(c *model.Cost, taken, drain bool, e *Event) {
	issue, hold := w.earliest(w.rules, c, w.before, w.now, e), holdTurns(c)
	if c.Category == model.IssueVector && (c.Matrix.Cycles != 0 || w.unit.packedFree > issue) {
		if issue = w.unit.admit(w.rules, c, issue, e); c.Matrix.Cycles != 0 {
			w.noteMatrix(c, issue)
		}
	}
	next, ready := issue+hold, issue+max(hold, turns(int64(c.Latency)))
	if c.Flags&model.DelaysSALU != 0 {
		w.delaySALU(w.rules, c, issue)
	}
	if outlivesIssue(c) {
		next, ready = w.launch(w.rules, &w.pipes, c, 0, issue, next, e)
	}
	delay := branchTurns(c, taken)
	next += delay
	e.stall(Branch, delay)
	if drain {
		next = w.drained(next, e)
	}
	if e != nil {
		e.Start, e.Issue, e.Ready, e.Held = (w.now-w.epoch)*turn, (issue-w.epoch)*turn, (ready-w.epoch)*turn, hold*turn
	}
	w.now = next
}

// renumber starts the events afresh, from number 0.
func (w *loneWave) renumber() {
	for i := range w.counters {
		c := &w.counters[i]
		for j := range min(c.raised, counterRing) {
			c.origins[j].number -= int32(w.event.Number)
		}
	}
	w.event = Event{Blame: -1}
}

// state appends all that decides the wave's future between two passes, as times
// from now.
func (w *loneWave) state(to []int64) []int64 {
	ahead := func(times []int64, now int64) {
		for _, t := range times {
			to = append(to, max(t-now, 0))
		}
	}
	ahead([]int64{w.saluFrom, w.chainFrom, w.unit.vectorFree, w.unit.packedFree}, w.now)
	for loads, i := &w.pipes.inFlight, w.pipes.inFlight.first; i < loads.end; i++ {
		if returns := loads.returns[uint(i)%windowRing] - w.now*ticksPerTurn; returns > 0 {
			to = append(to, returns)
		}
	}
	to = append(to, 0)
	if !w.rules.saluAlways {
		ahead(w.sgprFrom[:], w.now)
	}
	ahead(w.inOrder[:], w.now)
	ahead(w.pipes.free[:], w.now*ticksPerTurn)
	ahead(w.pipes.pairFree[:], w.now*ticksPerTurn)
	for i := range w.counters {
		for n := 0; w.counters[i].downTo(n) > w.now; n++ {
			to = append(to, w.counters[i].downTo(n)-w.now)
		}
		to = append(to, 0)
	}
	return to
}
