package route

import (
	"math"
	"math/bits"
	"sort"
)

// A Shortening gives each loop of a pass few enough trips to be scheduled.
type Shortening struct {
	runs []float64 // by inner loop
	// Cut says that some loop lost trips.
	Cut bool
	// Instructions is the expected length of a pass.
	Instructions float64
}

// A Shortener fits a pass into a number of instructions.
type Shortener struct {
	loops   []loopSize // by inner loop
	outside float64    // instructions in no inner loop
	levels  int
}

// A loopSize holds figures for a trip that another follows, and for the last trip.
type loopSize struct {
	runs, fewest float64
	parent       int // in Shortener.loops; negative for an outermost loop
	level        int // 0 for an outermost loop
	own          [2]float64
	entries      [2]float64 // in one trip of its parent
	trip         [2]float64 // scratch: inner loops included
}

// Shortener prepares to shorten the pass; size gives a block's instructions.
func (f *Flow) Shortener(size func(block int) float64) *Shortener {
	p := f.plan
	first, end := f.Inner()
	s := &Shortener{loops: make([]loopSize, end-first)}
	for i, runs := range f.runs {
		if n := &p.nodes[f.scope.first+i]; n.loop == f.scope.index {
			s.outside += runs * size(n.block)
		}
	}
	for l := first; l < end; l++ {
		sc, ls := &p.loops[l], &s.loops[l-first]
		if ls.runs, ls.fewest, ls.parent = 1, 1, -1; f.Entries(l) == 0 {
			continue
		}
		if ls.runs, ls.parent = sc.runs, sc.parent-first; ls.parent >= 0 {
			ls.level = s.loops[ls.parent].level + 1
		} else {
			ls.entries[0] = f.Entries(l)
		}
		s.levels = max(s.levels, ls.level+1)
		lastEnters := false
		for kind, m := range [...]mode{staying, lastTrip} {
			p.sweep(sc, 1, m,
				func(place int, flow, _ float64) { ls.own[kind] += flow * size(p.nodes[place].block) },
				func(inner int, entries float64) {
					s.loops[inner-first].entries[kind] += entries
					lastEnters = lastEnters || m == lastTrip
				})
		}
		// A last trip that only tests the exit shows nothing of the body.
		if !lastEnters && (ls.own[1] < ls.own[0] || sc.lastInner > l) {
			ls.fewest = min(2, ls.runs)
		}
	}
	return s
}

// Halved keeps the proportions of the loops: it halves all outermost counts
// together, then the next level's, until a pass has at most limit instructions.
func (s *Shortener) Halved(limit int) Shortening { return HalvedTogether([]*Shortener{s}, limit)[0] }

// HalvedTogether is Halved for several passes, all halved as often. So loops that
// have the same count in two of them still do.
func HalvedTogether(passes []*Shortener, limit int) []Shortening {
	begins := []int{0} // by level: the step at which its halving begins
	for _, s := range passes {
		for len(begins) <= s.levels {
			begins = append(begins, 0)
		}
		for i := range s.loops {
			if ls := &s.loops[i]; ls.runs > 1 {
				begins[ls.level+1] = max(begins[ls.level+1], int(math.Ceil(math.Log2(ls.runs))))
			}
		}
	}
	for level := range begins[1:] {
		begins[level+1] += begins[level]
	}
	return fit(passes, limit, begins[len(begins)-1], func(ls *loopSize, step int) float64 {
		if halvings := step - begins[ls.level]; halvings > 0 {
			return math.Round(math.Ldexp(ls.runs, -halvings))
		}
		return ls.runs
	})
}

// Capped keeps the first trips of every loop: it lowers one ceiling on all counts
// to a few, and only then takes more from one level after another.
func (s *Shortener) Capped(limit int) Shortening {
	const fewTrips = 4
	ceilings := max(bits.Len(uint(limit/fewTrips)), 1)
	return fit([]*Shortener{s}, limit, ceilings+2*s.levels, func(ls *loopSize, step int) float64 {
		switch past := step - ceilings; {
		case step == 0:
			return ls.runs
		case past > s.levels+ls.level:
			return 1
		case past > ls.level:
			return min(ls.runs, 2)
		default:
			return min(ls.runs, math.Ldexp(fewTrips, max(-past, 0)))
		}
	})[0]
}

// fit finds the first of steps+1 ever shorter choices of counts with which every pass
// meets the limit, or else the last.
func fit(passes []*Shortener, limit, steps int, runs func(ls *loopSize, step int) float64) []Shortening {
	out := make([]Shortening, len(passes))
	for i, s := range passes {
		out[i].runs = make([]float64, len(s.loops))
	}
	try := func(step int) bool {
		fits := true
		for i, s := range passes {
			s.shorten(&out[i], func(ls *loopSize) float64 { return runs(ls, step) })
			fits = fits && out[i].Instructions <= float64(limit)
		}
		return fits
	}
	if !try(0) {
		try(sort.Search(steps, try))
	}
	return out
}

// shorten fills out for one choice of counts.
func (s *Shortener) shorten(out *Shortening, runs func(*loopSize) float64) {
	out.Cut, out.Instructions = false, s.outside
	for i := range s.loops {
		s.loops[i].trip = s.loops[i].own
	}
	for i := len(s.loops) - 1; i >= 0; i-- {
		ls := &s.loops[i]
		out.runs[i] = max(runs(ls), ls.fewest)
		out.Cut = out.Cut || out.runs[i] != ls.runs
		length := (out.runs[i]-1)*ls.trip[0] + ls.trip[1]
		if ls.parent < 0 {
			out.Instructions += ls.entries[0] * length
			continue
		}
		for kind, entries := range ls.entries {
			s.loops[ls.parent].trip[kind] += entries * length
		}
	}
}
