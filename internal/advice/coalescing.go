package advice

// An access whose lanes lie a fixed stride apart touches a cache line for each lane, and
// uses little of it. With the array stored the other way round, the lanes are side by side.
// The cache model's traffic then holds as a limit: no level moves more than it does now, nor
// more than the access asks for.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// coalescing proposes a layout in which neighbouring lanes touch neighbouring elements.
type coalescing struct{}

func (coalescing) name() string { return "coalescing" }

// A strided access is one with the bytes that it moves in vain, in a pass.
type strided struct {
	index       int
	stride      int64 // 0 if an argument decides
	runs, waste float64
}

func (coalescing) propose(_ context.Context, s *Subject) (offer, error) {
	var found []strided
	for a, runs := range s.accesses() {
		if !a.Pattern.Scattered || !s.isPlainAccess(a.Index) {
			continue
		}
		asked, moved := s.Timer.Model().Bytes(s.inst(a.Index), a.Access)
		if stride, ok := s.strideOf(a.Index); ok && moved >= 2*asked && a.Pattern.Elements > isa.Lanes/4 {
			found = append(found, strided{a.Index, stride, runs, runs * float64(moved-asked)})
		}
	}
	if found = s.withoutWholeVectors(found); len(found) == 0 {
		return offer{}, nil
	}
	// Structures and rows have different cures.
	var o offer
	for _, ofStructs := range [...]bool{true, false} {
		alike := slices.DeleteFunc(slices.Clone(found), func(a strided) bool { return s.isField(a) != ofStructs })
		if len(alike) == 0 {
			continue
		}
		if p, ok := s.coalesced(alike); ok {
			o.proposals = append(o.proposals, p)
		}
	}
	return o, nil
}

// isField reports whether an access is to one field of a small structure, and not along a row.
func (s *Subject) isField(a strided) bool {
	at, _ := s.siteOf(a.index)
	walks := at.Steps[0].X != 0 && int64(max(at.Steps[0].X, -at.Steps[0].X)) < a.stride
	return a.stride > 0 && a.stride <= 2*int64(s.Machine.Cache.LineBytes) && !walks
}

func (s *Subject) coalesced(found []strided) (proposal, bool) {
	worst := slices.MaxFunc(found, func(a, b strided) int { return cmp.Compare(a.waste, b.waste) })
	// An array's layout changes for all its accesses at once, so the others must not lose by it.
	target, _ := s.siteOf(worst.index)
	isOfTarget := func(index int) bool {
		other, ok := s.siteOf(index)
		return ok && other.Buffer == target.Buffer
	}
	const minor = 0.1 // of the worst access's waste
	found = slices.DeleteFunc(found, func(a strided) bool { return a.waste < minor*worst.waste && !isOfTarget(a.index) })
	keepsLayout := s.onlyCopies(worst.index) || s.Whole.Measure.Work.Pressure.Busy(model.Matrix) > 0 // MFMAs fix which lane holds what
	for a := range s.accesses() {
		keepsLayout = keepsLayout || a.Pattern.Known && !a.Pattern.Scattered && a.Pattern.Elements > 1 && s.isPlainAccess(a.Index) && isOfTarget(a.Index)
	}
	// A tile helps only if the group uses the rest of each line, in later trips or in its other rows.
	ofTarget := len(slices.DeleteFunc(slices.Clone(found), func(a strided) bool { return !isOfTarget(a.index) }))
	if keepsLayout && !s.isField(worst) && target.Steps[0].X == 0 && ofTarget < vectorLength && s.shape()[1] == 1 {
		return proposal{}, false
	}
	d, pooled := s.newDraft(), s.pooledTraffic(found)
	var at []int
	for _, a := range found {
		access := s.same(a.index)
		access.alter = func(access *timing.Access) { s.coalesce(s.inst(a.index), access, pooled[a.index]) }
		d.replace(a.index, access)
		at = append(at, a.index)
	}
	p := d.propose(at, s.coalescingMessage(at, worst, keepsLayout))
	p.ofMemory, p.least = true, worthRestructuring
	return p, true
}

// onlyCopies reports whether an access is one end of a copy whose other end is in order. The
// kernel is then what changes the layout, and cannot ask for another.
func (s *Subject) onlyCopies(index int) bool {
	g, in := s.dataFlow(), s.inst(index)
	others := g.users[index]
	if in.Op.Has(isa.Store) {
		others = g.producers(index, in.Memory().Data[0])
	}
	return len(others) > 0 && !slices.ContainsFunc(others, func(i int) bool {
		a := s.Function.Listing().AccessAt(i)
		return a == nil || !s.isPlainAccess(i) || !a.Pattern.Known || a.Pattern.Scattered || a.Pattern.Elements <= 1
	})
}

// strideOf gives the distance between most neighbouring lanes of an access, if they have one.
func (s *Subject) strideOf(index int) (stride int64, ok bool) {
	found := s.Facts.Access(index)
	if found == nil || !found.Known() || found.Assumed&(lanes.AssumedBits|lanes.AssumedStride) != 0 {
		return 0, false
	}
	counts, pairs := map[int64]int{}, 0
	for lane := 1; lane < isa.Lanes; lane++ {
		if found.Active>>(lane-1)&3 == 3 {
			distance := int64(int32(found.Lanes[lane] - found.Lanes[lane-1]))
			if counts[distance], pairs = counts[distance]+1, pairs+1; counts[distance] > counts[stride] {
				stride = distance
			}
		}
	}
	ok = 4*counts[stride] >= 3*pairs && max(stride, -stride) > int64(s.laneBytes(s.inst(index)))
	if found.Assumed&lanes.AssumedPitch != 0 && max(stride, -stride) > int64(s.Machine.Cache.LineBytes) {
		return 0, ok
	}
	return max(stride, -stride), ok
}

