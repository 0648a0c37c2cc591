package isa

import (
	"fmt"
	"math"

	"github.com/x448/float16"
)

// An arg is an operand as it is written. Every constant is a Literal until its
// type is known.
type arg struct {
	Operand
	isFloat bool
	extends bool  // it stands in sext()
	forced  bool  // it stays a literal whatever its value
	value   int64 // an integer, or the bits of a float64
	at      span
}

// widestRange is the most registers that an operand has.
const widestRange = 32

// atOperand reports whether an operand is next, rather than a modifier or the end.
func (p *parser) atOperand() bool {
	comma := p.take(',')
	if c := p.peek(); !isLetter(c) {
		return c != 0 || comma
	}
	if c := p.at(p.pos + 1); isDigit(c) || c == '[' {
		return true
	}
	word, at := p.word()
	next := p.at(p.pos)
	p.pos = at.from
	if next == ':' || next == '=' || is(word, "clamp") || is(word, "vop3") {
		return false
	}
	_, isRegister := p.gen.registerNamed(word)
	if isRegister && !comma && p.isBareModifier(word) { // scc
		return false
	}
	isFirst := at.from <= p.mnemonic.to+1
	return (comma || isFirst) && !p.isBareModifier(word) || isRegister || is(word, "off") || next == '[' || next == '(' || p.defines(word)
}

// isBareModifier reports whether a word after a comma is a modifier that has no value, and so no symbol.
func (p *parser) isBareModifier(word string) bool {
	for _, f := range p.gen.format(p.row.enc).flags {
		if is(word, f.name) {
			return true
		}
	}
	return is(word, "row_mirror") || is(word, "row_half_mirror")
}

// operand reads a register range, a constant or "off", with its modifiers.
func (p *parser) operand() (a arg) {
	p.take(',')
	from := p.here()
	if p.register(&a.Operand) {
		a.at = span{from, p.pos}
		return a
	}
	parentheses := 0
	if p.takeCall("sext") {
		a.extends = true
		parentheses++
	}
	if p.takeCall("neg") {
		a.Neg = true
		parentheses++
	} else if sign := p.here(); p.take('-') {
		// Before a number the sign is part of it.
		next := p.here()
		a.Neg = p.peek() == '|' || p.takeCall("abs") || p.register(&a.Operand)
		if p.pos = next; !a.Neg {
			p.pos = sign
		}
	}
	bars := p.take('|')
	if a.Abs = bars; !bars && p.takeCall("abs") {
		a.Abs = true
		parentheses++
	}
	if p.takeCall("lit") {
		a.forced = true
		parentheses++
	}
	switch {
	case p.register(&a.Operand), p.takeWord("off"):
	case p.atEnd() || p.peek() == ',':
		p.expected("an operand of " + p.row.name)
	default:
		p.constant(&a, bars)
	}
	if bars {
		p.want('|')
	}
	for range parentheses {
		p.want(')')
	}
	a.at = p.since(from)
	return a
}

func (p *parser) constant(a *arg, inBars bool) {
	a.Kind = Literal
	p.address = ""
	if f, ok := p.float(); ok {
		a.isFloat, a.value = true, int64(math.Float64bits(f))
	} else if inBars {
		a.value = p.unary(0)
	} else {
		a.value = p.expression()
	}
	if p.address != "" {
		a.forced, p.Symbol = true, p.address
	}
}

// register reads a register or a range of them if one is next, and keeps o's modifiers.
func (p *parser) register(o *Operand) bool {
	c := p.peek()
	if c == '[' {
		p.registerList(o)
		return true
	}
	if !isLetter(c) {
		return false
	}
	word, at := p.word()
	first, size, rest := p.gen.cutFilePrefix(word)
	if n, ok := index(rest); ok && n < size {
		o.Kind, o.Reg, o.Count = Register, first+Reg(n), 1
		return true
	}
	found, ok := Operand{}, rest == "" && p.take('[')
	if ok {
		low := p.bounded("a register's number", 0, math.MaxInt32)
		high := low
		if p.take(':') {
			high = p.bounded("the range's last register", low, low+widestRange-1)
		}
		p.want(']')
		if found = register(first+Reg(low), int(high-low+1)); high >= int64(size) {
			found.Count = 0
		}
	} else if found, ok = p.gen.registerNamed(word); !ok {
		p.pos = at.from
		return false
	}
	if found.Count == 0 {
		at = p.since(at.from)
		p.fail(at, fmt.Sprintf("%s is past the last register, %s", p.quote(at), p.gen.arch.RegName(first+Reg(size)-1)))
	}
	o.Kind, o.Reg, o.Count = Register, found.Reg, found.Count
	return true
}

