package flow

// Dependencies are reaching definitions, found one register at a time so that
// the memory is that of one register's pass. A definition carries the rings of
// the lanes that still hold its value; a write takes the active ring from all
// the others, and a read sees those that have it.

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// MaxProducers is how many definitions of one register are followed at once.
// The bound keeps dense branching linear.
const MaxProducers = 96

// A Dependency says that an instruction may read what Producer wrote to Reg.
type Dependency struct {
	Producer int32
	// Loop is the innermost loop whose back edge carries the value from one trip
	// to a later one, or kernel.None. A value that arrives both within a trip and
	// across trips has a Dependency for each.
	Loop int32
	Reg  isa.Reg
}

// Dependencies holds the producers of every instruction. For a VGPR they are
// those of each lane: what one side of an "if" writes does not feed the other.
// A call stands for all that its callee reads and writes.
type Dependencies struct {
	// Incomplete lists the registers that had more than MaxProducers definitions
	// somewhere. The earliest in the code were dropped there.
	Incomplete []isa.Reg

	edges []Dependency
	start []int32
}

// Of returns an instruction's dependencies, by register and then by producer.
func (d *Dependencies) Of(i int) []Dependency { return d.edges[d.start[i]:d.start[i+1]] }

// Has reports whether consumer may read what producer wrote to a register.
func (d *Dependencies) Has(producer, consumer int, r isa.Reg) bool {
	return slices.ContainsFunc(d.Of(consumer), func(e Dependency) bool { return int(e.Producer) == producer && e.Reg == r })
}

// A definition is a write whose value some lanes may still hold.
type definition struct {
	index   int32
	loop    int32 // that carried it, if any did
	direct  rings
	carried rings
}

type foundEdge struct {
	Dependency
	consumer int32
}

type reachWalk struct {
	*Code
	live     *Liveness
	reg      isa.Reg
	sites    []site
	firstOf  []int32 // by block, into sites
	movers   []int32 // the instructions that move lanes
	moverOf  []int32 // by block, into movers
	blockOf  []int32 // by instruction
	entries  [][]definition
	arena    []definition
	dirty    []bool
	state    []definition
	arriving []definition
	merged   []definition
	overflow bool
	found    []foundEdge
}

// Dependencies computes the whole graph. Carried is much cheaper.
func (c *Code) Dependencies() *Dependencies {
	k := c.Kernel
	w := &reachWalk{
		Code: c, live: c.Liveness(), firstOf: make([]int32, len(k.Blocks)+1), moverOf: make([]int32, len(k.Blocks)+1),
		blockOf: make([]int32, len(k.Code)), entries: make([][]definition, len(k.Blocks)), dirty: make([]bool, len(k.Blocks)),
		found: make([]foundEdge, 0, len(c.touches)),
	}
	for b := range k.Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End; i++ {
			w.blockOf[i] = int32(b)
			if c.masks.moves[i].kind != stay {
				w.movers = append(w.movers, int32(i))
			}
		}
		w.moverOf[b+1] = int32(len(w.movers))
	}
	d := &Dependencies{start: make([]int32, len(k.Code)+1)}
	for r := range isa.Reg(isa.NumAllRegs) {
		if w.follow(r); w.overflow {
			d.Incomplete = append(d.Incomplete, r)
		}
	}
	for _, e := range w.found {
		d.start[e.consumer+1]++
	}
	for i := range k.Code {
		d.start[i+1] += d.start[i]
	}
	next := slices.Clone(d.start)
	d.edges = make([]Dependency, len(w.found))
	for _, e := range w.found {
		d.edges[next[e.consumer]] = e.Dependency
		next[e.consumer]++
	}
	return d
}

// follow finds the edges of one register.
func (w *reachWalk) follow(r isa.Reg) {
	w.reg, w.sites, w.overflow = r, w.sitesOf(r, false), false
	if !slices.ContainsFunc(w.sites, func(s site) bool { return s.role().Writes() }) {
		return
	}
	blocks := w.Kernel.Blocks
	clear(w.entries)
	w.arena = w.arena[:0]
	next := 0
	for b := range blocks {
		for next < len(w.sites) && w.sites[next].index() < blocks[b].End {
			next++
		}
		w.firstOf[b+1] = int32(next)
		w.dirty[b] = w.firstOf[b+1] > w.firstOf[b]
	}
	w.solveForward(w.dirty, func(b int) {
		walked := false
		for _, to := range blocks[b].Succs() {
			if to != kernel.None && w.live.neededAt(to, r) {
				if !walked {
					w.block(b, false)
					walked = true
				}
				w.cross(b, to)
			}
		}
	})
	for b := range blocks {
		if w.firstOf[b+1] > w.firstOf[b] {
			w.block(b, true)
		}
	}
}

// block takes the state from a block's entry to its exit.
func (w *reachWalk) block(b int, record bool) {
	w.state = append(w.state[:0], w.entries[b]...)
	var movers []int32
	if w.reg.IsVector() {
		movers = w.movers[w.moverOf[b]:w.moverOf[b+1]]
	}
	moveUpTo := func(end int) {
		for ; len(movers) > 0 && int(movers[0]) < end; movers = movers[1:] {
			m := w.masks.moves[movers[0]]
			for j := range w.state {
				d := &w.state[j]
				d.direct, d.carried = m.apply(d.direct), m.apply(d.carried)
			}
		}
	}
	for _, s := range w.sites[w.firstOf[b]:w.firstOf[b+1]] {
		i := s.index()
		moveUpTo(i)
		reach := rings(1)
		if w.reg.IsVector() {
			reach = w.reachOf(i, w.reg)
		}
		if s.role().Writes() {
			w.write(i, s.role(), reach)
		} else if record {
			w.read(i, reach)
		}
	}
	moveUpTo(w.Kernel.Blocks[b].End)
}

