package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A Sampler gives the addresses of vector memory accesses as numbers, for any group and
// work-item. It proves nothing: it follows one work-item alone through the graph of values,
// lets one large number stand in for every argument that is not known, and traces each
// address to the unknown base that it was added to. Addresses are modulo 2^32.
type Sampler struct {
	Sites []Site // in the order of the code's blocks
	// GuessedIDs says that the file does not tell where the group's ids are, and that
	// they were taken from how the code uses its SGPRs.
	GuessedIDs bool

	*graph
	sampling
	k      *kernel.Kernel
	launch launch
	axisOf map[isa.Reg]int

	plans                   []nodePlan
	nests                   []nestPlan // by loop
	places                  []int      // in Sites, by probe's index
	all, byGroup, byItem    []ref      // the nodes to evaluate
	words                   []concrete
	group                   [3]int
	item                    int
	standIn                 uint32
	secondTrips, thirdTrips []Spot
}

// A Site is a vector memory instruction with what its address is made of.
type Site struct {
	Inst    int // index in Code
	Depends Depends
	Scratch bool
	// Buffer is equal for accesses from one base.
	Buffer uint32
	// Span bounds, in bytes, how far data or a mask lets the address move; 0 if nothing does.
	Span uint32
	// Steps is how far a trip moves the address, for the loops around it from the innermost.
	Steps [SampledLoops]Point
	// Uneven says that the steps differ between trips or work-items.
	Uneven bool

	element uint32
	memory  isa.Memory
}

// SampledLoops is how many levels of a nest are followed, from the innermost.
const SampledLoops = 4

// A Point is a byte of a buffer in X, or a texel of an image. In scratch it counts one lane's bytes.
type Point struct{ X, Y int32 }

// Minus gives the way from another point.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// A Spot is where one work-item's access goes, if it makes it.
type Spot struct {
	Point
	Active bool
}

// Depends is a set of the things that a value follows from.
type Depends uint32

// The bits of Depends. Those of the loops follow.
const (
	OnGroupX Depends = 1 << iota
	OnGroupY
	OnGroupZ
	OnLane
	OnData    // which may be anything
	OnIndex   // data within a Span
	OnPitch   // an unknown argument that scales what varies
	OnAdvance // trips that no mask wraps round
	onUnknown // an argument that is not known
	onFirstLoop

	OnGroup  = OnGroupX | OnGroupY | OnGroupZ
	onLoops  = ^(onFirstLoop - 1)
	changing = OnGroup | OnLane | onLoops
)

// OnLoop gives the bit of the loop at a depth, from 1.
func OnLoop(depth int) Depends { return onFirstLoop << min(depth-1, 22) }

// A Way is what has been decided of the waves' paths.
type Way struct {
	Runs []float64 // of each loop's header
	// Next and Taken say, by block, whether any wave leaves it for that successor. They may be nil.
	Next, Taken []bool
}

// NewSampler prepares the accesses that elementBytes gives a size.
func NewSampler(k *kernel.Kernel, opts Options, way Way, elementBytes func(inst int) int) *Sampler {
	s := &Sampler{k: k, sampling: sampling{way: way}}
	if !opts.ShapeStated || opts.Shape[0] == 0 {
		opts.Shape, opts.ShapeStated = launchOf(k, opts).shape, true
	}
	s.launch = launchOf(k, opts)
	s.launch.sampling = &s.sampling
	s.graph = buildGraph(k, s.launch)
	s.words, s.places = make([]concrete, len(s.nodes)), make([]int, len(s.sites))
	for i, noted := range s.sites {
		if s.places[i] = kernel.None; elementBytes(noted.inst) > 0 {
			s.places[i] = len(s.Sites)
			s.Sites = append(s.Sites, Site{
				Inst: noted.inst, Scratch: noted.scratch, element: uint32(elementBytes(noted.inst)), memory: k.Code[noted.inst].Memory(),
				Uneven: inIrreducibleLoop(k, noted.inst),
			})
		}
	}
	s.plan()
	return s
}

