package isa

// Both directions of the matrix formats. A scaled product is a v_mfma_ld_scale_b32
// and then an f8f6f4 product whose abid is 1.

const loadScaleCode = 44

// matrixLayout gives the fields of a product whose first dword starts at a bit.
func matrixLayout(at uint8) layout {
	return layout{bitsAt(dstField, at, 8), bitsAt(cbszField, at+8, 3), bitsAt(abidField, at+11, 4), bitsAt(accField, at+15, 1),
		bitsAt(opField, at+16, 7), bitsAt(src0Field, at+32, 9), bitsAt(src1Field, at+41, 9), bitsAt(src2Field, at+50, 9),
		bitsAt(accField, at+59, 2).from(1), bitsAt(blgpField, at+61, 3)}
}

func scaledMatrixLayout() layout {
	return append(matrixLayout(64), bitsAt(opSelField, 11, 2), bitsAt(firstOpField, 16, 7), bitsAt(scale0Field, 32, 9),
		bitsAt(scale1Field, 41, 9), bitsAt(opSelHiField, 59, 2), bitsAt(secondPrefixField, 87, 9))
}

// scaledOp returns the scaled product that words hold if they start with the load of its scales, or 0.
func (g *generation) scaledOp(w *words) Op {
	f := &g.formats[ScaledMAI]
	if v := f.fields.unpack(w); v[secondPrefixField] == f.prefix && v[abidField] == 1 {
		return g.byCode[ScaledMAI][v[opField]]
	}
	return 0
}

// asAGPR gives a range of VGPRs as the AGPRs of the same numbers if a bit is set.
func asAGPR(o Operand, bit uint32) Operand {
	if bit&1 != 0 && o.isVGPR() {
		o.Reg += A0 - V0
	}
	return o
}

func (d *decoder) matrix(in *Inst) {
	r, v := d.row, &d.fields
	p, acc := r.product, v[accField]
	in.Mods.selectors = [4]uint8{cbsz: uint8(v[cbszField]), abid: uint8(v[abidField]), blgp: uint8(v[blgpField])}
	if !d.gen.unified {
		acc |= 1
	}
	in.Dst = asAGPR(d.vgprs(dstField, r.dst.Dwords()), acc)
	for i, width := range in.inputWidths(p) {
		in.Src[i] = asAGPR(d.operand(d.reg(srcField(i)), typeOfWidth(width)), acc>>(i+1))
	}
	switch c := d.operand(d.reg(src2Field), r.src[2]); {
	case p.sparse:
		in.Src[2], in.Src[3], in.Mods.selectors[blgp] = in.Dst, d.operand(d.reg(src2Field), B32), 0
	case c.Kind == Inline:
		in.Src[2] = d.operand(c.Reg, r.constantType(2))
	default:
		in.Src[2] = asAGPR(c, acc)
	}
	if p.anyFormat() {
		in.Mods.selectors[abid] = 0
	}
	if in.Enc == ScaledMAI {
		in.Mods.OpSel, in.Mods.OpSelHi = uint8(v[opSelField]), uint8(v[opSelHiField])
		in.setScales(v[scale0Field], v[scale1Field])
	}
}

func (in *Inst) matrixFields(r *row, v *fieldValues) {
	g, s := in.Arch.generation(), in.Mods.selectors
	v[cbszField], v[abidField], v[blgpField] = uint32(s[cbsz]), uint32(s[abid]), uint32(s[blgp])
	v[accField] = uint32(oneIf(in.Dst.Reg.IsAGPR() && g.unified) | oneIf(in.Src[0].Reg.IsAGPR())<<1 | oneIf(in.Src[1].Reg.IsAGPR())<<2)
	if r.product.sparse {
		v[src2Field] = v[src3Field]
	}
	if in.Enc == ScaledMAI {
		v[firstOpField], v[secondPrefixField], v[abidField] = loadScaleCode, g.formats[ScaledMAI].prefix, 1
		v[scale0Field], v[scale1Field], v[opSelHiField] = in.scale(0).code(), in.scale(1).code(), uint32(in.Mods.OpSelHi)
	}
}
