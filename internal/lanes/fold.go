package lanes

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// codeFacts are what does not depend on the wave.
type codeFacts struct {
	accesses   []int  // the index in Code of each access
	loops      []Loop // whether each is a waterfall, and what it wants
	multiplies []Multiply
}

// waveFacts are what one wave does in a kernel or function.
type waveFacts struct {
	code     *codeFacts
	accesses []met[Access]
	branches []met[Branch]
	loops    []met[Loop]
	callees  map[*kernel.Kernel]*waveFacts
}

// met is a fact, and how often a wave meets it; 0 means never.
type met[T any] struct {
	fact  T
	times float64
}

func newWaveFacts(code *codeFacts, blocks int) *waveFacts {
	return &waveFacts{
		code: code, accesses: make([]met[Access], len(code.accesses)),
		branches: make([]met[Branch], blocks), loops: make([]met[Loop], len(code.loops)),
	}
}

// weighByTrips makes what a wave may meet count once for each run of the loops around it.
func (w *waveFacts) weighByTrips(k *kernel.Kernel) {
	if !slices.ContainsFunc(w.loops, func(l met[Loop]) bool { return l.fact.Runs > 1 }) {
		return
	}
	const most = 1e100 // so that deep nests stay finite
	runsOf := func(loop int) float64 {
		if loop == kernel.None {
			return 1
		}
		return min(w.loops[loop].times*float64(max(w.loops[loop].fact.Runs, 1)), most)
	}
	for l := range w.loops {
		w.loops[l].times *= runsOf(k.Loops[l].Parent)
	}
	for b := range w.branches {
		w.branches[b].times *= runsOf(k.Blocks[b].Loop)
	}
	for i, index := range w.code.accesses {
		w.accesses[i].times *= runsOf(k.Blocks[k.BlockAt(index)].Loop)
	}
}

// factsOfGroup folds the waves' facts, and sorts the waves into classes by their paths.
// Addresses alone part no class: the waves share the memory pipes, so their mix is what counts.
func factsOfGroup(waves []*waveFacts) *Facts {
	group := fold(waves, waves)
	var classes []Class
	for number, wave := range waves {
		at := slices.IndexFunc(classes, func(c Class) bool { return samePaths(waves[c.Waves[0]], wave) })
		if at < 0 {
			at, classes = len(classes), append(classes, Class{})
		}
		classes[at].Waves = append(classes[at].Waves, number)
	}
	if len(classes) == 1 {
		return group
	}
	for i, class := range classes {
		var members []*waveFacts
		for _, number := range class.Waves {
			members = append(members, waves[number])
		}
		classes[i].Facts = fold(members, waves)
	}
	group.Classes = classes
	return group
}

func samePaths(a, b *waveFacts) bool {
	near := func(x, y float64) bool { return math.Abs(x-y) <= 1e-6*max(x, y) }
	return slices.EqualFunc(a.branches, b.branches, func(x, y met[Branch]) bool {
		return x.times == 0 || y.times == 0 || x.fact.Direction == y.fact.Direction && near(x.fact.Odds, y.fact.Odds)
	}) && slices.EqualFunc(a.loops, b.loops, func(x, y met[Loop]) bool {
		return x.times == 0 || y.times == 0 || near(x.fact.meanRuns(), y.fact.meanRuns())
	}) && maps.EqualFunc(a.callees, b.callees, samePaths)
}

// fold gives the facts of some waves. Code that none of them runs gets those of the whole group.
func fold(waves, group []*waveFacts) *Facts {
	first := group[0]
	f := &Facts{
		Accesses:   foldEach(waves, group, func(w *waveFacts) []met[Access] { return w.accesses }, foldAccess),
		Branches:   foldEach(waves, group, func(w *waveFacts) []met[Branch] { return w.branches }, foldBranch),
		Loops:      foldEach(waves, group, func(w *waveFacts) []met[Loop] { return w.loops }, foldLoop),
		Multiplies: first.code.multiplies,
	}
	slices.SortFunc(f.Accesses, func(a, b Access) int { return a.Inst - b.Inst })
	for l, known := range first.code.loops {
		f.Loops[l].Waterfall, f.Loops[l].LeavesLate, f.Loops[l].Wants = known.Waterfall, known.LeavesLate, known.Wants
	}
	in := func(waves []*waveFacts, callee *kernel.Kernel) (found []*waveFacts) {
		for _, w := range waves {
			if facts := w.callees[callee]; facts != nil {
				found = append(found, facts)
			}
		}
		return found
	}
	for _, w := range group {
		for callee := range w.callees {
			if f.Callees == nil {
				f.Callees = map[*kernel.Kernel]*Facts{}
			}
			if f.Callees[callee] == nil {
				f.Callees[callee] = fold(in(waves, callee), in(group, callee))
			}
		}
	}
	return f
}

func foldEach[T any](waves, group []*waveFacts, list func(*waveFacts) []met[T], combine func([]met[T]) T) []T {
	facts, column := make([]T, len(list(group[0]))), make([]met[T], 0, len(group))
	for i := range facts {
		for _, among := range [...][]*waveFacts{waves, group} {
			column = column[:0]
			reached := false
			for _, w := range among {
				column, reached = append(column, list(w)[i]), reached || list(w)[i].times > 0
			}
			if reached {
				break
			}
		}
		facts[i] = combine(column)
	}
	return facts
}

