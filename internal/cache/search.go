package cache

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// spread gives the nth of some numbers from 0 to 1 that are evenly spread, for each of several uses.
func spread(n, use int) float64 {
	// The fractions of square roots of primes: no multiple of one is a multiple of another.
	steps := [...]float64{0.41421356237, 0.73205080757, 0.23606797750, 0.64575131106, 0.31662479036, 0.60555127546, 0.12310562562}
	_, fraction := math.Modf(0.55 + float64(n)*steps[use%len(steps)])
	return fraction
}

const (
	// mostPasses is how often each site may have a line sampled.
	mostPasses = 48
	// lineWork is where the search for one line's touches gives up.
	lineWork = 60_000
)

// sampleLines enters lines of every site in a ledger, and returns by site what one unit of their weights stands for.
func (s *streams) sampleLines(book *ledger, work int) (scales []float64) {
	f := &finder{streams: s, book: book, covered: make([]cover, len(s.sites)), sampled: make([]float64, len(s.sites)), seen: make([]bool, len(s.sites))}
	for i, buffer := range s.buffers {
		until := book.work + (work-book.work)/(len(s.buffers)-i)
		for pass, start := 1, book.work; pass == 1 || pass <= mostPasses && book.work+(book.work-start)/(pass-1) <= until; pass++ {
			for _, own := range buffer {
				for _, site := range own.sites {
					// A site that has met other sites' lines has met only those that it shares, so it gets its own while there is time.
					if !own.scatters && (book.work < until || pass > 1 || !f.seen[site]) {
						f.sampleLine(buffer, site, pass)
					}
				}
			}
		}
	}
	scales = make([]float64, len(s.sites))
	for i := range s.sites {
		site := &s.sites[i]
		switch {
		case site.family == nil:
		case site.family.scatters:
			if scales[i] = 1; site.family.sites[0] == int32(i) {
				s.scatter(book, site.family)
			}
		case f.sampled[i] > 0:
			scales[i] = f.totalBytes(int32(i)) / f.sampled[i]
		default: // every search gave up before it came to the site
			scales[i] = 1
			book.neverReuse(int32(i), s.timetable.groups*site.family.trips()*countLines(site.shape, book.tiers[0].lineBytes))
		}
	}
	return scales
}

func (l *ledger) neverReuse(site int32, lines float64) {
	for _, t := range l.tiers {
		l.uses[t.index].add(site, math.Inf(1), lines)
		l.writes[t.index].add(site, math.Inf(1), lines)
	}
}

// A finder finds the touches of a line.
type finder struct {
	*streams
	book    *ledger
	covered []cover   // by site
	sampled []float64 // the same, weighted and summed over the lines
	seen    []bool    // it has touched a sampled line
	met     []int32   // the sites that touch the present line

	until   int // the work at which the present search ends
	family  *family
	moving  int // of its sweeps
	ranges  []tripRange
	class   int32
	found   []classTouch
	touches []touch
	visits  []visit
}

// A cover is the bytes of the present line that touches cover, summed over the groups with their weights and without.
type cover struct{ weighted, even float64 }

// A tripRange is the trips of a sweep on which a line is touched.
type tripRange struct{ first, last int64 }

// A classTouch is a touch by the groups that have one offset.
type classTouch struct {
	touch
	places *placement
	order  int32 // of the placement, among the buffer's
	class  int32
}

func (f *finder) totalBytes(site int32) float64 {
	return f.sites[site].bytes * f.sites[site].family.trips() * f.timetable.groups
}

// draw picks the nth byte of those that a site touches. Each is as likely as it is often touched.
func (f *finder) draw(site *site, n int) int64 {
	share := spread(n, 0) * f.timetable.groups
	group := int(share)
	if f.half > 0 && share >= float64(f.half) { // the last quarter would have neighbours that are not listed
		group = f.half + int((share-float64(f.half))/f.weight(f.half)/2)
	}
	address := site.family.places.offsets[group]
	for i, s := range site.family.sweeps {
		address += s.stride * int64(spread(n, 2+i)*float64(s.count))
	}
	rest := int64(spread(n, 1) * site.bytes)
	for _, part := range site.shape {
		if rest < part.end-part.first {
			return address + part.first + rest
		}
		rest -= part.end - part.first
	}
	return address + site.shape[0].first
}

