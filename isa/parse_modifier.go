package isa

import (
	"math"
	"math/bits"
	"strings"
)

// modifiers reads the rest of the line. They may come in any order.
func (p *parser) modifiers() {
	for !p.atEnd() {
		p.take(',')
		if !p.oldM0() {
			p.modifier()
		}
	}
}

func (p *parser) modifier() {
	in, enc := &p.Inst, p.row.enc
	from := p.here()
	word, at := p.word()
	switch {
	case word == "" || !isLetter(word[0]):
	case p.take('='):
		// CLRX shows the junk in a field that the opcode does not use.
		if p.junkField(word) {
			return
		}
	case p.take(':'):
		if p.option(word, at) || enc.IsVALU() && p.laterVectorModifier(word, at, true) {
			return
		}
	case p.bareModifier(word, at):
		return
	case hasPrefix(word, "no"): // llvm-mc's way to state that a flag is off
		flags, mods := in.Flags, in.Mods
		if p.flag(word[len("no"):]) {
			in.Flags, in.Mods = flags, mods
			return
		}
	}
	p.pos = from
	p.unknownModifier(word, at)
}

func (p *parser) bareModifier(word string, at span) bool {
	if p.takesModifiers() && is(word, "vop3") {
		p.width = 64
		return true
	}
	return p.flag(word) || p.row.enc.IsVALU() && p.laterVectorModifier(word, at, false)
}

// flag sets the one-bit modifier of a name, and reports whether the opcode takes it.
func (p *parser) flag(name string) bool {
	if p.takesModifiers() && is(name, "clamp") {
		p.Inst.Flags |= Clamp
		return true
	}
	flags := p.gen.format(p.row.enc).flags
	for i := range flags {
		if is(name, flags[i].name) && p.row.takesFlag(&flags[i]) {
			flags[i].set(&p.Inst)
			return true
		}
	}
	return false
}

// takesModifiers reports whether the opcode has a form with neg, abs, clamp, mul and div.
func (p *parser) takesModifiers() bool {
	return p.row.enc.facts().modifiers && p.row.class != ClassAccMove || p.row.enc == VINTRP && p.gen.formats[VINTRP].hasLongForm
}

// takesFlags reports whether the opcode uses the one-bit modifiers of its format.
func (r *row) takesFlags() bool {
	return !r.has(Invalidate) && !r.hasSyntax(noModifiers) && (r.enc != SMEM || r.has(Load|Store|Atomic))
}

func (r *row) takesFlag(b *flagBit) bool {
	return r.takesFlags() || r.hasSyntax(takesScope) && (b.flag == GLC || b.mod == SC1)
}

func (p *parser) junkField(word string) bool {
	for name := range strings.FieldsSeq("vsrc0 vsrc1 vsrc2 vsrc3 ssrc0 ssrc1 sdst dst src0 vdst vaddr vdata vdata0 vdata1 " +
		"saddr sdata addr srsrc ssamp soffset sbase offset imm") {
		if is(word, name) {
			p.bounded(name, 0, math.MaxUint32)
			if name == "vsrc2" && p.row.enc.IsVALU() {
				p.width = 64
			}
			return true
		}
	}
	return false
}

