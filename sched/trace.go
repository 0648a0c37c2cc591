package sched

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/model"
)

// A trace goes on for at most so many passes of every wave to complete its last events.
// Priorities can starve a wave's group for ever.
const closingRounds = 4

// Trace runs the load from its start, with the groups starting one after another, and
// tells the listener of at most limit events in the order of issue, after the first skip.
// Waves repeat the pass for as long as that takes. The time for which an ended wave waits
// for the rest of its group counts as Drain.
func (s *Scheduler) Trace(p Program, load Load, skip int64, limit int, listen Listener) error {
	return s.GroupTrace([]Class{{p, 1}}, load, skip, limit, listen)
}

// GroupTrace is Trace for groups whose waves take different paths.
func (s *Scheduler) GroupTrace(classes []Class, load Load, skip int64, limit int, listen Listener) error {
	if err := s.check(classes, load); err != nil {
		return err
	}
	if s.unit.layOut(classes); limit > 0 && len(s.unit.courses) > 0 {
		s.trace(load, s.bounds(load).Bound*load.perSIMD(), skip, limit, listen)
	}
	return nil
}

// trace runs the laid-out courses, with the groups starting over the given cycles.
func (s *Scheduler) trace(load Load, spread float64, skip int64, limit int, listen Listener) {
	u := &s.unit
	t := &tracer{packedAfter: s.rules.packedAfter, limit: int64(limit), issued: -skip, waves: make([]tracedWave, load.Waves), kernel: load.Kernel}
	u.tracer = t
	defer func() { u.tracer = nil }()
	u.startInTurn(load, spread)
	u.run(skip + int64(limit))

	// A wave at a barrier does not know its stall yet.
	for most := u.issued + closingRounds*u.length()*int64(load.Waves); t.open > 0 && u.issued < most; {
		u.run(u.issued + 1)
	}
	for i := range u.waves {
		t.close(&u.waves[i], u.now)
	}
	slices.SortStableFunc(t.events, func(a, b tracedEvent) int { return cmp.Compare(a.place, b.place) })
	for i := range t.events {
		listen(&t.events[i].Event)
	}
}

// A tracer builds the events of a multi-wave run.
type tracer struct {
	limit       int64
	kernel      bool
	issued      int64 // negative while events are skipped
	open        int   // events within the limit that are not yet complete
	waves       []tracedWave
	events      []tracedEvent
	held        [simds]heldSlots
	packedAfter int64 // as in rules
}

type tracedEvent struct {
	Event
	place int64 // in the order of issue
}

type tracedWave struct {
	tracedEvent
	issued bool // the event lacks only the time spent waiting for the group
	last   bool // it ends a pass
	count  int
}

func (t *tracer) keeps(place int64) bool { return place >= 0 && place < t.limit }

// current gives the event that w is in, or nil if there is no trace.
func (t *tracer) current(w *wave) *Event {
	if t == nil {
		return nil
	}
	return &t.waves[w.index].Event
}

// close completes the event of w, whose next one starts in turn at.
func (t *tracer) close(w *wave, at int64) {
	e := &t.waves[w.index]
	if !e.issued {
		return
	}
	e.issued = false
	reason := Barrier
	if t.kernel && e.last {
		reason = Drain
	}
	e.stall(reason, max(at-(e.Start+e.Held+e.Stall)/turn, 0))
	if t.keeps(e.place) {
		t.events = append(t.events, e.tracedEvent)
		t.open--
	}
}

// reach opens the next event of w in turn at.
func (t *tracer) reach(w *wave, next place, at int64) *Event {
	t.close(w, at)
	e, simd := &t.waves[w.index], w.simd.index
	e.Event = Event{
		Wave: w.index, SIMD: simd, Number: e.count, Span: int(next.span), Op: int(next.op), Class: w.course.class,
		Start: at*turn + int64(simd), Blame: -1,
	}
	e.count++
	return &e.Event
}

// issue records that w issues in turn now.
func (t *tracer) issue(w *wave, c *model.Cost, now int64) *Event {
	e := &t.waves[w.index]
	e.issued, e.place = true, t.issued
	e.last = w.pos+1 == w.course.end
	if t.issued++; t.keeps(e.place) {
		t.open++
	}
	e.Issue, e.Held = now*turn+int64(e.SIMD), holdTurns(c)*turn
	e.Ready = e.Issue + max(e.Held, turns(int64(c.Latency))*turn)
	if c.Category != model.IssueInternal {
		held, waited := &t.held[e.SIMD], now-w.at
		busy := min(held.slot[c.Category].since(w.at), waited)
		byMatrix := min(held.matrix[categoryOf(c)].since(w.at), waited-busy)
		e.stall(portBusy(c.Category.Port()), busy)
		e.stall(MatrixBusy, byMatrix)
		e.stall(NotSelected, waited-busy-byMatrix)
		held.add(c, now, t.packedAfter)
	}
	return &e.Event
}

// heldSlots are the turns in which a SIMD was closed to each category: by an instruction
// of that category, or by a matrix instruction.
type heldSlots struct{ slot, matrix [allCategories]heldTurns }

func (h *heldSlots) add(c *model.Cost, now, packedAfter int64) {
	if c.Matrix.Cycles == 0 {
		h.slot[c.Category].add(now+1, now+slotTurns(c))
		return
	}
	free := now + turns(c.Matrix.Cycles)
	h.matrix[model.IssueVector].add(now+1, now+slotTurns(c))
	h.matrix[issueMatrix].add(now+1, max(free, now+slotTurns(c)))
	h.matrix[issuePacked].add(now+1, max(free+packedAfter, now+slotTurns(c)))
}

// heldTurns lists the turns in which a slot was still held by an instruction of an
// earlier turn. A ready wave that loses any other turn was not selected.
type heldTurns []heldRange

type heldRange struct {
	from, to int64
	before   int64 // the sum of the earlier ranges
}

func (h heldTurns) total() int64 {
	if len(h) == 0 {
		return 0
	}
	last := h[len(h)-1]
	return last.before + last.to - last.from
}

func (h *heldTurns) add(from, to int64) {
	if len(*h) > 0 {
		from = max(from, (*h)[len(*h)-1].to)
	}
	if to > from {
		*h = append(*h, heldRange{from, to, h.total()})
	}
}

// since counts the held turns from turn at on.
func (h heldTurns) since(at int64) int64 {
	i, _ := slices.BinarySearchFunc(h, at, func(r heldRange, at int64) int { return cmp.Compare(r.to, at) })
	if i == len(h) {
		return 0
	}
	return h.total() - h[i].before - max(at-h[i].from, 0)
}
