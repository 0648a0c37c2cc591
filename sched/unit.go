package sched

// The multi-wave engine. It goes from one turn in which some wave may issue to the
// next, and asks the arbiter which do.

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/gcnca/gcnca/model"
)

// lifePasses is how often a wave repeats a part of a kernel before a younger one takes its
// place. A wave that grew young with every trip would queue behind all others to start its loads.
const lifePasses = 16

type wave struct {
	pos      int32 // of the next instruction
	category model.Category
	priority uint8
	ended    bool // its kernel is over, and it waits for the rest of its group
	bit      uint64
	at       int64 // the first turn in which it may issue; never while it waits for its group
	reached  int64 // until this turn it still stands at the instruction before
	history

	course *course
	member int   // of the layout
	lastOp int32 // the instruction before, at the start of a pass
	born   int64 // the turn in which its life began
	index  int
	simd   *simd
	group  *group

	passes int
	work   float64 // of those passes, as milestones count it
}

type group struct {
	waves         []wave
	parked, ended int   // at a barrier, and at the kernel's end
	release, end  int64 // the latest turns in which one of each could go on
	headStart     int   // the passes of its first life that it has behind it
}

type unit struct {
	rules *rules
	layout
	kernel bool

	arbiter
	waves  []wave
	groups []group
	pipes  pipes
	now    int64 // the next turn
	issued int64

	// These gather idle turns by operation, unless they are nil: the SIMDs', and their matrix units'.
	exposed, matrixIdle []float64

	tracer *tracer // if not nil, hears of every issue
}

// seat deals the waves to the SIMDs and groups, before they are given a place to start.
func (u *unit) seat(load Load) {
	u.kernel, u.now, u.issued = load.Kernel, 0, 0
	u.rotates = u.rotates || load.groupWaves() != len(u.members)
	u.pipes.reset()
	u.prepareSteps(u.rules, u.tracer != nil)
	u.reset()
	u.waves = slices.Grow(u.waves[:0], load.Waves)[:load.Waves]
	u.groups = slices.Grow(u.groups[:0], load.groups())
	for waves := range slices.Chunk(u.waves, load.groupWaves()) {
		u.groups = append(u.groups, group{waves: waves, headStart: len(u.groups) * lifePasses / load.groups()})
	}
	for i := range u.waves {
		w, g := &u.waves[i], i/load.groupWaves()
		*w = wave{index: i, simd: &u.simds[i%simds], group: &u.groups[g], member: (i%load.groupWaves() + g) % len(u.members)}
		w.simd.waves = append(w.simd.waves, w)
		w.course = u.members[w.member]
		w.pos, w.lastOp = w.course.first, u.places[w.course.first].op
		w.luck.seed(i, u.rules)
	}
}

// startInTurn starts the groups one after another, evenly over the given cycles.
func (u *unit) startInTurn(load Load, spread float64) {
	u.seat(load)
	for i := range u.waves {
		w := &u.waves[i]
		w.born = int64(math.Round(spread * float64(i/load.groupWaves()) / float64(len(u.groups)) / turn))
		u.reach(w, 0, w.born)
	}
}

// startUnderWay starts all groups at once, evenly spread over the time of a lone
// group's pass. That is near the steady state, which saves a round of warming up.
func (u *unit) startUnderWay(load Load) {
	u.seat(load)
	for i := range u.waves {
		w := &u.waves[i]
		marks := u.milestones[w.course.first : w.course.end+1]
		behind := marks[len(marks)-1].turns * float32(i/load.groupWaves()) / float32(len(u.groups))
		at := sort.Search(len(marks)-2, func(n int) bool { return marks[n+1].turns > behind })
		w.pos, w.born = w.course.first+int32(at), -int64(behind)
		u.reach(w, 0, max(int64(marks[at+1].turns-behind)-1, 0))
	}
}

// run goes on to the end of the turn in which limit instructions have issued.
func (u *unit) run(limit int64) {
	now, steps := u.now, u.steps
	for u.issued < limit {
		winners := u.winners(now, u.rules.isUpset(now))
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
		u.issued += int64(bits.OnesCount64(winners))
		for ; winners != 0; winners &= winners - 1 {
			w := u.ranked[uint(bits.TrailingZeros64(winners))%uint(len(u.ranked))]
			if s := &steps[w.pos]; s.extras != 0 {
				u.stepWithExtras(w, s, now)
			} else {
				w.advance(s, now)
				u.fileNear(w)
			}
		}
		now++
	}
	u.now = now
}

