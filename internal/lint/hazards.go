package lint

// Some pairs of instructions need others between them, because the hardware does
// not check. Each rule starts from the second of a pair, which is the rarer, and
// looks back a few instructions along every path for the first.

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// The hardware register that holds the modes, and its bit that skips vector instructions.
const (
	modeRegister = 1
	vskipBit     = 28
)

// A cause is a kind of instruction that starts a hazard.
type cause uint8

const (
	valuWrite   cause = iota // of the rule's registers, as their latest writer
	saluWrite                // likewise
	interpWrite              // likewise
	setsHWReg                // the one that the second instruction names
	setvskip
	setsVskipBit
)

// A rule is what one instruction needs of those before it.
type rule struct {
	cause  cause
	states int
	first  isa.Reg
	regs   uint16 // bit n stands for register first+n
}

func onRegisters(c cause, states int, first isa.Reg, count uint8) rule {
	return rule{c, states, first, 1<<count - 1}
}

// A hazard is a pair of instructions that are too close.
type hazard struct {
	first, second int
	rule          rule
	reg           isa.Reg
	found         int // wait states between them
}

type hazardSearch struct {
	code    *flow.Code
	states  *machines.WaitStates
	worst   hazard
	waits   []int  // on the path being searched
	spacers []bool // by instruction: a wait that also serves as a wait state
	// setsVskip saves a search from every vector instruction in the usual kernel.
	setsVskip bool
}

// missingWaitStates reports hazards, and returns the waits that prevent others.
func (f *findings) missingWaitStates(code *flow.Code, states *machines.WaitStates) []bool {
	k := f.kernel
	s := &hazardSearch{code: code, states: states, spacers: make([]bool, len(k.Code))}
	for i := range k.Code {
		s.setsVskip = s.setsVskip || k.Code[i].Enc == isa.SOPK && writesVskip(&k.Code[i].Inst)
	}
	var hazards []hazard
	var rules []rule
	for b := range k.Blocks {
		for i := k.Blocks[b].First; i < k.Blocks[b].End && k.Blocks[b].Order != kernel.None; i++ {
			s.worst = hazard{first: kernel.None, second: i}
			rules = s.rulesOf(rules[:0], &k.Code[i].Inst)
			for _, r := range rules {
				if r.states > 0 {
					s.search(r, b, i, 0)
				}
			}
			if s.worst.first != kernel.None {
				hazards = append(hazards, s.worst)
			}
		}
	}
	f.addEach(MissingWaitStates, len(hazards), func(i int) int { return hazards[i].second }, func(i int) {
		const longestNop = 8
		h := hazards[i]
		what, lacking := "a hardware register", h.rule.states-h.found
		if h.rule.cause <= interpWrite {
			what = h.reg.String()
		}
		more := ""
		if lacking > longestNop {
			more = ", and more to make up the rest,"
		}
		f.add(kernel.SeverityWarning, MissingWaitStates, h.second, "%s needs %s after %s writes %s, and has %d; put s_nop %d%s before this line",
			k.Code[h.second].Op, count(h.rule.states, "wait state"), f.name(h.first), what, h.found, min(lacking, longestNop)-1, more)
	})
	return s.spacers
}

