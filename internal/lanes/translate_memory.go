package lanes

import (
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// accessesByLane reports whether an instruction gives each lane an address of its own.
func accessesByLane(in *isa.Inst) bool {
	space := in.Space()
	return space.IsDataShare() || space.IsVectorMemory()
}

// sizeWord is the word of a buffer's descriptor that bounds it.
const sizeWord = 2

// The operands of an access's probe.
const (
	firstAddress = iota
	secondAddress
	baseWord
	strideWord
	formatWord
	scalarOffset
)

func (b *builder) access(index int, in *isa.Inst) {
	if in.Op.Has(isa.Invalidate) {
		return
	}
	m := in.Memory()
	p := probe{kind: accessProbe, index: int32(len(b.accesses)), lanes: b.exec}
	if !in.Op.Has(isa.Sample | isa.Gather | isa.Query) {
		for i := 0; i < 2 && m.Address.Kind == isa.Register && i < int(m.Address.Count); i++ {
			p.operands[firstAddress+i] = b.operand(in, m.Address, i)
		}
	}
	if m.Space == isa.SpaceBuffer {
		p.operands[baseWord], p.operands[strideWord] = b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)
		p.operands[formatWord], p.operands[scalarOffset] = b.operand(in, m.Base, 3), b.operand(in, m.ScalarOffset, 0)
	}
	if m.Space.IsFlat() {
		p.operands[baseWord], p.operands[strideWord] = b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)
		p.operands[scalarOffset] = b.operand(in, m.ScalarOffset, 0)
		for i := int(m.Address.Count); i < 2; i++ {
			p.operands[firstAddress+i] = b.constant(0)
		}
	}
	private := m.Space == isa.SpaceScratch || m.Space == isa.SpaceBuffer && b.isScratch(p.operands[formatWord])
	if b.stepper == nil {
		b.accesses, b.hides = append(b.accesses, index), b.hides || m.Load && (private || m.Space == isa.SpaceFlat && b.launch.memory.hasApertures)
		b.ask(p)
	} else if b.stepper.countAccess(index, &p); (private || m.Space == isa.SpaceFlat) && b.stepper.accessPrivate(in, &p) {
		return
	}
	if (m.Space == isa.SpaceBuffer || m.Space.IsFlat()) && !private && b.pointerLoad(in, &p) {
		return
	}
	b.clobber(in, b.anyLoaded(in))
}

// anyLoaded returns what is known of a load's result without its address.
func (b *builder) anyLoaded(in *isa.Inst) ref {
	if size := in.Op.ElementBytes(); (size == 1 || size == 2) && in.Dst.Count == 1 && !in.Op.Has(isa.SignExtends|isa.HalfData) {
		return b.add(node{op: opUnknown, a: 1<<(8*size) - 1})
	}
	return unknown
}

// isScratch reports whether the last word of a descriptor is that of private memory.
func (b *builder) isScratch(format ref) bool {
	word, known := b.constantOf(format)
	return format == b.scratch || known && word&addLaneBit != 0
}

// movesPlainData reports whether an instruction moves bytes between memory and VGPRs as they are.
func movesPlainData(in *isa.Inst) bool {
	return in.Op.Has(isa.Load|isa.Store) && !in.Op.Has(isa.Formatted) && !in.Has(isa.IdxEn|isa.ToLDS|isa.TFE)
}

// aperture returns a dword of the first or the last flat address of LDS or private memory.
func (b *builder) aperture(r isa.Reg, dword int) ref {
	switch {
	case dword == 0 && (r == isa.SharedLimit || r == isa.PrivateLimit):
		return b.constant(allBits)
	case dword == 0:
		return b.constant(0)
	case r == isa.SharedBase || r == isa.SharedLimit:
		return b.constant(sharedAperture)
	}
	b.notePrivateAperture()
	return b.constant(privateAperture)
}

func (b *builder) notePrivateAperture() {
	if b.hides = true; b.stepper != nil {
		b.stepper.eval.sawPrivate = true
	}
}

