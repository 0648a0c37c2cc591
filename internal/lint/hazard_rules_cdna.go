package lint

import (
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

var (
	matrixKind   = kind{opcode: isMatrix}
	ordinaryKind = kind{opcode: isOrdinaryVALU}
	memoryKind   = kind{opcode: movesVectorData}
	bystander    = kind{opcode: func(in *isa.Inst) bool { return isOrdinaryVALU(in) || movesVectorData(in) }}
)

// cdnaRules came with the matrix unit.
var cdnaRules = []hazardRule{
	// After a matrix instruction.
	{first: matrixKind, second: matrixKind, registers: addend, after: beforeAddend}, {
		first: matrixKind, second: matrixKind, registers: factors,
		after: func(c *subject, first, _ int) int { return c.product[first].toOperand },
	}, {
		first: matrixKind, second: ordinaryKind, touches: vectorReads,
		after: func(c *subject, first, _ int) int { return c.product[first].toRead },
	}, {
		first: matrixKind, second: memoryKind, touches: vectorReads,
		after: func(c *subject, first, _ int) int { return c.product[first].toMemory },
	}, {
		first: matrixKind, second: bystander, touches: vectorWrites,
		after: func(c *subject, first, _ int) int { return c.product[first].toWrite },
	}, {
		first: matrixKind, second: bystander, related: overwritesAddend, deed: "takes its C from the registers that this writes",
		after: func(c *subject, first, _ int) int { return c.product[first].cToWrite },
	}, {
		first: matrixKind, second: matrixKind, registers: addend, onlyIn: manual,
		after: func(c *subject, first, second int) int {
			if c.product[second].precision != narrow {
				return 0
			}
			return c.product[first].disputedToC
		},
	}, {
		first: kind{opcode: isDoubleMatrix}, second: ordinaryKind, touches: vectorWrites, onlyIn: manual, rareFirst: true,
		after: func(c *subject, first, _ int) int { return c.product[first].disputedToWrite },
	}, {
		first: kind{opcode: isDoubleMatrix}, second: kind{opcode: isDoubleFMA}, deed: "starts", rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.DoubleMatrixToFMA },
	},

	// Before one.
	{
		first: ordinaryKind, second: matrixKind, touches: vectorReads, related: hasNoRuleOfItsOwn,
		states: func(w *machines.WaitStates) int { return w.VALUToMatrix },
	}, {
		first: ordinaryKind, second: matrixKind, registers: fixed(isa.ExecLo, 2),
		states: func(w *machines.WaitStates) int { return w.ExecToMatrix },
	}, {
		first: ordinaryKind, second: memoryKind, touches: vectorReads, related: followedBy(isDoubleMatrix), presence: ifAny(isDoubleMatrix),
		states: func(w *machines.WaitStates) int { return w.AcrossDoubleMatrix },
	},

	// Moves to and from AGPRs, where those are a file of their own.
	{
		first: ordinaryKind, second: kind{opcode: isAGPRMove, test: writesAGPR}, touches: vectorReads,
		states: func(w *machines.WaitStates) int { return w.VALUToAGPRWrite },
	}, {
		first: ordinaryKind, second: kind{opcode: isAGPRMove, test: writesAGPR}, registers: fixed(isa.ExecLo, 2),
		states: func(w *machines.WaitStates) int { return w.ExecToAGPRWrite },
	}, {
		first: kind{opcode: isAGPRMove, test: writesAGPR}, second: matrixKind, registers: addend,
		states: func(w *machines.WaitStates) int { return w.AGPRWriteToC },
	}, {
		first: kind{opcode: isAGPRMove, test: writesAGPR}, second: matrixKind, registers: factors,
		states: func(w *machines.WaitStates) int { return w.AGPRWriteToRead },
	}, {
		first: kind{opcode: isAGPRMove, test: writesAGPR}, second: kind{opcode: isAGPRMove}, touches: vectorReads,
		states: func(w *machines.WaitStates) int { return w.AGPRWriteToRead },
	}, {
		first: kind{opcode: isAGPRMove, test: writesAGPR}, second: kind{opcode: isAGPRMove, test: writesAGPR}, touches: vectorWrites, onlyIn: llvm,
		states: func(w *machines.WaitStates) int { return w.AGPRWriteToRead },
	}, {
		first: kind{opcode: isAGPRMove}, second: memoryKind, touches: vectorReads,
		states: func(w *machines.WaitStates) int { return w.AGPRReadToMemory },
	}, {
		first: ordinaryKind, second: memoryKind, touches: vectorReads, related: followedBy(isAGPRMove), presence: ifAny(isAGPRMove),
		states: func(w *machines.WaitStates) int { return w.AcrossAGPRMove },
	},

	// Results that the vector ALU does not forward.
	{
		first: kind{traits: isa.Dot}, second: bystander, touches: vectorTouches, related: differInOpcode, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.DotToUse },
	}, {
		first: kind{traits: isa.Dot}, second: kind{traits: isa.Dot}, registers: dotFactors,
		states: func(w *machines.WaitStates) int { return w.DotToUse },
	}, {
		first: kind{traits: isa.Dot}, second: matrixKind, touches: vectorReads, onlyIn: manual, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.DotToUse },
	}, {
		first: kind{opcode: isTranscendental}, second: kind{opcode: func(in *isa.Inst) bool { return isVALU(in) && !isTranscendental(in) }},
		touches: vectorReads, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.TransToVALU },
	}, {
		first: kind{test: (*isa.Inst).MovesResult}, second: kind{opcode: isVALU}, touches: vectorReads, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.MovedResultToVALU },
	}, {
		first: kind{test: movesResultForLLVM}, second: kind{opcode: isVALU}, touches: vectorTouches, onlyIn: llvm, rareFirst: true,
		states: func(w *machines.WaitStates) int { return w.MovedResultToVALU },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: isVALU}, registers: scalarSources,
		states: func(w *machines.WaitStates) int { return w.SGPRToVALU },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: takesMask, test: givesCarry}, registers: mask, onlyIn: llvm,
		states: func(w *machines.WaitStates) int { return w.SGPRToVALU },
	}, {
		first: kind{opcode: isVALU}, second: kind{opcode: takesMask, test: selects}, registers: mask,
		doubt:  "AMD's kernels often leave no gap, as its manual allows before a carry",
		states: func(w *machines.WaitStates) int { return w.SGPRToVALU },
	}, {
		first: kind{opcode: isVALU}, second: kind{traits: isa.CrossLane, test: readsOneLane}, registers: laneSource,
		states: func(w *machines.WaitStates) int { return w.VALUToReadlane },
	}, {
		first: kind{opcode: isVALU}, second: kind{traits: isa.CrossLane, test: touchesOneLane}, registers: fixed(isa.ExecLo, 2),
		states: func(w *machines.WaitStates) int { return w.ExecToLane },
	}, {
		first: kind{opcode: isVALU}, second: kind{traits: isa.CrossLane, opcode: swapsLanes}, touches: vectorReads,
		states: func(w *machines.WaitStates) int { return w.VALUToLaneSwap },
	}, {
		first: kind{opcode: isVALU}, second: kind{traits: isa.CrossLane, opcode: swapsLanes}, registers: fixed(isa.ExecLo, 2),
		states: func(w *machines.WaitStates) int { return w.ExecToLaneSwap },
	},
}

