package cache

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
)

// A placement is the offset that each listed group gives a shape.
type placement struct {
	offsets []int64 // by group
	// distinct has each offset once, in rising order. Its groups begin at the same place of starts.
	distinct []int64
	starts   []int32
	groups   []int32
}

// newPlacement sorts the groups by their offsets. Counting has the numbers from 0 to that of the
// groups, and serves every placement in which they are in order already.
func newPlacement(offsets []int64, counting []int32) *placement {
	p := &placement{offsets: offsets, distinct: offsets, starts: counting, groups: counting[:len(offsets)]}
	distinct := 1
	for g := 1; g < len(offsets); g++ {
		if offsets[g] < offsets[g-1] {
			p.groups, distinct = sortedGroups(offsets), 0
			break
		} else if offsets[g] > offsets[g-1] {
			distinct++
		}
	}
	if distinct == len(offsets) {
		return p
	}
	p.distinct, p.starts = make([]int64, 0, distinct), make([]int32, 0, distinct+1)
	for i, g := range p.groups {
		if i == 0 || offsets[g] != offsets[p.groups[i-1]] {
			p.distinct, p.starts = append(p.distinct, offsets[g]), append(p.starts, int32(i))
		}
	}
	p.starts = append(p.starts, int32(len(offsets)))
	return p
}

func sortedGroups(offsets []int64) []int32 {
	groups := countTo(len(offsets) - 1)
	slices.SortFunc(groups, func(a, b int32) int {
		if offsets[a] != offsets[b] {
			return cmp.Compare(offsets[a], offsets[b])
		}
		return int(a - b)
	})
	return groups
}