// nextCost returns the cost of the instruction at which w stands.
func (u *unit) nextCost(w *wave) *model.Cost { return w.course.cost(u.places[w.pos]) }

// issue applies the general rules to the next instruction of w.
func (u *unit) issue(w *wave, now int64) {
	at := u.places[w.pos]
	c := w.course.cost(at)
	var e *Event
	if u.tracer != nil {
		e = u.tracer.issue(w, c, now)
	}
	next := now + holdTurns(c)
	if c.Flags&model.DelaysSALU != 0 {
		w.delaySALU(u.rules, c, now)
	}
	if c.Matrix.Cycles != 0 {
		w.noteMatrix(c, now)
	}
	if outlivesIssue(c) {
		var ready int64
		next, ready = w.launch(u.rules, &u.pipes, c, w.simd.index, now, next, e)
		if e != nil {
			e.Ready = ready*turn + int64(e.SIMD)
		}
	}
	if c.Flags&model.SetsPriority != 0 && c.Priority != w.priority {
		w.priority = c.Priority
		u.unrank(w.simd)
	}
	delay := branchTurns(c, w.course.branches(at))
	next += delay
	e.stall(Branch, delay)

	w.pos++
	switch {
	case w.pos == w.course.end && u.kernel:
		u.end(w, now, next)
	case c.Flags&model.Barrier != 0:
		w.at, w.reached = never, never
		w.group.parked++
		u.meet(w.group, now, next)
	default:
		u.goOn(w, c.Flags, now, next)
	}
}

// goOn brings w, whose last instruction had the flags before, to its next one in turn at.
func (u *unit) goOn(w *wave, before model.Flags, now, at int64) {
	if w.pos == w.course.end {
		u.startPass(w, at)
	}
	u.reach(w, before, at)
	u.file(w, now)
}

// reach works out when w, which comes to its next instruction in turn at, may issue it.
func (u *unit) reach(w *wave, before model.Flags, at int64) {
	var e *Event
	if u.tracer != nil {
		e = u.tracer.reach(w, u.places[w.pos], at)
	}
	c := u.nextCost(w)
	if c.Flags&model.Waits != 0 {
		w.luck.draw(u.rules)
	}
	w.category, w.reached, w.at = categoryOf(c), at, w.earliest(u.rules, c, before, at, e)
}

// meet notes that one more wave of g has stopped, in time to go on in turn next. A
// barrier opens once every wave has come to one or ended.
func (u *unit) meet(g *group, now, next int64) {
	if g.release = max(g.release, next); g.parked+g.ended < len(g.waves) {
		return
	}
	g.parked = 0
	for i := range g.waves {
		if w := &g.waves[i]; !w.ended {
			u.goOn(w, w.course.cost(u.places[w.pos-1]).Flags, now, g.release)
		}
	}
}

// end stops w at the end of its kernel. Once all of its group have ended and their
// counters are zero, a new group takes their place.
func (u *unit) end(w *wave, now, next int64) {
	g := w.group
	w.at, w.reached, w.ended = never, never, true
	g.end = max(g.end, w.drained(next, u.tracer.current(w)))
	if g.ended++; g.ended < len(g.waves) {
		u.meet(g, now, next)
		return
	}
	g.ended = 0
	for i := range g.waves {
		v := &g.waves[i]
		v.ended = false
		v.restart(u.rules)
		if v.priority != 0 {
			v.priority = 0
			u.unrank(v.simd)
		}
		u.goOn(v, 0, now, g.end)
	}
}

// startPass has w begin another pass in turn at. With a new life it is its SIMD's youngest wave.
func (u *unit) startPass(w *wave, at int64) {
	w.passes++
	w.work += float64(u.milestones[w.pos].work)
	w.lastOp = u.places[w.pos].op
	if u.rotates {
		w.member = (w.member + 1) % len(u.members)
	}
	w.course = u.members[w.member]
	w.pos = w.course.first
	w.luck.draw(u.rules)
	if u.kernel || (w.passes+w.group.headStart)%lifePasses == 0 {
		w.born = at
		u.demote(w)
	}
}
