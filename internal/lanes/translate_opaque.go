package lanes

import "github.com/gcnca/gcnca/isa"

// opaque translates an instruction whose result is not followed. A vector
// result is still the same in every lane if the sources are.
func (b *builder) opaque(index int, in *isa.Inst) {
	if in.Op.Has(isa.Call | isa.RelativeDst | isa.Fork) {
		b.hides = true
		var writes isa.Regs
		b.addWrites(&writes, index)
		for r := range writes.All() {
			b.set(r, 0)
		}
		return
	}
	if in.Op.Has(isa.GetsHWReg) && (b.apertureRegister(in) || b.placeRegister(in)) {
		return
	}
	if in.Space() == isa.SpaceScalar && in.Op.Has(isa.ScalarScratch) && in.Op.Has(isa.Store) && b.stepper != nil {
		clear(b.stepper.private.cells)
	}
	if b.stepper != nil && b.stepper.followFloat(in) {
		return
	}
	b.hides = b.hides || in.Op == reciprocalForDivision()
	value := unknown
	hasHiddenSource := in.Op.Has(isa.Relative|isa.CrossLane|isa.ReadsVCC) || in.KeepsDst() || in.Op.Has(isa.ReadsDst) && in.Src[2].Reg != in.Dst.Reg
	if in.Enc.IsVALU() && in.Enc != isa.VINTRP && !hasHiddenSource {
		value = b.floatResult(in, b.opaqueOf(in, opOpaque))
	}
	if rules()[in.Op].form == formMultiply && b.stepper == nil {
		b.multiplies = append(b.multiplies, index)
	}
	b.clobber(in, value)
}

// opaqueOf returns a node for some function of an instruction's sources, or unknown.
func (b *builder) opaqueOf(in *isa.Inst, op operation) ref {
	if !in.Plain() && !onlyFloatModifiers(*in) {
		return unknown
	}
	var vectors [3]ref
	count := 0
	for i := range 3 {
		src := &in.Src[i]
		if in.Op.SrcType(i) == isa.LaneMask {
			return unknown
		}
		for r := src.Reg; src.Kind == isa.Register && r.IsVector() && r < src.Reg+isa.Reg(src.Count); r++ {
			value := b.valueIn(b.get(r), b.exec, b.layers)
			switch n := &b.nodes[value]; {
			case n.uniform:
				continue
			case n.op == opUnknown || count == len(vectors):
				return unknown
			}
			vectors[count] = value
			count++
		}
	}
	for i := count; i < len(vectors); i++ {
		vectors[i] = b.constant(0)
	}
	return b.add(node{op: op, uniform: count == 0, a: vectors[0], b: vectors[1], c: int32(vectors[2])})
}

// onlyFloatModifiers reports whether an instruction would be plain without abs,
// neg, clamp, omod and the choice of parts. Those treat all lanes alike; another modifier may not.
func onlyFloatModifiers(in isa.Inst) bool {
	in.OMod, in.Flags = 0, in.Flags&^isa.Clamp
	for i := range in.Src {
		in.Src[i].Abs, in.Src[i].Neg = false, false
	}
	return onlyChoosesParts(in)
}

// clobber forgets what an instruction writes. Each VGPR gets a copy of the node value.
func (b *builder) clobber(in *isa.Inst, value ref) {
	for i := isa.Reg(0); in.Dst.Kind == isa.Register && i < isa.Reg(in.Dst.Count); i++ {
		switch r := in.Dst.Reg + i; {
		case !r.IsVector() || in.Op.Has(isa.LaneSelect):
			b.set(r, 0)
		case i > 0 && value != unknown:
			b.setVector(r, b.add(b.nodes[value]))
		default:
			b.setVector(r, value)
		}
	}
	if in.SDst.Kind == isa.Register {
		b.set(in.SDst.Reg, 0)
		b.set(in.SDst.Reg+1, 0)
	}
	if in.Op.Has(isa.WritesSCC) {
		b.set(isa.SCC, 0)
	}
	if in.Op.Has(isa.WritesM0) {
		b.set(isa.M0, 0)
	}
	if in.Op.Has(isa.WritesSrc) {
		b.setVector(in.Src[0].Reg, unknown)
	}
}
