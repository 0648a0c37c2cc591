package advice

// A load that is used at once leaves its wave idle for the whole latency, and with too few
// waves the SIMD too. In a listing the load can move up, exactly. In source there are three
// cures, of which each lets more loads be in flight: telling the compiler that stores leave
// them alone, unrolling their loop, and fetching for the next trip.

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// earlierLoads proposes more time between loads and their use.
type earlierLoads struct{}

func (earlierLoads) name() string { return "early-load" }

const unrolling = 4

func (earlierLoads) propose(ctx context.Context, s *Subject) (o offer, _ error) {
	o.rivals = true
	if _, busy := s.Focus.Measure.Work.Busiest(); s.Language == Assembly && s.gains(busy) && s.canReorder() {
		if p, ok := s.movedLoads(); ok {
			o.proposals = append(o.proposals, p)
		}
	}
	if s.Focus.Measure.Work.Pressure.Busy(model.VMEM) == 0 {
		return o, nil
	}
	m, cycles, err := s.memoryBasis(ctx)
	if _, busy := m.Work.Busiest(); err != nil || busy > cycles*(1-worthRestructuring) {
		return o, err
	}
	// Only the place where a wave waits longest for vector memory is tried.
	stalled, worst := map[int]float64{}, kernel.None
	for _, stall := range m.Lone.Stalls {
		if stall.Reason.IsWait() && stall.Blame != kernel.None && s.isVectorLoad(int(stall.Blame)) {
			block := s.Kernel.BlockAt(int(stall.Blame))
			if stalled[block] += stall.Cycles; stalled[block] > stalled[worst] {
				worst = block
			}
		}
	}
	if worst == kernel.None || stalled[worst] < worthRestructuring*m.Lone.Total {
		return o, nil
	}
	for _, propose := range [...]func(block int) (proposal, bool){s.loadsBeforeStores, s.unrolledLoop, s.prefetched} {
		if p, ok := propose(worst); ok {
			p.ofMemory, p.least = true, worthRestructuring
			o.proposals = append(o.proposals, p)
		}
	}
	return o, nil
}

func (s *Subject) isVectorLoad(index int) bool {
	in := s.inst(index)
	return in.Op.Has(isa.Load) && in.Space().IsVectorMemory() && !in.Has(isa.ToLDS|isa.GLC) && !s.isScratch(index)
}

// movedLoads reorders the blocks in which a lone wave waits. Those with matrix work have their own advice.
func (s *Subject) movedLoads() (proposal, bool) {
	stalled := map[int]float64{}
	for _, stall := range s.Focus.Measure.Lone.Stalls {
		if stall.Reason.IsWait() {
			stalled[s.Kernel.BlockAt(int(stall.Index))] += stall.Cycles
		}
	}
	var changed []*stretch
	for b := range s.blocks() {
		if stalled[s.Kernel.BlockAt(b.First)] < worthRestructuring*s.Focus.Measure.Lone.Total ||
			slices.ContainsFunc(s.Kernel.Code[b.First:b.End], func(in kernel.Instruction) bool { return isMatrix(&in.Inst) }) {
			continue
		}
		for _, t := range s.stretches(b.First, b.End, func(in *isa.Inst) bool { return in.Op.Has(isa.Wait) }) {
			if hoisted, filled := s.hoistLoads(t), t.fillWaits(); hoisted || filled {
				changed = append(changed, t)
			}
		}
	}
	if len(changed) == 0 {
		return proposal{}, false
	}
	r := s.reordered(changed)
	if r == nil {
		return proposal{}, false
	}
	p, ok := r.propose(func(moves string, _ []int) string {
		return "Loads are used too soon after they start. To do other work meanwhile, " + moves
	})
	p.least = worthRedrafting
	return p, ok
}

// freeLoads lists the loads of a block that could start before all else in it, or in its loop:
// their addresses follow from no other load there, and no store there is to their buffer.
func (s *Subject) freeLoads(block int, within func(index int) bool) (free []int, passesStore bool) {
	var loads, stores []int
	for i := range s.running() {
		switch in := s.inst(i); {
		case !within(i):
		case in.Op.Has(isa.Store|isa.Atomic) && in.Space().IsVectorMemory():
			stores = append(stores, i)
			fallthrough
		case in.Op.Has(isa.Returns):
			loads = append(loads, i)
		}
	}
	loads = slices.DeleteFunc(loads, func(i int) bool { return isScalarLoad(s.inst(i)) })
	dependent := s.dataFlow().ahead(loads, within)
	for _, i := range loads {
		if s.Kernel.BlockAt(i) == block && s.isVectorLoad(i) && !dependent[i] && !slices.ContainsFunc(stores, func(store int) bool { return s.mayAlias(i, store) }) {
			free = append(free, i)
		}
	}
	return free, len(stores) > 0
}

