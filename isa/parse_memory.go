package isa

import "fmt"

// dataKinds returns the registers that may hold the data of a memory operation.
func (p *parser) dataKinds() allowed {
	if p.gen.unified {
		return aVGPR | anAGPR
	}
	return aVGPR
}

// checkCDNAMemory holds a memory operation to the rules that only those chips have.
func (p *parser) checkCDNAMemory() {
	in, r := &p.Inst, p.row
	if in.Has(GLC) && r.hasSyntax(neverReturns) {
		p.lacks(p.mnemonic, r.name+" with a result", unifiedArchs())
	}
	if r.class == ClassGDS && p.gen.unified && in.oddRange(r) {
		p.warn(p.mnemonic, r.name+" needs an even register on "+p.gen.name)
	}
	if in.Has(GDS) && !p.gen.takesGDS(r) {
		p.lacks(p.mnemonic, "gds on "+r.name, archsWhere(func(g *generation) bool { return g.has(in.Op) && g.takesGDS(r) }))
	}
	mixed := in.Dst.isVGPR()
	for i, src := range in.Src {
		mixed = mixed || r.holdsData(i) && src.isVGPR()
	}
	if mixed && in.hasAGPRData() {
		p.fail(p.mnemonic, "the data and the result of "+r.name+" must be all VGPRs or all AGPRs")
	}
}

func (p *parser) lds() {
	in, r := &p.Inst, p.row
	if r.dst != NoType {
		in.Dst = p.next(p.dataKinds(), r.ldsDstWidth())
	}
	for i, typ := range r.src {
		switch {
		case typ == NoType:
		case r.holdsData(i):
			in.Src[i] = p.next(p.dataKinds(), typ.Dwords())
		default:
			in.Src[i] = p.next(aVGPR, typ.Dwords())
		}
	}
	if r.class == ClassGDS {
		in.Flags |= GDS
	}
}

func (p *parser) buffer() {
	in, r := &p.Inst, p.row
	if r.has(Invalidate) {
		return
	}
	if r.enc == MTBUF {
		in.Format = defaultFormat
	}
	if r.hasSyntax(storesFromLDS) {
		p.storeFromLDS()
		return
	}
	data, address := p.operand(), p.operand()
	if r.enc == MTBUF && address.Kind == Literal {
		p.oldTypedBuffer(&data, &address)
		return
	}
	// Old versions of LLVM leave out an unused address, and new ones the data of a load to LDS.
	resource, short := address, address.isScalar()
	if !short {
		resource = p.operand()
	}
	for p.take(','); r.enc == MTBUF && (is(p.peekWord(), "dfmt") || is(p.peekWord(), "nfmt") || is(p.peekWord(), "format")); p.take(',') {
		p.modifier()
	}
	offset := p.operand()
	p.modifiers()
	switch {
	case short && in.Has(ToLDS):
		address = data
	case short:
		address.Operand = Operand{}
	}
	p.bufferOperands(&data, &address, &resource, &offset)
}

func (p *parser) bufferOperands(data, address, resource, offset *arg) {
	in := &p.Inst
	if !in.Has(ToLDS) {
		in.setData(p.check(data, p.dataKinds(), in.dataWidth()).Reg)
	} else if !p.row.has(Load) {
		p.fail(p.mnemonic, "only a load can take lds")
	}
	switch width := in.addressWidth(); {
	case in.Has(Addr64) && in.Has(OffEn|IdxEn):
		p.fail(address.at, "addr64 cannot go with offen or idxen")
	case width > 0:
		in.Src[0] = p.check(address, aVGPR, width)
	case address.Kind != NoOperand:
		// AMD and CLRX print an address register even where none is read.
		p.check(address, aVGPR, 1)
	}
	p.bufferScalars(resource, offset)
}

func (p *parser) storeFromLDS() {
	resource, offset := p.operand(), p.operand()
	p.bufferScalars(&resource, &offset)
	if p.modifiers(); p.Inst.Flags&^(GLC|SLC) != ToLDS {
		p.fail(p.mnemonic, p.row.name+" needs lds, and takes no idxen, offen or tfe")
	}
}

func (p *parser) bufferScalars(resource, offset *arg) {
	in := &p.Inst
	in.Src[2] = p.check(resource, aScalar, 4)
	if in.Src[3] = p.source(offset, aScalar|aConstant, U32); in.Src[3].Kind == Literal {
		p.fail(offset.at, "the scalar offset must be a register or from -16 to 64")
	}
}

func (p *parser) image() {
	in, r := &p.Inst, p.row
	p.NoDMask = true
	data := p.operand()
	p.take(',')
	old := isDigit(p.peek())
	if old {
		p.oldImageFields()
	}
	address, resource := p.operand(), p.operand()
	if r.hasSyntax(takesSampler) {
		in.Src[3] = p.next(aScalar, 4)
	}
	p.modifiers()

	// A listing may show more registers than are used: four for three
	// channels, for any address, and eight for a short descriptor.
	width := in.dataWidth()
	if int(data.Count) > width {
		if padded := width == 3 && data.Count == 4 || in.Has(LWE) || old; !padded {
			p.warn(data.at, fmt.Sprintf("dmask %#x uses only %s of %s", in.Mask, register(data.Reg, width), data.Operand))
		}
		data.Count = uint8(width)
	}
	if in.warnsOfLOD(r) && int(data.Count) == width-1 {
		width--
	}
	in.setData(p.check(&data, p.dataKinds(), width).Reg)
	least, _ := in.AddressWidth()
	in.Src[0] = p.check(&address, aVGPR, int(address.Count))
	in.Src[0].Count = max(address.Count, uint8(min(least, int(A0-address.Reg))))
	if in.Has(R128) && resource.Count == 8 {
		resource.Count = 4
	}
	in.Src[2] = p.check(&resource, aScalar, in.resourceWidth())
}

func (p *parser) export() {
	in := &p.Inst
	if isDigit(p.peek()) {
		p.oldExport()
		return
	}
	p.exportTarget()
	var src [4]Operand
	for i := range src {
		if a := p.operand(); a.Kind != NoOperand {
			src[i] = p.check(&a, aVGPR, 1)
		}
	}
	p.modifiers()
	if in.Has(Compr) {
		// Each register is shown twice.
		for i := range 2 {
			if in.Src[i] = src[2*i]; in.Src[i].Kind == NoOperand {
				in.Src[i] = src[2*i+1]
			}
		}
	} else {
		in.Src = src
	}
	for i, o := range in.Src {
		if o.Kind != NoOperand {
			in.Mask |= in.exportChannels(i)
		}
	}
}

func (p *parser) exportTarget() {
	word, at := p.word()
	for _, t := range exportTargets {
		if !hasPrefix(word, t.name) {
			continue
		}
		n, ok := index(word[len(t.name):])
		if t.count == 1 && len(word) == len(t.name) || t.count > 1 && ok && int32(n) < t.count {
			p.Inst.Imm = t.first + int32(n)
			return
		}
	}
	p.pos = at.from
	p.expected("an export target: mrt0 to mrt7, mrtz, null, pos0 to pos3 or param0 to param31")
}
