package isa

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrTruncated is Decode's error for code that ends inside an instruction.
var ErrTruncated = errors.New("the code ends inside an instruction")

// Decode is GFX6.Decode.
func Decode(code []byte) (Inst, error) { return GFX6.Decode(code) }

// Decode reads the instruction at the start of code. Bits that the opcode does
// not use are ignored, since compilers leave junk in them. An image's address
// gets the most registers that the opcode can read.
func (a Arch) Decode(code []byte) (Inst, error) {
	if len(code) < 4 {
		return Inst{}, ErrTruncated
	}
	var w words
	for i := range min(len(code)/4, maxDwords) {
		w[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	g := a.generation()
	f := g.formatOf(w[0])
	if f == nil {
		return Inst{}, fmt.Errorf("%08X is in no instruction format of %s", w[0], g.name)
	}
	d := decoder{gen: g, fields: f.fields.unpack(&w)}
	op := g.byCode[f.enc][d.fields[opField]]
	if op == 0 {
		return Inst{}, fmt.Errorf("%08X is %s opcode %d, which %s does not have", w[0], f.enc, d.fields[opField], g.name)
	}
	if d.row = &g.rows[op]; f.enc == VOP3P && d.row.code == loadScaleCode {
		d.row = &g.rows[cmp.Or(g.scaledOp(&w), op)]
	}
	if d.row.class == ClassMatrix {
		f = g.format(d.row.enc)
		d.fields = f.fields.unpack(&w)
	}
	in := Inst{Op: d.row.op, Enc: f.enc, Arch: a}
	f.unpackFlags(&w, &in)
	if e := g.extensionOf(f, d.fields[src0Field]); e == nil {
		d.operands(&in)
	} else if err := d.extended(&in, e, &w); err != nil && len(code) >= 8 {
		return Inst{}, err
	} else {
		f = e
	}
	if len(code) < f.size(&in) {
		return Inst{}, ErrTruncated
	}
	if in.HasLiteral() {
		in.Literal = w[1]
	}
	if d.row.hasSyntax(scalarDst) && !in.Dst.isScalar() && !g.discardsLane(&in, in.Dst.Reg) {
		return Inst{}, fmt.Errorf("%s does not write a scalar register", d.row.name)
	}
	if err := g.checkOperands(&in); err != nil {
		return Inst{}, err
	}
	return in, nil
}

// formatOf returns the format of the instruction that starts with a dword, or nil.
func (g *generation) formatOf(first uint32) *format {
	for _, f := range g.byPrefix {
		if first>>(32-f.prefixBits) == f.prefix && first&f.segmentMask == f.segment {
			return f
		}
	}
	return nil
}

// A decoder makes the operands of one instruction from its fields.
type decoder struct {
	gen    *generation
	row    *row
	fields fieldValues
}

func (d *decoder) reg(f field) Reg { return Reg(d.fields[f]) }

// vgprs gives count VGPRs from the one that a field numbers, or no operand if count is 0.
func (d *decoder) vgprs(f field, count int) Operand {
	if count == 0 {
		return Operand{}
	}
	return register(V0+d.reg(f), count)
}

// operand gives the operand of a type that a source or destination code names.
func (d *decoder) operand(code Reg, typ Type) Operand { return d.gen.operand(code, typ) }

func (g *generation) operand(code Reg, typ Type) Operand {
	o := register(code, typ.Dwords())
	switch {
	case typ == NoType:
		return Operand{}
	case code == literalCode:
		o.Kind = Literal
	case g.isInline(code):
		o.Kind, o.Count = Inline, uint8(typ.ofConstant().Dwords())
	case code.isFlag():
		o.Count = 1
	}
	return o
}

func (d *decoder) operands(in *Inst) {
	r := d.row
	switch in.Enc {
	case SOP1, SOP2, SOPC:
		in.Dst = d.operand(d.reg(dstField), r.dst)
		in.Src[0], in.Src[1] = d.operand(d.reg(src0Field), r.src[0]), d.operand(d.reg(src1Field), r.src[1])
		if r.hasSyntax(takesIndexMode) {
			in.Imm = int32(d.fields[src1Field] & 15)
		}
	case SOPK:
		in.Dst, in.Src[0] = d.operand(d.reg(dstField), r.dst), d.operand(d.reg(dstField), r.src[0])
		if r.hasSyntax(literalSrc1) {
			in.Src[0] = d.operand(literalCode, B32)
		}
		in.setImm16(uint16(d.fields[immField]))
	case SOPP:
		if r.hasSyntax(takesImm | mayTakeImm) {
			in.setImm16(uint16(d.fields[immField]))
		}
	case SMRD:
		d.scalarMemory(in)
	case VOP1, VOP2, VOPC:
		d.shortVector(in)
	case VOP3:
		if r.class == ClassInterp {
			d.longInterpolation(in)
		} else {
			d.longVector(in)
		}
	case MAI, ScaledMAI:
		d.matrix(in)
		return
	case VOP3P:
		d.packed(in)
	case SMEM:
		d.longScalarMemory(in)
	case FLAT, GLOBAL, SCRATCH:
		d.flat(in)
	case VINTRP:
		d.interpolation(in)
	case DS:
		d.lds(in)
	case MUBUF, MTBUF:
		d.buffer(in)
	case MIMG:
		d.image(in)
	case EXP:
		d.export(in)
	}
	if acc := d.fields[accField]; acc != 0 {
		in.Dst = asAGPR(in.Dst, acc)
		for i := range in.Src {
			if r.holdsData(i) {
				in.Src[i] = asAGPR(in.Src[i], acc)
			}
		}
	}
	if r.class == ClassAccMove {
		in.Dst, in.Src[0] = asAGPR(in.Dst, uint32(oneIf(r.hasSyntax(writesAGPR)))), asAGPR(in.Src[0], uint32(oneIf(r.hasSyntax(readsAGPR))))
	}
}

func (d *decoder) scalarMemory(in *Inst) {
	r := d.row
	if r.has(Returns) {
		in.Dst = register(d.reg(dstField), int(r.dwords))
	}
	if !r.has(Load) {
		return
	}
	in.Src[0] = register(d.reg(src0Field), r.baseWidth())
	if d.fields[useImmField] != 0 {
		in.Imm = int32(d.fields[immField])
	} else {
		in.Src[1] = d.operand(d.reg(src1Field), U32)
	}
}

func (d *decoder) vectorDst() Operand {
	if d.row.hasSyntax(scalarDst) {
		return register(d.reg(dstField), 1)
	}
	return d.vgprs(dstField, d.row.dst.Dwords())
}

func (d *decoder) shortVector(in *Inst) {
	r := d.row
	in.Dst, in.SDst = d.vectorDst(), d.operand(VCCLo, r.sdst)
	in.Src[0], in.Src[1] = d.operand(d.reg(src0Field), r.src[0]), d.vgprs(src1Field, r.src[1].Dwords())
	switch {
	case r.has(LaneSelect):
		in.Src[1] = d.operand(d.reg(src1Field), r.src[1])
	case r.hasSyntax(accumulates):
		in.Src[2] = in.Dst
	case r.hasSyntax(literalSrc1):
		in.Src[1], in.Src[2] = d.operand(literalCode, r.src[1]), in.Src[1]
	case r.hasSyntax(literalSrc2):
		in.Src[2] = d.operand(literalCode, r.src[2])
	case r.src[2] == LaneMask:
		in.Src[2] = vcc
	}
}

// carries reports whether the long form keeps SDst where others have abs, and before gfx8 clamp.
func (r *row) carries() bool { return r.sdst != NoType && r.enc != VOPC }

func (d *decoder) longVector(in *Inst) {
	r := d.row
	in.Dst, in.OMod = d.vectorDst(), uint8(d.fields[omodField])
	switch {
	case r.carries():
		in.SDst = register(d.reg(sdstField), 2)
		if d.fields[absField] = 0; !d.gen.clampsIntegers {
			d.fields[clampField] = 0
		}
	case r.enc == VOPC:
		in.SDst = register(d.reg(dstField), 2-int(oneIf(d.reg(dstField).isFlag())))
	}
	in.Mods.OpSel |= uint8(d.fields[opSelField]) & r.opSelBits()
	if r.hasSyntax(takesTruthTable) {
		in.Mask = uint8(d.fields[omodField]<<6 | d.fields[absField]<<3 | d.fields[negField])
		in.OMod, d.fields[absField], d.fields[negField] = 0, 0, 0
	}
	if d.fields[clampField] != 0 {
		in.Flags |= Clamp
	}
	for i, typ := range r.src {
		src := &in.Src[i]
		*src = d.operand(d.reg(srcField(i)), typ)
		switch {
		case i == 2 && r.hasSyntax(accumulates):
			*src = in.Dst
		case typ != NoType && typ != LaneMask:
			src.Neg, src.Abs = d.fields[negField]>>i&1 != 0, d.fields[absField]>>i&1 != 0
		}
	}
}

func (d *decoder) interpolation(in *Inst) {
	in.Dst, in.Src[0] = d.vgprs(dstField, 1), d.vgprs(src0Field, d.row.src[0].Dwords())
	in.Imm = int32(d.fields[immField])
	if d.row.src[0] == NoType {
		in.Mask = uint8(d.fields[maskField])
	}
}

func (d *decoder) lds(in *Inst) {
	if d.row.hasSyntax(noModifiers) {
		in.Flags = 0
		return
	}
	if !d.gen.takesGDS(d.row) {
		in.Flags = 0
	}
	in.Dst, in.Imm = d.vgprs(dstField, d.row.ldsDstWidth()), int32(d.fields[immField])
	for i, typ := range d.row.src {
		in.Src[i] = d.vgprs(srcField(i), typ.Dwords())
	}
}

func (d *decoder) buffer(in *Inst) {
	if d.row.has(Invalidate) {
		if in.Flags &= GLC; !d.row.hasSyntax(takesScope) {
			in.Flags, in.Mods.Flags = 0, 0
		}
		return
	}
	if !d.row.has(Load) {
		in.Flags &^= ToLDS
	}
	in.Format, in.Imm = uint8(d.fields[formatField]), int32(d.fields[immField])
	if d.row.hasSyntax(storesFromLDS) {
		in.Flags = in.Flags&(GLC|SLC) | ToLDS
	} else {
		in.Src[0] = d.vgprs(src0Field, in.addressWidth())
		in.setData(V0 + d.reg(dataField))
	}
	in.Src[2], in.Src[3] = register(d.reg(src2Field), 4), d.operand(d.reg(src3Field), U32)
}

func (d *decoder) image(in *Inst) {
	r := d.row
	in.Mask = uint8(d.fields[maskField])
	room := NumVGPRs - int(d.fields[src0Field])
	_, most := in.AddressWidth()
	in.Src[0] = d.vgprs(src0Field, min(most, room))
	in.setData(V0 + d.reg(dataField))
	in.Src[2] = register(d.reg(src2Field), in.resourceWidth())
	if r.hasSyntax(takesSampler) {
		in.Src[3] = register(d.reg(src3Field), 4)
	}
}

func (d *decoder) export(in *Inst) {
	in.Mask, in.Imm = uint8(d.fields[maskField]), int32(d.fields[immField])
	for i := range in.Src {
		if in.Mask&in.exportChannels(i) != 0 {
			in.Src[i] = d.vgprs(srcField(i), 1)
		}
	}
}

// exportChannels returns the bits of Mask that enable Src[i] of an export.
func (in *Inst) exportChannels(i int) uint8 {
	if in.Has(Compr) {
		return 3 << (2 * i) & 15
	}
	return 1 << i
}
