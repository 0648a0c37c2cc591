package isa

import "fmt"

// Both directions of the formats that came after gfx6.

// offset returns immField, with its sign if the format has one.
func (d *decoder) offset(f *format) int32 {
	if !f.signedOffset {
		return int32(d.fields[immField])
	}
	unused := 32 - f.fields.width(immField)
	return int32(d.fields[immField]) << unused >> unused
}

// offsetRange returns the least and the most that a format's constant offset can be.
func (f *format) offsetRange() (least, most int64) {
	n := int64(1) << f.fields.width(immField)
	if f.signedOffset {
		return -n / 2, n/2 - 1
	}
	return 0, n - 1
}

// hasScalarAddress reports whether a scalar memory opcode has a base and an offset.
func (r *row) hasScalarAddress() bool { return r.has(Load|Store|Atomic) || r.hasSyntax(takesAddress) }

func (d *decoder) longScalarMemory(in *Inst) {
	r := d.row
	if in.setScalarData(d.reg(dataField)); r.hasSyntax(takesImm) {
		in.Mask = uint8(d.fields[dataField])
	}
	if !r.has(Load | Store | Atomic) {
		in.Flags = 0
	}
	if !r.hasScalarAddress() {
		return
	}
	in.Src[0] = register(d.reg(src0Field), r.baseWidth())
	hasConstant, hasSecond := d.fields[useImmField] != 0, d.fields[useSrc1Field] != 0
	if hasConstant {
		in.Imm = d.offset(d.gen.format(SMEM))
	}
	switch {
	case hasConstant && hasSecond:
		in.Mods.Flags |= bothOffsets
		fallthrough
	case hasSecond:
		in.Src[1] = register(d.reg(src1Field), 1)
	case !hasConstant:
		in.Src[1] = register(d.reg(immField)&127, 1)
	}
}

// setScalarData gives the data registers of an SMEM operation their roles.
func (in *Inst) setScalarData(first Reg) {
	r := in.row()
	if r.has(Store | Atomic) {
		in.Src[2] = register(first, in.channels(r))
	}
	if r.has(Returns) || r.has(Atomic) && in.Has(GLC) {
		in.Dst = register(first, int(r.dwords))
	}
}

// scalarData returns the operand that an SMEM operation's data field names.
func (in *Inst) scalarData() Operand {
	if in.Src[2].Kind != NoOperand {
		return in.Src[2]
	}
	return in.Dst
}

func (in *Inst) longScalarMemoryFields(r *row, v *fieldValues) {
	v[dataField], v[src1Field] = in.scalarData().code()|uint32(in.Mask), 0
	switch {
	case !r.hasScalarAddress():
	case in.Src[1].Kind == NoOperand:
		v[useImmField] = 1
	case in.hasBothOffsets():
		v[useImmField], v[useSrc1Field], v[src1Field] = 1, 1, in.Src[1].code()
	default:
		v[immField] = in.Src[1].code()
	}
}

func (in *Inst) hasBothOffsets() bool {
	return in.Src[1].Kind != NoOperand && (in.Imm != 0 || in.Mods.Has(bothOffsets))
}

// noScalarAddress is "off" in the saddr field.
const noScalarAddress = 127

// flatAddressWidths returns the number of VGPRs and of SGPRs in the address of a FLAT format.
func flatAddressWidths(enc Encoding, hasScalar bool) (vgprs, sgprs int) {
	whole := 2 - int(oneIf(enc == SCRATCH))
	if hasScalar {
		return whole - 1, whole
	}
	return whole, 0
}

// picksAddress reports whether an address may have a VGPR, an SGPR, both or neither.
func (f *format) picksAddress() bool { return f.enc == SCRATCH && f.fields.width(useSrc0Field) > 0 }

// loadsToLDS reports whether an opcode of a buffer or FLAT format may take the lds modifier.
func (r *row) loadsToLDS() bool {
	return r.has(Load) && (r.enc == MUBUF || r.hasSyntax(impliesLDS) || r.dwords == 1 && !r.has(HalfData))
}

