package timing

// Waves that differ wait for each other at barriers. Each class runs a sample of its pass
// alone, which its barriers cut into phases. The group takes the longest of each phase, and
// the difference is a class's stall at the barrier that ends it.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// A phase is a wave's time up to a barrier, or to the end of its pass.
type phase struct {
	cycles float64 // with the trips that it stands for
	last   int     // the barrier, or the call that leads to it
}

// meet gives each class's lone time with its waits for the others, which makes all totals equal.
func (m *Measure) meet() []Lone {
	passes := 1
	if slices.ContainsFunc(m.classes, func(c *classMeasure) bool { return c.mixed }) {
		passes = mixedSamples
	}
	walkers, waits := make([]*route.Walker, len(m.classes)), make([]map[int]float64, len(m.classes))
	for i, short := range m.shortenings() {
		walkers[i], waits[i] = m.classes[i].pass.flow.Walker(short), map[int]float64{}
		passes = max(1, min(passes, int(4*float64(m.classes[i].steadyLimit())/max(short.Instructions, 1))))
	}
	phases := make([][]phase, len(m.classes))
	for range passes {
		barriers := 0
		for i, c := range m.classes {
			sample := &m.timer().path
			sample.reset()
			c.walk(walkers[i], sample, 4*c.steadyLimit())
			m.startInStep(i, sample)
			phases[i] = c.phases(sample, phases[i][:0])
			barriers = max(barriers, len(phases[i])-1)
		}
		for n := range barriers {
			longest := 0.0
			for _, own := range phases {
				if n < len(own) {
					longest = max(longest, own[n].cycles)
				}
			}
			for i, own := range phases {
				if n < len(own)-1 {
					waits[i][own[n].last] += (longest - own[n].cycles) / float64(passes)
				}
			}
		}
	}

	met, slowest := make([]Lone, len(m.classes)), 0.0
	for i, c := range m.classes {
		met[i].merge(&c.lone, 1)
		for _, index := range slices.Sorted(maps.Keys(waits[i])) {
			met[i].add(index, Reason(sched.Barrier), waits[i][index])
		}
		slowest = max(slowest, met[i].Total)
	}
	for i := range met {
		met[i].add(phases[i][len(phases[i])-1].last, SlowerWaves, slowest-met[i].Total)
		slices.SortStableFunc(met[i].Stalls, func(a, b Stall) int { return cmp.Compare(a.Index, b.Index) })
	}
	return met
}

// phases runs a sample of the pass, and appends its phases. The last one ends the pass.
func (m *classMeasure) phases(p *path, phases []phase) []phase {
	f := m.function
	current := phase{last: m.pass.graph.base}
	f.timer.scheduler.Lone(sched.Program{Ops: f.ops, Path: p.spans}, m.launched(), func(e *sched.Event) {
		note, cycles := p.notes[e.Span], float64(e.Held+e.Stall)
		if call, end := f.callRange(e.Op, e.Op+1); call < end && note.call == kernel.None {
			var unsampled Breakdown
			f.addCallTime(call, &unsampled)
			for _, more := range unsampled {
				cycles += more
			}
		}
		current.cycles, current.last = current.cycles+note.weight*cycles, p.instructionOf(e)
		if f.ops[e.Op].Flags&model.Barrier != 0 {
			phases, current.cycles = append(phases, current), 0
		}
	})
	return append(phases, current)
}

// add counts a further stall.
func (l *Lone) add(index int, reason Reason, cycles float64) {
	if cycles > 1e-9*l.Total {
		l.Stalls = append(l.Stalls, Stall{Index: int32(index), Blame: kernel.None, Reason: reason, Cycles: cycles})
		l.Reasons[reason] += cycles
		l.Total += cycles
	}
}

// merge adds a share of another time. It leaves the stalls unsorted.
func (l *Lone) merge(other *Lone, share float64) {
	l.Total += share * other.Total
	l.Issue += share * other.Issue
	for reason, cycles := range other.Reasons {
		l.Reasons[reason] += share * cycles
	}
	for _, stall := range other.Stalls {
		stall.Cycles *= share
		l.Stalls = append(l.Stalls, stall)
	}
}
