package sched

// The multi-wave engine. It visits a SIMD only in a turn in which one of its waves
// may issue. Most instructions touch nothing but their own wave and slot: for those
// a step, worked out once, says all that there is to do.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/model"
)

// A step is the way from an operation to the next one of its span.
type step struct {
	gap   uint16 // turns from this issue to the earliest next; 0 if the general rules must say
	slot  uint16 // turns
	delay uint8  // turns until a scalar ALU instruction may follow
	await int8   // all ones if the next operation is one
	next  model.Category
}

type wave struct {
	op, end  int32 // the next operation, and the end of its span
	category model.Category
	priority uint8
	bit      uint64
	at       int64 // the first turn in which op may issue; never while the wave waits for its group
	history

	span  int
	born  int64 // the turn in which its pass began
	index int
	simd  *simd
	group *group

	// Until turn reached the wave still stands at lastOp. Steps leave both alone,
	// as the SIMD is never idle while such an operation holds its wave.
	lastOp  int32
	reached int64

	passes   int
	passEnds []int64 // a ring of the turns at which the latest passes ended
}

type group struct {
	waves   []wave
	arrived int   // at a barrier, or at the kernel's end
	release int64 // the latest turn in which one of those could go on
}

type unit struct {
	rules *rules
	Program
	kernel    bool
	firstSpan int
	steps     []step // by operation; valid on the path only

	simds  [simds]simd
	waves  []wave
	groups []group
	pipes  pipes
	now    int64
	issued int64

	goal    int // passes that each wave is to make
	lagging int // waves that have not made them

	exposed []float64 // if not nil, gathers idle turns by operation
	tracer  *tracer   // if not nil, hears of every issue
}

// prepareSteps works out the steps of the path. A trace takes none.
func (u *unit) prepareSteps() {
	const special = model.Barrier | model.SetsPriority
	u.steps = slices.Grow(u.steps[:0], len(u.Ops))[:len(u.Ops)]
	r := u.rules
	var prepared Span
	for _, span := range u.Path {
		if span == prepared {
			continue
		}
		prepared = span
		for op := span.First; op < span.End; op++ {
			c := &u.Ops[op]
			s := step{slot: uint16(slotTurns(c))}
			if int(op)+1 < len(u.Ops) && u.tracer == nil {
				next := &u.Ops[op+1]
				general := outlivesIssue(c) || c.Flags&special != 0 || c.NotTaken != 0 || holdTurns(c) != slotTurns(c) ||
					raises(next) || next.Flags&model.Waits != 0 ||
					!r.saluAlways && (c.Flags&model.DelaysSALU != 0 || next.Flags&model.AwaitsVALU != 0)
				if !general {
					s.gap = uint16(holdTurns(c) + turns(next.Fetch) + r.conditionTurns(c.Flags, next.Flags))
					s.next = next.Category
					if c.Flags&model.DelaysSALU != 0 {
						s.delay = uint8(r.saluDelay)
					}
					if next.Flags&model.AwaitsVALU != 0 {
						s.await = -1
					}
				}
			}
			u.steps[op] = s
		}
	}
}

// start places the waves. The groups begin evenly spread over the given cycles, and
// each wave remembers the ends of its last window passes and the one before.
func (u *unit) start(p Program, load Load, spread float64, window, goal int) {
	u.Program, u.kernel, u.firstSpan = p, load.Kernel, p.spanFrom(0)
	u.pipes, u.now, u.issued, u.goal, u.lagging = pipes{}, 0, 0, goal, load.Waves
	u.prepareSteps()
	for i := range u.simds {
		u.simds[i] = simd{index: i, next: never, farAt: never, waves: u.simds[i].waves[:0], unranked: true}
	}
	u.waves = slices.Grow(u.waves[:0], load.Waves)[:load.Waves]
	u.groups = slices.Grow(u.groups[:0], load.groups())
	for waves := range slices.Chunk(u.waves, load.groupWaves()) {
		u.groups = append(u.groups, group{waves: waves})
	}
	for i := range u.waves {
		w, g := &u.waves[i], i/load.groupWaves()
		w.index, w.simd, w.group = i, &u.simds[i%simds], &u.groups[g]
		w.simd.waves = append(w.simd.waves, w)
		w.born = int64(math.Round(spread * float64(g) / float64(len(u.groups)) / turn))
		w.priority, w.passes = 0, 0
		w.passEnds = slices.Grow(w.passEnds[:0], window+1)[:window+1]
		w.passEnds[0] = w.born
		w.reset(u.rules)
		w.lastOp = p.Path[u.firstSpan].First
		u.enter(w, u.firstSpan)
		u.reach(w, 0, w.born)
		w.simd.next = min(w.simd.next, w.at)
	}
}

// run goes on until every wave has made its passes, or limit instructions have issued.
func (u *unit) run(limit int64) {
	now := u.now
	for u.lagging > 0 && u.issued < limit {
		now = min(u.simds[0].next, u.simds[1].next, u.simds[2].next, u.simds[3].next)
		for i := range u.simds {
			if s := &u.simds[i]; s.next == now {
				u.visit(s, now)
			}
		}
	}
	u.now = now
}