// registerList reads "[s4, s5]".
func (p *parser) registerList(o *Operand) {
	p.want('[')
	o.Kind, o.Count = Register, 0
	for more := true; more; more = p.take(',') {
		var next Operand
		from := p.here()
		if p.peek() == '[' || !p.register(&next) {
			p.expected("a register")
		}
		if o.Count == 0 {
			o.Reg = next.Reg
		}
		if o.Count == 0 && next.Count == 2 && p.take(']') { // such as [vcc]
			o.Count = next.Count
			return
		}
		if next.Reg != o.Reg+Reg(o.Count) || next.Count != 1 || o.Count == widestRange || !p.gen.exists(o.Reg, int(o.Count)+1) {
			p.fail(p.since(from), "a list must hold consecutive registers")
		}
		o.Count++
	}
	p.want(']')
}

// What may stand in an operand's place.
type allowed uint8

const (
	aVGPR allowed = 1 << iota
	aScalar
	aConstant // the flags that read as constants, such as scc, too
	aModifier
	anAGPR
)

func (k allowed) String() string {
	switch k &^ aModifier {
	case aVGPR:
		return "a VGPR"
	case anAGPR:
		return "an AGPR"
	case aVGPR | anAGPR:
		return "a VGPR or an AGPR"
	case aVGPR | aConstant:
		return "a VGPR or a constant"
	case anAGPR | aConstant:
		return "an AGPR or a constant"
	case aScalar:
		return "a scalar register"
	case aScalar | aConstant:
		return "a scalar register or a constant"
	case aVGPR | aScalar:
		return "a register"
	case aConstant:
		return "a constant"
	}
	return "a register or a constant"
}

// check returns an operand if it is of an allowed kind and count registers wide.
func (p *parser) check(a *arg, kinds allowed, count int) Operand {
	kind := aConstant
	switch {
	case p.err != nil:
		return Operand{}
	case a.Kind == NoOperand:
		kind = 0
	case a.isVGPR():
		kind = aVGPR
	case a.isAGPR():
		kind = anAGPR
	case a.isScalar():
		kind = aScalar
	}
	switch {
	case kind == anAGPR && kinds&anAGPR == 0 && p.row.enc.IsVALU() && p.row.class != ClassMatrix:
		p.fail(a.at, p.row.name+" cannot name an AGPR here; v_accvgpr_read_b32 and v_accvgpr_write_b32 copy them")
	case kind&kinds == 0:
		p.fail(a.at, fmt.Sprintf("%s needs %s here, not %s", p.row.name, kinds, p.quote(a.at)))
	case a.extends && kinds&aModifier == 0:
		p.fail(a.at, "this operand of "+p.row.name+" cannot take sext")
	case (a.Neg || a.Abs) && kinds&aModifier == 0:
		p.fail(a.at, "this operand of "+p.row.name+" cannot take neg or abs")
	case a.Kind == Register && a.Reg == LDSDirect && kinds&aVGPR == 0:
		p.fail(a.at, "only a vector instruction can read lds_direct")
	case kind == aConstant:
	case int(a.Count) != count:
		p.wrongWidth(a, count)
	case p.gen.unified && a.Reg.IsVector() && count > 1 && a.Reg%2 != 0 && !p.row.startsAnywhere():
		p.warn(a.at, p.gen.operandName(a.Operand)+" does not start at an even register, as "+p.gen.name+" needs")
	case !a.aligned():
		p.warn(a.at, fmt.Sprintf("%s does not start at a multiple of %d, so no encoding can hold it", p.gen.operandName(a.Operand), alignment(a.Count)))
	}
	return a.Operand
}

