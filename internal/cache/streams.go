package cache

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// An access touches, in each group and on each trip, the same shape moved by the group's
// offset and by a stride for each trip. All buffers have addresses of their own. An image's
// rows and a wave's scratch lie far apart in them.
const (
	rowBits         = 30
	waveScratchBits = 26
	sliceRows       = 1 << 16
)

// streams describe all that a launch touches.
type streams struct {
	timetable
	code      *Code
	groups    [3]int
	lineBytes int // of L1
	banks     int // of L1
	sampler   *lanes.Sampler
	sites     []site // as the sampler's
	roles     []role
	buffers   [][]*family
}

// A site is an access.
type site struct {
	access   int // in Code.Accesses
	basis    Basis
	tileRows int // of an image's line; 1 for a buffer
	at       float64
	shape    []segment // apart and in order
	bytes    float64   // of the shape
	lines    float64   // of L1, summed over the waves
	bunched  float64   // those lines, were every bank of L1 as full as a wave's fullest
	image    bool
	family   *family // nil if it touches nothing
}

// A segment is the bytes from first up to end, which a site touches.
type segment struct {
	first, end int64
	site       int32
}

// A sweep is a loop's effect on an address.
type sweep struct {
	stride, count int64
	period        float64
}

// A family is sites of one buffer that move alike.
type family struct {
	sites    []int32
	segments []segment // by their first bytes
	longest  int64
	end      int64
	tileRows int
	sweeps   []sweep // the longest strides first
	places   *placement
	scatters bool // each execution touches some of the shape's lines, at random
}

func (f *family) trips() float64 {
	trips := 1.0
	for _, s := range f.sweeps {
		trips *= float64(s.count)
	}
	return trips
}

func newStreams(code *Code, launch Launch) *streams {
	find := func(inst int) (int, bool) {
		return slices.BinarySearchFunc(code.Accesses, inst, func(a Access, inst int) int { return a.Index - inst })
	}
	s := &streams{code: code, lineBytes: launch.Machine.Cache.LineBytes, banks: launch.Machine.VMEM.TagBanks}
	s.sampler = lanes.NewSampler(code.Kernel, code.Options, code.Way, func(inst int) int {
		if at, found := find(inst); found {
			return code.Accesses[at].ElementBytes
		}
		return 0
	})
	s.sites, s.roles = make([]site, len(s.sampler.Sites)), make([]role, len(s.sampler.Sites))
	for i := range s.sites {
		sampled := &s.sampler.Sites[i]
		in := &code.Kernel.Code[sampled.Inst].Inst
		s.sites[i].access, _ = find(sampled.Inst)
		s.sites[i].basis, s.sites[i].tileRows, s.roles[i] = basisOf(sampled, in), 1, roleOf(in)
		if s.sites[i].image = in.Space() == isa.SpaceImage; s.sites[i].image && s.sites[i].basis != Neighbours { // a line is a tile, as square as can be
			texels := max(s.lineBytes/code.Accesses[s.sites[i].access].ElementBytes, 1)
			s.sites[i].tileRows = 1 << ((bits.Len(uint(texels)) - 1) / 2)
		}
	}
	s.chooseGroups(launch)
	placer := newPlacer(s)
	if launch.Groups == [3]int{} && placer.fitGroups() {
		placer = newPlacer(s)
	}
	s.gather(placer.place(), s.layOutTime())
	return s
}

func basisOf(site *lanes.Site, in *isa.Inst) Basis {
	switch depends := site.Depends; {
	case in.Space() == isa.SpaceImage && depends&(lanes.OnData|lanes.OnIndex) != 0:
		return Neighbours
	case depends&lanes.OnData != 0:
		return Dependent
	case depends&lanes.OnIndex != 0:
		return Indexed
	case depends&lanes.OnPitch != 0:
		return Pitched
	}
	return Evaluated
}

// isImage reports whether a site's points are texels.
func (s *streams) isImage(i int) bool { return s.sites[i].image }

// isMadeUp reports whether a site's addresses stand for ones that are not known.
func (s *streams) isMadeUp(i int) bool {
	return s.sites[i].basis == Dependent || s.sites[i].basis == Neighbours
}