// foldAccess keeps one pattern if the waves' differ only by their base, and else their mix.
func foldAccess(waves []met[Access]) Access {
	var kept *Access
	alike := true
	for i := range waves {
		switch a := &waves[i].fact; {
		case waves[i].times == 0:
		case !a.Known():
			return *a
		case kept == nil:
			kept = a
		default:
			alike = alike && a.Mix == nil && kept.Mix == nil && a.Active == kept.Active && shifted(kept.Lanes, a.Lanes, a.Active) && shifted(kept.Rows, a.Rows, a.Active)
		}
	}
	if kept == nil {
		return waves[0].fact
	}
	all := *kept
	var mix mixture
	for i := range waves {
		a, times := &waves[i].fact, waves[i].times
		if times == 0 {
			continue
		}
		all.Assumed, all.Align, all.Scratch = all.Assumed|a.Assumed, min(all.Align, a.Align), all.Scratch || a.Scratch
		switch {
		case alike:
			all.Align = min(all.Align, alignOfShift(kept.Lanes, a.Lanes, a.Active), alignOfShift(kept.Rows, a.Rows, a.Active))
		case a.Mix == nil:
			mix.add(Variant{a.Lanes, a.Rows, a.Active, times})
		default:
			for _, v := range a.Mix {
				v.Share *= times
				mix.add(v)
			}
		}
	}
	mix.applyTo(&all)
	return all
}

// shifted reports whether two waves' addresses are a multiple of shapeBytes apart.
func shifted(first, other *Addresses, active uint64) bool {
	if first == other || first == nil || other == nil {
		return first == other
	}
	lead := bits.TrailingZeros64(active) % len(first)
	distance := other[lead] - first[lead]
	for l := range first {
		if active>>l&1 != 0 && other[l]-first[l] != distance {
			return false
		}
	}
	return distance%shapeBytes == 0
}

func alignOfShift(first, other *Addresses, active uint64) uint32 {
	lead := bits.TrailingZeros64(active) % len(first)
	if first == other || first[lead] == other[lead] {
		return Exact
	}
	distance := other[lead] - first[lead]
	return uint32(min(distance&-distance, Exact/2))
}

// A mixture sums the executions of an access by their addresses, in the order of their first.
type mixture struct {
	variants []Variant // each with its executions for a share
	index    map[Variant]int
	latest   int
}

func (m *mixture) add(v Variant) {
	times := v.Share
	v.Share = 0
	if len(m.variants) == 0 {
		m.variants = append(m.variants, v)
	}
	if latest := m.variants[m.latest]; latest.Lanes != v.Lanes || latest.Rows != v.Rows || latest.Active != v.Active {
		if m.index == nil {
			latest.Share = 0
			m.index = map[Variant]int{latest: 0}
		}
		var found bool
		if m.latest, found = m.index[v]; !found {
			m.latest, m.index[v], m.variants = len(m.variants), len(m.variants), append(m.variants, v)
		}
	}
	m.variants[m.latest].Share += times
}

func (m *mixture) applyTo(a *Access) {
	total := 0.0
	for _, v := range slices.Backward(m.variants) {
		if total += v.Share; v.Active != 0 || len(m.variants) == 1 {
			a.Lanes, a.Rows, a.Active, a.Mix = v.Lanes, v.Rows, v.Active, nil
		}
	}
	if len(m.variants) > 1 {
		a.Mix = m.variants
		for i := range a.Mix {
			a.Mix[i].Share /= total
		}
	}
}

func foldBranch(waves []met[Branch]) (all Branch) {
	var times, taken float64
	decided := true
	for _, w := range waves {
		b := w.fact
		all.Divergent, all.Assumed = all.Divergent || b.Divergent, all.Assumed|b.Assumed
		if w.times == 0 {
			continue
		}
		if b.Direction != Undecided {
			b.OnEntry = b.Direction
		}
		if times == 0 {
			all.Direction, all.OnEntry = b.Direction, b.OnEntry
		}
		if all.Direction != b.Direction {
			all.Direction = Undecided
		}
		if all.OnEntry != b.OnEntry {
			all.OnEntry = Undecided
		}
		if b.Direction == Taken {
			b.Odds = 1
		}
		times, taken, decided = times+w.times, taken+w.times*b.Odds, decided && (b.Mixed || b.Direction != Undecided)
	}
	switch {
	case all.Direction != Undecided:
		all.OnEntry = Undecided
	case decided && times > 0:
		all.Mixed, all.Odds = true, taken/times
	default:
		all.Assumed = 0
	}
	return all
}

func (l *Loop) meanRuns() float64 {
	if l.Mean > 0 {
		return l.Mean
	}
	return float64(l.Runs)
}

func foldLoop(waves []met[Loop]) Loop {
	all := Loop{Exit: kernel.None}
	var entries, runs float64
	known, averaged := true, false
	for _, w := range waves {
		l := w.fact
		if all.Assumed |= l.Assumed; w.times == 0 {
			continue
		}
		if entries == 0 {
			all.Runs, all.Exit, all.Endless = l.Runs, l.Exit, l.Endless
		}
		if all.Exit != l.Exit {
			all.Exit = kernel.None
		}
		known, averaged = known && l.Runs > 0, averaged || l.Mean > 0 || l.Runs != all.Runs
		all.Runs, all.AtMost = max(all.Runs, l.Runs), all.AtMost || l.AtMost
		all.Divergent, all.Endless = all.Divergent || l.Divergent, all.Endless && l.Endless
		entries, runs = entries+w.times, runs+w.times*l.meanRuns()
	}
	switch {
	case !known || entries == 0:
		if all.Runs, all.Exit, all.AtMost = 0, kernel.None, false; !all.Endless {
			all.Assumed = 0
		}
	case averaged:
		all.Mean = runs / entries
	}
	return all
}
