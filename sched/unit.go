package sched

// The multi-wave engine. It goes from one turn in which some wave may issue to the
// next, and asks the arbiter which do.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/model"
)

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
	crowded   bool   // the path has more categories than a turn has room for

	arbiter
	waves  []wave
	groups []group
	pipes  pipes
	now    int64 // the next turn
	issued int64

	goal    int // passes that each wave is to make
	lagging int // waves that have not made them

	exposed []float64 // if not nil, gathers idle turns by operation
	tracer  *tracer   // if not nil, hears of every issue
}

// start places the waves. The groups begin evenly spread over the given cycles, and
// each wave remembers the ends of its last window passes and the one before.
func (u *unit) start(p Program, load Load, spread float64, window, goal int) {
	u.Program, u.kernel, u.firstSpan = p, load.Kernel, p.spanFrom(0)
	u.pipes, u.now, u.issued, u.goal, u.lagging = pipes{}, 0, 0, goal, load.Waves
	u.prepareSteps()
	u.reset()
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
		w.priority, w.passes, w.bit, w.history = 0, 0, 0, history{}
		w.passEnds = slices.Grow(w.passEnds[:0], window+1)[:window+1]
		w.passEnds[0] = w.born
		w.lastOp = p.Path[u.firstSpan].First
		u.enter(w, u.firstSpan)
		u.reach(w, 0, w.born)
	}
}

// run goes on until every wave has made its passes, or limit instructions have issued.
func (u *unit) run(limit int64) {
	now := u.now
	for u.lagging > 0 && u.issued < limit {
		winners := u.winners(now)
		if winners == 0 {
			now = u.after(now)
			continue
		}
		if u.crowded {
			winners = u.limit(winners, u.rules.issuesPerTurn)
		}
		if u.exposed != nil {
			u.noteBusy(winners, now)
		}
		u.take(winners)
		for ; winners != 0; winners &= winners - 1 {
			w := u.ranked[uint(bits.TrailingZeros64(winners))%uint(len(u.ranked))]
			u.issued++
			if s := &u.steps[w.op]; s.extras != 0 || w.op+1 == w.end {
				u.stepWithExtras(w, s, now)
			} else {
				w.advance(s, now)
				u.file(w, now)
			}
		}
		now++
	}
	u.now = now
}

// issue applies the general rules to the next instruction of w.
func (u *unit) issue(w *wave, now int64) {
	c := &u.Ops[w.op]
	var e *Event
	if u.tracer != nil {
		e = u.tracer.issue(u, w, now)
	}
	next := now + holdTurns(c)
	if c.Flags&model.DelaysSALU != 0 {
		w.delaySALU(u.rules, c, now)
	}
	if outlivesIssue(c) {
		var ready int64
		next, ready = w.launch(&u.pipes, c, w.simd.index, now, next, e)
		if e != nil {
			e.Ready = ready*turn + int64(e.SIMD)
		}
	}
	if c.Flags&model.SetsPriority != 0 && c.Priority != w.priority {
		w.priority = c.Priority
		u.unrank(w.simd)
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
	u.file(w, now)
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
			v.restart(u.rules)
			if v.priority != 0 {
				v.priority = 0
				u.unrank(v.simd)
			}
		}
		if passEnds {
			u.endPass(v, g.release)
		}
		u.reach(v, before, g.release)
		u.file(v, now)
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
	u.demote(w)
}
