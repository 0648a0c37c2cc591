package lanes

import (
	"github.com/gcnca/gcnca/isa"
)

// A sampler's graph names what the graph of facts leaves anonymous: the SGPRs that a
// wave starts with, what each load brings, and the floats by which code divides integers.

// entrySGPRs is how many SGPRs a driver or a caller may fill.
const entrySGPRs = 40

// A sampling is what the builder notes for a sampler.
type sampling struct {
	sites  []site // by their probes' index
	floats map[ref]*isa.Inst
	way    Way
}

// A site is a vector memory instruction, with the nodes that its probe has no room for.
type site struct {
	inst    int
	size    ref // of a buffer
	scratch bool
}

// nameEntry gives each SGPR that has no value a node of opGiven, with the register in a.
func (b *builder) nameEntry() {
	b.launch.sampling.sites, b.launch.sampling.floats = nil, map[ref]*isa.Inst{}
	if offset := b.k.Entry().ScratchOffset; offset.Given() {
		b.set(offset.Reg, slot(b.constant(0)))
	}
	for r := range isa.Reg(entrySGPRs) {
		if b.get(r) == 0 {
			b.set(r, slot(b.add(node{op: opGiven, uniform: true, a: ref(r)})))
		}
	}
}

// translateSampled reports whether an instruction is one that a sampler's graph has its own way with.
func (b *builder) translateSampled(index int, in *isa.Inst) bool {
	compare, compares := in.Op.Compare()
	switch space := in.Space(); {
	case space.IsVectorMemory() && in.Op.Has(isa.Load|isa.Store|isa.Atomic|isa.Sample|isa.Gather):
		b.sampledAccess(index, in)
	case space.IsDataShare():
		b.clobber(in, unknown)
	case space == isa.SpaceScalar:
		m := in.Memory()
		if !m.Load || m.Base.Kind != isa.Register {
			return false
		}
		if !b.scalarLoad(in) {
			b.loadAt(in, pair{b.operand(in, m.Base, 0), b.operand(in, m.Base, 1)}, b.operand(in, m.ScalarOffset, 0))
		}
	case compares && compare.Type == isa.F32 && !compare.Class && !compare.WritesExec:
		b.setMask(in.SDst.Reg, b.and(b.variable(b.floatNode(in, opOpaqueMask)), b.exec))
	case floatRules()[in.Op] != nil && in.Enc != isa.DPP:
		b.output(in, b.floatNode(in, opOpaque))
	default:
		return false
	}
	return true
}

func (b *builder) floatNode(in *isa.Inst, op operation) ref {
	x, y, z := b.input(in, 0), b.input(in, 1), b.input(in, 2)
	r := b.add(node{op: op, uniform: b.nodes[x].uniform && b.nodes[y].uniform && b.nodes[z].uniform, a: x, b: y, c: int32(z)})
	b.launch.sampling.floats[r] = in
	return r
}

func (b *builder) sampledAccess(index int, in *isa.Inst) {
	m, noted, zero := in.Memory(), b.launch.sampling, b.constant(0)
	p := probe{kind: accessProbe, index: int32(len(noted.sites)), lanes: b.exec}
	for i := range p.operands {
		p.operands[i] = zero
	}
	for i := 0; i < 2 && m.Address.Kind == isa.Register && i < int(m.Address.Count); i++ {
		if p.operands[firstAddress+i] = unknown; !in.Op.Has(isa.Sample | isa.Gather) {
			p.operands[firstAddress+i] = b.operand(in, m.Address, i)
		}
	}
	p.operands[baseWord], p.operands[scalarOffset] = b.operand(in, m.Base, 0), b.operand(in, m.ScalarOffset, 0)
	s := site{inst: index, size: zero, scratch: m.Space == isa.SpaceScratch}
	switch {
	case m.Space == isa.SpaceBuffer && b.isScratch(b.operand(in, m.Base, 3)):
		s.scratch, p.operands[baseWord] = true, zero
	case m.Space == isa.SpaceBuffer && in.Has(isa.IdxEn):
		p.operands[strideWord] = b.operand(in, m.Base, 1)
	case m.Space == isa.SpaceBuffer && !in.Has(isa.Addr64):
		s.size = b.operand(in, m.Base, sizeWord)
	case m.Space != isa.SpaceImage: // the upper word of a pointer is not followed
		p.operands[secondAddress] = zero
	}
	noted.sites = append(noted.sites, s)
	b.ask(p)
	loaded := b.anyLoaded(in)
	if loaded == unknown && m.Load && !s.scratch && m.Space != isa.SpaceImage && in.Dst.Kind == isa.Register {
		loaded = b.add(node{op: opOpaque, flag: true, a: p.operands[firstAddress], b: p.operands[baseWord], c: int32(p.operands[scalarOffset])})
	}
	b.clobber(in, loaded)
}
