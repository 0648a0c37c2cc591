package isa

// Up to version 4, LLVM printed the fields of some formats as bare numbers.

// field reads the next of such a list.
func (p *parser) field(what string, most int64) int64 {
	p.take(',')
	return p.bounded(what, 0, most)
}

// flagFields reads a 0, 1 or -1 for each flag.
func (p *parser) flagFields(flags ...Flags) {
	for _, f := range flags {
		if p.take(','); p.bounded("a flag", -1, 1) != 0 {
			p.Inst.Flags |= f
		}
	}
}

// oldM0 skips the "[m0]" that stands for an implicit operand.
func (p *parser) oldM0() bool {
	from := p.pos
	if p.row.has(ReadsM0) && p.take('[') && p.takeWord("m0") && p.take(']') {
		return true
	}
	p.pos = from
	return false
}

// oldMessage reads "Gs(emit stream 0)" or "Gs_done(nop)".
func (p *parser) oldMessage() bool {
	var id, stream int64
	switch {
	case p.takeCall("gs"):
		id = messageGS
	case p.takeCall("gs_done"):
		id = messageGSDone
	default:
		return false
	}
	op := p.gsOperation()
	if p.takeWord("stream") {
		stream = p.bounded("the stream", 0, 3)
	}
	p.want(')')
	p.Inst.Imm = int32(id | op<<4 | stream<<8)
	return true
}

func (p *parser) oldAttribute() {
	channel := p.field("the channel", 3)
	p.Inst.Imm = int32(p.field("the attribute", 63)<<2 | channel)
}

func (p *parser) oldImageFields() {
	p.Inst.Mask, p.NoDMask = uint8(p.field("dmask", 15)), false
	p.flagFields(Unorm, GLC, DA, R128, TFE, LWE, SLC)
}

func (p *parser) oldTypedBuffer(data, offset *arg) {
	in := &p.Inst
	if offset.isFloat || offset.value < 0 || offset.value >= 1<<12 || p.atEnd() {
		p.check(offset, aVGPR, 1)
	}
	in.Imm = int32(offset.value)
	p.flagFields(OffEn, IdxEn, GLC, Addr64)
	in.Format = uint8(p.field("dfmt", 15))
	in.Format |= uint8(p.field("nfmt", 7)) << 4
	address, resource := p.operand(), p.operand()
	p.flagFields(SLC, TFE)
	scalarOffset := p.operand()
	p.bufferOperands(data, &address, &resource, &scalarOffset)
}

func (p *parser) oldExport() {
	in := &p.Inst
	in.Mask = uint8(p.field("the channel mask", 15))
	in.Imm = int32(p.field("the target", 63))
	p.flagFields(Compr, Done, VM)
	for i := range in.Src {
		if o := p.next(aVGPR, 1); in.Mask&in.exportChannels(i) != 0 {
			in.Src[i] = o
		}
	}
}
