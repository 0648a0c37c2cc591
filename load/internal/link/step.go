package link

import (
	"encoding/binary"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// step returns what is known after an instruction.
func (r *resolver) step(k *kernel.Kernel, in *kernel.Instruction, known state) state {
	learnt, replaced := r.learn(k, in, known)
	if replaced == nil {
		var uses isa.Uses
		in.Uses(&uses)
		replaced = func(f fact) bool { return !f.scratch && uses.Writes.Has(f.reg) }
	}
	if known = known.without(replaced); len(learnt) > 0 {
		known = append(slices.Clip(known), learnt...).trimmed()
	}
	return known
}

// learn returns the addresses that an instruction produces and, if it is other
// than the registers that it writes, a test for what it overwrites.
func (r *resolver) learn(k *kernel.Kernel, in *kernel.Instruction, known state) (learnt []fact, replaced func(fact) bool) {
	dst, first, second := place{reg: in.Dst.Reg}, known.source(in, 0), known.source(in, 1)
	access := in.Memory()
	slot := place{reg: access.ScalarOffset.Reg, scratch: true, offset: access.Offset}
	var result value
	switch in.Op {
	case sGetPC:
		result = value{address, uint32(k.Address) + in.Offset + uint32(in.Size())}
	case sMov32, sMov64:
		if result = first; in.Src[0].Kind == isa.Literal && (r.entries[uint64(in.Literal)] != nil || r.externals[uint64(in.Literal)] != "") {
			result.kind = symbol
		}
	case sMovK:
		result = value{constant, uint32(int16(in.Imm))}
	case sAddK:
		result = known.get(dst).plus(value{constant, uint32(int16(in.Imm))})
	case sAddU32, sAddI32:
		result = first.plus(second)
	case sSubU32, sSubI32:
		result = first.minus(second)
	case sSelect32, sSelect64:
		result = first.or(second)
	case sLoadPair:
		if first.isAddress() && access.ScalarOffset.Kind == isa.NoOperand {
			result = r.load(uint64(first.bits) + uint64(access.Offset))
		}
	case vReadLane:
		if second.kind == constant {
			result = known.get(place{reg: in.Src[0].Reg, lane: uint8(second.bits)})
		}
	case vWriteLane:
		if second.kind == constant {
			result, dst.lane = first, uint8(second.bits)
			replaced = func(f fact) bool { return f.place == dst }
		}
	case vMov:
		if in.Plain() && in.Src[0].Kind == isa.Register && in.Src[0].Reg.IsVGPR() {
			return known.lanes(place{reg: in.Src[0].Reg}, dst), nil
		}
		return nil, nil
	case bufferStoreDword:
		return known.lanes(place{reg: access.Data[0].Reg}, slot), func(f fact) bool { f.lane = 0; return f.place == slot }
	case bufferLoadDword:
		if access.Address.Kind == isa.NoOperand && in.Dst.Kind == isa.Register {
			return known.lanes(slot, dst), nil
		}
		return nil, nil
	default:
		return nil, nil
	}
	if result.kind != unknown {
		learnt = []fact{{dst, result}}
	}
	return learnt, replaced
}

func (r *resolver) load(from uint64) value {
	for _, s := range r.module.Data {
		if from >= s.Address && from-s.Address+4 <= uint64(len(s.Bytes)) {
			return value{address, binary.LittleEndian.Uint32(s.Bytes[from-s.Address:])}
		}
	}
	return value{}
}
