package lint

// A fill is a load into LDS. It names no register, so only addresses say whether a
// read of LDS has to wait for it, and kernels read one buffer while the next is
// being filled. Where both addresses are known they decide. Elsewhere a read is
// reported only if it can hardly be of anything else:
//
//   - nothing else can be in LDS yet, or
//   - the fill is never waited for before a read: in the whole kernel, or in a loop that holds both.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func isFill(in *isa.Inst) bool { return in.Has(isa.ToLDS) && in.Op.Has(isa.Load) }

func readsLDS(in *isa.Inst) bool {
	return in.Space() == isa.SpaceLDS && in.Op.Has(isa.Load|isa.Atomic)
}

func mayWriteLDS(in *isa.Inst) bool {
	space := in.Space()
	return (space == isa.SpaceLDS || space == isa.SpaceFlat) && in.Op.Has(isa.Store|isa.Atomic) || in.Op.Has(isa.Call)
}

// An earlyRead is a read of LDS that a fill may not have reached yet.
type earlyRead struct {
	index int
	fill  flow.Pending
}

type fillSearch struct {
	kernel *kernel.Kernel
	facts  *lanes.Facts
	m0     map[int]uint32 // at the fills where it is known
	// endedBy has, for each fill, the waits that prove it done and can lead to a read.
	endedBy  map[int32][]int
	endsFill map[int]bool // by wait
}

// findEarlyReads returns the first such read for each fill. The facts may be nil.
func findEarlyReads(k *kernel.Kernel, waits *flow.Waits, facts *lanes.Facts) (found []earlyRead) {
	if !slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return isFill(&in.Inst) }) {
		return nil
	}
	s := &fillSearch{kernel: k, facts: facts, m0: flow.ConstantM0(k, isFill), endedBy: map[int32][]int{}, endsFill: map[int]bool{}}
	s.findWaits(waits)
	reads, isFirstData := s.findReads()
	reported := map[int32]bool{}
	for n, inFlight := range waits.InFlight(reads...) {
		latest := flow.Pending{Op: kernel.None}
		for _, p := range inFlight {
			if !isFill(&k.Code[p.Op].Inst) || p.Queue != isa.QueueVectorMemory || reported[p.Op] {
				continue
			}
			if overlaps, known := s.overlaps(int(p.Op), reads[n]); overlaps || !known && (isFirstData[n] || s.isNeverAwaited(p.Op, reads[n])) {
				if reported[p.Op] = true; latest.Op == kernel.None || p.Age < latest.Age {
					latest = p
				}
			}
		}
		if latest.Op != kernel.None {
			found = append(found, earlyRead{reads[n], latest})
		}
	}
	return found
}

func (s *fillSearch) findWaits(waits *flow.Waits) {
	k, leadsToRead := s.kernel, leadsTo(s.kernel, func(in *isa.Inst) bool {
		return readsLDS(in) || in.Op.Has(isa.Barrier|isa.Call|isa.IndirectJump) // others may read after these
	})
	for _, wait := range waits.List {
		for _, p := range wait.Covered {
			if p.Age == flow.NotProved || !isFill(&k.Code[p.Op].Inst) {
				continue
			}
			if s.endsFill[wait.Index] = true; leadsToRead[wait.Index] {
				s.endedBy[p.Op] = append(s.endedBy[p.Op], wait.Index)
			}
		}
	}
}

// leadsTo marks the instructions from which some path reaches one that passes a test.
func leadsTo(k *kernel.Kernel, test func(*isa.Inst) bool) []bool {
	leads := make([]bool, len(k.Code))
	var stack []int
	for i := range k.Code {
		if test(&k.Code[i].Inst) {
			stack = append(stack, i)
		}
	}
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		block := &k.Blocks[k.BlockAt(i)]
		for ; i >= block.First && !leads[i]; i-- {
			leads[i] = true
		}
		if i < block.First {
			for _, pred := range block.Preds {
				stack = append(stack, k.Blocks[pred].End-1)
			}
		}
	}
	return leads
}