// option reads the value of a modifier, and reports whether the opcode takes it.
func (p *parser) option(name string, at span) bool {
	in, r := &p.Inst, p.row
	isBuffer := (r.enc == MUBUF || r.enc == MTBUF) && !r.has(Invalidate)
	isALU := p.takesModifiers()
	switch {
	case r.class == ClassMatrix:
		return p.matrixOption(name)
	case r.hasSyntax(takesTruthTable):
		if !is(name, "bitop3") {
			return false
		}
		in.Mask = uint8(p.bounded("bitop3", 0, math.MaxUint8))
	case isBuffer && is(name, "offset"):
		in.Imm = int32(p.bounded("offset", 0, 1<<12-1))
	case (r.enc.facts().space.IsFlat() || r.enc == SMEM && r.hasScalarAddress()) && (is(name, "offset") || is(name, "inst_offset")):
		p.offsetOption(at)
	case r.has(TwoAddress) && is(name, "offset0"):
		in.Imm = in.Imm&^0xff | int32(p.bounded("offset0", 0, math.MaxUint8))
	case r.has(TwoAddress) && is(name, "offset1"):
		in.Imm = in.Imm&0xff | int32(p.bounded("offset1", 0, math.MaxUint8))<<8
	case r.enc == DS && r.takesFlags() && !r.has(TwoAddress) && is(name, "offset"):
		if r.swizzles() && p.takeCall("swizzle") {
			in.Imm = int32(p.swizzle())
		} else {
			in.Imm = int32(p.bounded("offset", 0, math.MaxUint16))
		}
	case r.enc == MIMG && is(name, "dmask"):
		in.Mask, p.NoDMask = uint8(p.bounded("dmask", 0, 15)), false
	case r.enc == MTBUF && is(name, "format"):
		p.format()
	case r.enc == MTBUF && is(name, "dfmt"):
		in.Format = in.Format&^15 | uint8(p.bounded("dfmt", 0, 15))
	case r.enc == MTBUF && is(name, "nfmt"):
		in.Format = in.Format&15 | uint8(p.bounded("nfmt", 0, 7))<<4
	case isALU && is(name, "mul"):
		in.OMod = uint8(p.powerOfTwo("mul", 1, 4) / 2)
	case isALU && is(name, "div"):
		in.OMod = uint8(p.powerOfTwo("div", 1, 2) / 2 * 3)
	default:
		return false
	}
	return true
}

func (p *parser) powerOfTwo(what string, least, most int64) int64 {
	from := p.here()
	n := p.bounded(what, least, most)
	if bits.OnesCount64(uint64(n)) != 1 {
		p.fail(p.since(from), what+" must be a power of two")
	}
	return n
}

func (p *parser) format() {
	in := &p.Inst
	if !p.take('[') {
		in.Format = uint8(p.bounded("format", 0, 127))
		return
	}
	for more := true; more; more = p.take(',') {
		word, at := p.word()
		if n, ok := dataFormatNames.find(word); ok {
			in.Format = in.Format&^15 | uint8(n)
		} else if n, ok := p.gen.numberFormats.find(word); ok {
			in.Format = in.Format&15 | uint8(n)<<4
		} else {
			suggestion := dataFormatNames.nearest(word)
			if suggestion == "" {
				suggestion = p.gen.numberFormats.nearest(word)
			}
			p.failSuggesting(at, p.quote(at)+" is not a data or number format", suggestion)
		}
	}
	p.want(']')
}

// swizzle reads the arguments of LLVM's swizzle(...) and returns the offset that they mean.
func (p *parser) swizzle() (offset int64) {
	const all, or, xor = 31, 5, 10 // the mask of lanes, and the places of two more
	mode, at := p.word()
	p.want(',')
	switch {
	case is(mode, "quad_perm"):
		offset = 1 << 15
		for i := range 4 {
			if i > 0 {
				p.want(',')
			}
			offset |= p.bounded("a lane", 0, 3) << (2 * i)
		}
	case is(mode, "swap"):
		offset = all | p.powerOfTwo("the group size", 1, 16)<<xor
	case is(mode, "reverse"):
		offset = all | (p.powerOfTwo("the group size", 2, 32)-1)<<xor
	case is(mode, "broadcast"):
		size := p.powerOfTwo("the group size", 2, 32)
		p.want(',')
		offset = all&^(size-1) | p.bounded("the lane", 0, size-1)<<or
	case (is(mode, "fft") || is(mode, "rotate")) && p.gen.major < 9:
		p.later(at, mode, 9)
	case is(mode, "fft"):
		offset = 0xe000 | p.bounded("the mask", 0, all)
	case is(mode, "rotate"):
		offset = 0xc000 | p.bounded("the direction", 0, 1)<<xor
		p.want(',')
		offset |= p.bounded("the distance", 0, all) << or
	case is(mode, "bitmask_perm"):
		p.want('"')
		mask, at := p.word()
		if len(mask) != 5 || strings.Trim(mask, "01piPI") != "" {
			p.fail(at, "the mask must be five of 0, 1, p and i")
			return 0
		}
		for i := range len(mask) {
			offset = offset<<1 | [...]int64{0, 1 << or, 1, 1 | 1<<xor}[strings.IndexByte("01pi", lower(mask[i]))]
		}
		p.want('"')
	default:
		p.failSuggesting(at, p.quote(at)+" is not a swizzle mode",
			nearest(mode, []string{"QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE", "FFT", "ROTATE"}))
	}
	p.want(')')
	return offset
}
