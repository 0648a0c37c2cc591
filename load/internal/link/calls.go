// Package link joins the kernels of a module: it finds whom each call reaches.
//
// A call's address is built in SGPRs, from s_getpc_b64 or from literals, and
// may then be copied, loaded through the GOT, or spilled to a VGPR's lane and
// from there to scratch. The module lies below 4 GiB, so it is enough to follow
// the low dwords. Where paths join, only what all agree on is kept.
package link

import (
	"encoding/binary"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A place is an SGPR, a lane of a VGPR, or a lane of a scratch slot.
type place struct {
	reg     isa.Reg // for a slot, the register that holds its base
	lane    uint8
	scratch bool
	offset  int32
}

type fact struct {
	place
	value uint32
}

// state is what is known, oldest first. It is short, and is copied on change.
type state []fact

// Bounds that keep the work linear.
const maxFacts, maxPasses = 48, 8

func (s state) get(p place) (uint32, bool) {
	if i := slices.IndexFunc(s, func(f fact) bool { return f.place == p }); i >= 0 {
		return s[i].value, true
	}
	return 0, false
}

func (s state) without(drop func(fact) bool) state {
	if !slices.ContainsFunc(s, drop) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), drop)
}

func (s state) meet(t state) state {
	return s.without(func(f fact) bool { return !slices.Contains(t, f) })
}

type resolver struct {
	module    *kernel.Module
	externals map[uint64]string
	entries   map[uint64]*kernel.Kernel
}

// ResolveCalls fills each kernel's Calls, and the Target of an s_setpc_b64 that
// stays within its kernel. Addresses, offsets, branch targets, literals and
// m.Data must be final. Externals names the addresses that were made up for
// symbols which the module does not define.
func ResolveCalls(m *kernel.Module, externals map[uint64]string) {
	r := resolver{module: m, externals: externals, entries: make(map[uint64]*kernel.Kernel, len(m.Kernels))}
	for _, k := range m.Kernels {
		r.entries[k.Address] = k
	}
	for _, k := range m.Kernels {
		for i := range k.Code {
			if k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
				r.resolve(k)
				break
			}
		}
	}
}

func (r *resolver) resolve(k *kernel.Kernel) {
	for _, patient := range [...]bool{true, false} {
		arriving := map[int32]state{} // by branch target
		for range maxPasses {
			if r.pass(k, arriving, patient) {
				return
			}
		}
	}
	for i := range k.Calls {
		k.Calls[i].Symbol, k.Calls[i].Callee = "", nil
	}
}

// pass walks the code once, and reports whether no back edge changed anything.
// A patient pass lets code have no say until some path has reached it, as a
// loop's latch that lies above its header needs. That may take more passes.
func (r *resolver) pass(k *kernel.Kernel, arriving map[int32]state, patient bool) bool {
	k.Calls = nil
	var known state
	stable, fallsIn, reached := true, true, true
	for i := range k.Code {
		in := &k.Code[i]
		if joined, ok := arriving[int32(i)]; ok && fallsIn && reached {
			known = known.meet(joined)
		} else if ok || !fallsIn {
			known, reached = joined, ok || !patient
		}
		if in.Op.Has(isa.Call | isa.IndirectJump) {
			r.call(k, i, known)
		}
		known = r.step(k, in, known)
		if in.Target != kernel.None && reached {
			old, seen := arriving[in.Target]
			joined := known
			if seen {
				joined = old.meet(known)
			}
			arriving[in.Target] = joined
			stable = stable && (int(in.Target) > i || seen && len(joined) == len(old))
		}
		fallsIn = !in.Op.Has(isa.Branch|isa.IndirectJump|isa.EndsProgram) || in.Op.Has(isa.Conditional)
	}
	return stable
}

