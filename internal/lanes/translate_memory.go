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
	private := m.Space == isa.SpaceBuffer && b.isScratch(p.operands[formatWord])
	if b.stepper == nil {
		b.accesses, b.hides = append(b.accesses, index), b.hides || private && m.Load
		b.ask(p)
	} else if b.stepper.countAccess(index, &p); private && b.stepper.accessScratch(in, &p) {
		return
	}
	if m.Space == isa.SpaceBuffer && !private && b.bufferLoad(in, &p) {
		return
	}
	b.clobber(in, b.anyLoaded(in))
}

// anyLoaded returns what is known of a load's result without its address.
func (b *builder) anyLoaded(in *isa.Inst) ref {
	if size := in.Op.ElementBytes(); (size == 1 || size == 2) && in.Dst.Count == 1 && !in.Op.Has(isa.SignExtends) {
		return b.add(node{op: opUnknown, a: 1<<(8*size) - 1})
	}
	return unknown
}

// isScratch reports whether the last word of a descriptor is that of private memory.
func (b *builder) isScratch(format ref) bool {
	word, known := b.constantOf(format)
	return format == b.scratch || known && word&addLaneBit != 0
}

// movesPlainData reports whether a buffer instruction moves bytes between memory and VGPRs as they are.
func movesPlainData(in *isa.Inst) bool {
	return in.Op.Has(isa.Load|isa.Store) && !in.Op.Has(isa.Formatted) && !in.Has(isa.IdxEn|isa.ToLDS|isa.TFE)
}

// An address is the two words of a pointer.
type address struct{ lo, hi ref }

func (b *builder) setAddress(r isa.Reg, at uint64) {
	b.set(r, slot(b.constant(uint32(at))))
	b.set(r+1, slot(b.constant(uint32(at>>32))))
}

func (b *builder) offsetBy(at address, lo, hi ref) address {
	if c, known := b.constantOf(lo); known && c == 0 {
		return address{at.lo, b.binary(opAdd, at.hi, hi)}
	}
	sum := b.masked(opAdd, at.lo, lo, noLanes)
	carry := b.variable(b.add(node{op: opCarry, uniform: b.nodes[sum].uniform, a: sum, c: int32(allLanes)}))
	return address{sum, b.masked(opAdd, at.hi, hi, carry)}
}

// scalarLoad follows a load through a pointer, and reports whether it may read known memory.
func (b *builder) scalarLoad(in *isa.Inst) bool {
	m := in.Memory()
	if len(b.launch.memory.regions) == 0 || !m.Load || in.Op.Has(isa.ScalarBuffer) || m.Base.Kind != isa.Register {
		return false
	}
	at := address{b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)}
	if b.nodes[at.hi].op == opUnknown {
		return false
	}
	b.loadAt(in, b.offsetBy(at, b.with(opAdd, b.operand(in, m.ScalarOffset, 0), uint32(m.Offset)), b.constant(0)))
	return true
}

// bufferLoad follows a load from a buffer that starts at a known address and has
// no bounds, as compilers make for a pointer. It reports whether the load is one.
func (b *builder) bufferLoad(in *isa.Inst, p *probe) bool {
	if len(b.launch.memory.regions) == 0 || !in.Op.Has(isa.Load) || !movesPlainData(in) || in.Has(isa.OffEn) {
		return false
	}
	m, zero := in.Memory(), b.constant(0)
	at := address{p.operands[baseWord], p.operands[strideWord]}
	if in.Has(isa.Addr64) {
		at = b.offsetBy(at, p.operands[firstAddress], p.operands[secondAddress])
	} else if size, known := b.constantOf(b.operand(in, m.Base, sizeWord)); !known || size != allBits {
		return false
	}
	b.loadAt(in, b.offsetBy(at, b.with(opAdd, p.operands[scalarOffset], uint32(m.Offset)), zero))
	return true
}

func (b *builder) loadAt(in *isa.Inst, at address) {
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