// lane returns the constant lane that a v_readlane or v_writelane names, or
// None. Spills put many SGPRs in one VGPR, and these tell them apart.
func (w *reachWalk) lane(i int) int {
	if in := &w.Kernel.Code[i]; w.reg.IsVector() && in.Op.Has(isa.LaneSelect) {
		if lane, ok := in.Constant(1); ok {
			return int(lane % isa.Lanes)
		}
	}
	return kernel.None
}

func (w *reachWalk) read(i int, reach rings) {
	lane := w.lane(i)
	for _, d := range w.state {
		if lane != kernel.None {
			if written := w.lane(int(d.index)); written != kernel.None && written != lane {
				continue
			}
		}
		if d.direct&reach != 0 {
			w.found = append(w.found, foundEdge{Dependency{d.index, kernel.None, w.reg}, int32(i)})
		}
		if d.carried&reach != 0 {
			w.found = append(w.found, foundEdge{Dependency{d.index, d.loop, w.reg}, int32(i)})
		}
	}
}

func (w *reachWalk) write(i int, role Role, reach rings) {
	lane := w.lane(i)
	kept := w.state[:0]
	for _, d := range w.state {
		if role == Write || lane != kernel.None && lane == w.lane(int(d.index)) {
			d.direct, d.carried = d.direct&^reach, d.carried&^reach
		}
		if d.direct|d.carried != 0 {
			kept = append(kept, d)
		}
	}
	at, found := slices.BinarySearchFunc(kept, int32(i), func(d definition, i int32) int { return cmp.Compare(d.index, i) })
	if !found {
		kept = slices.Insert(kept, at, definition{index: int32(i), loop: kernel.None})
	}
	kept[at].direct |= reach
	w.state = w.bounded(kept)
}

func (w *reachWalk) bounded(defs []definition) []definition {
	if extra := len(defs) - MaxProducers; extra > 0 {
		w.overflow = true
		return slices.Delete(defs, 0, extra)
	}
	return defs
}

// cross merges the state into the entry of a successor.
func (w *reachWalk) cross(from, to int) {
	k := w.Kernel
	x, back, needed := w.crossing(from, to), w.isBackEdge(from, to), rings(1)
	if w.reg.IsVector() {
		needed = 0
		for r, needs := range w.live.ringsAt(to, fileOf(w.reg)) {
			if needs.has(w.reg) {
				needed |= 1 << r
			}
		}
	}
	w.arriving = w.arriving[:0]
	for _, d := range w.state {
		if w.reg.IsVector() {
			d.direct, d.carried = x.apply(d.direct)&needed, x.apply(d.carried)&needed
		}
		if d.carried == 0 || !k.InLoop(to, int(d.loop)) {
			d.direct, d.carried, d.loop = d.direct|d.carried, 0, kernel.None
		}
		if loop := k.Blocks[to].Loop; back && d.direct != 0 && k.InLoop(int(w.blockOf[d.index]), loop) {
			d.direct, d.carried, d.loop = 0, d.direct|d.carried, int32(loop)
		}
		if d.direct|d.carried != 0 {
			w.arriving = append(w.arriving, d)
		}
	}
	old := w.entries[to]
	w.merged = w.bounded(mergeSorted(w.merged[:0], old, w.arriving,
		func(d definition) int { return int(d.index) },
		// Of two loops that both hold this block, the inner has the higher number.
		func(a, b definition) definition {
			return definition{a.index, max(a.loop, b.loop), a.direct | b.direct, a.carried | b.carried}
		}))
	if slices.Equal(old, w.merged) {
		return
	}
	w.dirty[to] = true
	w.entries[to] = store(&w.arena, old, w.merged)
}

// mergeSorted appends to dst the union of two lists that are sorted by key.
func mergeSorted[T any](dst, a, b []T, key func(T) int, join func(T, T) T) []T {
	for len(a) > 0 && len(b) > 0 {
		switch x, y := key(a[0]), key(b[0]); {
		case x < y:
			dst, a = append(dst, a[0]), a[1:]
		case x > y:
			dst, b = append(dst, b[0]), b[1:]
		default:
			dst, a, b = append(dst, join(a[0], b[0])), a[1:], b[1:]
		}
	}
	return append(append(dst, a...), b...)
}

// store returns a lasting copy of items, in the room of old if they fit there,
// and else cut from an arena, which saves an allocation for each block.
func store[T any](arena *[]T, old, items []T) []T {
	const largestChunk = 1 << 16
	if len(items) <= cap(old) {
		return append(old[:0], items...)
	}
	room := max(len(items), 2*cap(old))
	if cap(*arena)-len(*arena) < room {
		*arena = make([]T, 0, max(room, min(2*cap(*arena), largestChunk)))
	}
	at := len(*arena)
	*arena = (*arena)[:at+room]
	return append((*arena)[at:at:at+room], items...)
}
