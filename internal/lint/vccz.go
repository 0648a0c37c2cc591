package lint

// VCCZ, the flag that says whether VCC is zero, is a bit of its own, and on some
// chips it goes wrong in two ways. A write of half of VCC does not update it, and
// any scalar load may corrupt it as it ends. A write of all of VCC repairs it,
// once no scalar load is in flight:
//
//	s_load_dword s8, s[0:1], 0   threatened
//	v_cmp_gt_u32 vcc, 4, v0      threatened still: the load may end later
//	s_waitcnt lgkmcnt(0)         stale
//	s_mov_b64 vcc, vcc           sound

import (
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A vcczRisk is how far VCCZ can be trusted. Where paths meet, the higher holds.
type vcczRisk uint8

const (
	sound      vcczRisk = iota
	stale               // it may be wrong
	threatened          // that, and a scalar load may be in flight
)

type vcczState struct {
	risk  vcczRisk
	cause int // a scalar load, a write of half of VCC, or a call
}

func worseVCCZ(old, arriving vcczState) vcczState {
	if arriving.risk > old.risk {
		return arriving
	}
	return old
}

// A staleRead is a read of VCCZ that may be wrong, or a call that leads to one.
type staleRead struct {
	index int
	vcczState
}

// A vcczOutcome is what a function does with VCCZ, given the risk at its entry.
type vcczOutcome struct {
	reads    []staleRead
	returned vcczRisk
}

type vcczEntry struct {
	function *kernel.Kernel
	risk     vcczRisk
}

type vcczSearch struct {
	faults    *machines.Counters
	outcomes  map[vcczEntry]*vcczOutcome
	allowance int // the callees' instructions that may still be read
}

// conventional stands for a function that is missing, recursive or past the
// allowance. It waits for its loads, and is free to leave anything in VCC.
var conventional = vcczOutcome{returned: stale}

func findStaleReads(k *kernel.Kernel, faults *machines.Counters) []staleRead {
	reads := len(k.Calls) > 0
	for i := 0; i < len(k.Code) && !reads; i++ {
		reads = readsVCCZ(&k.Code[i].Inst)
	}
	if !reads || !faults.ScalarLoadCorruptsVCCZ && !faults.HalfWriteLeavesVCCZ {
		return nil
	}
	s := &vcczSearch{faults: faults, outcomes: map[vcczEntry]*vcczOutcome{}, allowance: calleeAllowance + len(k.Code)}
	return s.outcome(k, sound).reads
}

func (s *vcczSearch) outcome(k *kernel.Kernel, risk vcczRisk) *vcczOutcome {
	entry := vcczEntry{k, risk}
	if known := s.outcomes[entry]; known != nil {
		return known
	}
	if k == nil || len(k.Code) > s.allowance {
		return &conventional
	}
	s.allowance -= len(k.Code)
	s.outcomes[entry] = &conventional
	o := new(vcczOutcome)
	step := func(i int, before vcczState) vcczState { return s.step(k, i, before) }
	flow.Forward(k, vcczState{risk, kernel.None}, step, worseVCCZ, func(i int, before, after vcczState) {
		in := &k.Code[i].Inst
		if before.risk != sound && (readsVCCZ(in) || s.spoilsCallee(k, i, before.risk)) {
			o.reads = append(o.reads, staleRead{i, before})
		}
		if in.Op.Has(isa.IndirectJump) {
			o.returned = max(o.returned, after.risk)
		}
	})
	s.outcomes[entry] = o
	return o
}

// spoilsCallee reports whether a call makes a read stale that the callee alone would not.
func (s *vcczSearch) spoilsCallee(k *kernel.Kernel, i int, risk vcczRisk) bool {
	callee, _ := calleeAt(k, i)
	if callee == nil {
		return false
	}
	alone := s.outcome(callee, sound)
	return alone != &conventional && len(s.outcome(callee, risk).reads) > len(alone.reads)
}

func (s *vcczSearch) step(k *kernel.Kernel, i int, state vcczState) vcczState {
	in := &k.Code[i].Inst
	if callee, calls := calleeAt(k, i); calls {
		risk := s.outcome(callee, state.risk).returned
		if risk > state.risk || risk == s.outcome(callee, sound).returned {
			return vcczState{risk, i}
		}
		return vcczState{risk, state.cause}
	}
	switch halves := halvesOfVCCWritten(in); {
	case isScalarMemory(in) && s.faults.ScalarLoadCorruptsVCCZ:
		return vcczState{threatened, i}
	case state.risk == threatened:
		if in.Waits().LGKM == 0 {
			state.risk = stale
		}
	case halves == 1 && s.faults.HalfWriteLeavesVCCZ:
		return vcczState{stale, i}
	case halves > 0 && !in.Op.Has(isa.PartialWrite):
		return vcczState{sound, kernel.None}
	}
	return state
}

func halvesOfVCCWritten(in *isa.Inst) (halves int) {
	var written isa.Regs
	for _, o := range [...]*isa.Operand{&in.Dst, &in.SDst} {
		if o.Kind == isa.Register && !o.Reg.IsVector() {
			written.Add(o.Reg, int(o.Count))
		}
	}
	for _, half := range [...]isa.Reg{isa.VCCLo, isa.VCCHi} {
		if written.Has(half) {
			halves++
		}
	}
	return halves
}

// refreshesVCCZ reports whether in is sure to set VCCZ anew.
func refreshesVCCZ(in *isa.Inst) bool {
	return halvesOfVCCWritten(in) == 2 && !in.Op.Has(isa.PartialWrite) && !isScalarMemory(in)
}

func branchesOnVCC(in *isa.Inst) bool { return in.Op.Has(isa.Branch) && in.Op.Has(isa.ReadsVCC) }

func readsVCCZ(in *isa.Inst) bool { return branchesOnVCC(in) || hasSource(in, isa.VCCZ) }

func hasSource(in *isa.Inst, r isa.Reg) bool {
	return slices.ContainsFunc(in.Src[:], func(src isa.Operand) bool { return src.Kind == isa.Register && src.Reg == r })
}

// findVCCZRepairs marks the writes of VCC whose VCCZ may be read, here or in other
// code. No scalar load may be let past one.
func findVCCZRepairs(k *kernel.Kernel) []bool {
	repairs, entered := make([]bool, len(k.Code)), make([]bool, len(k.Blocks))
	var queue []int
	// back goes up block b from before Code[end] to the latest write.
	back := func(b, end int) {
		for i := end - 1; i >= k.Blocks[b].First; i-- {
			if in := &k.Code[i].Inst; refreshesVCCZ(in) {
				repairs[i] = true
				return
			} else if readsVCCZ(in) || in.Op.Has(isa.Call) {
				return // it has a search of its own
			}
		}
		for _, pred := range k.Blocks[b].Preds {
			if !entered[pred] {
				entered[pred], queue = true, append(queue, pred)
			}
		}
	}
	for b := range k.Blocks {
		block := &k.Blocks[b]
		for i := block.First; i < block.End; i++ {
			if in := &k.Code[i].Inst; readsVCCZ(in) || in.Op.Has(isa.Call) {
				back(b, i)
			}
		}
		if leavesForOtherCode(k, block) {
			back(b, block.End)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		back(queue[0], k.Blocks[queue[0]].End)
	}
	return repairs
}

func (f *findings) staleVCCZ(reads []staleRead) {
	k := f.kernel
	f.addEach(diag.StaleVCCZ, len(reads), func(i int) int { return reads[i].index }, func(i int) {
		r := reads[i]
		reader, cause := k.Code[r.index].Mnemonic(), &k.Code[r.cause].Inst
		if !readsVCCZ(&k.Code[r.index].Inst) {
			reader = "the function that this calls"
		}
		why := "may have corrupted it"
		switch {
		case cause.Op.Has(isa.Call):
			why = "calls code that may leave it so"
		case r.risk == threatened:
			why = "may be in flight, and can corrupt it"
		case !isScalarMemory(cause) || halvesOfVCCWritten(cause) == 1:
			why = "writes half of VCC, which does not update it"
		}
		cure := "s_mov_b64 vcc, vcc"
		if r.risk == threatened {
			cure = "s_waitcnt lgkmcnt(0) and then " + cure
		}
		f.add(kernel.SeverityWarning, diag.StaleVCCZ, r.index, "%s may see a wrong VCCZ: %s %s; put %s before this line", reader, f.name(r.cause), why, cure)
	})
}
