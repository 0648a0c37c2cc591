package isa

import (
	"encoding/binary"
	"errors"
)

// Encode appends the instruction's bytes in its own generation to code. It
// expects an Inst as Parse or Decode makes them, and refuses one that
// ParseLenient let through with registers that no encoding holds.
func Encode(code []byte, in *Inst) ([]byte, error) {
	g := in.Arch.generation()
	f := g.format(in.Enc)
	if !g.has(in.Op) || f.dwords == 0 {
		return code, errors.New("no instruction to encode")
	}
	if err := g.checkOperands(in); err != nil {
		return code, err
	}
	r := g.row(in.Op)
	values := in.operandFields(r)
	if values[opField] = uint32(r.code); in.Enc == VOP3 && r.enc != VOP3 {
		values[opField] += uint32(g.format(r.enc).firstLongCode)
	}
	var w words
	if f.marker == 0 {
		w = f.pack(&values, in)
	} else {
		w = in.packExtended(g, f, &values)
	}
	for _, dword := range w[:f.dwords] {
		code = binary.LittleEndian.AppendUint32(code, dword)
	}
	if in.HasLiteral() {
		code = binary.LittleEndian.AppendUint32(code, in.Literal)
	}
	return code, nil
}

// code returns the operand as a nine-bit source field. A field of eight bits
// drops the top one, which leaves a VGPR's own number.
func (o Operand) code() uint32 {
	if o.Kind == Literal {
		return uint32(literalCode)
	}
	if o.Reg.IsAGPR() { // the opcode or another field tells it from a VGPR
		return uint32(o.Reg - A0 + V0)
	}
	return uint32(o.Reg)
}

// operandFields gives each field but the opcode its value. The format ignores those that it lacks.
func (in *Inst) operandFields(r *row) fieldValues {
	v := fieldValues{
		dstField: in.Dst.code(), dataField: in.data().code(), immField: uint32(in.Imm), maskField: uint32(in.Mask),
		formatField: uint32(in.Format), omodField: uint32(in.OMod), clampField: uint32(oneIf(in.Has(Clamp))),
		opSelField: uint32(in.Mods.OpSel), absField: uint32(in.Mods.NegHi),
		accField: uint32(oneIf(in.hasAGPRData())), useSrc0Field: uint32(oneIf(in.Src[0].Kind != NoOperand)),
	}
	for i, src := range in.Src {
		if i != 2 || !r.hasSyntax(accumulates) {
			v[srcField(i)] = src.code()
			v[absField] |= uint32(oneIf(src.Abs)) << i
			v[negField] |= uint32(oneIf(src.Neg)) << i
		}
	}
	switch {
	case in.Enc == SOPK && in.Src[0].Kind == Register: // one field names the register, read or written
		v[dstField] = v[src0Field]
	case in.Enc == SMRD && r.has(Load) && in.Src[1].Kind == NoOperand:
		v[useImmField] = 1
	case in.Enc == SOPC && r.hasSyntax(takesIndexMode):
		v[src1Field] = uint32(in.Imm)
	case in.Enc == SMEM:
		in.longScalarMemoryFields(r, &v)
	case (in.Enc == GLOBAL || in.Enc == SCRATCH) && in.Src[2].Kind == NoOperand:
		v[src2Field] = noScalarAddress
	case r.class == ClassMatrix:
		in.matrixFields(r, &v)
	case r.hasSyntax(takesTruthTable):
		v[omodField], v[absField], v[negField] = uint32(in.Mask>>6), uint32(in.Mask>>3), uint32(in.Mask)
	case in.Enc == VOP3P: // a source that is absent has its bit of op_sel_hi set
		v[opSelHiField] = uint32(in.Mods.OpSelHi) | 7<<r.sources()
	case in.Enc == VOP3 && r.class == ClassInterp:
		in.longInterpolationFields(&v)
	case in.Enc == VOP2 && r.hasSyntax(literalSrc1):
		v[src1Field] = v[src2Field]
	case r.carries():
		v[sdstField] = in.SDst.code()
	case r.enc == VOPC && in.Enc == VOP3:
		v[dstField] = in.SDst.code()
	}
	return v
}

// Equivalent reports whether an instruction's text and its hex mean the same.
// It overlooks what listings are known not to show: the choice of the short or
// the long form, a branch's offset, a dmask of 1, the width of an image's
// address, and the way in which a constant or "no wait" is encoded.
func Equivalent(text, hex *Inst) bool {
	if text.Op != hex.Op {
		return false
	}
	if text.Space() == SpaceScalar {
		return text.Memory() == hex.Memory() && text.Dst == hex.Dst && text.Flags == hex.Flags && text.Mask == hex.Mask
	}
	for i := range text.Src {
		a, aConstant := text.Constant(i)
		b, bConstant := hex.Constant(i)
		if text.Op.SrcType(i).isShortInteger() && text.Mods.OpSel == 0 && text.Enc != SDWA {
			a, b = a&0xffff, b&0xffff
		}
		if a != b || aConstant != bConstant {
			return false
		}
	}
	return text.essence() == hex.essence()
}

func (in *Inst) essence() Inst {
	e := *in
	if e.Literal = 0; e.Enc != SDWA && e.Enc != DPP {
		e.Enc = 0
	}
	for i := range e.Src {
		if src := &e.Src[i]; src.Kind == Inline || src.Kind == Literal {
			src.Kind, src.Reg = Literal, 0
		}
	}
	switch r := in.row(); {
	case r.has(Branch):
		e.Imm = 0
	case r.has(Wait):
		e.SetWaits(in.Waits())
	case r.enc == MIMG:
		e.Mask, e.Src[0].Count = max(e.Mask, 1), 0
	case r.enc == EXP:
		e.Mask = 0
	}
	return e
}
