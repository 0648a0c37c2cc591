package flow

// Relative addressing adds M0 to a register's number. Where M0 holds one constant
// on every path, the register is known. Elsewhere it is any from the base up.

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// An index is what relative addressing adds.
type index struct {
	known bool
	value uint32
}

// findIndexes returns the index at each instruction that uses one.
func findIndexes(k *kernel.Kernel) map[int]index {
	indexes := map[int]index{}
	move, moveShort := isa.MustOp("s_mov_b32"), isa.MustOp("s_movk_i32")
	var uses isa.Uses
	step := func(i int, m0 index) index {
		in := &k.Code[i].Inst
		switch in.Uses(&uses); {
		case in.Op.Has(isa.Call):
			return index{}
		case !uses.Writes.Has(isa.M0):
			return m0
		case in.Op == moveShort:
			return index{true, uint32(in.Imm)}
		case in.Op == move:
			value, known := in.Constant(0)
			return index{known, uint32(value)}
		}
		return index{}
	}
	join := func(a, b index) index {
		if a != b {
			return index{}
		}
		return a
	}
	Forward(k, index{}, step, join, func(i int, m0, _ index) {
		if k.Code[i].Op.Has(isa.Relative) {
			indexes[i] = m0
		}
	})
	return indexes
}

// widen puts what relative addressing may reach in place of an instruction's bases.
func (ends *registerEnds) widen(in *isa.Inst, at index, uses *isa.Uses, mayWrite *isa.Regs) {
	if in.Op.Has(isa.RelativeSrc) {
		uses.MayRead = isa.Regs{}
		ends.addIndexed(&in.Src[0], at, &uses.Reads, &uses.MayRead)
	}
	if in.Op.Has(isa.RelativeDst) {
		uses.Writes, uses.Partial = isa.Regs{}, false
		ends.addIndexed(&in.Dst, at, &uses.Writes, mayWrite)
	}
}

// addIndexed adds an indexed operand to certain, or else all that it may be to possible.
func (ends *registerEnds) addIndexed(base *isa.Operand, at index, certain, possible *isa.Regs) {
	if base.Kind != isa.Register {
		return
	}
	room := int64(*ends.of(base.Reg)) - int64(base.Reg)
	if at.known && int64(at.value)+int64(base.Count) <= room {
		certain.Add(base.Reg+isa.Reg(at.value), int(base.Count))
	} else {
		possible.Add(base.Reg, max(int(room), int(base.Count)))
	}
}

// isUnknownBase reports whether a touch is of the base to which instruction i adds
// an index that is not known. No listing shows where the array ends, but the base is in it.
func (c *Code) isUnknownBase(i int, t Touch) bool {
	in := &c.Kernel.Code[i]
	if at, indexed := c.indexes[i]; !indexed || at.known {
		return false
	}
	base := &in.Src[0]
	if t.Role().Writes() {
		base = &in.Dst
	}
	return base.Reg <= t.Reg() && t.Reg() < base.Reg+isa.Reg(base.Count)
}
