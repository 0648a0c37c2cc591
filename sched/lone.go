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
	w.pass(&p, false, nil)

	// Brent's search for a cycle: compare with a state kept at doubling distances.
	limit := int(max(settlePasses, settleInstructions/n))
	var elapsed int64
	for window, repeated := 1, false; !repeated && window <= limit/2; window *= 2 {
		w.kept = w.state(w.kept[:0])
		from := w.now
		for passes = 0; passes < window && !repeated; passes++ {
			w.pass(&p, false, nil)
			w.latest = w.state(w.latest[:0])
			repeated = slices.Equal(w.kept, w.latest)
		}
		elapsed = w.now - from
	}
	if listen != nil {
		from := w.now
		w.origin = from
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
	origin int64 // the turn that events call 0
	number int
	before model.Flags // of the last instruction
	history
	pipes pipes
	event Event

	kept, latest []int64 // states, for Steady
}

func (w *loneWave) reset() {
	w.now, w.origin, w.number, w.before, w.pipes = 0, 0, 0, 0, pipes{}
	w.history.reset(w.rules)
	w.event = Event{Blame: -1}
}

func (w *loneWave) pass(p *Program, kernel bool, listen Listener) {
	const mayStall = model.Waits | model.AwaitsVALU | model.TestsMask | model.TestsSCC
	var e *Event
	if listen != nil {
		e = &w.event
	}
	now, number, before := w.now, w.number, w.before
	for i := p.spanFrom(0); i < len(p.Path); {
		span, following := p.Path[i], p.spanFrom(i+1)
		ops := p.Ops[span.First:span.End]
		for j := range ops {
			c, op, last := &ops[j], int(span.First)+j, j == len(ops)-1
			inFlight := outlivesIssue(c)
			issue := now
			if inFlight || c.Flags&mayStall != 0 || c.Fetch != 0 {
				issue = w.earliest(w.rules, c, before, now, e)
			}
			hold := holdTurns(c)
			next, ready := issue+hold, issue+max(hold, turns(int64(c.Latency)))
			if c.Flags&model.DelaysSALU != 0 {
				w.delaySALU(w.rules, c, issue)
			}
			if inFlight {
				next, ready = w.launch(&w.pipes, c, flight{op: int32(op), number: int32(number)}, 0, issue, next, e)
			}
			if n := branchTurns(c, last && span.Taken); n != 0 {
				next += n
				e.stall(Branch, n)
			}
			if last && kernel && following == len(p.Path) {
				next = w.drained(next, e)
			}
			if e != nil {
				e.Number, e.Span, e.Op, e.Held = number, i, op, hold*turn
				e.Start, e.Issue, e.Ready = (now-w.origin)*turn, (issue-w.origin)*turn, (ready-w.origin)*turn
				listen(e)
				e.forget()
			}
			now, before = next, c.Flags
			number++
		}
		i = following
	}
	w.now, w.number, w.before = now, number, before
}

// renumber makes the next event number 0.
func (w *loneWave) renumber() {
	for i := range w.counters {
		c := &w.counters[i]
		for j := range min(c.raised, counterRing) {
			c.flights[j].number -= int32(w.number)
		}
	}
	w.number = 0
}

// state appends all that decides the wave's future between two passes, as times
// from now.
func (w *loneWave) state(to []int64) []int64 {
	ahead := func(times []int64, now int64) {
		for _, t := range times {
			to = append(to, max(t-now, 0))
		}
	}
	to = append(to, max(w.saluFrom-w.now, 0))
	if !w.rules.saluAlways {
		ahead(w.sgprFrom[:], w.now)
	}
	ahead(w.inOrder[:], w.now)
	ahead(w.pipes.free[:], w.now*ticksPerTurn)
	ahead(w.pipes.pairFree[:], w.now*ticksPerTurn)
	for i := range w.counters {
		for n := 0; ; n++ {
			f := w.counters[i].blocker(n)
			if f == nil || f.falls <= w.now {
				break
			}
			to = append(to, f.falls-w.now)
		}
		to = append(to, 0)
	}
	return to
}
