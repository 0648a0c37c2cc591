package isa

import (
	"math"
	"strings"
)

func (p *parser) scalarALU() {
	in, r := &p.Inst, p.row
	if r.dst != NoType {
		in.Dst = p.next(aScalar, r.dst.Dwords())
	}
	for i, typ := range r.src {
		if typ != NoType {
			a, kinds := p.operand(), aScalar|aConstant
			if r.hasSyntax(registerOnly) && (a.Kind != Register || typ.Dwords() > 1) {
				kinds = aScalar
			}
			in.Src[i] = p.source(&a, kinds, typ)
		}
	}
	if r.hasSyntax(takesIndexMode) {
		p.indexMode()
	}
}

func (p *parser) scalarConstant() {
	in, r := &p.Inst, p.row
	if r.has(SetsHWReg) {
		p.hwReg()
		a, kinds := p.operand(), aScalar
		if r.hasSyntax(literalSrc1) {
			a.forced, kinds = true, aConstant
		}
		if in.Src[0] = p.source(&a, kinds, B32); in.Src[0].Reg.isFlag() {
			p.fail(a.at, r.name+" needs a number here")
		}
		return
	}
	reg := p.next(aScalar, max(r.dst.Dwords(), r.src[0].Dwords()))
	if r.dst != NoType {
		in.Dst = reg
	}
	if r.src[0] != NoType {
		in.Src[0] = reg
	}
	switch p.take(','); {
	case r.has(GetsHWReg):
		p.hwReg()
	case r.has(Branch):
		p.target()
	default:
		p.imm16()
	}
}

func (p *parser) imm16() {
	from := p.here()
	// AMD's listings show a negative constant in 32 bits.
	n := p.bounded("the constant", math.MinInt16, math.MaxUint32)
	if n > math.MaxUint16 && n < 1<<32+math.MinInt16 {
		p.fail(p.since(from), p.quote(p.since(from))+" does not fit in 16 bits")
	}
	p.Inst.setImm16(uint16(n))
}

func (p *parser) programControl() {
	switch r := p.row; {
	case r.has(Branch):
		p.target()
	case r.has(Wait):
		p.waits()
	case r.has(Message):
		p.message()
	case r.hasSyntax(takesIndexMode):
		p.indexMode()
	case r.hasSyntax(takesImm), r.hasSyntax(mayTakeImm) && !p.atEnd() && (!isLetter(p.peek()) || p.defines(p.peekWord())):
		p.imm16()
	}
}

// target reads a label, or an offset in dwords.
func (p *parser) target() {
	from := p.here()
	if p.take('"') {
		name, _, closed := strings.Cut(p.text[p.pos:], `"`)
		if !closed || name == "" {
			p.fail(span{from, len(p.text)}, "expected a label between quotation marks")
			return
		}
		p.Label, p.pos = name, p.pos+len(name)+1
		return
	}
	word, at := p.word()
	if word != "" && (!isDigit(word[0]) || isLocalLabel(word)) {
		if _, isRegister := p.gen.registerNamed(word); isRegister || p.peek() == '[' {
			p.fail(at, p.row.name+" needs a label, not a register")
		}
		if _, kind := p.symbol(word); kind != Absolute {
			p.Label = word
			return
		}
	}
	if p.pos = from; p.atEnd() {
		p.expected("a label")
	}
	p.imm16()
}

func (p *parser) waits() {
	word, at := p.word()
	isList := word != "" && p.peek() == '('
	if p.pos = at.from; !isList && p.peek() != ':' {
		if p.atEnd() || isLetter(p.peek()) && !p.defines(word) {
			p.expected("a counter such as vmcnt(0)")
		}
		p.imm16()
		return
	}
	p.Inst.SetWaits(noWaits)
	for seen := 0; isLetter(p.peek()); {
		p.counter(&seen)
		if p.take('&') || p.take(',') {
			if p.take('&'); !isLetter(p.peek()) {
				p.expected("a counter")
			}
		}
	}
	// CLRX appends the whole field where it has bits that the counters do not show.
	if p.take(':') {
		p.imm16()
	}
}

