package isa

import "strconv"

// String returns the instruction in llvm-mc's syntax.
func (in Inst) String() string { return string(in.Append(make([]byte, 0, 64), "")) }

// Append appends the instruction in llvm-mc's syntax. A branch shows label, or
// its offset in dwords if label is "".
func (in *Inst) Append(text []byte, label string) []byte {
	g := in.Arch.generation()
	r := g.row(in.Op)
	p := printer{text: append(text, r.name...), gen: g, in: in, separator: " "}
	switch in.Enc {
	case SOP1, SOP2, SOPC:
		p.operands(in.Dst, in.Src[0], in.Src[1])
		if r.hasSyntax(takesIndexMode) {
			p.indexMode()
		}
	case SOPK, SOPP:
		p.immediate(label)
	case SMRD:
		p.operands(in.Dst, in.Src[0], in.Src[1])
		if r.has(Load) && in.Src[1].Kind == NoOperand {
			p.next().hex(uint32(in.Imm))
		}
	case SMEM:
		p.longScalarMemory()
	case FLAT, GLOBAL, SCRATCH:
		p.flat()
	case VOP1, VOP2, VOPC, VOP3, VOP3P, SDWA, DPP, VINTRP:
		p.vector()
	case MAI, ScaledMAI:
		p.matrix()
	case DS:
		p.lds()
	case MUBUF, MTBUF:
		p.buffer()
	case MIMG:
		p.image()
	case EXP:
		p.export()
	}
	return p.text
}

type printer struct {
	text      []byte
	gen       *generation
	in        *Inst
	separator string
}

func (p *printer) put(s string) *printer {
	p.text = append(p.text, s...)
	return p
}

func (p *printer) decimal(n int) *printer {
	p.text = strconv.AppendInt(p.text, int64(n), 10)
	return p
}

func (p *printer) hex(n uint32) { p.text = strconv.AppendUint(p.put("0x").text, uint64(n), 16) }

func (p *printer) name(n *names, value int) *printer {
	if !n.has(value) {
		return p.decimal(value)
	}
	p.text = n.append(p.text, value)
	return p
}

// next starts an operand.
func (p *printer) next() *printer {
	p.put(p.separator).separator = ", "
	return p
}

// operands prints those that are present.
func (p *printer) operands(list ...Operand) {
	for _, o := range list {
		if o.Kind != NoOperand {
			p.operand(o)
		}
	}
}

func (p *printer) operand(o Operand) { p.source(o, false) }

// source prints an operand, in sext() if it is sign-extended.
func (p *printer) source(o Operand, extends bool) {
	var before, after string
	switch {
	case o.Abs && o.Neg:
		before, after = "-|", "|"
	case o.Abs:
		before, after = "|", "|"
	case o.Neg && o.Kind == Register:
		before = "-"
	case o.Neg:
		before, after = "neg(", ")"
	}
	if p.next(); extends {
		p.put("sext(")
	}
	p.put(before)
	switch o.Kind {
	case NoOperand:
		p.put("off")
	case Register:
		p.text = p.gen.appendRegister(p.text, o)
	case Inline:
		p.text = appendInline(p.text, o.Reg, o.Count == 2)
	case Literal:
		p.hex(p.in.Literal)
	}
	if p.put(after); extends {
		p.put(")")
	}
}

// addressing are the flags that stand before a buffer's offset.
const addressing = IdxEn | OffEn | Addr64

// flags prints those of the set, and unless that is addressing the later ones too.
func (p *printer) flags(of Flags) {
	for _, f := range p.gen.format(p.in.Enc).flags {
		if p.in.Has(f.flag&of) || p.in.Mods.Has(f.mod) && of != addressing {
			p.put(" ").put(f.name)
		}
	}
}

// option prints a modifier with a value, unless that is zero.
func (p *printer) option(name string, value int32) {
	if value != 0 {
		p.put(name).decimal(int(value))
	}
}

