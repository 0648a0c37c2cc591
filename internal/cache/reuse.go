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
	bursts
	// hefts gives each site's lines as a multiple of the mean access's, or is nil. Time is counted
	// in accesses, so a hefty one fills a cache sooner than its time shows.
	hefts []float64
}

func (t *timetable) heftOf(site int32) float64 {
	if t.hefts == nil {
		return 1
	}
	return t.hefts[site]
}

// bursts are the accesses that a wave makes between two waits.
type bursts struct{ accesses, lengths float64 }

// note enters some executions of an access that is the nth of its burst, from 1.
func (b *bursts) note(nth, executions float64) {
	b.accesses, b.lengths = b.accesses+executions, b.lengths+(2*nth-1)*executions
}

// burst gives the length of the one that the mean access is in.
func (b *bursts) burst() float64 { return max(b.lengths/max(b.accesses, 1), 1) }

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
	bin    int16
	kind   gapKind
}

// A gapKind says whether a gap tells how full a cache is.
type gapKind uint8

const (
	usual gapKind = iota
	late          // it ends in a last round that does not fill the chip, and so tells too little
	// following gaps lie between groups that touch a line at once. They come in turn within their burst,
	// and matter only to a cache that cannot hold what the round touches in it.
	following
)

func binOf(length float64) int16 {
	const fractionBits, binBits = 52, 3 // of a float64, and of binsPerOctave
	const first = (1023 - 8) * binsPerOctave
	return int16(min(int32(math.Float64bits(max(length, shortestGap))>>(fractionBits-binBits))-first, neverBefore))
}

func lengthOf(bin int) float64 {
	return math.Ldexp(shortestGap*(1+float64(bin%binsPerOctave)/binsPerOctave), bin/binsPerOctave)
}

type gaps []gap

func (g *gaps) add(site int32, length, weight float64) { g.addOf(usual, site, length, weight) }

func (g *gaps) addOf(kind gapKind, site int32, length, weight float64) {
	if length <= 0 || weight == 0 {
		return
	}
	bin := binOf(length)
	if last := len(*g) - 1; last >= 0 && (*g)[last].site == site && (*g)[last].bin == bin && (*g)[last].kind == kind {
		(*g)[last].weight += weight
		return
	}
	*g = append(*g, gap{weight, site, bin, kind})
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

	kept      []visit
	touches   []touch
	arrivals  []uint64
	leads     []lead
	followers [][followerBins]float64 // by visit
	latest    []lastUse               // by copy of a cache
	serial    int
}

// A lastUse is when a cache last had a line touched, and in which visit and round.
type lastUse struct {
	serial int // of the sweep for which it holds
	at     float64
	stay   uint64
	slot   int
}

// A lead is the groups that are the first to make a visit in their round and cache, after one other visit there or none.
type lead struct {
	visit, after int32
	kind         gapKind
	weight       float64
}