// returnsData reports whether a vector memory operation has a Dst.
func (in *Inst) returnsData(r *row) bool {
	return r.has(Returns) && !in.Has(ToLDS) || r.has(Atomic) && in.Has(GLC)
}

func (d *decoder) flat(in *Inst) {
	r := d.row
	if r.hasSyntax(impliesLDS) {
		in.Flags |= ToLDS
	} else if !r.loadsToLDS() {
		in.Flags &^= ToLDS
	}
	in.Imm = d.offset(d.gen.format(in.Enc))
	vgprs, sgprs := flatAddressWidths(in.Enc, in.Enc != FLAT && d.fields[src2Field] != noScalarAddress)
	if d.gen.format(in.Enc).picksAddress() {
		vgprs = int(d.fields[useSrc0Field])
	}
	if in.Src[0] = d.vgprs(src0Field, vgprs); sgprs > 0 {
		in.Src[2] = register(d.reg(src2Field), sgprs)
	}
	if r.has(Store | Atomic) {
		in.Src[1] = d.vgprs(src1Field, in.channels(r))
	}
	if in.returnsData(r) {
		in.Dst = d.vgprs(dstField, int(r.dwords))
	}
}

func (d *decoder) packed(in *Inst) {
	r := d.row
	used := uint8(1)<<r.sources() - 1
	if v := &d.fields; r.hasSyntax(noModifiers) {
		v[opSelField], v[opSelHiField], v[absField], v[negField], v[clampField] = 0, uint32(used), 0, 0, 0
	}
	in.Mods.OpSel, in.Mods.OpSelHi = uint8(d.fields[opSelField])&used, uint8(d.fields[opSelHiField])&used
	if !r.has(Mixed) { // the bits of abs are neg_hi
		in.Mods.NegHi, d.fields[absField] = uint8(d.fields[absField])&used, 0
	}
	d.longVector(in)
}

// longInterpolation reads the VOP3 form, whose first source field holds the attribute.
func (d *decoder) longInterpolation(in *Inst) {
	r, attribute := d.row, d.fields[src0Field]
	d.fields[src0Field], d.fields[src1Field] = d.fields[src1Field], d.fields[src2Field]
	d.fields[absField] >>= 1
	d.fields[negField] >>= 1
	d.longVector(in)
	in.Imm = int32(attribute&63<<2 | attribute>>6&3)
	if attribute>>8 != 0 && r.enc == VOP3 {
		in.Mods.Flags |= High
	}
	if r.src[0] == NoType {
		in.Mask = uint8(d.fields[src0Field] & 3)
	}
}

func (in *Inst) longInterpolationFields(v *fieldValues) {
	v[src2Field], v[src1Field] = v[src1Field], v[src0Field]|uint32(in.Mask)
	v[src0Field] = uint32(in.Imm>>2|in.Imm&3<<6) | uint32(oneIf(in.Mods.Has(High)))<<8
	v[absField] <<= 1
	v[negField] <<= 1
}

// extensionOf returns the format of the second dword that a short vector instruction's first source asks for, or nil.
func (g *generation) extensionOf(f *format, src0 uint32) *format {
	for _, enc := range [...]Encoding{SDWA, DPP} {
		if e := &g.formats[enc]; uint32(e.marker) == src0 && e.dwords > 0 && f.enc.isShortVector() {
			return e
		}
	}
	return nil
}

func (e Encoding) isShortVector() bool { return e == VOP1 || e == VOP2 || e == VOPC }

// extends reports whether an opcode has an SDWA or a DPP form.
func (g *generation) extends(r *row, enc Encoding) bool {
	if !r.enc.isShortVector() || r.hasSyntax(onlyShort) || r.has(Relative|WritesSrc) || g.formats[enc].dwords == 0 {
		return false
	}
	if enc == DPP && g.unified {
		return r.src[0].Dwords() < 2 || r.enc != VOPC
	}
	if enc == SDWA && !r.hasSyntax(alwaysSDWA) && (r.dst.Dwords() > 1 || r.hasSyntax(accumulates) && g.sdwaIsGeneral()) {
		return false
	}
	return r.src[0].Dwords() < 2
}

// shuffles reports whether the generation has a DPP pattern.
func (g *generation) shuffles(s Shuffle) bool { return s.Control < rowNewBroadcast || g.unified }

