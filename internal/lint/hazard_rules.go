package lint

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// A hazardRule names two instructions that need wait states between them, because
// the hardware does not check.
type hazardRule struct {
	first, second kind
	// registers gives the second instruction's operands of which the first is the
	// latest writer. It is nil where the first writes a hardware register.
	registers func(k *kernel.Kernel, second *isa.Inst) operands
	// related, if not nil, is a further condition on the pair.
	related func(first, second *isa.Inst) bool
	// states picks the rule's figure. Zero turns the rule off.
	states func(*machines.WaitStates) int
	// statesAfter, if not nil, gives what one first instruction needs. The rule's
	// figure is then the most that any does.
	statesAfter func(w *machines.WaitStates, first *isa.Inst) int
	// rareFirst skips the rule in a kernel with no first instruction, which saves a
	// search from each of many second ones.
	rareFirst bool
	// suspected says that the sources disagree on which chips have the hazard. Where
	// the rule is off it reports nothing, but no edit takes a wait from between the pair.
	suspected bool
}

// A kind is the instructions that have one of some traits and pass a test. Either
// may be left out. Traits are much the cheaper to check.
type kind struct {
	traits isa.Trait
	test   func(*isa.Inst) bool
}

func (k *kind) includes(in *isa.Inst) bool {
	return (k.traits == 0 || in.Op.Has(k.traits)) && (k.test == nil || k.test(in))
}

// operands are searched one by one. Those that name no register are skipped.
type operands [4]isa.Operand

// hazardRules serves every generation: a machine turns off those that it lacks.
// Of two that lack equally many states, the earlier is reported.
var hazardRules = []hazardRule{
	{
		first: kind{test: isVALU}, second: kind{traits: isa.ReadsVCC, test: isVALU}, registers: fixed(isa.VCCLo, 2),
		states: func(w *machines.WaitStates) int { return w.VALUToDivFmas },
	}, {
		first: kind{test: isVALU}, second: kind{traits: isa.LaneSelect}, registers: laneSelector,
		states: func(w *machines.WaitStates) int { return w.VALUToLaneSelect },
	}, {
		first: kind{test: isInterpolation}, second: kind{traits: isa.CrossLane, test: isVALU}, registers: laneSource,
		states: func(w *machines.WaitStates) int { return w.InterpToReadlane },
	}, {
		first: kind{test: isVALU}, second: kind{test: readsZeroFlag}, registers: zeroFlagMasks,
		states: func(w *machines.WaitStates) int { return w.VALUToZeroFlag },
	}, {
		first: kind{test: isVALU}, second: kind{test: isScalarMemory}, registers: scalarAddress,
		states: func(w *machines.WaitStates) int { return w.VALUToSMRD },
	}, {
		first: kind{test: isSALU}, second: kind{traits: isa.ScalarBuffer}, registers: descriptor,
		states: func(w *machines.WaitStates) int { return w.SALUToBufferLoad },
	}, {
		first: kind{test: isVALU}, second: kind{test: isVectorMemory}, registers: scalarAddress,
		states: func(w *machines.WaitStates) int { return w.VALUToVMEM }, suspected: true,
	}, {
		first: kind{traits: isa.SetsHWReg}, second: kind{traits: isa.GetsHWReg}, related: sameHWReg,
		states: func(w *machines.WaitStates) int { return w.SetregToGetreg },
	}, {
		first: kind{traits: isa.SetsVSkip}, second: kind{traits: isa.GetsHWReg, test: namesMode},
		states: func(w *machines.WaitStates) int { return w.SetvskipToGetreg },
	}, {
		first: kind{traits: isa.SetsHWReg}, second: kind{traits: isa.SetsHWReg}, related: sameHWReg,
		states: func(w *machines.WaitStates) int { return w.SetregToSetreg },
	}, {
		first: kind{test: isSALU}, second: kind{traits: isa.ReadsVCC, test: branchesOnVCC}, registers: vccByNumber,
		states: func(w *machines.WaitStates) int { return w.VCCAliasToBranch },
	}, {
		first: kind{test: isSALU}, second: kind{test: isMessageOrGDS}, registers: fixed(isa.M0, 1),
		states: func(w *machines.WaitStates) int { return w.M0ToMessage }, suspected: true,
	}, {
		first: kind{traits: isa.SetsHWReg, test: namesVskip}, second: kind{test: isVector}, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.VskipToVector },
	},
}