func vectorTouches(t flow.Touch) bool { return t.Reg().IsVector() }
func vectorReads(t flow.Touch) bool   { return t.Reg().IsVector() && t.Role() != flow.Write }
func vectorWrites(t flow.Touch) bool  { return t.Reg().IsVector() && t.Role().Writes() }

func isOrdinaryVALU(in *isa.Inst) bool   { return isVALU(in) && !isMatrix(in) }
func movesVectorData(in *isa.Inst) bool  { return isVectorMemory(in) || in.Space().IsDataShare() }
func isTranscendental(in *isa.Inst) bool { return in.Op.Class().IsTranscendental() }
func isAGPRMove(in *isa.Inst) bool       { return in.Op.Class() == isa.ClassAccMove }
func writesAGPR(in *isa.Inst) bool       { return isAGPRMove(in) && in.Dst.Reg.IsAGPR() }
func swapsLanes(in *isa.Inst) bool       { return in.Op.Class() == isa.ClassLaneSwap }
func touchesOneLane(in *isa.Inst) bool   { return in.Op.Has(isa.LaneSelect) || readsOneLane(in) }
func readsOneLane(in *isa.Inst) bool     { return isVALU(in) && !in.Dst.Reg.IsVector() }

func isDoubleFMA(in *isa.Inst) bool {
	return in.Op.Class() == isa.ClassMul64 && (in.Op == isa.MustOp("v_fma_f64") || in.Op == isa.MustOp("v_fmac_f64"))
}