// batched gives so many copies of a block's work, with the free loads of all before the rest.
func (s *Subject) batched(b *kernel.Block, free []int, copies int) []piece {
	g, inBlock := s.dataFlow(), func(i int) bool { return i >= b.First && i < b.End }
	early := g.behind(free, inBlock)
	// The copies share the steps that count the trips and move the addresses on.
	isShared := func(i int) bool {
		in := s.inst(i)
		_, compares := in.Op.Compare()
		steps := early[i] && isArithmetic(in) && slices.Contains(g.users[i], i)
		return copies > 1 && (steps || in.Enc.IsSALU() && !early[i] || in.Op.Has(isa.Branch) || compares && slices.Contains(g.users[i], b.End-1))
	}
	var pieces []piece
	startedAt, started := map[[2]int]int{}, 0 // by copy and load: its place among the vector accesses
	emit := func(n, i int) {
		in := s.inst(i)
		if isShared(i) && n < copies-1 {
			return
		}
		count := isa.NoWait
		for _, dep := range g.deps.Of(i) {
			key := [2]int{n, int(dep.Producer)}
			if at, ok := startedAt[key]; ok && dep.Loop == kernel.None {
				if delete(startedAt, key); count == isa.NoWait || started-1-at < count {
					count = min(started-1-at, s.Kernel.Arch.MaxWait(isa.VMCnt))
				}
			}
		}
		if count != isa.NoWait {
			pieces = append(pieces, s.waitForVM(count))
		}
		next := s.same(i)
		if w := in.Waits(); in.Op.Has(isa.Wait) {
			if w.VM = isa.NoWait; w == noWaits {
				return
			}
			next.SetWaits(w)
		}
		if pieces = append(pieces, next); in.Space().IsVectorMemory() {
			startedAt[[2]int{n, i}], started = started, started+1
		}
	}
	for _, wantsEarly := range [...]bool{true, false} {
		for n := range copies {
			for i := b.First; i < b.End; i++ {
				// A wait for scalar loads stays before the first load, whose address needs them.
				if isEarly := early[i] || i < free[0] && !isArithmetic(s.inst(i)); isEarly == wantsEarly {
					emit(n, i)
				}
			}
		}
	}
	return pieces
}

func (s *Subject) dwordsOf(loads []int) (dwords int) {
	for _, i := range loads {
		dwords += int(s.inst(i).Dst.Count)
	}
	return dwords
}

func (s *Subject) holdsAny(first, end int, traits isa.Trait) bool {
	return slices.ContainsFunc(s.Kernel.Code[first:end], func(in kernel.Instruction) bool { return in.Op.Has(traits) })
}

var noAliasing = phrase{
	anySource: "the stores must leave what it loads alone", openCL: "declare the pointers restrict", hip: "declare the pointers __restrict__",
	glsl: "declare the buffers restrict",
}

// loadsBeforeStores starts a block's loads before the stores that now stand between them.
func (s *Subject) loadsBeforeStores(block int) (proposal, bool) {
	b := &s.Kernel.Blocks[block]
	store := slices.IndexFunc(s.Kernel.Code[b.First:b.End], func(in kernel.Instruction) bool { return in.Op.Has(isa.Store) && in.Space().IsVectorMemory() })
	if store < 0 || b.First < s.Focus.First || b.End > s.Focus.End || s.holdsAny(b.First, b.End, isa.Barrier|isa.Call) {
		return proposal{}, false
	}
	free, _ := s.freeLoads(block, func(i int) bool { return i >= b.First && i < b.End })
	late := slices.DeleteFunc(slices.Clone(free), func(i int) bool { return i < b.First+store })
	if len(late) == 0 || free[0] > b.First+store {
		return proposal{}, false
	}
	d := s.newDraft()
	d.replaceRange(b.First, b.End, s.batched(b, free, 1))
	p := d.propose(late, fmt.Sprintf("The loads on %s wait behind stores, and each is used at once. If the arrays never overlap, %s",
		s.place(late), s.say(phrase{anySource: "do all the loads before the first store", openCL: noAliasing.openCL, hip: noAliasing.hip})))
	fits := false
	p.load, fits = s.loadWith(s.dwordsOf(late), 0)
	return p, fits
}

// loopOf gives the loop of a block with a test for its instructions, if the focus holds it and it has trips to spare.
func (s *Subject) loopOf(block int) (loop int, within func(int) bool, ok bool) {
	k := s.Kernel
	if loop = k.Blocks[block].Loop; loop == kernel.None || k.Loops[loop].Irreducible || s.Facts.Loops[loop].Waterfall ||
		s.Function.Plan().Runs(loop) < 2*unrolling || !s.isWhole() && s.Focus.Loop != loop {
		return loop, nil, false
	}
	return loop, func(i int) bool { return k.InLoop(k.BlockAt(i), loop) }, true
}

// tripsNote says that a gain rests on trips that are assumed.
func (s *Subject) tripsNote(loop int) string {
	if s.Function.Listing().Loops[loop].Firmness == route.Guess {
		return ", if it runs many trips"
	}
	return ""
}