// rulesOf appends the rules that an instruction is the second of.
func (s *hazardSearch) rulesOf(rules []rule, in *isa.Inst) []rule {
	w := s.states
	operand := func(c cause, states int, o *isa.Operand) {
		if o.Kind == isa.Register && o.Reg.IsVGPR() == (c == interpWrite) {
			rules = append(rules, onRegisters(c, states, o.Reg, o.Count))
		}
	}
	switch {
	case in.Enc.IsVALU():
		if in.Op.Has(isa.ReadsVCC) {
			rules = append(rules, onRegisters(valuWrite, w.VALUToDivFmas, isa.VCCLo, 2))
		}
		if in.Op.Has(isa.LaneSelect) {
			operand(valuWrite, w.VALUToLaneSelect, &in.Src[1])
		}
		if in.Op.Has(isa.CrossLane) {
			operand(interpWrite, w.InterpToReadlane, &in.Src[0])
		}
		for _, src := range &in.Src {
			if src.Kind == isa.Register && src.Reg == isa.VCCZ {
				rules = append(rules, onRegisters(valuWrite, w.VALUToZeroFlag, isa.VCCLo, 2))
			} else if src.Kind == isa.Register && src.Reg == isa.ExecZ {
				rules = append(rules, onRegisters(valuWrite, w.VALUToZeroFlag, isa.ExecLo, 2))
			}
		}
	case in.Enc == isa.SMRD:
		operand(valuWrite, w.VALUToSMRD, &in.Src[0])
		operand(valuWrite, w.VALUToSMRD, &in.Src[1])
		if in.Op.Has(isa.ScalarBuffer) {
			operand(saluWrite, w.SALUToBufferLoad, &in.Src[0])
		}
	case in.Enc.IsVectorMemory():
		operand(valuWrite, w.VALUToVMEM, &in.Src[2])
		operand(valuWrite, w.VALUToVMEM, &in.Src[3])
	case in.Op.Has(isa.GetsHWReg):
		rules = append(rules, rule{cause: setsHWReg, states: w.SetregToGetreg})
		if id, _, _ := in.HWReg(); id == modeRegister {
			rules = append(rules, rule{cause: setvskip, states: w.SetvskipToGetreg})
		}
	case in.Op.Has(isa.SetsHWReg):
		rules = append(rules, rule{cause: setsHWReg, states: w.SetregToSetreg})
	case in.Enc == isa.SOPP && in.Op.Has(isa.ReadsVCC):
		// VCC is the top two of the SGPRs that a wave is given.
		if n := s.code.Kernel.Declared.AllocatedSGPRs; n >= 2 && n <= isa.NumSGPRs {
			rules = append(rules, onRegisters(saluWrite, w.VCCAliasToBranch, isa.Reg(n-2), 2))
		}
	case in.Op.Class() == isa.ClassMessage || in.Has(isa.GDS):
		rules = append(rules, onRegisters(saluWrite, w.M0ToMessage, isa.M0, 1))
	}
	if s.setsVskip && in.Enc >= isa.VOP1 {
		rules = append(rules, rule{cause: setsVskipBit, states: w.VskipToVector})
	}
	return rules
}

// search looks back from the point before Code[end] in block b, where found wait
// states are known. Waits are kept apart, to learn which ones cannot be spared.
// The rule's states bound the recursion.
func (s *hazardSearch) search(r rule, b, end, found int) {
	k := s.code.Kernel
	defer func(n int) { s.waits = s.waits[:n] }(len(s.waits))
	for i := end - 1; i >= k.Blocks[b].First; i-- {
		in := &k.Code[i].Inst
		if in.Op.Has(isa.Wait) {
			if s.waits = append(s.waits, i); len(s.waits) >= 2*r.states {
				s.keepWaits()
				return
			}
			continue
		}
		if reg, starts := s.starts(&r, i); starts {
			s.keepWaits()
			all := found + len(s.waits)
			if r.states-all > s.worst.rule.states-s.worst.found {
				s.worst = hazard{i, s.worst.second, r, reg, all}
			}
			return
		}
		found++
		if in.Op.Has(isa.Nop) {
			found += int(in.Imm & 7)
		}
		if found >= r.states || r.cause <= interpWrite && r.regs == 0 || in.Op.Has(isa.Call) {
			return
		}
	}
	for _, pred := range k.Blocks[b].Preds {
		s.search(r, pred, k.Blocks[pred].End, found)
	}
}

func (s *hazardSearch) keepWaits() {
	for _, i := range s.waits {
		s.spacers[i] = true
	}
}

// starts reports whether instruction i is the first of a rule's pair. If it is
// not, the registers that it writes leave the rule.
func (s *hazardSearch) starts(r *rule, i int) (isa.Reg, bool) {
	code := s.code.Kernel.Code
	in := &code[i].Inst
	switch r.cause {
	case setsHWReg:
		set, _, _ := in.HWReg()
		used, _, _ := code[s.worst.second].HWReg()
		return 0, in.Op.Has(isa.SetsHWReg) && set == used
	case setvskip:
		return 0, in.Op.Has(isa.SetsVSkip)
	case setsVskipBit:
		return 0, writesVskip(in)
	}
	isCause := r.cause == valuWrite && in.Enc.IsVALU() || r.cause == saluWrite && in.Enc.IsSALU() || r.cause == interpWrite && in.Enc == isa.VINTRP
	for _, t := range s.code.Touches(i) {
		bit := uint16(1) << (t.Reg() - r.first)
		if role := t.Role(); role.Writes() && role.Certain() && r.regs&bit != 0 {
			if isCause {
				return t.Reg(), true
			}
			r.regs &^= bit
		}
	}
	return 0, false
}

func writesVskip(in *isa.Inst) bool {
	id, first, bits := in.HWReg()
	return in.Op.Has(isa.SetsHWReg) && id == modeRegister && first <= vskipBit && vskipBit < first+bits
}
