package advice

// The memory pipe takes about as long over a narrow access as over a wide one. Loads can
// widen in two ways: those of one lane that lie side by side become one, or a kernel that
// handles one small element in each lane handles four.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// widerLoads proposes fewer and wider accesses.
type widerLoads struct{}

func (widerLoads) name() string { return "wide-load" }

const (
	widestAccess = 16 // bytes of a lane
	vectorLength = 4
)

func (widerLoads) propose(ctx context.Context, s *Subject) (o offer, _ error) {
	if s.Focus.Measure.Work.Pressure.Busy(model.VMEM) == 0 {
		return o, nil
	}
	m, cycles, err := s.memoryBasis(ctx)
	if err != nil || m.Work.Pressure.Busy(model.DRAM) > cycles*(1-worthRestructuring) {
		return o, err
	}
	o.rivals = true
	for _, propose := range [...]func() (proposal, bool){s.joinedLoads, s.vectorised} {
		if p, ok := propose(); ok {
			p.ofMemory, p.least = true, worthRestructuring
			o.proposals = append(o.proposals, p)
		}
	}
	return o, nil
}

// widened gives an access with so many bytes for each lane: 4, 8 or 16.
func (s *Subject) widened(index, bytes int) piece {
	p := s.same(index)
	space := map[isa.Space]string{isa.SpaceBuffer: "buffer", isa.SpaceFlat: "flat", isa.SpaceGlobal: "global"}[p.Space()]
	verb, data := "_load_dword", &p.Dst
	if p.Op.Has(isa.Store) {
		verb, data = "_store_dword", &p.Src[1]
	}
	p.Op, data.Count = isa.MustOp(space+verb+map[int]string{8: "x2", 16: "x4"}[bytes]), uint8(bytes/4)
	return p
}

// joinableLoads lists the runs of a lane's loads that lie side by side, in one block each.
func (s *Subject) joinableLoads() (runs [][]int) {
	byBlock := map[int][]int{}
	for a := range s.accesses() {
		if in := s.inst(a.Index); a.Pattern.Scattered && in.Op.Has(isa.Load) && s.isPlainAccess(a.Index) && s.laneBytes(in) < widestAccess {
			block := s.Kernel.BlockAt(a.Index)
			byBlock[block] = append(byBlock[block], a.Index)
		}
	}
	for _, block := range slices.Sorted(maps.Keys(byBlock)) {
		runs = append(runs, s.sideBySide(byBlock[block])...)
	}
	return runs
}

// joinedLoads makes one load of each such run.
func (s *Subject) joinedLoads() (proposal, bool) {
	d := s.newDraft()
	var at, gone, example []int
	for _, run := range s.joinableLoads() {
		d.join(run)
		if at, gone = append(at, run...), append(gone, run[1:]...); len(run) > len(example) {
			example = run
		}
	}
	if len(at) == 0 {
		return proposal{}, false
	}
	d.mendWaits(gone)
	d.prune()
	element := s.laneBytes(s.inst(example[0]))
	cure := s.say(phrase{
		assembly:  "Use one " + new(s.widened(example[0], element*len(example))).Mnemonic(),
		anySource: fmt.Sprintf("Read them at once, before any store, in an aligned type such as %s", s.vectorType(element, len(example))),
	})
	return d.propose(at, fmt.Sprintf("On %s each %s reads %d neighbouring bytes with %d loads. %s",
		s.place(at), s.say(workItem), element*len(example), len(example), cure)), true
}

// sideBySide lists the runs among some loads that make a wide one, each in code order.
func (s *Subject) sideBySide(loads []int) (runs [][]int) {
	if len(loads) < 2 {
		return nil
	}
	sites := map[int]site{}
	loads = slices.DeleteFunc(loads, func(index int) bool {
		found, ok := s.siteOf(index)
		sites[index] = found
		return !ok || !found.isEvaluated() || !found.first.Active || !found.second.Active
	})
	slices.SortStableFunc(loads, func(a, b int) int {
		return cmp.Or(cmp.Compare(sites[a].Buffer, sites[b].Buffer), cmp.Compare(sites[a].first.X, sites[b].first.X))
	})
	for len(loads) > 0 {
		element, count := s.laneBytes(s.inst(loads[0])), 1
		for ; count < len(loads) && (count+1)*element <= widestAccess; count++ {
			a, b := sites[loads[count-1]], sites[loads[count]]
			if a.Buffer != b.Buffer || a.Steps != b.Steps || a.Depends != b.Depends || s.laneBytes(s.inst(loads[count])) != element ||
				int(b.first.X-a.first.X) != element || int(b.second.X-a.second.X) != element {
				break
			}
		}
		stride := int(sites[loads[0]].second.X - sites[loads[0]].first.X)
		for count > 1 && (!slices.Contains([]int{4, 8, 16}, count*element) || stride%(count*element) != 0) {
			count--
		}
		if run := slices.Sorted(slices.Values(loads[:count])); count > 1 && !s.isStoredBetween(run[0], run[count-1]) {
			runs = append(runs, run)
		}
		loads = loads[count:]
	}
	return runs
}

// isStoredBetween reports whether the buffer of two loads may change between them.
func (s *Subject) isStoredBetween(first, last int) bool {
	for i := first + 1; i < last; i++ {
		if in := s.inst(i); in.Op.Has(isa.Barrier) || in.Op.Has(isa.Store|isa.Atomic) && in.Space().IsVectorMemory() && s.mayAlias(first, i) {
			return true
		}
	}
	return false
}