// unrolledLoop starts the loads of several trips together.
func (s *Subject) unrolledLoop(block int) (proposal, bool) {
	b := &s.Kernel.Blocks[block]
	loop, within, ok := s.loopOf(block)
	if !ok || len(s.Kernel.Loops[loop].Blocks) > 1 || s.holdsAny(b.First, b.End, isa.Barrier|isa.Call) {
		return proposal{}, false
	}
	free, passesStore := s.freeLoads(block, within)
	if len(free) == 0 || len(free) >= unrolling || s.exitHangsOnLoads(loop, within) {
		return proposal{}, false
	}
	d := s.newDraft()
	d.replaceRange(b.First, b.End, s.batched(b, free, unrolling))
	d.unrolled[loop] = unrolling
	cure := s.say(phrase{
		anySource: "Unroll the loop 4 times, with all the loads first", openCL: "Put `#pragma unroll 4` before the loop", hip: "Put `#pragma unroll 4` before the loop",
	}) + s.tripsNote(loop)
	if passesStore {
		cure += "; " + s.say(noAliasing)
	}
	p := d.propose(free, fmt.Sprintf("Each trip waits for its load on %s before the next one starts. %s", s.place(free), cure))
	p.load, ok = s.loadWith((unrolling-1)*s.dwordsOf(free), 0)
	return p, ok
}

// exitHangsOnLoads reports whether what a loop loads may decide one of its branches.
func (s *Subject) exitHangsOnLoads(loop int, within func(int) bool) bool {
	g := s.dataFlow()
	for _, block := range s.Kernel.Loops[loop].Blocks {
		b := &s.Kernel.Blocks[block]
		if !slices.ContainsFunc(new(b.Succs())[:], func(to int) bool { return to != kernel.None && !s.Kernel.InLoop(to, loop) }) {
			continue
		}
		from := []int{b.End - 1}
		for _, dep := range g.deps.Of(b.End - 1) { // a branch on EXEC too
			from = append(from, int(dep.Producer))
		}
		for i := range g.behind(from, within) {
			if s.inst(i).Op.Has(isa.Returns) {
				return true
			}
		}
	}
	return false
}

// prefetched lets each trip use what the one before it loaded: its waits leave its own loads in flight.
func (s *Subject) prefetched(block int) (proposal, bool) {
	loop, within, ok := s.loopOf(block)
	if !ok {
		return proposal{}, false
	}
	free, passesStore := s.freeLoads(block, within)
	accesses := 0
	for a := range s.accesses() {
		if within(a.Index) && s.inst(a.Index).Space().IsVectorMemory() {
			accesses++
		}
	}
	if len(free) == 0 || passesStore || len(free) < accesses || s.exitHangsOnLoads(loop, within) || !s.movesWith(loop, free) {
		return proposal{}, false
	}
	d, waitsInTrip := s.newDraft(), false
	for _, wait := range s.Waits.List {
		if w := s.inst(wait.Index).Waits(); within(wait.Index) && w.VM != isa.NoWait {
			waitsInTrip = waitsInTrip || s.Kernel.BlockAt(wait.Index) == block && wait.Index > free[0]
			w.VM = min(w.VM+len(free), s.Kernel.Arch.MaxWait(isa.VMCnt))
			d.replace(wait.Index, s.waitFor(w))
		}
	}
	// The first trip's loads are waited for before the loop, and the last trip fetches in vain.
	for _, pred := range s.Kernel.Blocks[s.Kernel.Loops[loop].Header].Preds {
		if b := &s.Kernel.Blocks[pred]; !s.Kernel.InLoop(pred, loop) {
			var first []piece
			for _, i := range free {
				first = append(first, s.same(i))
			}
			if last := b.End - 1; s.inst(last).Op.Has(isa.Branch) {
				d.replace(last, append(first, d.at(last)...)...)
			} else {
				d.replace(last, append(d.at(last), first...)...)
			}
		}
	}
	p := d.propose(free, fmt.Sprintf("Each trip waits for its loads on %s as soon as it has started them. "+
		"Load the next trip's data into %s before this trip's arithmetic, and use it one trip later%s. The last trip must not load past the end",
		s.place(free), s.say(phrase{assembly: "spare VGPRs", anySource: "variables"}), s.tripsNote(loop)))
	p.load, ok = s.loadWith(s.dwordsOf(free), 0)
	return p, ok && waitsInTrip && !s.usesLater(free, within)
}

// movesWith reports whether the next trip's addresses of some loads can be known.
func (s *Subject) movesWith(loop int, loads []int) bool {
	return !slices.ContainsFunc(loads, func(i int) bool {
		found, ok := s.siteOf(i)
		return !ok || found.Depends&lanes.OnLoop(s.Kernel.Loops[loop].Depth) == 0
	})
}

// usesLater reports whether a loop already hands what it loads to a later trip.
func (s *Subject) usesLater(loads []int, within func(int) bool) bool {
	g := s.dataFlow()
	for _, load := range loads {
		carriers := g.ahead([]int{load}, func(i int) bool { return within(i) && isCopy(s.inst(i)) })
		carriers[load] = true
		for i := range carriers {
			if slices.ContainsFunc(g.users[i], func(user int) bool {
				return slices.ContainsFunc(g.deps.Of(user), func(dep flow.Dependency) bool { return int(dep.Producer) == i && dep.Loop != kernel.None })
			}) {
				return true
			}
		}
	}
	return false
}
