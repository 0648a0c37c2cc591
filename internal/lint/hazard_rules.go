package lint

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

// A hazardRule names two instructions that need wait states between them, because
// the hardware does not check.
type hazardRule struct {
	first, second kind
	// registers gives the second instruction's operands of which the first is the
	// latest writer, or else touches picks them. Where both are nil, deed says what
	// the first does, unless that is to write a hardware register.
	registers func(c *subject, second *isa.Inst) operands
	touches   func(flow.Touch) bool
	deed      string
	// related, if not nil, is a further condition on the pair.
	related func(c *subject, first, second int) bool
	// states picks the rule's figure. Zero turns the rule off.
	states func(*machines.WaitStates) int
	// after takes its place where the first is a matrix instruction, and gives what one pair needs.
	after func(c *subject, first, second int) int
	// onlyIn names the source that has the rule, if the other lacks it. Its pairs get only a note.
	onlyIn source
	// doubt says why a pair may work all the same. Only the rule's first pair is then
	// reported, and only as a note if the kernel has habitualPairs of them.
	doubt string
	// rareFirst skips the rule in a kernel with no first instruction, which saves a
	// search from each of many second ones.
	rareFirst bool
	// disputed says that the sources disagree on which chips have the hazard, so
	// it is still suspected where its figure is zero.
	disputed bool
	// presence, if not nil, is a further condition on the kernel.
	presence func(*subject) presence
}

func (r *hazardRule) followsRegisters() bool { return r.registers != nil || r.touches != nil }

// A source is an authority on hazards.
type source uint8

const (
	bothSources source = iota
	llvm
	manual
)

// A presence says how far a hazard concerns a kernel.
type presence uint8

const (
	absent    presence = iota
	suspected          // it is not reported, but no edit takes a wait from between the pair
	present
)

// A kind is the instructions that have one of some traits and pass two tests. Any may
// be left out. The first test must give one answer for each opcode, and is made once for it.
type kind struct {
	traits       isa.Trait
	opcode, test func(*isa.Inst) bool
}

func (k *kind) includes(in *isa.Inst) bool {
	return k.hasOpcodeOf(in) && (k.test == nil || k.test(in))
}

func (k *kind) hasOpcodeOf(in *isa.Inst) bool {
	return (k.traits == 0 || in.Op.Has(k.traits)) && (k.opcode == nil || k.opcode(in))
}

// operands may hold some that name no register.
type operands [4]isa.Operand

// hazardRules serves every generation: a machine turns off those that it lacks.
// Of two that lack equally many states, the earlier is reported.
var hazardRules = slices.Concat(gcnRules, cdnaRules)

var gcnRules = []hazardRule{
	{
		first: kind{opcode: isVALU}, second: kind{traits: isa.ReadsVCC, opcode: isVALU}, registers: fixed(isa.VCCLo, 2),
		states: func(w *machines.WaitStates) int { return w.VALUToDivFmas },
	}, {
		first: kind{opcode: isVALU}, second: kind{traits: isa.LaneSelect}, registers: laneSelector,
		states: func(w *machines.WaitStates) int { return w.VALUToLaneSelect },
	}, {
		first: kind{opcode: isInterpolation}, second: kind{traits: isa.CrossLane, opcode: isVALU}, registers: laneSource,
		states: func(w *machines.WaitStates) int { return w.InterpToReadlane },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVALU, test: readsZeroFlag}, registers: zeroFlagMasks,
		states: func(w *machines.WaitStates) int { return w.VALUToZeroFlag },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isScalarMemory}, registers: scalarAddress,
		states: func(w *machines.WaitStates) int { return w.VALUToSMRD },
	}, {
		first: kind{opcode: isSALU}, second: kind{traits: isa.ScalarBuffer}, registers: descriptor,
		states: func(w *machines.WaitStates) int { return w.SALUToBufferLoad },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVectorMemory}, registers: scalarAddress,
		states: func(w *machines.WaitStates) int { return w.VALUToVMEM }, disputed: true,
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVectorMemory}, registers: fixed(isa.ExecLo, 2), onlyIn: llvm,
		states: func(w *machines.WaitStates) int { return w.VALUToVMEM },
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
		first: kind{opcode: isSALU}, second: kind{traits: isa.ReadsVCC, opcode: branchesOnVCC}, registers: vccByNumber,
		states: func(w *machines.WaitStates) int { return w.VCCAliasToBranch },
	}, {
		first: kind{opcode: isSALU}, second: kind{test: isMessageOrGDS}, registers: fixed(isa.M0, 1),
		states: func(w *machines.WaitStates) int { return w.M0ToMessage }, disputed: true,
	}, {
		first: kind{traits: isa.SetsHWReg, test: namesVskip}, second: kind{opcode: isVector}, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.VskipToVector },
	}, {
		first: kind{traits: isa.Store | isa.CompareSwap, test: readsDataLate}, second: kind{opcode: isVALU}, related: overwritesData, rareFirst: true,
		deed:   "takes its data from the registers that this writes",
		states: func(w *machines.WaitStates) int { return w.WideStoreToWrite },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVALU, test: isDPP}, registers: laneSource,
		states: func(w *machines.WaitStates) int { return w.VALUToDPP },
	}, {
		// LLVM guards every VGPR of a DPP instruction, and against loads too. Mesa and AMD's own samples do neither.
		second: kind{opcode: isVALU, test: isDPP}, registers: allVGPRs, onlyIn: llvm,
		states: func(w *machines.WaitStates) int { return w.VALUToDPP },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVALU, test: isDPP}, registers: fixed(isa.ExecLo, 2),
		states: func(w *machines.WaitStates) int { return w.ExecToDPP },
	}, {
		first: kind{traits: isa.SetsHWReg, test: namesTrapStatus}, second: kind{traits: isa.IndirectJump, opcode: leavesTrap},
		states: func(w *machines.WaitStates) int { return w.SetregToRFE },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVALU}, registers: otherNamesOfVCC, presence: namesVCCByNumber,
		states: func(w *machines.WaitStates) int { return w.VCCAliasToVALU },
	}, {
		first: kind{opcode: isSALU}, second: kind{traits: isa.Relative}, registers: fixed(isa.M0, 1),
		states: func(w *machines.WaitStates) int { return w.M0ToMovrel },
	}, {
		first: kind{opcode: isSALU}, second: kind{test: findsLDSByM0}, registers: fixed(isa.M0, 1),
		states: func(w *machines.WaitStates) int { return w.M0ToLDS },
	}, {
		first: kind{opcode: isSALU}, second: kind{opcode: isVectorMemory, test: isBufferFill}, registers: fixed(isa.M0, 1),
		doubt:  "AMD's manual names only global and scratch loads here, and its kernels often leave no gap",
		states: func(w *machines.WaitStates) int { return w.M0ToLDS },
	}, {
		first: kind{opcode: joinsClause}, second: kind{opcode: joinsClause}, related: spoilsClause, presence: replaysClauses,
		deed:   "ends a clause that XNACK could not replay with it",
		states: func(w *machines.WaitStates) int { return w.XNACKClause },
	},
}

// intoOtherCode is suspected before a call or a return, since the code that comes
// next may start with the second instruction of any rule.
var intoOtherCode = hazardRule{first: kind{opcode: func(in *isa.Inst) bool { return isVALU(in) || isSALU(in) }}}

// fromOtherCode has no first instruction. Its search finds only calls and a function's entry.
var fromOtherCode = hazardRule{first: kind{test: func(*isa.Inst) bool { return false }}}
