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
	"github.com/gcnca/gcnca/kernel"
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
	worst := slices.MaxFunc(found, func(a, b strided) int { return cmp.Compare(a.waste, b.waste) })
	// An array's layout changes for all its accesses at once, so the others must not lose by it.
	target, _ := s.siteOf(worst.index)
	isOfTarget := func(index int) bool {
		other, ok := s.siteOf(index)
		return ok && other.Buffer == target.Buffer
	}
	const minor = 0.1 // of the worst access's waste
	found = slices.DeleteFunc(found, func(a strided) bool { return a.waste < minor*worst.waste && !isOfTarget(a.index) })
	readsBothWays := false
	for a := range s.accesses() {
		readsBothWays = readsBothWays || a.Pattern.Known && !a.Pattern.Scattered && a.Pattern.Elements > 1 && s.isPlainAccess(a.Index) && isOfTarget(a.Index)
	}
	d := s.newDraft()
	var at []int
	pooled := s.pooledTraffic(found)
	for _, a := range found {
		access := s.same(a.index)
		access.alter = func(access *timing.Access) { s.coalesce(s.inst(a.index), access, pooled[a.index]) }
		d.replace(a.index, access)
		at = append(at, a.index)
	}
	p := d.propose(at, s.coalescingMessage(at, worst, readsBothWays))
	p.ofMemory, p.least = true, worthRestructuring
	return offerOf(p)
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

func (s *Subject) coalescingMessage(at []int, worst strided, readsBothWays bool) string {
	in, item := s.inst(worst.index), s.say(workItem)
	verb, apart, element := "load", "a row", int64(s.laneBytes(in))
	if in.Op.Has(isa.Store) {
		verb = "store"
	}
	row := "n"
	if worst.stride > 0 {
		apart, row = fmt.Sprintf("%d bytes", worst.stride), fmt.Sprint(worst.stride/element)
	}
	isStruct := worst.stride > 0 && worst.stride <= int64(s.Machine.Cache.LineBytes) && s.Kernel.Blocks[s.Kernel.BlockAt(worst.index)].Loop == kernel.None
	cure := fmt.Sprintf("Store the array transposed, so that %s i touches `a[k * count + i]` in place of `a[i * %s + k]`", item, row)
	switch {
	case readsBothWays:
		cure = fmt.Sprintf("The array is also touched along its rows, so pass it through a tile in %s memory, with neighbouring %ss on neighbouring elements", s.say(ldsMemory), item)
	case isStruct:
		cure = "Give each field an array of its own: `x[i]` in place of `a[i].x`"
	case s.Language == Assembly:
		cure = fmt.Sprintf("Store the array transposed, so that the lanes' addresses are %d bytes apart", element)
	}
	return fmt.Sprintf("The %s on %s is uncoalesced: neighbouring %ss are %s apart. %s", verb, s.place(at), item, apart, cure)
}