// followerBins is how finely the gaps between groups are told apart, from shortestGap up to one burst.
const followerBins = 16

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
		switch t.index {
		case l1:
			l.keep(visits, func(r role) bool { return !r.passesL1 })
		case l2:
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

// sweep finds the gaps of the kept visits. Of the groups that make the same visit in the same
// round and cache, one leads and the others follow.
func (l *ledger) sweep(to *gaps, copies int, weight float64) {
	const field, binsPerFollower = 1<<arrivalBits - 1, 8 * binsPerOctave / followerBins
	l.serial++
	l.leads, l.followers = l.leads[:0], append(l.followers[:0], make([][followerBins]float64, len(l.kept))...)
	full := l.fullRounds()
	for _, a := range l.arrivals {
		stay, round, slot := a>>arrivalBits, int(a>>(2*arrivalBits)), int(a&field)
		group, own := round*l.round+slot, lead{visit: int32(stay & field), after: -1, weight: weight}
		latest := &l.latest[uint32(group)%uint32(copies)]
		if latest.serial != l.serial {
			*latest = lastUse{serial: l.serial, at: math.Inf(-1), stay: ^stay}
		}
		if !l.even {
			own.weight *= l.weight(group)
		}
		if float64(round) >= full {
			own.kind = late
		}
		if latest.stay == stay {
			l.followers[own.visit][binOf(float64(slot-latest.slot)/float64(l.round))/binsPerFollower] += own.weight
			latest.slot = slot
			continue
		}
		if latest.stay>>arrivalBits == uint64(round) {
			own.after = int32(latest.stay & field)
		}
		touches, start := l.kept[own.visit].touches, float64(round)*l.life
		to.addOf(own.kind, touches[0].site, start+touches[0].at-latest.at, own.weight)
		latest.at, latest.stay, latest.slot = max(latest.at, start+touches[len(touches)-1].at), stay, slot
		if len(touches) > 1 {
			l.addLead(own)
		}
	}
	for _, own := range l.leads {
		l.addLaterTouches(to, own)
	}
	for i, v := range l.kept {
		for bin, weight := range l.followers[i] {
			for j := 0; weight > 0 && j < len(v.touches); j++ {
				if t := v.touches[j]; j == 0 || t.at > v.touches[j-1].at {
					to.addOf(following, t.site, l.burst()*l.heftOf(t.site)*lengthOf(bin*binsPerFollower+binsPerFollower/2), weight*t.times)
				}
			}
		}
	}
}

// addLead joins a lead with an equal one among the latest few.
func (l *ledger) addLead(own lead) {
	const patience = 8
	for i := len(l.leads) - 1; i >= max(len(l.leads)-patience, 0); i-- {
		if other := &l.leads[i]; other.visit == own.visit && other.after == own.after && other.kind == own.kind {
			other.weight += own.weight
			return
		}
	}
	l.leads = append(l.leads, own)
}

// addLaterTouches enters the gaps within a visit, which the touches of the visit before it shorten.
func (l *ledger) addLaterTouches(to *gaps, own lead) {
	var others []touch
	if own.after >= 0 {
		others = l.kept[own.after].touches
	}
	touches := l.kept[own.visit].touches
	for j, t := range touches[1:] {
		last := touches[j].at
		for ; len(others) > 0 && others[0].at <= t.at; others = others[1:] {
			last = max(last, others[0].at)
		}
		to.addOf(own.kind, t.site, t.at-last, own.weight*t.times)
	}
	l.work += len(touches) / 4
}

// fullRounds gives the rounds that are not late.
func (t *timetable) fullRounds() float64 {
	if t.half > 0 || t.groups <= float64(t.round) {
		return math.Ceil(t.groups / float64(t.round))
	}
	return math.Floor(t.groups / float64(t.round))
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

// reach gives the first bin of gaps that a cache does not bridge.
func (l *ledger) reach(t tier, scales []float64) int16 {
	var weights [following + 1][neverBefore + 1]float64
	for _, g := range l.uses[t.index] {
		weights[g.kind][g.bin] += g.weight * scales[g.site]
	}
	room := t.lines * min(float64(t.copies), l.groups)
	if weights[usual][neverBefore]+weights[late][neverBefore] <= room {
		return neverBefore
	}
	if reach := l.filledAfter(&weights[usual], room); reach > binOf(l.burst()) {
		return reach
	}
	for bin, weight := range weights[following] {
		weights[usual][bin] += weight
	}
	return l.filledAfter(&weights[usual], room)
}

// filledAfter gives the bin of the shortest span of time that touches more than so many lines.
// A touch brings a new line into a span if its gap reaches back past the span's start.
func (l *ledger) filledAfter(weights *[neverBefore + 1]float64, room float64) int16 {
	duration, shorter, longer := l.fullRounds()*l.life, 0.0, 0.0
	for _, weight := range weights {
		longer += weight
	}
	for bin, weight := range weights[:neverBefore] {
		length := lengthOf(bin)
		if (shorter+longer*length)/duration > room {
			return int16(bin)
		}
		shorter, longer = shorter+weight*length, longer-weight
	}
	return neverBefore
}

// per turns the bytes of all executions into those of one.
func (f *flow) per(executions float64) {
	for c := range numCaches {
		f.missed[c], f.dirtied[c] = f.missed[c]/executions, f.dirtied[c]/executions
	}
}