func (p *printer) immediate(label string) {
	in, r := p.in, p.in.row()
	if r.has(SetsHWReg) {
		p.hwReg()
		p.operands(in.Src[0])
		return
	}
	if in.Dst.Kind != NoOperand {
		p.operands(in.Dst)
	} else {
		p.operands(in.Src[0])
	}
	switch {
	case r.has(Branch) && label != "":
		p.next().put(label)
	case r.has(GetsHWReg):
		p.hwReg()
	case r.hasSyntax(takesIndexMode):
		p.indexMode()
	case r.has(Wait):
		p.waits()
	case r.has(Message):
		p.message()
	case r.enc == SOPK && !r.has(Branch):
		p.next().hex(uint32(uint16(in.Imm)))
	case r.hasSyntax(takesImm) || r.has(Branch) || in.Imm != 0:
		p.next().decimal(int(in.Imm))
	}
}

func (p *printer) hwReg() {
	id, first, bits := p.in.HWReg()
	p.next().put("hwreg(").name(&p.gen.hwRegs, id)
	if first != 0 || bits != 32 {
		p.put(", ").decimal(first).put(", ").decimal(bits)
	}
	p.put(")")
}

// waits shows the fields that wait, and so hides the bits that mean nothing.
func (p *printer) waits() {
	waits := p.in.Waits()
	for c, n := range waits.byCounter() {
		if waits == noWaits { // the operand cannot be empty
			n = p.gen.waitFields[c].noWait
		}
		if n != NoWait {
			p.put(" ").put(counterNames[c]).put("(").decimal(n).put(")")
		}
	}
}

func (p *printer) message() {
	imm := int(p.in.Imm)
	id, op, stream := imm&15, imm>>4&7, imm>>8&3
	isGS := id == messageGS || id == messageGSDone
	switch p.next(); {
	case imm != id|op<<4|stream<<8:
		p.decimal(imm)
		return
	case imm == id && !isGS && id != messageSystem && p.gen.messages.has(id):
		p.put("sendmsg(").name(&p.gen.messages, id)
	case imm == messageGSDone:
		p.put("sendmsg(").name(&messageNames, id).put(", ").name(&gsOpNames, op)
	case isGS && op != 0 && gsOpNames.has(op):
		p.put("sendmsg(").name(&messageNames, id).put(", ").name(&gsOpNames, op).put(", ").decimal(stream)
	case id == messageSystem && p.gen.systemOps.has(op) && stream == 0:
		p.put("sendmsg(").name(&messageNames, id).put(", ").name(&sysOpNames, op)
	default:
		p.put("sendmsg(").decimal(id).put(", ").decimal(op).put(", ").decimal(stream)
	}
	p.put(")")
}

func (p *printer) vector() {
	in, r := p.in, p.in.row()
	switch {
	case in.Enc == VOP3 && r.enc != VOP3:
		p.put("_e64")
	case in.Enc == SDWA:
		p.put("_sdwa")
	case in.Enc == DPP:
		p.put("_dpp")
	case in.Enc.isShortVector() && !r.hasSyntax(onlyShort) && r.src[0] != NoType, in.Enc == VINTRP && p.gen.formats[VINTRP].hasLongForm:
		p.put("_e32")
	}
	if r.class == ClassInterp {
		p.interpolation()
	} else {
		p.vectorOperands()
	}
	if r.hasSyntax(takesTruthTable) && in.Mask != 0 {
		p.put(" bitop3:").hex(uint32(in.Mask))
	}
	if r.class != ClassInterp {
		p.halves()
	}
	if in.Has(Clamp) {
		p.put(" clamp")
	}
	if r.class == ClassInterp { // llvm-mc takes these in another order
		p.halves()
	}
	p.put([...]string{"", " mul:2", " mul:4", " div:2"}[in.OMod&3])
	if s, ok := in.SDWA(); ok {
		p.selection(s)
	} else if s, ok := in.DPP(); ok {
		p.shuffle(s)
	}
}