// withoutWholeVectors leaves out the loads that one wide load of each lane would make contiguous.
func (s *Subject) withoutWholeVectors(found []strided) []strided {
	strides := map[int]int64{}
	for _, a := range found {
		if a.stride > 0 && a.stride <= widestAccess {
			strides[a.index] = a.stride
		}
	}
	if len(strides) < 2 {
		return found
	}
	for _, run := range s.joinableLoads() {
		if strides[run[0]] == int64(len(run)*s.laneBytes(s.inst(run[0]))) {
			found = slices.DeleteFunc(found, func(a strided) bool { return slices.Contains(run, a.index) })
		}
	}
	return found
}

// pooledTraffic shares what the loads, or the stores, of each array move evenly among them: the
// first to touch a line now fetches it for the others, which will then have lines of their own.
func (s *Subject) pooledTraffic(found []strided) map[int]*model.Traffic {
	type array struct {
		buffer uint32
		stores bool
	}
	sums, runs, pooled := map[array]*model.Traffic{}, map[array]float64{}, map[int]*model.Traffic{}
	for _, a := range found {
		at, _ := s.siteOf(a.index)
		key, t := array{at.Buffer, s.inst(a.index).Op.Has(isa.Store)}, s.Function.Listing().AccessAt(a.index).Traffic
		if t == nil {
			continue
		}
		if sums[key] == nil {
			sums[key] = &model.Traffic{IdleUnits: t.IdleUnits}
		}
		sum, share := sums[key], a.runs/(runs[key]+a.runs)
		sum.L2Bytes += share * (t.L2Bytes - sum.L2Bytes)
		sum.LastLevelBytes += share * (t.LastLevelBytes - sum.LastLevelBytes)
		sum.DRAMReadBytes += share * (t.DRAMReadBytes - sum.DRAMReadBytes)
		sum.DRAMWriteBytes += share * (t.DRAMWriteBytes - sum.DRAMWriteBytes)
		pooled[a.index], runs[key] = sum, runs[key]+a.runs
	}
	return pooled
}

func (s *Subject) coalesce(in *isa.Inst, a *timing.Access, pooled *model.Traffic) {
	a.Pattern, a.Mix = s.consecutive(in, a.Pattern.Active), nil
	if a.Traffic = pooled; pooled != nil {
		a.Traffic = s.limited(in, a)
	}
}

// limited gives an access's traffic, with no more bytes at any level than its lines hold.
func (s *Subject) limited(in *isa.Inst, a *timing.Access) *model.Traffic {
	_, moved := s.Timer.Model().Bytes(in, a.Access)
	was, bytes := a.Traffic, float64(max(moved, 1))
	t := &model.Traffic{
		Lines: float64(a.Pattern.Lines), L2Bytes: min(was.L2Bytes, bytes), LastLevelBytes: min(was.LastLevelBytes, bytes),
		DRAMReadBytes: min(was.DRAMReadBytes, bytes), DRAMWriteBytes: min(was.DRAMWriteBytes, bytes), IdleUnits: was.IdleUnits,
	}
	t.DRAM = max(t.DRAMReadBytes, t.DRAMWriteBytes) / bytes
	t.LastLevel = max(t.LastLevelBytes/bytes-t.DRAM, 0)
	t.L2 = max(t.L2Bytes/bytes-t.DRAM-t.LastLevel, 0)
	return t
}

func (s *Subject) coalescingMessage(at []int, worst strided, keepsLayout bool) string {
	item, element := s.say(workItem), int64(s.laneBytes(s.inst(worst.index)))
	what := "accesses on %s are"
	if len(at) == 1 {
		what = map[bool]string{false: "load on %s is", true: "store on %s is"}[s.inst(worst.index).Op.Has(isa.Store)]
	}
	apart, row := "a row apart, if rows are long (--arg gives their length)", "n"
	if worst.stride > 0 {
		apart, row = fmt.Sprintf("%d bytes apart", worst.stride), fmt.Sprint(worst.stride/element)
	}
	cure := fmt.Sprintf("Store the array transposed, so that %s i touches `a[k * count + i]` in place of `a[i * %s + k]`", item, row)
	switch found, _ := s.siteOf(worst.index); {
	case s.isField(worst) && !keepsLayout:
		cure = "Give each field an array of its own: `x[i]` in place of `a[i].x`"
	case keepsLayout:
		cure = fmt.Sprintf("The kernel needs both orders, so pass the data through a tile in %s memory, with neighbouring %ss on neighbouring elements", s.say(ldsMemory), item)
	case found.Depends&lanes.OnGroupY != 0:
		cure = "Let the x id run along the rows and the y id across them, or store the array transposed"
	case s.Language == Assembly:
		cure = fmt.Sprintf("Store the array transposed, so that the lanes' addresses are %d bytes apart", element)
	}
	return fmt.Sprintf("The "+what+" uncoalesced: neighbouring %ss are %s. %s", s.place(at), item, apart, cure)
}