// inIrreducibleLoop reports whether an instruction lies in a loop of several entries, whose trips have no even steps.
func inIrreducibleLoop(k *kernel.Kernel, inst int) bool {
	for l := k.Blocks[k.BlockAt(inst)].Loop; l != kernel.None; l = k.Loops[l].Parent {
		if k.Loops[l].Irreducible {
			return true
		}
	}
	return false
}

// Items gives the work-items of a group.
func (s *Sampler) Items() int { return s.launch.size }

// GroupCost gives the nodes that one call of InGroup evaluates, about.
func (s *Sampler) GroupCost() int { return len(s.byGroup) + 1 }

// Start settles each site's Buffer, Span and Steps in one group. The ids of the
// groups that will be asked for lie below the extents.
func (s *Sampler) Start(group, extents [3]int) {
	// The stand-in must exceed a row, of which a work-item may take several elements.
	// It is aligned as a pointer is, and has no pattern that would let its multiples meet.
	const least, most, perItem, alignment = 1 << 12, 1 << 22, 11, 1 << 8
	widest := least
	for axis, extent := range extents {
		widest = max(widest, min(extent, most)*s.launch.shape[axis]*perItem)
	}
	s.standIn = uint32(min(widest, most)*11/7)&^(alignment-1) | alignment
	s.group, s.secondTrips, s.thirdTrips = group, make([]Spot, len(s.Sites)), make([]Spot, len(s.Sites))
	spots, lastSteps := make([]Spot, len(s.Sites)), make([][SampledLoops]Point, len(s.Sites))
	for _, s.item = range [...]int{s.Items() - 1, 0} {
		for i := range s.Sites {
			lastSteps[i] = s.Sites[i].Steps
		}
		s.run(s.all, spots, true)
	}
	for i := range s.Sites {
		s.Sites[i].Uneven = s.Sites[i].Uneven || s.Sites[i].Steps != lastSteps[i]
	}
}

// InGroup fills, by site, the spots of a group's first work-item on the first trips.
// It leaves those alone that depend on no group and no loop.
func (s *Sampler) InGroup(group [3]int, spots []Spot) {
	if s.item != 0 {
		s.OfItem(0, spots)
	}
	s.group = group
	s.run(s.byGroup, spots, false)
}

// OfItem fills, by site, the spots of a work-item of the latest group on the first trips.
func (s *Sampler) OfItem(item int, spots []Spot) {
	s.item = item
	s.run(s.byItem, spots, false)
}

// run evaluates nodes, and notes the spots of their accesses unless those are nil.
func (s *Sampler) run(nodes []ref, spots []Spot, settle bool) {
	for i := 0; i < len(nodes); i++ {
		switch r := nodes[i]; s.nodes[r].op {
		case opLoop:
			loop, first := int(s.nodes[r].a), i+1
			for i+1 < len(nodes) && nodes[i+1] < s.loops[loop].end {
				i++
			}
			s.runLoop(loop, nodes[first:i+1], spots, settle)
		case opProbe:
			if spots != nil {
				s.spot(&s.probes[s.nodes[r].a], spots, settle)
			}
		default:
			s.words[r] = s.concreteOf(r)
		}
	}
}

// mostWalked is the most mean runs of a loop that is followed trip by trip.
const mostWalked = 32