// intoOtherCode is suspected before a call or a return, since the code that comes
// next may start with the second instruction of any rule.
var intoOtherCode = hazardRule{
	first:  kind{test: func(in *isa.Inst) bool { return isVALU(in) || isSALU(in) }},
	states: func(*machines.WaitStates) int { return 0 }, suspected: true,
}

// The hardware register that holds the modes, and its bit that skips vector instructions.
const (
	modeRegister = 1
	vskipBit     = 28
)

func isVALU(in *isa.Inst) bool          { return in.Enc.IsVALU() }
func isSALU(in *isa.Inst) bool          { return in.Enc.IsSALU() }
func isVector(in *isa.Inst) bool        { return in.Enc.IsVector() }
func isInterpolation(in *isa.Inst) bool { return in.Op.Class() == isa.ClassInterp }
func isScalarMemory(in *isa.Inst) bool  { return in.Space() == isa.SpaceScalar }
func isVectorMemory(in *isa.Inst) bool  { return in.Space().IsVectorMemory() }
func isMessageOrGDS(in *isa.Inst) bool  { return in.Op.Class() == isa.ClassMessage || in.Has(isa.GDS) }

func readsZeroFlag(in *isa.Inst) bool {
	return isVALU(in) && (hasSource(in, isa.VCCZ) || hasSource(in, isa.ExecZ))
}

func namesMode(in *isa.Inst) bool {
	id, _, _ := in.HWReg()
	return id == modeRegister
}

func namesVskip(in *isa.Inst) bool {
	id, first, bits := in.HWReg()
	return id == modeRegister && first <= vskipBit && vskipBit < first+bits
}

func sameHWReg(first, second *isa.Inst) bool {
	a, _, _ := first.HWReg()
	b, _, _ := second.HWReg()
	return a == b
}

func registerRun(first isa.Reg, count uint8) isa.Operand {
	return isa.Operand{Kind: isa.Register, Reg: first, Count: count}
}

func fixed(first isa.Reg, count uint8) func(*kernel.Kernel, *isa.Inst) operands {
	return func(*kernel.Kernel, *isa.Inst) operands { return operands{registerRun(first, count)} }
}

// laneSelector gives the scalar register that names the lane of a v_readlane or v_writelane.
func laneSelector(_ *kernel.Kernel, in *isa.Inst) operands {
	if in.Src[1].Reg.IsVector() {
		return operands{}
	}
	return operands{in.Src[1]}
}

// laneSource gives the vector register of which a lane is read.
func laneSource(_ *kernel.Kernel, in *isa.Inst) operands {
	if !in.Src[0].Reg.IsVector() {
		return operands{}
	}
	return operands{in.Src[0]}
}

// zeroFlagMasks gives VCC for each source that is VCCZ, and EXEC for EXECZ.
func zeroFlagMasks(_ *kernel.Kernel, in *isa.Inst) (masks operands) {
	for i, src := range &in.Src {
		if src.Kind == isa.Register && src.Reg == isa.VCCZ {
			masks[i] = registerRun(isa.VCCLo, 2)
		} else if src.Kind == isa.Register && src.Reg == isa.ExecZ {
			masks[i] = registerRun(isa.ExecLo, 2)
		}
	}
	return masks
}

func scalarAddress(_ *kernel.Kernel, in *isa.Inst) operands {
	access := in.Memory()
	return operands{access.Base, access.ScalarOffset, access.Sampler}
}

func descriptor(_ *kernel.Kernel, in *isa.Inst) operands { return operands{in.Memory().Base} }

// vccByNumber gives the top two of the SGPRs that a wave is given, which are VCC.
func vccByNumber(k *kernel.Kernel, _ *isa.Inst) operands {
	n := k.Declared.AllocatedSGPRs
	if n < 2 || n > k.Arch.SGPRs() {
		return operands{}
	}
	return operands{registerRun(isa.Reg(n-2), 2)}
}