// visit gives a SIMD its turn.
func (u *unit) visit(s *simd, now int64) {
	if u.exposed != nil && now > s.busy {
		u.expose(s, now)
	}
	if s.unranked {
		s.rank(now)
	}
	if s.farAt-now < wheelTurns {
		s.approach(now)
	}
	s.wake(now)
	next, room := int64(never), u.rules.issuesPerTurn
	for rest := s.ready; rest != 0; {
		w := s.ranked[bits.TrailingZeros64(rest)%rankBits]
		bit, category, step := w.bit, w.category, u.steps[w.op]
		if category == model.IssueInternal {
			rest &^= bit
			s.busy = max(s.busy, now+1)
		} else {
			rivals := rest & s.wants[category]
			rest &^= rivals
			if s.free[category] > now || room == 0 {
				next = min(next, max(s.free[category], now+1))
				continue
			}
			room--
			free := now + int64(step.slot)
			s.free[category], s.busy = free, max(s.busy, free)
			if rivals != bit {
				next = min(next, free)
			}
		}
		s.ready &^= bit
		s.wants[category] &^= bit
		u.issued++
		if step.gap == 0 || w.op+1 == w.end {
			u.issue(w, now)
			continue
		}
		w.op++
		w.saluFrom = max(w.saluFrom, now+int64(step.delay))
		w.category, w.at = step.next, max(now+int64(step.gap), w.saluFrom&int64(step.await))
		s.file(w, now)
	}
	s.next = min(next, s.nextWake(now))
}

// issue applies the general rules to the next instruction of w.
func (u *unit) issue(w *wave, now int64) {
	c := &u.Ops[w.op]
	var e *Event
	f := flight{op: w.op}
	if u.tracer != nil {
		e = u.tracer.issue(u, w, now)
		f.number = int32(e.Number)
	}
	next := now + holdTurns(c)
	if c.Flags&model.DelaysSALU != 0 {
		w.delaySALU(u.rules, c, now)
	}
	if outlivesIssue(c) {
		var ready int64
		next, ready = w.launch(&u.pipes, c, f, w.simd.index, now, next, e)
		if e != nil {
			e.Ready = ready*turn + int64(e.SIMD)
		}
	}
	if c.Flags&model.SetsPriority != 0 && c.Priority != w.priority {
		w.priority, w.simd.unranked = c.Priority, true
	}
	w.lastOp = w.op
	w.op++
	delay := branchTurns(c, w.op == w.end && u.Path[w.span].Taken)
	next += delay
	e.stall(Branch, delay)

	passEnds := false
	if w.op == w.end {
		span := u.spanFrom(w.span + 1)
		if passEnds = span == len(u.Path); passEnds {
			span = u.firstSpan
		}
		u.enter(w, span)
	}
	if passEnds && u.kernel || c.Flags&model.Barrier != 0 {
		u.arrive(w, now, next, passEnds)
		return
	}
	if passEnds {
		u.endPass(w, next)
	}
	u.reach(w, c.Flags, next)
	w.simd.file(w, now)
}

func (u *unit) enter(w *wave, span int) {
	w.span, w.op, w.end = span, u.Path[span].First, u.Path[span].End
}

// reach brings w to its next instruction in turn at.
func (u *unit) reach(w *wave, before model.Flags, at int64) {
	var e *Event
	if u.tracer != nil {
		e = u.tracer.reach(w, at)
	}
	c := &u.Ops[w.op]
	w.category, w.reached, w.at = c.Category, at, w.earliest(u.rules, c, before, at, e)
}

// arrive parks w, which could go on in turn next, at a barrier or the kernel's end.
// The last wave of the group releases all.
func (u *unit) arrive(w *wave, now, next int64, passEnds bool) {
	g, replaced := w.group, passEnds && u.kernel
	if replaced {
		next = w.drained(next, u.tracer.current(w))
	}
	w.at, w.reached = never, never
	g.release = max(g.release, next)
	if g.arrived++; g.arrived < len(g.waves) {
		return
	}
	before := u.Ops[w.lastOp].Flags
	if replaced {
		before = 0
	}
	for i := range g.waves {
		v := &g.waves[i]
		if replaced {
			v.reset(u.rules)
			if v.priority != 0 {
				v.priority, v.simd.unranked = 0, true
			}
		}
		if passEnds {
			u.endPass(v, g.release)
		}
		u.reach(v, before, g.release)
		v.simd.file(v, now)
		v.simd.next = min(v.simd.next, v.at)
	}
	g.arrived = 0
}

// endPass records that w starts a new pass in turn at, as its SIMD's youngest wave.
func (u *unit) endPass(w *wave, at int64) {
	w.passes++
	w.passEnds[w.passes%len(w.passEnds)] = at
	if w.passes == u.goal {
		u.lagging--
	}
	w.born = at
	w.simd.demote(w)
}
