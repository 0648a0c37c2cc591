package timing

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/route"
)

// A Measure is what a pass costs the mean wave of a group.
type Measure struct {
	Pass *Pass
	Work Work
	// Lone has a wave's waits for the others of its group, so its total is the slowest wave's.
	Lone Lone

	classes []*classMeasure // by member of the pass
	met     []Lone          // the same, with the waits for the others
}

// Measure times a pass of the group, or of the group that it was made from.
func (g Group) Measure(p *Pass) *Measure {
	return measure(p, func(class int) *Function { return g[class].Function })
}

// MeasureChanged times a pass through the group's code with a change.
func (g Group) MeasureChanged(p *Pass, change Change) *Measure {
	change = change.inCodeOrder()
	return measure(p, func(class int) *Function { return g[class].Function.recosted(g[class].Function.listing, change) })
}

// WorkOf sums the work of a pass, for less than it takes to measure it.
func (g Group) WorkOf(p *Pass) (mean Work) {
	for _, m := range p.members {
		mean.merge(new(g[m.class].Function.workOf(m.pass)), m.share)
	}
	return mean
}

func measure(p *Pass, functionOf func(class int) *Function) *Measure {
	m := &Measure{Pass: p, classes: make([]*classMeasure, len(p.members))}
	for i, member := range p.members {
		m.classes[i] = functionOf(member.class).measure(member.pass)
		m.Work.merge(&m.classes[i].work, member.share)
	}
	if len(m.classes) == 1 {
		m.Lone = m.classes[0].lone
		return m
	}
	m.met = m.meet()
	for i, lone := range m.met {
		m.Lone.merge(&lone, p.members[i].share)
	}
	slices.SortStableFunc(m.Lone.Stalls, func(a, b Stall) int { return cmp.Compare(a.Index, b.Index) })
	return m
}

func (m *Measure) timer() *Timer { return m.classes[0].function.timer }

// Launched reports whether the pass is a wave's whole life.
func (m *Measure) Launched() bool { return m.classes[0].launched() }

// slowest gives the member with the most time of its own.
func (m *Measure) slowest() (slowest int) {
	for i, c := range m.classes {
		if c.lone.Total > m.classes[slowest].lone.Total {
			slowest = i
		}
	}
	return slowest
}

// A Way is the waves of a measure that go alike.
type Way struct {
	Class int // of the group
	Waves []int
	Pass  *Pass // of these waves only
	Work  *Work
	// Own is such a wave's time without its waits for the others, and Met with them.
	Own, Met *Lone
}

// Ways lists the ways that the waves go, slowest first.
func (m *Measure) Ways() []Way {
	ways := make([]Way, len(m.classes))
	for i, c := range m.classes {
		alone := m.Pass.members[i]
		alone.share = 1
		ways[i] = Way{alone.class, alone.waves, &Pass{m.Pass.Extent, []member{alone}}, &c.work, &c.lone, &c.lone}
		if m.met != nil {
			ways[i].Met = &m.met[i]
		}
	}
	slices.SortStableFunc(ways, func(a, b Way) int { return cmp.Compare(b.Own.Total, a.Own.Total) })
	return ways
}

// ShortestLatency gives Lone.Total with each unknown branch on its shortest side.
func (m *Measure) ShortestLatency() float64 {
	other, functions := &Pass{m.Pass.Extent, slices.Clone(m.Pass.members)}, map[int]*Function{}
	differs := false
	for i, member := range m.Pass.members {
		other.members[i].pass, functions[member.class] = member.pass.shortest(), m.classes[i].function
		differs = differs || other.members[i].pass != member.pass
	}
	if !differs {
		return m.Lone.Total
	}
	return min(m.Lone.Total, measure(other, func(class int) *Function { return functions[class] }).Lone.Total)
}

// shortenings gives each member few enough trips to be scheduled. Loops with the same trips
// keep the same number, so that the waves still meet at their barriers.
func (m *Measure) shortenings() []route.Shortening {
	shorteners, limit := make([]*route.Shortener, len(m.classes)), 0
	for i, c := range m.classes {
		shorteners[i], limit = c.shortener, max(limit, c.steadyLimit())
	}
	return route.HalvedTogether(shorteners, limit)
}
