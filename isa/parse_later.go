package isa

import "fmt"

// The memory formats that came after gfx6.

func (p *parser) longScalarMemory() {
	in, r := &p.Inst, p.row
	var data arg
	hasData := r.has(Returns | Store | Atomic)
	if hasData {
		data = p.operand()
	} else if r.hasSyntax(takesImm) {
		in.Mask = uint8(p.bounded("the kind of probe", 0, 127))
	}
	if r.hasScalarAddress() {
		in.Src[0] = p.next(aScalar, r.baseWidth())
		if p.atOperand() {
			p.scalarOffset()
		}
	}
	if p.modifiers(); hasData {
		in.setScalarData(p.check(&data, aScalar, in.channels(r)).Reg)
	}
}

func (p *parser) scalarOffset() {
	a := p.operand()
	if a.Kind != Literal {
		p.Inst.Src[1] = p.check(&a, aScalar, 1)
		return
	}
	least, most := p.offsetRange()
	if a.isFloat || a.forced || a.Neg || a.Abs || a.value < least || a.value > most {
		p.fail(a.at, fmt.Sprintf("the offset must be a scalar register or from %d to %d bytes", least, most))
	}
	p.Inst.Imm = int32(a.value)
}

func (p *parser) offsetRange() (least, most int64) { return p.gen.format(p.row.enc).offsetRange() }

// offsetOption reads the value of "offset:" in an SMEM or FLAT format.
func (p *parser) offsetOption(at span) {
	in := &p.Inst
	least, most := p.offsetRange()
	from := p.here()
	n := p.bounded("offset", -1<<31, 1<<32-1)
	switch {
	case in.Enc == SMEM && in.Src[1].Kind != NoOperand && p.gen.format(SMEM).fields.width(useSrc1Field) == 0:
		p.later(at, "an offset beside an SGPR", 9)
	case most == 0 && n != 0:
		p.later(at, "an offset on "+p.row.name, 9)
	case n < least || n > most:
		p.fail(p.since(from), fmt.Sprintf("offset must be from %d to %d, not %d", least, most, n))
	case in.Enc == SMEM && in.Src[1].Kind != NoOperand:
		in.Mods.Flags |= bothOffsets
	case in.Imm != 0:
		p.fail(at, "the offset is given twice")
	}
	in.Imm = int32(n)
}

func (p *parser) flat() {
	in, r := &p.Inst, p.row
	var list [4]arg
	n := 0
	for ; n < len(list) && p.atOperand(); n++ {
		list[n] = p.operand()
	}
	if p.modifiers(); r.hasSyntax(impliesLDS) {
		in.Flags |= ToLDS
	}
	hasData, returns := r.has(Store|Atomic), in.returnsData(r)
	want := 1 + int(oneIf(hasData)+oneIf(returns)+oneIf(r.enc != FLAT))
	args := list[:n]
	switch {
	case in.Has(ToLDS) && !r.loadsToLDS():
		p.fail(p.mnemonic, "only a load of up to a dword can take lds")
	case n == want+1 && !returns && !r.has(Store):
		// AMD and CLRX print the destination even where nothing is written to it.
		if r.has(Atomic) {
			p.warn(args[0].at, "without glc, "+r.name+" writes no register")
		}
		p.check(&args[0], p.dataKinds(), int(args[0].Count))
		args = args[1:]
	case n != want:
		p.fail(p.mnemonic, fmt.Sprintf("%s takes %d operands here, not %d", r.name, want, n))
	}
	if p.err != nil {
		return
	}
	if returns {
		in.Dst, args = p.check(&args[0], p.dataKinds(), int(r.dwords)), args[1:]
	}
	if hasData {
		in.Src[1] = p.check(&args[1], p.dataKinds(), in.channels(r))
	}
	p.flatAddress(&args[0], &args[len(args)-1])
}

func (p *parser) flatAddress(vector, scalar *arg) {
	in := &p.Inst
	vgprs, sgprs := flatAddressWidths(in.Enc, in.Enc != FLAT && scalar.Kind != NoOperand)
	if sgprs > 0 {
		if in.Src[2] = p.check(scalar, aScalar, sgprs); scalar.Reg == noScalarAddress {
			p.fail(scalar.at, "exec_hi cannot be an address, since its code means off")
		}
	}
	if p.gen.format(in.Enc).picksAddress() {
		vgprs = int(oneIf(vector.Kind != NoOperand))
	} else if in.Enc == SCRATCH && (vector.Kind == NoOperand) == (scalar.Kind == NoOperand) {
		p.lacks(vector.at, "a scratch address of both a VGPR and an SGPR, or of neither,", archsWhere(func(g *generation) bool { return g.formats[SCRATCH].picksAddress() }))
	}
	if sgprs == 2 && vector.Count == 2 {
		vector.Count = 1 // older listings show a pair, of which only the first is read
	}
	if vgprs > 0 {
		in.Src[0] = p.check(vector, aVGPR, vgprs)
	}
}

func (p *parser) indexMode() {
	if p.take(','); !p.takeCall("gpr_idx") {
		p.Inst.Imm = int32(p.bounded("the index mode", 0, 15))
		return
	}
	for more := p.peek() != ')'; more; more = p.take(',') {
		word, at := p.word()
		bit, ok := indexModeNames.find(word)
		if !ok || p.Inst.Imm>>bit&1 != 0 {
			p.pos = at.from
			p.expected("SRC0, SRC1, SRC2 or DST, each at most once")
		}
		p.Inst.Imm |= 1 << bit
	}
	p.want(')')
}