// distance turns the way between two points of a site into bytes.
func (s *streams) distance(i int, p lanes.Point) int64 {
	switch {
	case s.isImage(i):
		return int64(p.Y)<<rowBits + int64(p.X)*int64(s.code.Accesses[s.sites[i].access].ElementBytes)
	case s.sampler.Sites[i].Scratch:
		return int64(p.X) * isa.Lanes
	}
	return int64(p.X)
}

// traceShapes finds the bytes that each site touches in the sampler's group.
func (s *streams) traceShapes() {
	spots, starts := make([]lanes.Spot, len(s.sites)), make([]int, len(s.sites))
	for i := range s.sites {
		s.sites[i].shape, s.sites[i].bytes, s.sites[i].lines, s.sites[i].bunched = nil, 0, 0, 0
	}
	for first := 0; first < s.sampler.Items(); first += isa.Lanes {
		wave := first / isa.Lanes
		for lane := range min(isa.Lanes, s.sampler.Items()-first) {
			s.sampler.OfItem(first+lane, spots)
			for i, spot := range spots {
				if spot.Active && (s.code.Ranked || s.code.Accesses[s.sites[i].access].Waves>>wave&1 != 0) {
					s.addLane(i, starts[i], wave, lane, spot.Point)
				}
			}
		}
		for i := range s.sites {
			site := &s.sites[i]
			own := joined(site.shape[starts[i]:])
			lines := s.linesOf(i, own)
			site.lines, site.bunched = site.lines+lines, site.bunched+lines*s.bunchingOf(i, own)
			site.shape = site.shape[:starts[i]+len(own)]
			starts[i] = len(site.shape)
		}
	}
	for i := range s.sites {
		site := &s.sites[i]
		site.shape = joined(site.shape)
		for _, part := range site.shape {
			site.bytes += float64(part.end - part.first)
		}
	}
}

// addLane adds to a site's shape, whose present wave begins at start.
func (s *streams) addLane(i, start, wave, lane int, p lanes.Point) {
	site, sampled := &s.sites[i], &s.sampler.Sites[i]
	access := &s.code.Accesses[site.access]
	first, size := s.distance(i, p), int64(access.ElementBytes)
	switch {
	case sampled.Scratch && site.basis > Pitched: // an array's elements are taken to be where its first is
		first = int64(wave)<<waveScratchBits + int64(lane)*size
	case sampled.Scratch:
		first += int64(wave)<<waveScratchBits + int64(lane)*size
	case s.isMadeUp(i) && sampled.Depends&lanes.OnLane != 0:
		first, size = int64(wave*access.WaveBytes), int64(access.WaveBytes)
	case s.isMadeUp(i):
		first = 0
	case s.isImage(i):
		first += 1 << (rowBits - 1)
	case site.basis == Indexed:
		size = max(size, int64(sampled.Span))
	}
	if last := len(site.shape) - 1; last >= start && site.shape[last].first <= first && first <= site.shape[last].end {
		site.shape[last].end = max(site.shape[last].end, first+size)
		return
	}
	site.shape = append(site.shape, segment{first, first + size, int32(i)})
}

func byFirst(a, b segment) int { return cmp.Compare(a.first, b.first) }

// joined sorts segments and joins those that meet, in place.
func joined(parts []segment) []segment {
	slices.SortFunc(parts, byFirst)
	kept := parts[:0]
	for _, part := range parts {
		if last := len(kept) - 1; last >= 0 && part.first <= kept[last].end {
			kept[last].end = max(kept[last].end, part.end)
		} else {
			kept = append(kept, part)
		}
	}
	return kept
}

