package sched

// Before a run, the path of each class of waves is laid out flat, with one position for
// each instruction that a pass executes. A wave is then just a position.

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/model"
)

// A Class is those waves of a group that take one path. The classes of one run should
// share the numbering of the operations whose exposed time is wanted.
type Class struct {
	Program Program
	Waves   int
}

// A course is the positions of one class: first to end-1. Position end stands for the
// time between the last instruction and the next pass.
type course struct {
	Program
	class      int // among those that were asked for
	waves      int
	first, end int32
}

// A place says which instruction a position is.
type place struct{ op, span int32 }

// A milestone is what a pass has behind it when it reaches a position.
type milestone struct {
	turns float32 // of its group alone on the unit
	work  float32 // on the busiest port
}

// A layout holds the courses of a run.
type layout struct {
	courses []course
	// members has the course of each wave of a group. Where the courses do not divide evenly
	// among the SIMDs, a wave moves on by one with each pass, so that all get the same mix.
	members    []*course
	rotates    bool
	places     []place
	milestones []milestone
	steps      []step
	crowded    bool // the paths have more categories than a turn has room for
	packed     bool // they have an instruction that awaits the matrix unit
}

func (c *course) cost(at place) *model.Cost { return &c.Ops[at.op] }

// branches reports whether the instruction at a place is a branch that is taken.
func (c *course) branches(at place) bool {
	span := &c.Path[at.span]
	return span.Taken && at.op == span.End-1
}

// layOut gives positions to the classes that have a wave and an instruction.
func (l *layout) layOut(classes []Class) {
	l.courses, l.members, l.places = l.courses[:0], l.members[:0], l.places[:0]
	for i, class := range classes {
		n := class.Program.Len()
		if class.Waves <= 0 || n == 0 {
			continue
		}
		first := int32(len(l.places))
		l.places = slices.Grow(l.places, int(n)+1)
		for s, span := range class.Program.Path {
			for op := span.First; op < span.End; op++ {
				l.places = append(l.places, place{op, int32(s)})
			}
		}
		l.courses = append(l.courses, course{class.Program, i, class.Waves, first, int32(len(l.places))})
		l.places = append(l.places, l.places[len(l.places)-1])
	}
	l.rotates = false
	for i := range l.courses {
		l.rotates = l.rotates || l.courses[i].waves%simds != 0
		for range l.courses[i].waves {
			l.members = append(l.members, &l.courses[i])
		}
	}
	l.milestones = slices.Grow(l.milestones[:0], len(l.places))[:len(l.places)]
}

// share gives the part of a group's waves that take a course.
func (l *layout) share(c *course) float64 { return float64(c.waves) / float64(len(l.members)) }

// length gives the instructions of the mean wave's pass.
func (l *layout) length() int64 {
	var sum int64
	for _, c := range l.courses {
		sum += int64(c.waves) * int64(c.end-c.first)
	}
	return max(sum/int64(len(l.members)), 1)
}

// pressure gives the ports' busy time for the mean wave's pass.
func (l *layout) pressure() (mean model.Pressure) {
	for i := range l.courses {
		c := &l.courses[i]
		share := l.share(c)
		for _, at := range l.places[c.first:c.end] {
			mean.Add(c.cost(at), share, simds)
		}
	}
	return mean
}

// markWork fills the milestones' work on a port, and gives that of the mean wave's pass.
// The work only weighs progress, so a port's parts are simply added.
func (l *layout) markWork(port model.Port) (mean float64) {
	for i := range l.courses {
		c, work := &l.courses[i], 0.0
		for pos := c.first; pos < c.end; pos++ {
			l.milestones[pos].work = float32(work)
			switch cost := c.cost(l.places[pos]); {
			case port == model.L2:
				work += float64(cost.L2)
			case port == model.DRAM:
				work += float64(cost.DRAM)
			case port == model.Matrix:
				work += float64(cost.Matrix.Cycles)
			case port == cost.Port:
				work += max(float64(cost.Slot), simds*float64(cost.Pipe), simdsPerPort*float64(cost.PairPort))
			case port == cost.Category.Port():
				work += float64(cost.Slot)
			}
		}
		l.milestones[c.end].work = float32(work)
		mean += l.share(c) * work
	}
	return mean
}

// prepareSteps works out the way from each position to the next. With general, the
// general rules apply to all.
func (l *layout) prepareSteps(r *rules, general bool) {
	l.steps = slices.Grow(l.steps[:0], len(l.places))[:len(l.places)]
	var categories uint
	l.packed = false
	for i := range l.courses {
		c := &l.courses[i]
		general = general || slices.ContainsFunc(l.places[c.first:c.end], func(at place) bool { return chains(c.cost(at)) })
	}
	for i := range l.courses {
		c := &l.courses[i]
		for pos := c.first; pos < c.end; pos++ {
			cost, s := c.cost(l.places[pos]), step{extras: byRules}
			if pos+1 < c.end && !general {
				s = r.step(cost, c.cost(l.places[pos+1]), c.branches(l.places[pos]))
			}
			if slotTurns(cost) > 1 && cost.Category != model.IssueInternal {
				s.extras |= holdsSlot
			}
			if cost.Matrix.Cycles != 0 {
				s.extras |= holdsMatrix
			}
			l.packed = l.packed || cost.Flags&model.AwaitsMatrix != 0
			l.steps[pos] = s
			categories |= 1 << cost.Category
		}
	}
	l.crowded = bits.OnesCount(categories&^(1<<model.IssueInternal)) > r.issuesPerTurn
}

// A loneCourse is a wave that runs a course as if alone, but for its group's barriers.
type loneCourse struct {
	wave loneWave
	pos  int32
}

// markTurns runs one wave of each course, each on an idle unit of its own, and has them
// meet at their barriers. It fills the milestones' turns, and gives those of the slowest.
func (s *Scheduler) markTurns(kernel bool) (slowest int64) {
	l := &s.unit.layout
	s.group = slices.Grow(s.group[:0], len(l.courses))[:len(l.courses)]
	for i := range s.group {
		g := &s.group[i]
		g.wave.rules, g.pos = &s.rules, l.courses[i].first
		g.wave.reset()
	}
	for release, running := int64(0), true; running; {
		from := release
		running = false
		for i := range s.group {
			g, c := &s.group[i], &l.courses[i]
			if g.pos == c.end {
				continue
			}
			w := &g.wave
			w.now = max(w.now, from)
			for w.before &^= model.Barrier; g.pos < c.end && w.before&model.Barrier == 0; g.pos++ {
				at := l.places[g.pos]
				l.milestones[g.pos].turns = float32(w.now)
				w.issue(c.cost(at), c.branches(at), false, nil)
				w.before = c.cost(at).Flags
			}
			release, running = max(release, w.now), running || g.pos < c.end
		}
	}
	for i := range s.group {
		w := &s.group[i].wave
		if slowest = max(slowest, w.now); kernel {
			slowest = max(slowest, w.drained(w.now, nil))
		}
	}
	for _, c := range l.courses {
		l.milestones[c.end].turns = float32(slowest)
	}
	return slowest
}