func (p *printer) vectorOperands() {
	in, r := p.in, p.in.row()
	p.operands(in.Dst, in.SDst)
	for i, src := range in.Src[:3] {
		extends := i < 2 && in.Mods.Has(signExtend0<<i)
		switch {
		case src.Kind == NoOperand, i == 2 && r.hasSyntax(accumulates):
			continue
		case in.Enc == VOP3P && !r.has(Mixed): // neg_lo shows it
			src.Neg = false
		case src.Kind == Literal && r.src[i].isShortInteger() && int32(in.Literal) < 0 && fits(int64(int32(in.Literal)), 16):
			p.next().decimal(int(int32(in.Literal))) // llvm-mc takes no hex of over 16 bits here
			continue
		}
		p.source(src, extends)
	}
}

func (p *printer) interpolation() {
	in := p.in
	p.operands(in.Dst, in.Src[0])
	switch {
	case in.Src[0].Kind != NoOperand:
	case interpNames.has(int(in.Mask)):
		p.next().put(interpNames.words[in.Mask])
	default:
		p.next().decimal(int(in.Mask))
	}
	channel := in.Imm & 3
	p.next().put("attr").decimal(int(in.Imm >> 2)).put(".").put("xyzw"[channel : channel+1])
	if p.operands(in.Src[1]); in.Mods.Has(High) {
		p.put(" high")
	}
}

func (p *printer) lds() {
	in := p.in
	p.operands(in.Dst, in.Src[0], in.Src[1], in.Src[2])
	switch {
	case in.Op.Has(TwoAddress):
		p.option(" offset0:", in.Imm&0xff)
		p.option(" offset1:", in.Imm>>8)
	case in.row().swizzles() && in.Imm != 0:
		p.put(" offset:").hex(uint32(in.Imm))
	default:
		p.option(" offset:", in.Imm)
	}
	p.flags(in.Flags)
}

func (p *printer) buffer() {
	in := p.in
	if in.Op.Has(Invalidate) {
		p.flags(in.Flags)
		return
	}
	if in.row().hasSyntax(storesFromLDS) {
		p.operands(in.Src[2], in.Src[3])
		p.option(" offset:", in.Imm)
		p.put(" lds").flags(^ToLDS)
		return
	}
	p.operands(in.data())
	p.operand(in.Src[0])
	if p.operands(in.Src[2]); in.Src[3] == register(SCC, 1) {
		p.next().put("src_scc") // llvm-mc takes "scc" for a later chip's modifier
	} else {
		p.operands(in.Src[3])
	}
	if in.Enc == MTBUF {
		p.put(" format:[").name(&dataFormatNames, int(in.Format&15)).put(",").name(&p.gen.numberFormats, int(in.Format>>4)).put("]")
	}
	p.flags(addressing)
	p.option(" offset:", in.Imm)
	p.flags(^addressing)
}

func (p *printer) image() {
	in := p.in
	data := in.data()
	if in.warnsOfLOD(in.row()) {
		data.Count = uint8(in.dataWidth() - 1)
	}
	address := in.Src[0]
	if p.gen.unified && address.Reg%2 != 0 { // llvm-mc takes any width, and no range that starts here
		address.Count = 1
	}
	// llvm-mc wants eight registers even for a 128-bit descriptor.
	p.operands(data, address, register(in.Src[2].Reg, 8), in.Src[3])
	p.put(" dmask:").hex(uint32(in.Mask))
	p.flags(in.Flags)
}

func (p *printer) export() {
	in := p.in
	name, number := exportTarget(in.Imm)
	if p.put(" ").put(name); number >= 0 {
		p.decimal(number)
	}
	for i := range in.Src {
		if in.Has(Compr) {
			i /= 2
		}
		p.operand(in.Src[i])
	}
	p.flags(in.Flags)
}

const invalidTarget = "invalid_target_"

// exportTarget splits a target into its name and its number, which is -1 if it has none.
func exportTarget(target int32) (name string, number int) {
	for _, t := range exportTargets {
		switch {
		case target < t.first || target >= t.first+t.count:
		case t.count == 1:
			return t.name, -1
		default:
			return t.name, int(target - t.first)
		}
	}
	return invalidTarget, int(target)
}
