package cache

import (
	"cmp"
	"math"
	"slices"
)

// A touch is an access to a line, at a time within its group's life. It stands for so
// many touches with the same gap, or with none only marks when the last of those is.
type touch struct {
	at    float64
	times float64
	site  int32
}

// A visit is what each of some groups does to a line.
type visit struct {
	groups  []int32 // in rising order
	touches []touch // in the order of time
}

// A timetable says when groups run. Only the first are listed, and the later half of those stands for all the rest.
type timetable struct {
	groups       float64
	listed, half int
	round        int     // groups
	life         float64 // of a group
}

func (t *timetable) weight(group int) float64 {
	if group < t.half {
		return 1
	}
	return (t.groups - float64(t.half)) / float64(t.listed-t.half)
}

// weightOf sums the weights of groups in rising order.
func (t *timetable) weightOf(groups []int32) float64 {
	early, _ := slices.BinarySearch(groups, int32(t.half))
	return float64(early) + float64(len(groups)-early)*t.weight(t.listed-1)
}

// Gaps are sorted into bins by their logarithm.
const (
	binsPerOctave = 8
	shortestGap   = 0x1p-8
	neverBefore   = 80 * binsPerOctave // the bin of a line's first touch
)

// A gap is touches of one site that come equally long after the line's last.
type gap struct {
	weight float64
	site   int32
	bin    int32
}

func binOf(length float64) int32 {
	const fractionBits, binBits = 52, 3 // of a float64, and of binsPerOctave
	const first = (1023 - 8) * binsPerOctave
	return min(int32(math.Float64bits(max(length, shortestGap))>>(fractionBits-binBits))-first, neverBefore)
}

func lengthOf(bin int) float64 {
	return math.Ldexp(shortestGap*(1+float64(bin%binsPerOctave)/binsPerOctave), bin/binsPerOctave)
}

type gaps []gap

func (g *gaps) add(site int32, length, weight float64) {
	if length <= 0 || weight == 0 {
		return
	}
	bin := binOf(length)
	if last := len(*g) - 1; last >= 0 && (*g)[last].site == site && (*g)[last].bin == bin {
		(*g)[last].weight += weight
		return
	}
	*g = append(*g, gap{weight, site, bin})
}

// A ledger gathers the gaps of sampled lines, in tiers that have one size of line.
type ledger struct {
	timetable
	tiers []tier
	roles []role // by site
	// uses are the gaps between any touches, and writes those between writes.
	uses, writes [numCaches]gaps
	work         int
	even         bool // the groups of the present line all have one weight

	kept     []visit
	touches  []touch
	arrivals []uint64
	leaders  []float64
	latest   []lastUse // by copy of a cache
	serial   int
}

// A lastUse is when a cache last had a line touched, and in which visit and round.
type lastUse struct {
	serial int // of the sweep for which it holds
	at     float64
	stay   uint64
}

func newLedger(times timetable, tiers []tier, roles []role) *ledger {
	copies := 0
	for _, t := range tiers {
		copies = max(copies, t.copies)
	}
	return &ledger{timetable: times, tiers: tiers, roles: roles, latest: make([]lastUse, copies)}
}

// add enters all the visits to a line that stands for so many.
func (l *ledger) add(visits []visit, weight float64) {
	for _, t := range l.tiers {
		if t.index == l1 {
			l.keep(visits, func(r role) bool { return !r.passesL1 })
		} else if t.index == l2 {
			l.keep(visits, func(role) bool { return true })
		}
		l.sweep(&l.uses[t.index], t.copies, weight)
	}
	l.keep(visits, func(r role) bool { return r.writes })
	for _, t := range l.tiers {
		if t.index != l1 {
			l.sweep(&l.writes[t.index], t.copies, weight)
		}
	}
}

// An arrival packs a round, a visit and a group's place in its round, in the order in which they sort.
const arrivalBits = 21