func (r *resolver) call(k *kernel.Kernel, index int, known state) {
	in := &k.Code[index]
	call := kernel.Call{Index: index}
	address, ok := known.get(place{reg: in.Src[0].Reg})
	if ok {
		if call.Symbol, call.Callee = r.externals[uint64(address)], r.entries[uint64(address)]; call.Callee != nil {
			call.Symbol = call.Callee.Name
		}
	}
	if in.Op.Has(isa.Call) || call.Symbol != "" {
		k.Calls = append(k.Calls, call)
	} else if ok {
		// A branch too long for its own encoding.
		target, found := slices.BinarySearchFunc(k.Code, int64(address)-int64(k.Address), func(in kernel.Instruction, offset int64) int {
			return int(int64(in.Offset) - offset)
		})
		if found {
			in.Target = int32(target)
		}
	}
}

// step returns what is known after an instruction.
func (r *resolver) step(k *kernel.Kernel, in *kernel.Instruction, known state) state {
	if len(known) == 0 && !in.HasLiteral() && !in.Op.Has(isa.ReadsPC) {
		return known
	}
	learnt, replaced := r.learn(k, in, known)
	if replaced == nil {
		var uses isa.Uses
		in.Uses(&uses)
		replaced = func(f fact) bool { return !f.scratch && uses.Writes.Has(f.reg) }
	}
	if known = known.without(replaced); len(learnt) > 0 {
		known = append(slices.Clip(known), learnt...)
	}
	return known[max(len(known)-maxFacts, 0):]
}

// learn returns the addresses that an instruction produces and, if it is other
// than the registers that it writes, a test for what it overwrites.
func (r *resolver) learn(k *kernel.Kernel, in *kernel.Instruction, known state) (learnt []fact, replaced func(fact) bool) {
	dst, src := place{reg: in.Dst.Reg}, place{reg: in.Src[0].Reg}
	value, isKnown := known.get(src)
	isKnown = isKnown && in.Src[0].Kind == isa.Register
	constant, isConstant := in.Constant(1)
	access := in.Memory()
	slot := place{reg: access.ScalarOffset.Reg, scratch: true, offset: access.Offset}
	switch in.Op {
	case sGetPC:
		value, isKnown = uint32(k.Address)+in.Offset+uint32(in.Size()), true
	case sMov32, sMov64:
		if in.Src[0].Kind == isa.Literal {
			value, isKnown = in.Literal, r.entries[uint64(in.Literal)] != nil || r.externals[uint64(in.Literal)] != ""
		}
	case sAddU32, sAddI32:
		if in.Src[0].Kind == isa.Literal && in.Src[1].Kind == isa.Register {
			value, isKnown = known.get(place{reg: in.Src[1].Reg})
			constant, isConstant = uint64(in.Literal), true
		}
		value, isKnown = value+uint32(constant), isKnown && isConstant
	case sSubU32:
		value, isKnown = value-uint32(constant), isKnown && isConstant
	case sLoadPair:
		if isKnown = isKnown && access.ScalarOffset.Kind == isa.NoOperand; isKnown {
			value, isKnown = r.load(uint64(value) + uint64(access.Offset))
		}
	case vReadLane:
		value, isKnown = known.get(place{reg: in.Src[0].Reg, lane: uint8(constant)})
		isKnown = isKnown && isConstant
	case vWriteLane:
		if isKnown = isKnown && isConstant; isConstant {
			dst.lane = uint8(constant)
			replaced = func(f fact) bool { return f.place == dst }
		}
	case vMov:
		if in.Plain() && in.Src[0].Kind == isa.Register && src.reg.IsVGPR() {
			return known.lanes(src, dst), nil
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
	if isKnown {
		learnt = []fact{{dst, value}}
	}
	return learnt, replaced
}

// lanes returns what is known of the lanes of from, as facts about to.
func (s state) lanes(from, to place) (copied []fact) {
	for _, f := range s {
		if from.lane, to.lane = f.lane, f.lane; f.place == from {
			copied = append(copied, fact{to, f.value})
		}
	}
	return copied
}

func (r *resolver) load(address uint64) (uint32, bool) {
	for _, s := range r.module.Data {
		if address >= s.Address && address-s.Address+4 <= uint64(len(s.Bytes)) {
			return binary.LittleEndian.Uint32(s.Bytes[address-s.Address:]), true
		}
	}
	return 0, false
}
