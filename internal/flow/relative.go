package flow

// Relative addressing and index mode add M0 to a register's number. Where M0 holds
// one constant on every path, the register is known. Elsewhere it is any from the base up.

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// An indexing says to which operands of an instruction an index is added.
type indexing struct {
	operands isa.IndexMode
	known    bool // the index is added for certain, and is this:
	index    uint32
}

// An m0State is what is known of M0, and of index mode, at a point.
type m0State struct {
	known, value  uint32 // the bits that are known, and their values
	mayBeOn, isOn bool
}

// Index mode keeps its index and its operands in these bits of M0.
const (
	indexBits     = 0xff
	operandsShift = 12
	operandsBits  = 0xf << operandsShift
)

func (s *m0State) set(bits, value uint32, known bool) {
	s.known, s.value = s.known&^bits, s.value&^bits
	if known {
		s.known, s.value = s.known|bits, s.value|value&bits
	}
}

func joinM0(a, b m0State) m0State {
	known := a.known & b.known &^ (a.value ^ b.value)
	return m0State{known, a.value & known, a.mayBeOn || b.mayBeOn, a.isOn && b.isOn}
}

// findIndexing returns the indexing of each instruction that has any.
func findIndexing(k *kernel.Kernel) map[int]indexing {
	indexed := false
	for i := 0; i < len(k.Code) && !indexed; i++ {
		indexed = k.Code[i].Op.Has(isa.Relative | isa.StartsIndexing)
	}
	if !indexed {
		return nil
	}
	found := map[int]indexing{}
	followM0(k, func(i int, s m0State) {
		if x := s.indexing(&k.Code[i].Inst); x.operands != 0 {
			found[i] = x
		}
	})
	return found
}

// ConstantM0 returns the value of M0 at the instructions that pass a test, where it is one constant.
func ConstantM0(k *kernel.Kernel, test func(*isa.Inst) bool) map[int]uint32 {
	values := map[int]uint32{}
	followM0(k, func(i int, s m0State) {
		if ^s.known == 0 && test(&k.Code[i].Inst) {
			values[i] = s.value
		}
	})
	return values
}

// followM0 calls visit with the state before each reachable instruction.
func followM0(k *kernel.Kernel, visit func(i int, before m0State)) {
	const all = ^uint32(0)
	move, moveShort := isa.MustOp("s_mov_b32"), isa.MustOp("s_movk_i32")
	add, addSigned := isa.MustOp("s_add_u32"), isa.MustOp("s_add_i32")
	var uses isa.Uses
	step := func(i int, s m0State) m0State {
		in := &k.Code[i].Inst
		constant, isConstant := in.Constant(0)
		switch in.Uses(&uses); {
		case in.Op.Has(isa.EndsIndexing):
			s.mayBeOn, s.isOn = false, false
		case in.Op.Has(isa.WritesM0):
			if operands, ok := in.IndexMode(); ok {
				s.set(operandsBits, uint32(operands)<<operandsShift, true)
			}
			if in.Src[0].Kind != isa.NoOperand {
				s.set(indexBits, uint32(constant), isConstant)
			}
			if in.Op.Has(isa.StartsIndexing) {
				s.mayBeOn, s.isOn = true, true
			}
		case in.Op.Has(isa.Call):
			s.set(all, 0, false)
		case !uses.Writes.Has(isa.M0):
		case in.Op == moveShort:
			s.set(all, uint32(in.Imm), true)
		case in.Op == add || in.Op == addSigned:
			a, aKnown := s.source(in, 0)
			b, bKnown := s.source(in, 1)
			s.set(all, a+b, aKnown && bKnown)
		default:
			s.set(all, uint32(constant), isConstant && in.Op == move)
		}
		return s
	}
	Forward(k, m0State{}, step, joinM0, func(i int, before, _ m0State) { visit(i, before) })
}

// source returns the value of a source that is M0 or a constant.
func (s m0State) source(in *isa.Inst, n int) (value uint32, known bool) {
	if Names(in.Src[n], isa.M0) {
		return s.value, ^s.known == 0
	}
	constant, known := in.Constant(n)
	return uint32(constant), known
}

func (s m0State) indexing(in *isa.Inst) (x indexing) {
	if in.Op.Has(isa.Relative) {
		if in.Op.Has(isa.RelativeSrc) {
			x.operands |= isa.IndexSrc0
		}
		if in.Op.Has(isa.RelativeDst) {
			x.operands |= isa.IndexDst
		}
		x.known, x.index = ^s.known == 0, s.value
		return x
	}
	if !s.mayBeOn || !in.Enc.IsVALU() {
		return x
	}
	enabled := isa.IndexMode((s.value | ^s.known) & operandsBits >> operandsShift)
	for bit, o := range indexable(in) {
		if o.Kind == isa.Register && o.Reg.IsVGPR() && (o == &in.Dst || !in.Op.Has(isa.WritesSrc)) {
			x.operands |= enabled & (1 << bit)
		}
	}
	x.known, x.index = s.isOn && ^s.known&(indexBits|operandsBits) == 0, s.value&indexBits
	return x
}

// indexable returns the operands that can take an index, by their bits in an isa.IndexMode.
func indexable(in *isa.Inst) [4]*isa.Operand {
	return [...]*isa.Operand{&in.Src[0], &in.Src[1], &in.Src[2], &in.Dst}
}

// indexedUses overwrites uses with what an indexed instruction touches, and adds to
// mayWrite all that a destination with an unknown index may be.
func (ends *registerEnds) indexedUses(in *isa.Inst, x indexing, uses *isa.Uses, mayWrite *isa.Regs) {
	direct := *in
	var reads, mayRead isa.Regs
	for bit, o := range indexable(&direct) {
		if x.operands>>bit&1 == 0 || o.Kind != isa.Register {
			continue
		}
		room, isDst := int64(*ends.of(o.Reg))-int64(o.Reg), o == &direct.Dst
		if x.known && int64(x.index)+int64(o.Count) <= room {
			if o.Reg += isa.Reg(x.index); !isDst {
				reads.Add(o.Reg, int(o.Count))
			}
			continue
		}
		count := max(int(room), int(o.Count))
		if isDst {
			mayWrite.Add(o.Reg, count)
		}
		if !isDst || in.Op.Has(isa.ReadsDst) || in.KeepsDst() {
			mayRead.Add(o.Reg, count)
		}
		*o = isa.Operand{}
	}
	direct.Uses(uses)
	uses.Reads.Include(&reads)
	uses.Reads.Add(isa.M0, 1)
	uses.MayRead.Include(&mayRead)
	uses.Partial = uses.Partial && !in.Op.Has(isa.RelativeDst)
}

// isUnknownBase reports whether a touch is of a base to which instruction i adds an
// index that is not known. No listing shows where the array ends, but the base is in it.
func (c *Code) isUnknownBase(i int, t Touch) bool {
	x := c.indexing[i]
	for bit, base := range indexable(&c.Kernel.Code[i].Inst) {
		isDst := isa.IndexMode(1<<bit) == isa.IndexDst
		if !x.known && x.operands>>bit&1 != 0 && isDst == t.Role().Writes() && Names(*base, t.Reg()) {
			return true
		}
	}
	return false
}