// runLoop evaluates a loop's first trip, and then its last if later code needs that.
// To settle the steps it evaluates the second and third too.
func (s *Sampler) runLoop(loop int, body []ref, spots []Spot, settle bool) {
	nest := &s.nests[loop]
	for _, phi := range nest.phis {
		s.words[phi] = s.words[s.nodes[phi].a]
	}
	s.run(body, spots, settle)
	if nest.height > SampledLoops || !settle && !nest.outlives {
		return
	}
	if nest.walked && s.way.Runs[loop] <= mostWalked {
		leaves := func(e exit) bool { return s.holds(e.leave) }
		for trip := 0; trip < 4*mostWalked && !slices.ContainsFunc(s.loops[loop].exits, leaves); trip++ {
			s.turnPhis(nest)
			s.run(body, nil, false)
		}
		return
	}
	s.turnPhis(nest)
	last := uint32(min(max(s.way.Runs[loop], 1), 1<<31) - 1)
	for i, phi := range nest.phis {
		entry := s.words[s.nodes[phi].a]
		entry.word += (s.words[phi].word - entry.word) * last
		nest.last[i] = entry
	}
	if settle {
		s.run(body, s.secondTrips, false)
		s.turnPhis(nest)
		s.run(body, s.thirdTrips, false)
		s.settleSteps(loop, body, spots)
	}
	for i, phi := range nest.phis {
		s.words[phi] = nest.last[i]
	}
	s.run(body, nil, false)
}

func (s *Sampler) turnPhis(nest *nestPlan) {
	for i, phi := range nest.phis {
		nest.next[i] = s.words[s.nodes[phi].b]
	}
	for i, phi := range nest.phis {
		s.words[phi] = nest.next[i]
	}
}

func (s *Sampler) settleSteps(loop int, body []ref, first []Spot) {
	for _, r := range body {
		if s.nodes[r].op != opProbe {
			continue
		}
		at := s.places[s.probes[s.nodes[r].a].index]
		own := s.k.Blocks[s.k.BlockAt(s.Sites[at].Inst)].Loop
		a, b := s.secondTrips[at].Minus(first[at].Point), s.thirdTrips[at].Minus(s.secondTrips[at].Point)
		s.Sites[at].Steps[s.k.Loops[own].Depth-s.k.Loops[loop].Depth] = Point{usualStep(a.X, b.X), usualStep(a.Y, b.Y)}
		s.Sites[at].Uneven = s.Sites[at].Uneven || a != b
	}
}

// usualStep gives the step of an address that moved by a and then by b.
func usualStep(a, b int32) int32 {
	x, y := int64(a), int64(b)
	switch {
	case x == 0 || y == 0 || x == -y:
		return int32((x + y) / 2)
	case x*x < y*y: // the other wrapped round
		return a
	}
	return b
}

// spot notes where an access goes.
func (s *Sampler) spot(p *probe, spots []Spot, settle bool) {
	at := s.places[p.index]
	site, in := &s.Sites[at], &s.k.Code[s.Sites[at].Inst].Inst
	first, second, base := s.words[p.operands[firstAddress]], s.words[p.operands[secondAddress]], s.words[p.operands[baseWord]]
	spot, scalar := Spot{Active: s.mayHold(p.lanes)}, s.words[p.operands[scalarOffset]]
	address := first.plus(concrete{word: uint32(site.memory.Offset)})
	switch {
	case site.memory.Space == isa.SpaceImage:
		address.base, spot.Y = base.base, int32(second.word)
	case site.Scratch && site.memory.Space == isa.SpaceBuffer:
		address = concrete{word: address.word + scalar.word/isa.Lanes}
	case in.Has(isa.IdxEn):
		stride := site.element
		if word := p.operands[strideWord]; s.plans[word].depends == 0 {
			stride = s.words[word].word >> strideShift & strideMask
		}
		index := concrete{word: first.word*stride + uint32(site.memory.Offset), span: first.span * stride}
		address = index.plus(second).plus(base).plus(scalar)
	default:
		if size := s.sites[p.index].size; site.memory.Space == isa.SpaceBuffer && !in.Has(isa.Addr64) && s.plans[p.operands[firstAddress]].depends&(OnData|onUnknown) == 0 {
			known := s.plans[size].depends&(OnData|onUnknown) == 0 && s.words[size].word != 0
			spot.Active = spot.Active && int32(address.word) >= 0 && (!known || address.word < s.words[size].word)
		}
		address = address.plus(base).plus(scalar)
	}
	spot.X = int32(address.word)
	spots[at] = spot
	if site.Span = max(site.Span, address.span); settle {
		site.Buffer = address.base
	}
}