// findReads lists the reachable reads, and says of each whether some path brings it
// a fill before any wait for one, while none brings it a write.
func (s *fillSearch) findReads() (reads []int, isFirstData []bool) {
	type contents struct{ mayBeEmpty, mayBeFilling, mayBeWritten bool }
	k := s.kernel
	step := func(i int, c contents) contents {
		switch in := &k.Code[i].Inst; {
		case s.endsFill[i]:
			c.mayBeEmpty, c.mayBeFilling = false, false
		case isFill(in):
			c.mayBeFilling = c.mayBeEmpty
		case mayWriteLDS(in):
			c.mayBeWritten = true
		}
		return c
	}
	join := func(a, b contents) contents {
		return contents{a.mayBeEmpty || b.mayBeEmpty, a.mayBeFilling || b.mayBeFilling, a.mayBeWritten || b.mayBeWritten}
	}
	flow.Forward(k, contents{mayBeEmpty: k.Stage == kernel.Compute}, step, join, func(i int, c, _ contents) {
		if readsLDS(&k.Code[i].Inst) {
			reads, isFirstData = append(reads, i), append(isFirstData, c.mayBeFilling && !c.mayBeWritten)
		}
	})
	return reads, isFirstData
}

func (s *fillSearch) isNeverAwaited(fill int32, read int) bool {
	k := s.kernel
	loopOf := func(i int) int { return k.Blocks[k.BlockAt(i)].Loop }
	outermost := func(i int) int {
		loop := loopOf(i)
		for loop != kernel.None && k.Loops[loop].Parent != kernel.None {
			loop = k.Loops[loop].Parent
		}
		return loop
	}
	loop := outermost(int(fill))
	if loop == kernel.None || loop != outermost(read) {
		return len(s.endedBy[fill]) == 0
	}
	return !slices.ContainsFunc(s.endedBy[fill], func(wait int) bool { return outermost(wait) == loop })
}

// overlaps reports whether a read touches what a fill writes, if their addresses are known.
func (s *fillSearch) overlaps(fill, read int) (overlaps, known bool) {
	m0, known := s.m0[fill]
	if !known || s.facts == nil {
		return false, false
	}
	addresses := s.facts.Access(read)
	if addresses == nil || !addresses.Known() || addresses.Align != lanes.Exact || addresses.Assumed&lanes.AssumedTrips != 0 {
		return false, false
	}
	filling := ^uint64(0)
	if access := s.facts.Access(fill); access != nil && access.Known() && access.Mix == nil {
		filling = access.Active
	}
	in, load := &s.kernel.Code[read].Inst, s.kernel.Code[fill].Memory()
	first, stride, bytes := int64(m0)+int64(load.Offset), int64(load.LDSStride), int64(in.Op.ElementBytes())
	offsets := []int32{in.Memory().Offset}
	if in.Op.Has(isa.TwoAddress) {
		offsets = append(offsets, in.Memory().SecondOffset)
	} else if in.Dst.Count > 1 {
		bytes = 4 * int64(in.Dst.Count)
	}
	for _, v := range append([]lanes.Variant{{Lanes: addresses.Lanes, Active: addresses.Active}}, addresses.Mix...) {
		for lane := 0; lane < isa.Lanes && v.Lanes != nil; lane++ {
			for _, offset := range offsets {
				from := int64(v.Lanes[lane]) + int64(offset) - first
				for at := max(from, 0); v.Active>>lane&1 != 0 && at < min(from+bytes, stride*isa.Lanes); at += stride - at%stride {
					if filling>>(at/stride)&1 != 0 {
						return true, true
					}
				}
			}
		}
	}
	return false, true
}

func (f *findings) earlyReads(reads []earlyRead) {
	largest := largestCounts(f.kernel.Arch)
	f.addEach(diag.MissingWaitcnt, len(reads), func(i int) int { return reads[i].index }, func(i int) {
		fill := reads[i].fill
		f.add(kernel.SeverityWarning, diag.MissingWaitcnt, reads[i].index, "LDS is read while %s may still be filling it; put s_waitcnt vmcnt(%d) before this line",
			f.name(int(fill.Op)), largest.proving(fill))
	})
}
