package lint

// The kinds of instruction, the operands and the conditions that hazard_rules.go names.

import (
	"slices"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
)

// Two hardware registers, and the bit of the first that skips vector instructions.
const (
	modeRegister       = 1
	trapStatusRegister = 3
	vskipBit           = 28
)

func isVALU(in *isa.Inst) bool          { return in.Enc.IsVALU() }
func isSALU(in *isa.Inst) bool          { return in.Enc.IsSALU() }
func isVector(in *isa.Inst) bool        { return in.Enc.IsVector() }
func isDPP(in *isa.Inst) bool           { return in.Enc == isa.DPP }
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

func namesTrapStatus(in *isa.Inst) bool {
	id, _, _ := in.HWReg()
	return id == trapStatusRegister
}

func sameHWReg(c *subject, first, second int) bool {
	a, _, _ := c.Kernel.Code[first].HWReg()
	b, _, _ := c.Kernel.Code[second].HWReg()
	return a == b
}

func leavesTrap(in *isa.Inst) bool {
	return in.Op == isa.MustOp("s_rfe_b64") || in.Op == isa.MustOp("s_rfe_restore_b64")
}

// findsLDSByM0 reports whether M0 gives the address in LDS, and not just a limit.
func findsLDSByM0(in *isa.Inst) bool {
	return isInterpolation(in) || in.Op.Has(isa.LaneAddressed) || hasSource(in, isa.LDSDirect) || movesLDS(in) && !isBufferFill(in)
}

func isBufferFill(in *isa.Inst) bool { return isFill(in) && in.Space() == isa.SpaceBuffer }

// movesLDS reports whether a vector memory instruction loads into LDS or stores from it.
func movesLDS(in *isa.Inst) bool {
	return in.Has(isa.ToLDS) || isVectorMemory(in) && in.HasTrait(isa.ReadsM0)
}

// readsDataLate reports whether a store is still reading its data as the next instruction runs.
func readsDataLate(in *isa.Inst) bool {
	const promptDwords = 2
	switch access := in.Memory(); {
	case !access.Space.IsVectorMemory() || access.Data[0].Count <= promptDwords:
		return false
	case access.Space == isa.SpaceBuffer:
		return access.ScalarOffset.Kind != isa.Register
	case access.Space == isa.SpaceImage:
		return in.Has(isa.R128)
	}
	return true
}

func overwritesData(c *subject, store, writer int) bool {
	return c.overwrites(writer, c.Kernel.Code[store].Memory().Data[0])
}

func (c *subject) overwrites(writer int, data isa.Operand) bool {
	return slices.ContainsFunc(c.Touches(writer), func(t flow.Touch) bool {
		return t.Role().Writes() && t.Role().Certain() && flow.Names(data, t.Reg())
	})
}

func registerRun(first isa.Reg, count uint8) isa.Operand {
	return isa.Operand{Kind: isa.Register, Reg: first, Count: count}
}

func fixed(first isa.Reg, count uint8) func(*subject, *isa.Inst) operands {
	return func(*subject, *isa.Inst) operands { return operands{registerRun(first, count)} }
}

// laneSelector gives the scalar register that names the lane of a v_readlane or v_writelane.
func laneSelector(_ *subject, in *isa.Inst) operands {
	if in.Src[1].Reg.IsVector() {
		return operands{}
	}
	return operands{in.Src[1]}
}

// laneSource gives the vector register that is read across lanes.
func laneSource(_ *subject, in *isa.Inst) operands {
	if !in.Src[0].Reg.IsVector() {
		return operands{}
	}
	return operands{in.Src[0]}
}

func allVGPRs(_ *subject, in *isa.Inst) (vgprs operands) {
	for i, o := range [...]isa.Operand{in.Src[0], in.Src[1], in.Src[2], in.Dst} {
		if o.Reg.IsVector() {
			vgprs[i] = o
		}
	}
	return vgprs
}

// zeroFlagMasks gives VCC for each source that is VCCZ, and EXEC for EXECZ.
func zeroFlagMasks(_ *subject, in *isa.Inst) (masks operands) {
	for i, src := range &in.Src {
		if src.Kind == isa.Register && src.Reg == isa.VCCZ {
			masks[i] = registerRun(isa.VCCLo, 2)
		} else if src.Kind == isa.Register && src.Reg == isa.ExecZ {
			masks[i] = registerRun(isa.ExecLo, 2)
		}
	}
	return masks
}

func scalarAddress(_ *subject, in *isa.Inst) operands {
	access := in.Memory()
	var unnamed isa.Operand
	if movesLDS(in) {
		unnamed = registerRun(isa.M0, 1)
	} else if flatScratch, _ := in.Arch.FlatScratch(); access.Space == isa.SpaceScratch {
		unnamed = registerRun(flatScratch, 2)
	}
	return operands{access.Base, access.ScalarOffset, access.Sampler, unnamed}
}

func descriptor(_ *subject, in *isa.Inst) operands { return operands{in.Memory().Base} }

// vccByNumber gives the top two of the SGPRs that a wave is given, which are VCC.
func vccByNumber(c *subject, _ *isa.Inst) operands {
	granule := c.machine.Registers.SGPRGranule
	n := (c.Kernel.Declared.AllocatedSGPRs + granule - 1) / granule * granule
	if n < 2 || n > c.Kernel.Arch.SGPRs() {
		return operands{}
	}
	return operands{registerRun(isa.Reg(n-2), 2)}
}

func namesVCCByNumber(c *subject) presence {
	alias := vccByNumber(c, nil)[0]
	if alias.Kind == isa.Register && (c.Uses(alias.Reg) || c.Uses(alias.Reg+1)) {
		return present
	}
	return absent
}

// otherNamesOfVCC gives the number of each source that is VCC, and the reverse. A
// carry or a mask is forwarded either way.
func otherNamesOfVCC(c *subject, in *isa.Inst) (others operands) {
	alias := vccByNumber(c, in)[0]
	for i, src := range in.Src[:3] {
		switch {
		case src.Kind != isa.Register || in.Op.SrcType(i) == isa.LaneMask:
		case flow.Names(alias, src.Reg):
			others[i] = registerRun(isa.VCCLo+src.Reg-alias.Reg, src.Count)
		case flow.Names(registerRun(isa.VCCLo, 2), src.Reg):
			others[i] = registerRun(alias.Reg+src.Reg-isa.VCCLo, src.Count)
		}
	}
	return others
}