// keep chooses the touches of some roles, and lists their groups in the order of their arrival.
func (l *ledger) keep(visits []visit, wanted func(role) bool) {
	l.kept, l.touches, l.arrivals = l.kept[:0], l.touches[:0], l.arrivals[:0]
	for _, v := range visits {
		first := len(l.touches)
		for _, t := range v.touches {
			if wanted(l.roles[t.site]) {
				l.touches = append(l.touches, t)
			}
		}
		if len(l.touches) > first {
			l.kept = append(l.kept, visit{v.groups, l.touches[first:]})
		}
	}
	slices.SortStableFunc(l.kept, func(a, b visit) int {
		return cmp.Or(cmp.Compare(a.touches[0].at, b.touches[0].at), int(a.touches[0].site-b.touches[0].site))
	})
	round := uint32(l.round)
	for i, v := range l.kept {
		for _, g := range v.groups {
			l.arrivals = append(l.arrivals, (uint64(uint32(g)/round)<<arrivalBits|uint64(i))<<arrivalBits|uint64(uint32(g)%round))
		}
	}
	if len(l.kept) > 1 {
		slices.Sort(l.arrivals)
	}
	l.work += len(l.touches) + len(l.arrivals)
}

// sweep finds the gaps of the kept visits. Groups that make the same visit in the same
// round and cache have no gap but for one of them, their leader.
func (l *ledger) sweep(to *gaps, copies int, weight float64) {
	const field = 1<<arrivalBits - 1
	l.serial++
	l.leaders = append(l.leaders[:0], make([]float64, len(l.kept))...)
	for _, a := range l.arrivals {
		stay, round := a>>arrivalBits, int(a>>(2*arrivalBits))
		group := round*l.round + int(a&field)
		latest := &l.latest[uint32(group)%uint32(copies)]
		if latest.serial != l.serial {
			*latest = lastUse{l.serial, math.Inf(-1), ^stay}
		}
		if latest.stay == stay {
			continue
		}
		touches, start, own := l.kept[stay&field].touches, float64(round)*l.life, weight
		if !l.even {
			own *= l.weight(group)
		}
		to.add(touches[0].site, start+touches[0].at-latest.at, own)
		latest.at, latest.stay = max(latest.at, start+touches[len(touches)-1].at), stay
		l.leaders[stay&field] += own
	}
	for i, v := range l.kept {
		for j, t := range v.touches[1:] {
			to.add(t.site, t.at-v.touches[j].at, l.leaders[i]*t.times)
		}
	}
}

// settle adds to the flows the bytes that miss, over all executions. scales turns
// each site's sampled weights into counts.
func (l *ledger) settle(scales []float64, flows []flow) {
	for _, t := range l.tiers {
		reach := l.reach(t, scales)
		for _, g := range l.uses[t.index] {
			if g.bin >= reach {
				flows[g.site].missed[t.index] += g.weight * scales[g.site] * float64(t.lineBytes)
			}
		}
		for _, g := range l.writes[t.index] {
			if g.bin >= reach {
				flows[g.site].dirtied[t.index] += g.weight * scales[g.site] * float64(t.lineBytes)
			}
		}
	}
}

// reach gives the first bin of gaps that a cache does not bridge. A touch brings a new line
// into a span of time if its gap reaches back past the span's start.
func (l *ledger) reach(t tier, scales []float64) int32 {
	var weights [neverBefore + 1]float64
	longer := 0.0
	for _, g := range l.uses[t.index] {
		weights[g.bin] += g.weight * scales[g.site]
		longer += g.weight * scales[g.site]
	}
	room := t.lines * min(float64(t.copies), l.groups)
	if weights[neverBefore] <= room {
		return neverBefore
	}
	duration, shorter := math.Ceil(l.groups/float64(l.round))*l.life, 0.0
	for bin, weight := range weights[:neverBefore] {
		if weight > 0 && (shorter+longer*lengthOf(bin))/duration > room {
			return int32(bin)
		}
		if weight > 0 {
			shorter, longer = shorter+weight*lengthOf(bin), longer-weight
		}
	}
	return neverBefore
}

// per turns the bytes of all executions into those of one.
func (f *flow) per(executions float64) {
	for c := range numCaches {
		f.missed[c], f.dirtied[c] = f.missed[c]/executions, f.dirtied[c]/executions
	}
}