func (f *finder) sampleLine(buffer []*family, site int32, pass int) {
	own := &f.sites[site]
	width := int64(f.book.tiers[0].lineBytes / own.tileRows)
	corner := f.draw(own, pass+mostPasses*int(site)) &^ (width - 1) &^ (int64(own.tileRows-1) << rowBits)
	f.found, f.met, f.until = f.found[:0], f.met[:0], f.book.work+lineWork
	for _, f.family = range buffer {
		if f.family.scatters {
			continue
		}
		first := len(f.found)
		for row := range int64(own.tileRows) {
			f.searchGroups(corner+row<<rowBits, corner+row<<rowBits+width)
		}
		if first < len(f.found) {
			order := slices.IndexFunc(buffer, func(other *family) bool { return other.places == f.family.places })
			for i := first; i < len(f.found); i++ {
				f.found[i].places, f.found[i].order = f.family.places, int32(order)
			}
		}
	}
	// The early groups stand for themselves and the later ones for many, which only a line that both share must feel.
	visits := f.listVisits()
	first, last := int32(math.MaxInt32), int32(0)
	for _, v := range visits {
		first, last = min(first, v.groups[0]), max(last, v.groups[len(v.groups)-1])
	}
	f.book.even = int(last-first) < f.half/2
	// A line is drawn as often as the sites cover it, so it stands for the fewer.
	likelihood := 0.0
	for _, i := range f.met {
		if f.book.even {
			f.covered[i].weighted = f.covered[i].even
		}
		likelihood += f.covered[i].weighted / f.totalBytes(i)
	}
	for _, i := range f.met {
		f.sampled[i] += f.covered[i].weighted / likelihood
		f.covered[i], f.seen[i] = cover{}, true
	}
	if f.book.work += len(buffer); likelihood > 0 {
		f.book.add(visits, 1/likelihood)
	}
}

func (f *finder) listVisits() []visit {
	slices.SortFunc(f.found, func(a, b classTouch) int {
		switch {
		case a.order != b.order:
			return int(a.order - b.order)
		case a.class != b.class:
			return int(a.class - b.class)
		case a.at != b.at:
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(cmp.Compare(b.times, a.times), int(a.site-b.site))
	})
	f.book.work += 4 * len(f.found)
	f.touches, f.visits = slices.Grow(f.touches[:0], len(f.found)), f.visits[:0]
	for i, t := range f.found {
		if i == 0 || t.order != f.found[i-1].order || t.class != f.found[i-1].class {
			f.visits = append(f.visits, visit{t.places.groupsAt(int(t.class)), f.touches[i:i]})
		}
		v := &f.visits[len(f.visits)-1]
		f.touches, v.touches = append(f.touches, t.touch), v.touches[:len(v.touches)+1]
	}
	return f.visits
}

// reach gives the bytes that a family's shape covers under its sweeps from one on.
func (f *family) reach(from int) (first, end int64) {
	first, end = f.segments[0].first, f.end
	for _, s := range f.sweeps[from:] {
		way := s.stride * (s.count - 1)
		first, end = first+min(way, 0), end+max(way, 0)
	}
	return first, end
}

// searchGroups finds the present family's touches of the bytes from first up to end.
func (f *finder) searchGroups(first, end int64) {
	f.ranges, f.moving = f.ranges[:0], 0
	for _, s := range f.family.sweeps {
		if f.ranges = append(f.ranges, tripRange{0, s.count - 1}); s.stride != 0 {
			f.moving++
		}
	}
	low, high := f.family.reach(0)
	offsets := f.family.places.distinct
	class, _ := slices.BinarySearch(offsets, first-high+1)
	for ; class < len(offsets) && offsets[class] < end-low && f.book.work < f.until; class++ {
		f.class = int32(class)
		f.searchTrips(0, first-offsets[class], end-offsets[class])
	}
}

// meeting gives the trips on which the bytes from low up to high overlap those from first up to end.
func (s sweep) meeting(low, high, first, end int64) tripRange {
	least, most := first-high+1, end-low-1 // that the bytes may move
	if s.stride < 0 {
		least, most = -most, -least
	}
	if most < 0 {
		return tripRange{0, -1}
	}
	stride := abs(s.stride)
	return tripRange{(max(least, 0) + stride - 1) / stride, min(most/stride, s.count-1)}
}

// within gives the segments that may overlap the bytes from first up to end.
func (f *family) within(first, end int64) []segment {
	from := sort.Search(len(f.segments), func(i int) bool { return f.segments[i].first > first-f.longest })
	rest := f.segments[from:]
	if len(rest) == 0 || rest[0].first >= end {
		return nil
	}
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].first >= end })]
}