func countTo(last int) []int32 {
	numbers := make([]int32, last+1)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func (p *placement) groupsAt(class int) []int32 { return p.groups[p.starts[class]:p.starts[class+1]] }

func (p *placement) extent() int64 { return p.distinct[len(p.distinct)-1] - p.distinct[0] }

// The groups that are listed, unless two rounds are more: of a launch that is known, and of one that is assumed.
const (
	listedKnown   = 4096
	listedAssumed = 1024
	// mostEvaluated is how many nodes may go to the groups whose offsets follow no strides.
	mostEvaluated = 1 << 20
	// mostPlacements is how many ways of placing groups a kernel may have. Any further site has each group apart.
	mostPlacements = 48
)

// chooseGroups settles the launch. One that is not known is large, along the axes that the code's addresses use.
func (s *streams) chooseGroups(launch Launch) {
	listed := listedKnown
	if s.groups = launch.Groups; s.groups == [3]int{} {
		var used lanes.Depends
		for i := range s.sites {
			if s.sites[i].basis <= Pitched {
				used |= s.sampler.Sites[i].Depends
			}
		}
		switch listed = listedAssumed; {
		case used&lanes.OnGroupZ != 0:
			s.groups = [3]int{32, 32, 64}
		case used&lanes.OnGroupY != 0:
			s.groups = [3]int{128, 128, 1}
		default:
			s.groups = [3]int{1 << 16, 1, 1}
		}
		if launch.About > 0 {
			s.groups = scaledTo(s.groups, launch.About)
		}
	}
	s.round = launch.round()
	s.setGroups(s.groups, listed)
}

func (s *streams) setGroups(groups [3]int, listed int) {
	s.groups, s.timetable.groups = groups, 1
	for axis := range s.groups {
		s.groups[axis] = max(s.groups[axis], 1)
		s.timetable.groups *= float64(s.groups[axis])
	}
	s.list(listed)
}

// list lists about so many groups, in an even number of rounds, or else all.
func (t *timetable) list(groups int) {
	t.half = max(groups/t.round/2, 1) * t.round
	if t.listed = 2 * t.half; float64(t.listed) >= t.groups {
		t.listed, t.half = int(t.groups), 0
	}
}

func (s *streams) idOf(group int) [3]int {
	row := group / s.groups[0]
	return [3]int{group % s.groups[0], row % s.groups[1], row / s.groups[1]}
}

// A placer finds the placements. It takes the shapes from a group in the midst of those that are listed.
type placer struct {
	*streams
	extents, middle [3]int
	origins         []lanes.Spot // by site: where the middle group's first work-item goes
	courses         []course
}

func newPlacer(s *streams) *placer {
	p := &placer{streams: s}
	rest := s.listed
	for axis, groups := range s.groups {
		p.extents[axis], rest = min(groups, rest), (rest-1)/groups+1
		p.middle[axis] = (p.extents[axis] - 1) / 2
	}
	s.sampler.Start(p.middle, p.extents)
	for i := range s.sites {
		if s.sites[i].basis == Evaluated && s.sampler.Sites[i].Uneven {
			s.sites[i].basis = FirstTrips
		}
	}
	s.traceShapes()
	p.origins = make([]lanes.Spot, len(p.sites))
	p.sampler.OfItem(0, p.origins)
	p.courses = p.findCourses(p.origins)
	return p
}

// fitGroups narrows an assumed launch until no two groups store to one place, as they would past
// the end of a row whose pitch the code states. It reports whether it had to.
func (p *placer) fitGroups() bool {
	fitted := p.groups
	for i, c := range p.courses {
		shape := p.sites[i].shape
		if !p.roles[i].writes || p.roles[i].reads || p.sites[i].basis > FirstTrips || len(shape) == 0 {
			continue
		}
		pitches := append(c.strides[:len(c.strides):len(c.strides)], shape[min(1, len(shape)-1)].first-shape[0].first)
		for axis, stride := range c.strides {
			for _, pitch := range pitches {
				if stride != 0 && abs(pitch) > abs(stride) {
					fitted[axis] = int(min(int64(fitted[axis]), abs(pitch/stride)))
				}
			}
		}
	}
	if fitted == p.groups {
		return false
	}
	p.setGroups(fitted, listedAssumed)
	return true
}

// A course is how a site's address follows the group's id.
type course struct {
	strides [3]int64
	// crooked is 0 if the strides tell all, and else sums up where some groups go.
	crooked uint64
	bySlot  bool // it follows the group's place on the chip
}

// place gives each site's placement.
func (p *placer) place() []*placement {
	origins, courses := p.origins, p.courses
	if slices.ContainsFunc(courses, func(c course) bool { return c.crooked != 0 }) {
		p.list(min(p.listed, mostEvaluated/p.sampler.GroupCost()))
	}
	offsets, speakers := map[course][]int64{}, []int{}
	for i := range courses {
		if offsets[courses[i]] == nil && len(offsets) >= mostPlacements {
			courses[i] = course{strides: p.apart(1<<32, lanes.OnGroup)}
		}
		if c := courses[i]; offsets[c] == nil {
			if offsets[c] = p.offsetsOf(c); c.crooked != 0 {
				speakers = append(speakers, i)
			}
		}
	}
	spots := slices.Clone(origins)
	for g := 0; g < p.listed && len(speakers) > 0; g++ {
		p.sampler.InGroup(p.idOf(g), spots)
		for _, i := range speakers {
			offsets[courses[i]][g] = p.distance(i, spots[i].Minus(origins[i].Point))
		}
	}
	made, places, counting := map[course]*placement{}, make([]*placement, len(courses)), countTo(p.listed)
	for i, c := range courses {
		if made[c] == nil {
			made[c] = newPlacement(offsets[c], counting)
		}
		places[i] = made[c]
	}
	return places
}

func (p *placer) offsetsOf(c course) []int64 {
	offsets := make([]int64, p.listed)
	if c.bySlot {
		for g := range offsets {
			offsets[g] = int64(g%p.round) << 32
		}
		return offsets
	}
	for first := 0; first < len(offsets); first += p.groups[0] {
		var offset int64
		for axis, id := range p.idOf(first) {
			offset += c.strides[axis] * int64(id-p.middle[axis])
		}
		row := offsets[first:min(first+p.groups[0], len(offsets))]
		for x := range row {
			row[x] = offset + c.strides[0]*int64(x)
		}
	}
	return offsets
}

// apart gives strides that keep shapes of some bytes apart along the chosen axes.
func (p *placer) apart(bytes int64, axes lanes.Depends) (strides [3]int64) {
	for axis, extent := range p.extents {
		if axes&(lanes.OnGroupX<<axis) != 0 {
			strides[axis], bytes = bytes, bytes*int64(extent)
		}
	}
	return strides
}

// findCourses takes the strides from the middle group's neighbours, and tries them on other groups.
func (p *placer) findCourses(origins []lanes.Spot) []course {
	const trials = 12
	spots, steps := slices.Clone(origins), make([][3]lanes.Point, len(origins))
	courses, straight := make([]course, len(origins)), make([]bool, len(origins))
	for axis, extent := range p.extents {
		if id := p.middle; extent > 1 {
			id[axis]++
			p.sampler.InGroup(id, spots)
			for i := range spots {
				steps[i][axis] = spots[i].Minus(origins[i].Point)
			}
		}
	}
	for trial := range trials {
		var id [3]int
		for axis, extent := range p.extents {
			border := min(extent/8, 1) // where code often clamps
			id[axis] = border + int(spread(trial, axis)*float64(extent-2*border))
		}
		p.sampler.InGroup(id, spots)
		for i := range spots {
			moved := spots[i].Minus(origins[i].Point)
			courses[i].crooked = (courses[i].crooked+uint64(p.distance(i, moved)))*0x9e3779b97f4a7c15 | 1
			for axis, step := range steps[i] {
				by := int32(id[axis] - p.middle[axis])
				moved = moved.Minus(lanes.Point{X: step.X * by, Y: step.Y * by})
			}
			straight[i] = (trial == 0 || straight[i]) && moved == lanes.Point{}
		}
	}
	for i := range courses {
		switch sampled := &p.sampler.Sites[i]; {
		case sampled.Scratch:
			courses[i] = course{bySlot: true}
		case p.sites[i].basis == Neighbours:
			courses[i] = course{strides: p.apart(p.madeUpBytes(i), lanes.OnGroup)}
		case p.sites[i].basis == Dependent:
			courses[i] = course{strides: p.apart(p.madeUpBytes(i), sampled.Depends)}
		case straight[i]:
			courses[i] = course{}
			for axis, step := range steps[i] {
				courses[i].strides[axis] = p.distance(i, step)
			}
			if p.isImage(i) && sampled.Depends&lanes.OnGroupZ == 0 { // the sampler follows no third coordinate
				courses[i].strides[2] = sliceRows << rowBits
			}
		}
	}
	return courses
}

// scaledTo stretches the axes that a launch uses alike, to about so many groups.
func scaledTo(groups [3]int, count float64) [3]int {
	axes := slices.Index(groups[:], 1)
	if axes < 0 {
		axes = len(groups)
	}
	factor := math.Pow(count/float64(groups[0]*groups[1]*groups[2]), 1/float64(axes))
	for axis := range axes {
		groups[axis] = max(int(math.Round(factor*float64(groups[axis]))), 1)
	}
	return groups
}
