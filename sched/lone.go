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
	origin int64       // the turn that events call 0
	before model.Flags // of the last instruction
	history
	pipes pipes
	event Event

	kept, latest []int64 // states, for Steady
}

func (w *loneWave) reset() {
	w.now, w.origin, w.before, w.pipes = 0, 0, 0, pipes{}
	w.history.reset(w.rules)
	w.event = Event{Blame: -1}
}

func (w *loneWave) pass(p *Program, kernel bool, listen Listener) {
	var e *Event
	if listen != nil {
		e = &w.event
	}
	special := model.Waits | model.TestsMask | model.TestsSCC
	if !w.rules.saluAlways {
		special |= model.DelaysSALU | model.AwaitsVALU
	}
	for i := p.spanFrom(0); i < len(p.Path); {
		span, following := p.Path[i], p.spanFrom(i+1)
		w.event.Span = i
		ops := p.Ops[span.First:span.End]
		for j := range ops {
			c, last := &ops[j], j == len(ops)-1
			w.event.Op = int(span.First) + j
			if last || uint16(c.Flags&special)|c.NotTaken != 0 || outlivesIssue(c) {
				w.issue(c, last && span.Taken, last && kernel && following == len(p.Path), e)
				if e != nil {
					listen(e)
					e.forget()
				}
			} else {
				w.issuePlain(c)
				if e != nil {
					listen(e)
					e.Stall, e.Stalls[Fetch], e.Stalls[SALUDelay] = 0, 0, 0
				}
			}
			w.before = c.Flags
			w.event.Number++
		}
		i = following
	}
}

// issue applies the general rules to c. Its stalls go to e.
func (w *loneWave) issue(c *model.Cost, taken, drain bool, e *Event) {
	issue, hold := w.earliest(w.rules, c, w.before, w.now, e), holdTurns(c)
	next, ready := issue+hold, issue+max(hold, turns(int64(c.Latency)))
	if c.Flags&model.DelaysSALU != 0 {
		w.delaySALU(w.rules, c, issue)
	}
	if outlivesIssue(c) {
		f := flight{op: int32(w.event.Op), number: int32(w.event.Number)}
		next, ready = w.launch(&w.pipes, c, f, 0, issue, next, e)
	}
	delay := branchTurns(c, taken)
	next += delay
	e.stall(Branch, delay)
	if drain {
		next = w.drained(next, e)
	}
	w.moveOn(issue, hold, ready, next)
}

// issuePlain is issue for an instruction that can meet only a late fetch and the
// VALU-to-SALU delay. These come too irregularly to predict, so it has no branch.
func (w *loneWave) issuePlain(c *model.Cost) {
	awaits := -int64(c.Flags / model.AwaitsVALU & 1)
	delays := -int64(c.Flags / model.DelaysSALU & 1)
	fetched := w.now + turns(c.Fetch)
	issue, hold := max(fetched, w.saluFrom&awaits), holdTurns(c)
	w.saluFrom = max(w.saluFrom, (issue+w.rules.saluDelay)&delays)
	e := &w.event
	e.Stall, e.Stalls[Fetch], e.Stalls[SALUDelay] = (issue-w.now)*turn, (fetched-w.now)*turn, (issue-fetched)*turn
	w.moveOn(issue, hold, issue+max(hold, turns(int64(c.Latency))), issue+hold)
}

// moveOn fills in the event's times, and brings the wave to turn next.
func (w *loneWave) moveOn(issue, hold, ready, next int64) {
	e := &w.event
	e.Start, e.Issue, e.Ready, e.Held = (w.now-w.origin)*turn, (issue-w.origin)*turn, (ready-w.origin)*turn, hold*turn
	w.now = next
}

// renumber starts the events afresh, from number 0.
func (w *loneWave) renumber() {
	for i := range w.counters {
		c := &w.counters[i]
		for j := range min(c.raised, counterRing) {
			c.flights[j].number -= int32(w.event.Number)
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