// join makes the first load of a run do the work of all.
func (d *draft) join(run []int) {
	s := d.s
	element := s.laneBytes(s.inst(run[0]))
	wide := s.widened(run[0], element*len(run))
	found := s.Facts.Access(run[0])
	wide.alter = func(a *timing.Access) {
		if a.Mix = nil; found != nil && found.Known() {
			addresses := *found.Lanes
			for lane := range addresses { // the offset of the first in the code need not be the lowest
				addresses[lane] -= found.Lanes[0]
			}
			a.Pattern = s.Timer.Model().Pattern(&wide.Inst, &model.Lanes{Active: found.Active, Address: (*[isa.Lanes]uint64)(&addresses)})
		}
		if a.Traffic != nil {
			a.Traffic = s.joinedTraffic(&wide.Inst, a, run)
		}
	}
	for _, index := range run[1:] {
		d.drop(index)
	}
	pieces := []piece{wide}
	if element < 4 { // each is then cut out of a dword
		pieces = append(pieces, s.plainVALU(len(run))...)
	}
	d.replace(run[0], pieces...)
}

// joinedTraffic gives a wide load the bytes that its parts moved, but for lines that they moved again.
func (s *Subject) joinedTraffic(in *isa.Inst, wide *timing.Access, run []int) *model.Traffic {
	sum := timing.Access{Access: model.Access{Traffic: &model.Traffic{IdleUnits: wide.Traffic.IdleUnits}, Pattern: wide.Pattern}}
	for _, index := range run {
		if t := s.Function.Listing().AccessAt(index).Traffic; t != nil {
			sum.Traffic.L2Bytes += t.L2Bytes
			sum.Traffic.LastLevelBytes += t.LastLevelBytes
			sum.Traffic.DRAMReadBytes += t.DRAMReadBytes
		}
	}
	return s.limited(in, &sum)
}

// vectorised gives each lane four elements, in a kernel that only maps small ones to others.
func (s *Subject) vectorised() (proposal, bool) {
	if !s.isWhole() || s.Kernel.Stage != kernel.Compute || len(s.Kernel.Loops) > 0 || s.sharesWork() || !s.mayGain(model.VMEM) {
		return proposal{}, false
	}
	var at, stores []int
	smallest := 4
	for a := range s.accesses() {
		in := s.inst(a.Index)
		if p := a.Pattern; !s.isPlainAccess(a.Index) || !p.Known || p.Scattered || p.Elements != isa.Lanes || s.laneBytes(in) > 4 {
			return proposal{}, false
		}
		if at, smallest = append(at, a.Index), min(smallest, s.laneBytes(in)); in.Op.Has(isa.Store) {
			stores = append(stores, a.Index)
		}
	}
	if len(stores) == 0 || !s.areAligned(at) {
		return proposal{}, false
	}
	d, g := s.newDraft(), s.dataFlow()
	var data []int
	for _, store := range stores {
		data = append(data, g.producers(store, s.inst(store).Memory().Data[0])...)
	}
	isVALU := func(i int) bool { return s.inst(i).Enc.IsVALU() }
	varying := g.ahead(at, isVALU)
	maps.Copy(varying, g.behind(data, isVALU))
	for index := range varying {
		d.replace(index, slices.Repeat(d.at(index), vectorLength)...)
	}
	for _, index := range at {
		element := s.laneBytes(s.inst(index))
		wide := s.widened(index, vectorLength*element)
		wide.alter = func(a *timing.Access) {
			a.Pattern, a.Mix, a.Traffic = s.consecutive(&wide.Inst, isa.Lanes), nil, scaled(a.Traffic, vectorLength)
		}
		var packing []piece
		if element < 4 {
			packing = s.plainVALU(vectorLength)
		}
		d.replace(index, append(packing, wide)...)
	}
	item := s.say(workItem)
	p := d.propose(at, fmt.Sprintf("The accesses on %s move only %s for each %s. Give each %s four elements, in %s, and launch a quarter as many",
		s.place(at), map[int]string{1: "a byte", 2: "2 bytes", 4: "4 bytes"}[smallest], item, item,
		s.say(phrase{assembly: "one access", anySource: "a type such as " + s.vectorType(smallest, vectorLength)})))
	p.work = vectorLength
	return p, true
}

// areAligned reports whether a group's accesses start at whole vectors, as those of a stencil do not.
func (s *Subject) areAligned(accesses []int) bool {
	starts := map[uint32]int32{}
	for _, index := range accesses {
		found, ok := s.siteOf(index)
		if start, seen := starts[found.Buffer]; !ok || !found.isEvaluated() || seen && start != found.first.X {
			return false
		}
		starts[found.Buffer] = found.first.X
	}
	return true
}

// vectorType names a type that holds so many elements of a size.
func (s *Subject) vectorType(element, count int) string {
	bytes := element * count
	if element >= 4 {
		element, count = 4, bytes/4
	}
	dwords := fmt.Sprint(bytes / 4)
	switch {
	case element < 4 && (s.Language == OpenCL || s.Language == HIP):
		return map[int]string{1: "uchar", 2: "ushort"}[element] + fmt.Sprint(count)
	case bytes == 4:
		return "uint"
	case s.Language == GLSL:
		return map[bool]string{true: "vec", false: "uvec"}[element == 4] + dwords
	}
	return map[bool]string{true: "float", false: "uint"}[element == 4] + dwords
}