// searchTrips tries the trips of the sweeps from one on.
func (f *finder) searchTrips(level int, first, end int64) {
	f.book.work += 2
	if level == f.moving {
		for _, part := range f.family.within(first, end) {
			if f.book.work++; part.end > first {
				f.note(part.site, float64(min(part.end, end)-max(part.first, first)))
			}
		}
		return
	}
	s := f.family.sweeps[level]
	low, high := f.family.reach(level + 1)
	trips := s.meeting(low, high, first, end)
	if level == f.moving-1 && trips.last-trips.first > 2 { // it may be quicker to solve for each segment's trips
		a, b := s.stride*trips.first, s.stride*trips.last
		if parts := f.family.within(first-max(a, b), end-min(a, b)); int64(len(parts)) < 4*(trips.last-trips.first) || abs(s.stride) < end-first {
			f.solveTrips(level, parts, first, end)
			return
		}
	}
	for trip := trips.first; trip <= trips.last && f.book.work < f.until; trip++ {
		f.ranges[level] = tripRange{trip, trip}
		f.searchTrips(level+1, first-s.stride*trip, end-s.stride*trip)
	}
}

func (f *finder) solveTrips(level int, parts []segment, first, end int64) {
	const mostSummed = 32
	s := f.family.sweeps[level]
	for _, part := range parts {
		f.book.work++
		trips := s.meeting(part.first, part.end, first, end)
		if trips.first > trips.last {
			continue
		}
		covered, skip := int64(0), (trips.last-trips.first)/mostSummed+1
		for trip := trips.first; trip <= trips.last; trip += skip {
			covered += skip * max(min(part.end+s.stride*trip, end)-max(part.first+s.stride*trip, first), 1)
		}
		f.ranges[level] = trips
		f.note(part.site, float64(covered))
	}
}

// note adds a site's touches on the present ranges of trips, which cover so many bytes on those that move it.
func (f *finder) note(site int32, covered float64) {
	for _, s := range f.family.sweeps[f.moving:] {
		covered *= float64(s.count)
	}
	if f.covered[site].even == 0 {
		f.met = append(f.met, site)
	}
	groups := f.family.places.groupsAt(int(f.class))
	f.covered[site].weighted += covered * f.weightOf(groups)
	f.covered[site].even += covered * float64(len(groups))
	f.noteTrips(0, touch{f.sites[site].at, 1, site})
}

// noteTrips lists a range by its first trip, its second, which stands for all the rest, and its last.
func (f *finder) noteTrips(level int, t touch) {
	if level == len(f.ranges) {
		f.book.work++
		f.found = append(f.found, classTouch{touch: t, class: f.class})
		return
	}
	r, period := f.ranges[level], f.family.sweeps[level].period
	f.noteTrips(level+1, touch{t.at + float64(r.first)*period, t.times, t.site})
	if r.last > r.first {
		f.noteTrips(level+1, touch{t.at + float64(r.first+1)*period, t.times * float64(r.last-r.first), t.site})
	}
	if r.last > r.first+1 {
		f.noteTrips(level+1, touch{t.at + float64(r.last)*period, 0, t.site})
	}
}
