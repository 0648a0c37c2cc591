package isa

// The formats and modifiers that came after gfx6.

func (p *printer) signedHex(n int32) {
	if n < 0 {
		p.put("-")
		n = -n
	}
	p.hex(uint32(n))
}

func (p *printer) longScalarMemory() {
	in, r := p.in, p.in.row()
	if r.hasSyntax(takesImm) {
		p.next().decimal(int(in.Mask))
	}
	p.operands(in.scalarData(), in.Src[0], in.Src[1])
	switch {
	case in.hasBothOffsets():
		p.put(" offset:").signedHex(in.Imm)
	case r.hasScalarAddress() && in.Src[1].Kind == NoOperand:
		p.next().signedHex(in.Imm)
	}
	p.flags(in.Flags)
}

func (p *printer) flat() {
	in := p.in
	p.operands(in.Dst)
	p.operand(in.Src[0])
	if p.operands(in.Src[1]); in.Enc != FLAT {
		p.operand(in.Src[2])
	}
	p.option(" offset:", in.Imm)
	p.flags(in.Flags)
}

func (p *printer) indexMode() {
	mode := p.in.Imm
	if mode > 15 {
		p.next().hex(uint32(mode))
		return
	}
	p.next().put("gpr_idx(")
	separator := ""
	for bit := range indexModeNames.words {
		if mode>>bit&1 != 0 {
			p.put(separator).name(&indexModeNames, bit)
			separator = ","
		}
	}
	p.put(")")
}

// list prints count numbers of so many bits, unless they are the usual ones.
func (p *printer) list(name string, packed, usual uint8, bits, count int) {
	if packed == usual {
		return
	}
	p.put(name)
	separator := ":["
	for i := range count {
		p.put(separator).decimal(int(packed) >> (bits * i) & (1<<bits - 1))
		separator = ","
	}
	p.put("]")
}

// halves prints op_sel and its like.
func (p *printer) halves() {
	in, r := p.in, p.in.row()
	mods, sources := in.Mods, r.sources()
	if r.class == ClassLaneSwap {
		p.option(" bound_ctrl:", int32(mods.OpSel/boundedSwap))
		p.option(" fi:", int32(mods.OpSel&fetchInactive))
		return
	}
	if in.Enc != VOP3P {
		if r.class == ClassInterp || r.hasSyntax(picksByte) {
			sources = 3
		}
		p.list(" op_sel", mods.OpSel&^OpSelDst|mods.OpSel/OpSelDst<<sources, 0, 1, sources+1)
		return
	}
	p.list(" op_sel", mods.OpSel, 0, 1, sources)
	p.list(" op_sel_hi", mods.OpSelHi, r.defaultOpSelHi(), 1, sources)
	if !r.has(Mixed) {
		p.list(" neg_lo", uint8(oneIf(in.Src[0].Neg)|oneIf(in.Src[1].Neg)<<1|oneIf(in.Src[2].Neg)<<2), 0, 1, sources)
		p.list(" neg_hi", mods.NegHi, 0, 1, sources)
	}
}

func (p *printer) selection(s Selection) {
	r := p.in.row()
	if r.selectsDst() {
		p.put(" dst_sel:").name(&partNames, int(s.Dst)).put(" dst_unused:").name(&unusedNames, int(s.Unused))
	}
	for i, name := range [...]string{" src0_sel:", " src1_sel:"} {
		if r.src[i] != NoType {
			p.put(name).name(&partNames, int(s.Src[i]))
		}
	}
}

func (p *printer) shuffle(s Shuffle) {
	switch d := s.pattern(); {
	case d == nil:
		p.put(" dpp_ctrl:").hex(uint32(s.Control))
	case d.first == 0:
		p.list(" quad_perm", uint8(s.Control), ^uint8(s.Control), 2, 4)
	case d.most == 0:
		p.put(" ").put(d.name)
	default:
		p.put(" ").put(d.name).put(":").decimal(int(s.Control-d.first) + int(d.least))
	}
	p.put(" row_mask:").hex(uint32(s.RowMask))
	p.put(" bank_mask:").hex(uint32(s.BankMask))
	if s.BoundControl {
		p.put(" bound_ctrl:1")
	}
}

func (p *printer) matrix() {
	in, r := p.in, p.in.row()
	if p.operands(in.Dst, in.Src[0], in.Src[1]); r.product.sparse {
		p.operands(in.Src[3])
	} else {
		p.operands(in.Src[2])
	}
	if in.Enc == ScaledMAI {
		p.operands(in.scale(0), in.scale(1))
		p.list(" op_sel", in.Mods.OpSel, 0, 1, 3)
		p.list(" op_sel_hi", in.Mods.OpSelHi, ^in.Mods.OpSelHi, 1, 3)
	}
	s := in.Mods.selectors
	p.option(" cbsz:", int32(s[cbsz]))
	if p.option(" abid:", int32(s[abid])); p.gen.negatesMatrices(r.product) {
		p.list(" neg", s[blgp], 0, 1, 3)
	} else {
		p.option(" blgp:", int32(s[blgp]))
	}
}
