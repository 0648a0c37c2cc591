package cache

import "math"

// scatter enters a family whose executions touch lines of a table at random, so that
// each line's gaps have an exponential distribution.
func (s *streams) scatter(book *ledger, f *family) {
	const quantiles = 16
	tables, touches := 1.0, 0.0 // of a group
	for _, loop := range f.sweeps {
		if loop.stride != 0 {
			tables *= float64(loop.count)
		}
	}
	for _, i := range f.sites {
		touches += s.sites[i].lines * f.trips()
	}
	early := min(s.fullRounds()*float64(s.round)/s.timetable.groups, 1)
	for _, t := range book.tiers {
		lines := countLines(s.sites[f.sites[0]].shape, t.lineBytes)
		holders, rounds := s.holders(f.places, t.copies)
		each := touches * s.timetable.groups / (holders * tables * lines)
		firsts, mean := -math.Expm1(-each)/each, rounds*s.life/tables/each
		for _, i := range f.sites {
			own := s.sites[i].lines * f.trips() * s.timetable.groups
			for _, to := range [...]*gaps{&book.uses[t.index], &book.writes[t.index]} {
				for kind, share := range [...]float64{usual: early, late: 1 - early} {
					to.addOf(gapKind(kind), i, math.Inf(1), share*own*firsts)
					for q := range quantiles {
						to.addOf(gapKind(kind), i, -mean*math.Log((float64(q)+0.5)/quantiles), share*own*(1-firsts)/quantiles)
					}
				}
			}
		}
	}
}

// holders counts the pairs of a table and a cache in which it is used, and gives the mean rounds for which it is.
func (s *streams) holders(p *placement, copies int) (holders, rounds float64) {
	latest := make([]struct{ class, round int }, copies)
	for class := range p.distinct {
		for _, g := range p.groupsAt(class) {
			last, round := &latest[int(g)%copies], int(g)/s.round
			if last.class != class+1 {
				holders += s.weight(int(g))
			}
			if last.class != class+1 || last.round != round {
				rounds += s.weight(int(g))
			}
			last.class, last.round = class+1, round
		}
	}
	return holders, rounds / holders
}
