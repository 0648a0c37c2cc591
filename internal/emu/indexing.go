package emu

// In index mode, bits 7:0 of M0 are added to the VGPR numbers of the operands
// that bits 15:12 enable: the three sources from the lowest, then the destination.

import "github.com/gcnca/gcnca/isa"

const (
	indexMask    = 0xff
	enablesShift = 12
	enablesMask  = 15 << enablesShift
)

func indexControl() table {
	setM0 := func(w *wave, mask, value uint32) { w.setSGPR(isa.M0, w.sgpr(isa.M0)&^mask|value&mask) }
	return table{
		"s_set_gpr_idx_on": func(w *wave, in *op) {
			setM0(w, enablesMask|indexMask, uint32(in.Imm)<<enablesShift|uint32(w.scalar(in, 0, b32))&indexMask)
			w.mode = modeOf(w.mode.bits | modeIndexing)
		},
		"s_set_gpr_idx_off":  func(w *wave, _ *op) { w.mode = modeOf(w.mode.bits &^ modeIndexing) },
		"s_set_gpr_idx_idx":  func(w *wave, in *op) { setM0(w, indexMask, uint32(w.scalar(in, 0, b32))) },
		"s_set_gpr_idx_mode": func(w *wave, in *op) { setM0(w, enablesMask, uint32(in.Imm)<<enablesShift) },
	}
}

// runIndexed runs a copy of a vector instruction that names the indexed registers.
func (w *wave) runIndexed(in *op) {
	r := w.run
	if !r.rules.indexMode || !in.Enc.IsVALU() || in.matrix != nil {
		in.run(w, in)
		return
	}
	m0, indexed := w.sgpr(isa.M0), &r.indexed
	*indexed, r.indexedInstruction = *in, *in.Instruction
	indexed.Instruction = &r.indexedInstruction
	enables := m0 >> enablesShift
	if in.Op.Has(isa.ReadsDst) { // an accumulator goes with the destination
		enables = enables&^4 | enables>>1&4
	}
	for i, o := range [...]*isa.Operand{&indexed.Src[0], &indexed.Src[1], &indexed.Src[2], &indexed.Dst} {
		if enables>>i&1 == 0 || !isVector(o) {
			continue
		}
		inAGPRs := o.Reg.IsAGPR()
		if o.Reg += isa.Reg(m0 & indexMask); o.Reg.IsAGPR() != inAGPRs { // past the last VGPR
			o.Reg = pick(o == &indexed.Dst, isa.NumAllRegs, isa.V0)
		}
		r.writesUpTo(int(o.Reg-isa.V0) + int(o.Count))
	}
	indexed.run(w, indexed)
}