func (p *parser) counter(seen *int) {
	word, at := p.word()
	saturates := len(word) > 4 && is(word[len(word)-4:], "_sat")
	if saturates {
		word = word[:len(word)-4]
	}
	for i, name := range counterNames {
		if !is(word, name) {
			continue
		}
		if *seen&(1<<i) != 0 {
			p.fail(at, name+" is given twice")
		}
		*seen |= 1 << i
		p.want('(')
		field := &p.gen.waitFields[i]
		var n int64
		if saturates {
			n = min(p.bounded(name, 0, math.MaxInt64), int64(field.noWait))
		} else {
			n = p.bounded(name, 0, int64(field.largest()))
		}
		p.want(')')
		p.Inst.Imm = field.set(p.Inst.Imm, int(n))
		return
	}
	p.failSuggesting(at, p.quote(at)+" is not a counter", nearest(word, counterNames[:]))
}

func (p *parser) hwReg() {
	if p.take('{') {
		p.hwRegFields()
		return
	}
	if !p.takeCall("hwreg") {
		p.imm16()
		return
	}
	id, first, bits := int64(0), int64(0), int64(32)
	if p.takeWord("hwid") {
		id, _ = hwRegNames.find("hw_id")
	} else {
		id = p.named(&p.gen.hwRegs, "a hardware register", 63)
	}
	if p.take(',') {
		first = p.bounded("the first bit", 0, 31)
		p.want(',')
		bits = p.bounded("the number of bits", 1, 32)
	}
	p.want(')')
	p.Inst.setHWReg(id, first, bits)
}

// hwRegFields reads the rest of "{id: 6, offset: 3, size: 7}".
func (p *parser) hwRegFields() {
	id, first, bits := int64(0), int64(0), int64(32)
	for more := true; more; more = p.take(',') {
		name, at := p.word()
		switch p.want(':'); name {
		case "id":
			id = p.named(&p.gen.hwRegs, "a hardware register", 63)
		case "offset":
			first = p.bounded("the first bit", 0, 31)
		case "size":
			bits = p.bounded("the number of bits", 1, 32)
		default:
			p.fail(at, "expected id, offset or size, not "+p.quote(at))
		}
	}
	p.want('}')
	p.Inst.setHWReg(id, first, bits)
}

func (in *Inst) setHWReg(id, first, bits int64) { in.Imm = int32(id | first<<6 | (bits-1)<<11) }

func (p *parser) message() {
	if p.oldMessage() {
		return
	}
	if !p.takeCall("sendmsg") {
		p.imm16()
		return
	}
	id, op, stream := p.named(&p.gen.messages, "a message", 15), int64(0), int64(0)
	if p.take(',') {
		if id == messageSystem {
			op = p.named(&p.gen.systemOps, "a system operation", 7)
		} else {
			op = p.gsOperation()
		}
	}
	if p.take(',') {
		stream = p.bounded("the stream", 0, 3)
	}
	p.want(')')
	p.Inst.Imm = int32(id | op<<4 | stream<<8)
}

func (p *parser) gsOperation() int64 {
	if p.takeWord("emit-cut") {
		return 3
	}
	return p.named(&gsOpNames, "a geometry operation", 7)
}

func (p *parser) scalarMemory() {
	in, r := &p.Inst, p.row
	if r.has(Returns) {
		in.Dst = p.next(aScalar, int(r.dwords))
	}
	if !r.has(Load) {
		return
	}
	in.Src[0] = p.next(aScalar, r.baseWidth())
	if !p.atOperand() {
		return
	}
	switch a := p.operand(); {
	case a.Kind != Literal:
		in.Src[1] = p.check(&a, aScalar, 1)
	case a.isFloat || a.forced || a.Neg || a.Abs || a.value < 0:
		p.fail(a.at, "the offset must be a scalar register or from 0 to 255 dwords")
	case a.value > math.MaxUint8 && !p.gen.formats[SMRD].takesLiteral:
		p.later(a.at, "an offset above 255", 7)
	case a.value > math.MaxUint8:
		in.Src[1] = p.source(&a, aConstant, U32)
		in.Src[1].Kind, in.Src[1].Reg, in.Literal = Literal, literalCode, uint32(a.value)
	default:
		in.Imm = int32(a.value)
	}
}