// linesOf counts the lines of L1 that one wave touches.
func (s *streams) linesOf(i int, parts []segment) float64 {
	rows := s.sites[i].tileRows
	if rows > 1 { // the rows of a tile become one
		parts = slices.Clone(parts)
		for j := range parts {
			above := parts[j].first >> rowBits & int64(rows-1) << rowBits
			parts[j].first, parts[j].end = parts[j].first-above, parts[j].end-above
		}
		parts = joined(parts)
	}
	lines := countLines(parts, s.lineBytes/rows)
	if sampled := &s.sampler.Sites[i]; s.sites[i].basis == Indexed && !sampled.Scratch && lines > 0 {
		if sampled.Depends&lanes.OnLane == 0 {
			return 1
		}
		return lines * (1 - math.Pow(1-1/lines, float64(min(isa.Lanes, s.sampler.Items()))))
	}
	return lines
}

// countLines counts the lines of segments that are apart and in order.
func countLines(parts []segment, lineBytes int) (lines float64) {
	shift, next := bits.TrailingZeros(uint(lineBytes)), int64(math.MinInt64)
	for _, part := range parts {
		end := (part.end-1)>>shift + 1
		lines, next = lines+float64(end-max(next, part.first>>shift)), end
	}
	return lines
}

func (s *streams) loopOf(i int) int {
	k := s.code.Kernel
	return k.Blocks[k.BlockAt(s.sampler.Sites[i].Inst)].Loop
}

// layOutTime gives each site its first time and the group its life, and returns each loop's trips and period.
func (s *streams) layOutTime() []sweep {
	k := s.code.Kernel
	loops, heights := make([]sweep, len(k.Loops)), make([]int, len(k.Loops))
	for l := len(k.Loops) - 1; l >= 0; l-- {
		if heights[l]++; k.Loops[l].Parent != kernel.None {
			heights[k.Loops[l].Parent] = max(heights[k.Loops[l].Parent], heights[l])
		}
	}
	for l := range loops {
		// A nest's times must stay exact as floats, and its addresses within 63 bits.
		const nestBits, loopBits = 42, 22
		levels := min(k.Loops[l].Depth+heights[l]-1, lanes.SampledLoops)
		if loops[l].count = 1; heights[l] <= lanes.SampledLoops {
			loops[l].count = int64(min(max(math.Ceil(s.code.Runs[l]), 1), math.Ldexp(1, min(nestBits/levels, loopBits))))
		}
	}
	now, burst, open := 0.0, 0.0, kernel.None
	starts := make([]float64, len(loops))
	leave := func() {
		loops[open].period = now - starts[open]
		now, open = starts[open]+loops[open].period*float64(loops[open].count), k.Loops[open].Parent
		burst = now
	}
	for i := range s.sites {
		inst := s.sampler.Sites[i].Inst
		block := k.BlockAt(inst)
		for open != kernel.None && !k.InLoop(block, open) {
			leave()
		}
		for l := k.Blocks[block].Loop; l != open; l = k.Loops[l].Parent {
			starts[l], burst = now, now
		}
		if i > 0 && pausesBetween(k, s.sampler.Sites[i-1].Inst, inst) {
			burst = now
		}
		open, s.sites[i].at = k.Blocks[block].Loop, burst
		now++
		executions := 1.0
		for l := open; l != kernel.None; l = k.Loops[l].Parent {
			executions *= float64(loops[l].count)
		}
		s.note(now-burst, executions)
	}
	for open != kernel.None {
		leave()
	}
	s.life = now
	return loops
}

// pausesBetween reports whether a wave waits for vector memory or for its group on its way from one instruction to another.
func pausesBetween(k *kernel.Kernel, from, to int) bool {
	for i := from; i < to; i++ {
		if in := &k.Code[i].Inst; in.Op.Has(isa.Barrier) || in.Op.Has(isa.Wait) && in.Waits().VM != isa.NoWait {
			return true
		}
	}
	return to < from
}