// movesResultForLLVM adds what LLVM takes for a moved result: that of a packed
// instruction, whose first op_sel_hi it keeps in the bit of the destination's op_sel, and any fp4.
func movesResultForLLVM(in *isa.Inst) bool {
	if conversion, ok := in.Conversion(); ok && conversion.To == isa.ElementFP4 && conversion.Count <= 2 {
		return true
	}
	return in.MovesResult() || in.Enc == isa.VOP3P && in.Mods.OpSelHi&1 != 0 && !isAGPRMove(in) && !in.Op.Has(isa.Dot)
}

// hasNoRuleOfItsOwn leaves out the writers whose way into a matrix instruction other figures give.
func hasNoRuleOfItsOwn(c *subject, first, _ int) bool {
	in, w := &c.Kernel.Code[first].Inst, &c.machine.WaitStates
	return (w.AGPRWriteToC == 0 || !writesAGPR(in)) && (w.DotToUse == 0 || !in.Op.Has(isa.Dot))
}

func differInOpcode(c *subject, first, second int) bool {
	return c.Kernel.Code[first].Op != c.Kernel.Code[second].Op
}

// followedBy holds for a pair with such an instruction right after its first, but for waits and s_nops.
func followedBy(test func(*isa.Inst) bool) func(*subject, int, int) bool {
	return func(c *subject, first, _ int) bool {
		code, next := c.Kernel.Code, first+1
		for next < len(code) && code[next].Op.Has(isa.Wait|isa.Nop) {
			next++
		}
		return next < len(code) && test(&code[next].Inst)
	}
}

func ifAny(test func(*isa.Inst) bool) func(*subject) presence {
	return func(c *subject) presence {
		if c.hasAny(&kind{opcode: test}) {
			return present
		}
		return absent
	}
}

func dotFactors(_ *subject, in *isa.Inst) operands { return operands{in.Src[0], in.Src[1]} }

func takesMask(in *isa.Inst) bool  { return isVALU(in) && in.Op.SrcType(2) == isa.LaneMask }
func givesCarry(in *isa.Inst) bool { return in.SDst.Kind == isa.Register }
func selects(in *isa.Inst) bool    { return !givesCarry(in) }

func mask(_ *subject, in *isa.Inst) operands { return operands{in.Src[2]} }

// scalarSources gives the scalar registers that a vector instruction names, but for a carry or a mask.
func scalarSources(c *subject, in *isa.Inst) (scalars operands) {
	sources := operands(in.Src)
	if isMatrix(in) {
		sources = factors(c, in)
	} else if takesMask(in) {
		sources[2] = isa.Operand{}
	}
	for i, src := range sources {
		if !src.Reg.IsVector() {
			scalars[i] = src
		}
	}
	return scalars
}