// apertureRegister follows an s_getreg_b32, and reports whether it reads the apertures' top 16 bits.
func (b *builder) apertureRegister(in *isa.Inst) bool {
	const memoryBases = 15
	id, first, width := in.HWReg()
	if id != memoryBases {
		return false
	}
	b.notePrivateAperture()
	b.write(in.Dst.Reg, b.constant(uint32(sharedAperture|privateAperture>>16)>>first&lowBits(uint8(width))))
	return true
}

func (b *builder) setAddress(r isa.Reg, at uint64) {
	b.set(r, slot(b.constant(uint32(at))))
	b.set(r+1, slot(b.constant(uint32(at>>32))))
}

// narrowShift is how far the upper word of an address of ours is shifted in a pointer of one word.
const narrowShift = 16

func (b *builder) setPointer(p pointer) {
	lo, hi := b.constant(uint32(p.address)), b.constant(uint32(p.address>>32))
	switch p.form {
	case widePointer:
		b.setAddress(p.reg, p.address)
	case narrowPointer:
		b.set(p.reg, slot(b.with(opShiftLeft, hi, narrowShift)))
	case descriptor:
		b.set(p.reg, slot(lo))
		b.set(p.reg+1, slot(b.binary(opOr, b.with(opShiftLeft, b.fresh(true), strideShift), hi)))
	case loadedWord:
		b.set(p.reg, slot(b.add(node{op: opLoad, uniform: true, a: lo, b: hi, c: 4})))
	}
}

// scalarLoad follows a load through a pointer, and reports whether it may read known memory.
func (b *builder) scalarLoad(in *isa.Inst) bool {
	m := in.Memory()
	known, buffer := b.launch.memory, in.Op.Has(isa.ScalarBuffer)
	if len(known.regions)+len(known.pointers) == 0 || buffer && !known.hasBuffers || !m.Load || in.Op.Has(isa.ScalarScratch) || m.Base.Kind != isa.Register {
		return false
	}
	at := pair{b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)}
	if b.nodes[at.hi].op == opUnknown {
		return false
	}
	if buffer {
		at.hi = b.with(opAnd, at.hi, lowBits(strideShift))
	}
	b.loadAt(in, at, b.operand(in, m.ScalarOffset, 0))
	return true
}

// pointerLoad follows a flat or global load, or one from a buffer that has no
// bounds, as compilers make for a pointer. It reports whether the load may read known memory.
func (b *builder) pointerLoad(in *isa.Inst, p *probe) bool {
	if len(b.launch.memory.regions) == 0 || !in.Op.Has(isa.Load) || !movesPlainData(in) || in.Has(isa.OffEn) || in.Op.Has(isa.HalfData) {
		return false
	}
	m := in.Memory()
	at := pair{p.operands[baseWord], p.operands[strideWord]}
	if in.Has(isa.Addr64) || m.Space.IsFlat() {
		at = b.sumOfPairs(at, pair{p.operands[firstAddress], p.operands[secondAddress]})
	} else if size, known := b.constantOf(b.operand(in, m.Base, sizeWord)); !known || size != allBits {
		return false
	}
	b.loadAt(in, at, p.operands[scalarOffset])
	return true
}

// loadAt loads from an address plus an offset and the instruction's own.
func (b *builder) loadAt(in *isa.Inst, at pair, offset ref) {
	own := in.Memory().Offset
	at = b.sumOfPairs(b.sumOfPairs(at, pair{offset, b.constant(0)}), pair{b.constant(uint32(own)), b.constant(uint32(own >> 31))})
	for i := range isa.Reg(in.Dst.Count) {
		b.write(in.Dst.Reg+i, b.add(node{
			op: opLoad, flag: in.Op.Has(isa.SignExtends), uniform: b.nodes[at.lo].uniform && b.nodes[at.hi].uniform,
			a: b.with(opAdd, at.lo, 4*uint32(i)), b: at.hi, c: int32(min(in.Op.ElementBytes(), 4)),
		}))
	}
}

// operand is source for an operand that isa.Memory names. An absent one is zero.
func (b *builder) operand(in *isa.Inst, o isa.Operand, dword int) ref {
	if o.Kind == isa.NoOperand {
		return b.constant(0)
	}
	return b.source(in, slices.Index(in.Src[:], o), dword)
}