// sweepsOf lists how the loops around a site move it, whose groups take so many bytes.
func (s *streams) sweepsOf(i int, loops []sweep, extent int64) (sweeps []sweep) {
	k, sampled := s.code.Kernel, &s.sampler.Sites[i]
	madeUpTrips := int64(1 << 16)
	for level, l := 0, s.loopOf(i); l != kernel.None && level < lanes.SampledLoops; level, l = level+1, k.Loops[l].Parent {
		own := loops[l]
		switch moves := sampled.Depends&lanes.OnLoop(k.Loops[l].Depth) != 0; {
		case own.count == 1:
			continue
		case s.sites[i].basis == Dependent && moves && !sampled.Scratch:
			own.stride, own.count, madeUpTrips = extent, min(own.count, madeUpTrips), 1<<4
			extent *= own.count
		case !s.isMadeUp(i):
			own.stride = s.distance(i, sampled.Steps[level])
		}
		// A mask takes the address round and round.
		if lap := int64(sampled.Span) / max(abs(own.stride), 1); sampled.Depends&lanes.OnAdvance == 0 && !s.isMadeUp(i) && own.stride != 0 && lap > 0 && 2*lap <= own.count {
			sweeps = append(sweeps, sweep{0, own.count / lap, own.period * float64(lap)})
			own.count = lap
		}
		sweeps = append(sweeps, own)
	}
	slices.SortStableFunc(sweeps, func(a, b sweep) int { return cmp.Compare(abs(b.stride), abs(a.stride)) })
	return sweeps
}

func abs(x int64) int64 { return max(x, -x) }

// mostFamilies is how many of a buffer's families, one after another in the code, can share lines.
const mostFamilies = 64

// gather sorts the sites into families and buffers.
func (s *streams) gather(places []*placement, loops []sweep) {
	type bufferKey struct {
		base            uint32
		address         lanes.Point // that is made up
		scratch, madeUp bool
		tileRows        int
	}
	type familyKey struct {
		buffer bufferKey
		places *placement
		sweeps [2 * lanes.SampledLoops]sweep
		loop   int
		table  segment
	}
	families, buffers := map[familyKey]*family{}, map[bufferKey]int{}
	spots := make([]lanes.Spot, len(s.sites))
	s.sampler.OfItem(0, spots)
	for i := range s.sites {
		site, sampled := &s.sites[i], &s.sampler.Sites[i]
		if len(site.shape) == 0 {
			continue
		}
		key := familyKey{buffer: bufferKey{scratch: true, tileRows: 1}, places: places[i], loop: s.loopOf(i)}
		if !sampled.Scratch {
			key.buffer = bufferKey{base: sampled.Buffer, madeUp: s.isMadeUp(i), tileRows: site.tileRows}
		}
		if site.basis == Dependent && !sampled.Scratch {
			key.buffer.address = spots[i].Point
		}
		scatters := site.basis == Indexed && !sampled.Scratch
		if scatters {
			key.loop, key.table = kernel.None, segment{first: site.shape[0].first >> 8, end: int64(site.bytes)}
		}
		sweeps := s.sweepsOf(i, loops, places[i].extent()+s.madeUpBytes(i))
		copy(key.sweeps[:], sweeps)
		if site.family = families[key]; site.family == nil {
			site.family = &family{sweeps: sweeps, places: places[i], tileRows: site.tileRows, scatters: scatters, end: math.MinInt64}
			families[key] = site.family
			at, ok := buffers[key.buffer]
			if !ok || len(s.buffers[at]) == mostFamilies {
				at, s.buffers = len(s.buffers), append(s.buffers, nil)
				buffers[key.buffer] = at
			}
			s.buffers[at] = append(s.buffers[at], site.family)
		}
		site.family.add(int32(i), site.shape)
	}
	for _, buffer := range s.buffers {
		for _, f := range buffer {
			slices.SortStableFunc(f.segments, byFirst)
		}
	}
}

func (f *family) add(site int32, shape []segment) {
	f.sites, f.segments = append(f.sites, site), append(f.segments, shape...)
	for _, part := range shape {
		f.longest, f.end = max(f.longest, part.end-part.first), max(f.end, part.end)
	}
}

// madeUpBytes gives the room that a group's shape takes where its addresses are not known.
func (s *streams) madeUpBytes(i int) int64 {
	if s.sampler.Sites[i].Depends&lanes.OnLane == 0 {
		return int64(s.lineBytes)
	}
	waves := (s.sampler.Items() + isa.Lanes - 1) / isa.Lanes
	return int64(waves * s.code.Accesses[s.sites[i].access].WaveBytes)
}