// sdwaIsGeneral reports whether SDWA takes scalar sources, any mask of a compare, and mul or div.
func (g *generation) sdwaIsGeneral() bool { return g.formats[SDWA].fields.width(scalarField) > 0 }

// extended reads an SDWA or DPP instruction, whose second dword has format e.
func (d *decoder) extended(in *Inst, e *format, w *words) error {
	r := d.row
	if !d.gen.extends(r, e.enc) {
		return fmt.Errorf("%s has no %s form", r.name, e.enc)
	}
	v := e.fields.unpack(w)
	e.unpackFlags(w, in)
	d.fields[src0Field] = v[src0Field] + uint32(V0)
	d.shortVector(in)
	for i, typ := range r.src[:2] {
		if v[scalarField]>>i&1 != 0 {
			in.Src[i] = d.operand(d.reg(srcField(i))&255, typ)
		}
		if typ != NoType {
			in.Src[i].Neg, in.Src[i].Abs = v[negField]>>i&1 != 0, v[absField]>>i&1 != 0
		}
	}
	if e.enc == DPP {
		s := Shuffle{uint16(v[controlField]), uint8(v[rowMaskField]), uint8(v[bankMaskField]), in.Mods.Has(boundControl)}
		if in.SetDPP(s); s.pattern() == nil || !d.gen.shuffles(s) {
			return fmt.Errorf("%s has the DPP control %#x, which means nothing", r.name, s.Control)
		}
		return nil
	}
	return d.selection(in, &v)
}

func (d *decoder) selection(in *Inst, v *fieldValues) error {
	r, s := d.row, Selection{Src: [2]Part{Dword, Dword}, Dst: Dword}
	for i, typ := range r.src[:2] {
		if typ != NoType {
			s.Src[i], s.SignExtend[i] = Part(v[src0PartField+field(i)]), in.Mods.Has(signExtend0<<i)
		}
	}
	switch {
	case r.hasSyntax(wholeDst):
		in.OMod = uint8(v[omodField])
	case r.dst != NoType:
		s.Dst, s.Unused, in.OMod = Part(v[dstPartField]), Unused(v[unusedField]), uint8(v[omodField])
	case r.enc == VOPC && v[useSDstField] != 0:
		in.SDst = register(Reg(v[sdstField]), 2)
	}
	if v[clampField] != 0 && d.gen.sdwaClamps(r) {
		in.Flags |= Clamp
	}
	if in.SetSDWA(s); max(s.Src[0], s.Src[1], s.Dst) > Dword || s.Unused > UnusedPreserve {
		return fmt.Errorf("%s has an SDWA selector that means nothing", r.name)
	}
	return nil
}

// sdwaClamps reports whether an opcode's SDWA form has a bit for clamp.
func (g *generation) sdwaClamps(r *row) bool {
	return r.dst != NoType || r.enc == VOPC && !g.sdwaIsGeneral()
}

// packExtended lays out an SDWA or DPP instruction: the opcode's short form, and a dword of format e.
func (in *Inst) packExtended(g *generation, e *format, v *fieldValues) words {
	r := in.row()
	if s, ok := in.DPP(); ok {
		v[controlField], v[rowMaskField], v[bankMaskField] = uint32(s.Control), uint32(s.RowMask), uint32(s.BankMask)
	}
	if s, ok := in.SDWA(); ok {
		for i, src := range in.Src[:2] {
			if src.Kind != NoOperand {
				v[src0PartField+field(i)] = uint32(s.Src[i])
				v[scalarField] |= uint32(oneIf(!src.isVGPR())) << i
			}
		}
		switch v[sdstField] = 0; {
		case r.dst != NoType:
			v[dstPartField], v[unusedField] = uint32(s.Dst), uint32(s.Unused)
		case r.enc == VOPC && in.SDst != vcc:
			v[sdstField], v[useSDstField] = in.SDst.code(), 1
		}
	}
	second := e.pack(v, in)
	v[src0Field] = uint32(e.marker)
	w := g.format(r.enc).pack(v, in)
	w[1] = second[1]
	return w
}
