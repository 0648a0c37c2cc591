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
	p := probe{kind: accessProbe, index: int32(len(b.facts.Accesses)), lanes: b.exec}
	b.facts.Accesses = append(b.facts.Accesses, Access{Inst: index, Align: 1})
	if !in.Op.Has(isa.Sample | isa.Gather | isa.Query) {
		for i := 0; i < 2 && m.Address.Kind == isa.Register && i < int(m.Address.Count); i++ {
			p.operands[firstAddress+i] = b.operand(in, m.Address, i)
		}
	}
	if m.Space == isa.SpaceBuffer {
		p.operands[baseWord], p.operands[strideWord] = b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)
		p.operands[formatWord], p.operands[scalarOffset] = b.operand(in, m.Base, 3), b.operand(in, m.ScalarOffset, 0)
	}
	b.ask(p)
	loaded := unknown
	if size := in.Op.ElementBytes(); (size == 1 || size == 2) && in.Dst.Count == 1 && !in.Op.Has(isa.SignExtends) {
		loaded = b.add(node{op: opUnknown, a: 1<<(8*size) - 1})
	}
	b.clobber(in, loaded)
}

// operand is source for an operand that isa.Memory names. An absent one is zero.
func (b *builder) operand(in *isa.Inst, o isa.Operand, dword int) ref {
	if o.Kind == isa.NoOperand {
		return b.constant(0)
	}
	return b.source(in, slices.Index(in.Src[:], o), dword)
}