func (p *parser) wrongWidth(a *arg, count int) {
	suggestion := ""
	if o := register(a.Reg, count); p.gen.exists(a.Reg, count) && o.aligned() {
		suggestion = p.gen.operandName(o)
	}
	p.failSuggesting(a.at, fmt.Sprintf("%s needs %d bits here, and %s has %d", p.row.name, 32*count, p.gen.operandName(a.Operand), 32*int(a.Count)), suggestion)
}

// next reads and checks an operand that is not a constant.
func (p *parser) next(kinds allowed, count int) Operand {
	a := p.operand()
	return p.check(&a, kinds, count)
}

// source checks a source, and makes a constant inline if it can be.
func (p *parser) source(a *arg, kinds allowed, typ Type) Operand {
	o := p.check(a, kinds, typ.Dwords())
	if o.Kind != Literal {
		return o
	}
	typ = typ.ofConstant()
	o.Count = uint8(typ.Dwords())
	if typ.isShortInteger() && (a.isFloat || p.gen.format(p.Inst.Enc).takesLiteral) {
		// llvm-mc checks the range, and then encodes the constant as one of 32 bits.
		p.constantBits(a, typ)
		typ = B32
	}
	bits := p.constantBits(a, typ)
	if p.gen.format(p.Inst.Enc).dwords == 1 {
		// A short form has no modifiers, so they are applied to the constant.
		sign := uint64(1) << (typ.bits() - 1)
		if o.Abs {
			bits &^= sign
		}
		if o.Neg {
			bits ^= sign
		}
		o.Abs, o.Neg = false, false
	}
	if code, ok := p.gen.inlineCode(bits, typ); ok && !a.forced {
		o.Kind, o.Reg = Inline, code
		return o
	}
	switch {
	case typ == F64:
		if uint32(bits) != 0 && !a.isFloat {
			p.fail(a.at, p.quote(a.at)+" does not fit in a 32-bit literal")
		}
		bits >>= 32
	case typ.Dwords() >= 2 && (a.isFloat || !fits(a.value, 32) && !a.forced):
		p.fail(a.at, p.quote(a.at)+" does not fit in a 32-bit literal")
	}
	if p.literal != (span{}) && p.Inst.Literal != uint32(bits) {
		p.fail(a.at, "an instruction has room for only one literal, and "+p.quote(p.literal)+" takes it")
	}
	p.literal, p.Inst.Literal, o.Reg = a.at, uint32(bits), literalCode
	return o
}

// fits reports whether n is a signed or an unsigned number of so many bits.
func fits(n int64, bits int) bool { return n >= -1<<(bits-1) && n < 1<<bits }

// constantBits returns a constant as a value of the type.
func (p *parser) constantBits(a *arg, typ Type) uint64 {
	f := math.Float64frombits(uint64(a.value))
	switch width := typ.bits(); {
	case typ == F64 && !a.isFloat && fits(a.value, 32) && (a.forced || a.value < -16 || a.value > 64):
		return uint64(a.value) << 32
	case width >= 64:
		return uint64(a.value)
	case !a.isFloat && (fits(a.value, width) || p.Symbol != ""):
		return uint64(a.value) & (1<<width - 1)
	case !a.isFloat:
	case typ.isBF16():
		if single := math.Float32bits(float32(f)); float32(f) == inverseTwoPi {
			return typ.halfBits(f)
		} else if rounded := (single + 0x7fff + single>>16&1) >> 16; rounded&0x7f80 != 0x7f80 && (rounded&0x7fff != 0 || f == 0) {
			return uint64(rounded)
		}
	case width == 16 || typ == PackedF16:
		if half := float16.Fromfloat32(float32(f)); half.IsFinite() && (half.Float32() != 0 || f == 0) {
			return uint64(half.Bits())
		}
	case !math.IsInf(float64(float32(f)), 0) && (float32(f) != 0 || f == 0):
		return uint64(math.Float32bits(float32(f)))
	}
	p.fail(a.at, fmt.Sprintf("%s does not fit in %d bits", p.quote(a.at), typ.bits()))
	return 0
}
