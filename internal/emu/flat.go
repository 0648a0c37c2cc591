package emu

// The flat formats take no descriptor. A global access has a 64-bit address, and
// a scratch access an offset into the lane's own memory. A flat access is either,
// or one of the LDS, as the top half of each lane's address says.

import (
	"encoding/binary"

	"github.com/gcnca/gcnca/isa"
)

// The apertures are the 4 GiB of flat addresses that stand for the LDS and for scratch.
const (
	sharedAperture  = 1 << 48
	privateAperture = 2 << 48
)

// A flatAccess is the addresses of one instruction.
type flatAccess struct {
	*wave
	exec uint64
	// address holds a global address, or an offset in a lane of inLDS or inScratch.
	address          *vec64
	inLDS, inScratch uint64
	// scratch is the start of the wave's scratch, and scratchLimit a lane's bytes.
	scratch, scratchLimit uint64
}

func (w *wave) openFlat(in *op, size int, loads, stores bool) flatAccess {
	a := flatAccess{wave: w, exec: w.exec(), address: &w.run.src64[2]}
	low, high, base := &noSource, &noSource, uint64(in.Imm)
	if from := &in.Src[0]; isVector(from) {
		low = w.vgpr(from.Reg, a.exec)
		if in.Enc != isa.SCRATCH && in.Src[2].Kind == isa.NoOperand {
			high = w.vgpr(from.Reg+1, a.exec)
		}
	}
	base += w.scalar(in, 2, pick(in.Enc == isa.SCRATCH, b32, b64))
	fill(a.address, func(i int) uint64 { return base + uint64(low[i]) + uint64(high[i])<<32 })
	switch in.Enc {
	case isa.SCRATCH:
		a.inScratch = a.exec
	case isa.FLAT:
		for lane := range lanesOf(a.exec) {
			a.inLDS |= bit[uint64](high[lane] == sharedAperture>>32) << lane
			a.inScratch |= bit[uint64](high[lane] == privateAperture>>32) << lane
		}
	}
	for lane := range lanesOf(a.inLDS | a.inScratch) {
		a.address[lane] = uint64(uint32(a.address[lane]))
	}
	if a.inScratch != 0 || in.Enc == isa.SCRATCH {
		a.findScratch()
	}
	a.record(in, size, loads, stores)
	return a
}

func (a *flatAccess) findScratch() {
	register, _ := a.fn.Arch.FlatScratch()
	value := a.sgpr64(register)
	if a.run.rules.scratchIsAddress {
		a.scratch, a.scratchLimit = value, 1<<32
		return
	}
	const offsetBits, offsetUnit, sizeBits = 24, 256, 19
	a.scratch, a.scratchLimit = scratchBase+extract(value, 32, offsetBits)*offsetUnit, extract(value, 0, sizeBits)
}

// flatScratch returns what flat_scratch holds for the first wave's scratch.
func (g *generation) flatScratch(laneBytes int) []uint32 {
	return pick(g.scratchIsAddress, pointerWords(scratchBase), []uint32{uint32(laneBytes), 0})
}

// scratchAddress interleaves the lanes' dwords.
func (a *flatAccess) scratchAddress(lane int, offset uint64) uint64 {
	return a.scratch + offset&^3*isa.Lanes + uint64(4*lane) + offset&3
}

func (a *flatAccess) record(in *op, size int, loads, stores bool) {
	space, first := GlobalSpace, a.exec&-a.exec
	if a.inScratch&first != 0 || in.Enc == isa.SCRATCH {
		space = ScratchSpace
	} else if a.inLDS&first != 0 {
		space = LDSSpace
	}
	m := a.accessing(space, a.exec, size, loads, stores)
	if m == nil {
		return
	}
	m.LDSLanes, m.ScratchLanes, m.Swizzled = a.inLDS, a.inScratch, space == ScratchSpace
	for lane := range lanesOf(a.exec) {
		address := a.address[lane]
		if a.inScratch>>lane&1 != 0 {
			address = a.scratchAddress(lane, address)
		} else if a.inLDS>>lane&1 != 0 {
			m.LDSEnd = max(m.LDSEnd, address+uint64(size))
		}
		m.Address[lane] = address & addressMask
	}
}

// move loads or stores a lane's bytes. M0 does not limit the LDS here: compilers leave it unset.
func (a *flatAccess) move(lane int, bytes []byte, stores bool) {
	address := a.address[lane]
	switch {
	case a.inLDS>>lane&1 != 0:
		s := share{wave: a.wave, bytes: a.run.lds, unaligned: a.run.rules.unalignedLDS}
		unit := min(len(bytes), 4)
		for at := 0; at < len(bytes); at += unit {
			if element := s.element(0, lane, uint32(address), uint64(at), unit); stores {
				a.putInteger(element, getInteger(bytes[at:at+unit]))
			} else {
				copy(bytes[at:], element)
			}
		}
	case a.inScratch>>lane&1 == 0:
		a.moveBytes(lane, address, bytes, stores)
	case address+uint64(len(bytes)) > a.scratchLimit && !a.run.hasNoLaunch():
		a.note("a flat access lay beyond the size in flat_scratch, so it read zero or wrote nothing")
	default:
		for len(bytes) > 0 {
			n := min(len(bytes), int(4-address%4))
			a.moveBytes(lane, a.scratchAddress(lane, address), bytes[:n], stores)
			bytes, address = bytes[n:], address+uint64(n)
		}
	}
}

func (w *wave) moveBytes(lane int, address uint64, bytes []byte, stores bool) {
	if stores {
		w.storeBytes(lane, address, bytes)
	} else {
		w.loadBytes(lane, address, bytes)
	}
}

func flatLoad(t transfer) handler {
	return func(w *wave, in *op) {
		a, bytes := w.openFlat(in, t.size*t.count, true, false), &w.run.element
		for lane := range lanesOf(a.exec) {
			clear(bytes[:])
			a.move(lane, bytes[:t.size*t.count], false)
			for i := range t.count {
				w.run.result[i][lane] = t.widen(uint64(binary.LittleEndian.Uint32(bytes[4*i:])))
			}
		}
		w.deliver(in, a.exec, t.count, t.half)
	}
}

func flatStore(t transfer) handler {
	return func(w *wave, in *op) {
		a, bytes := w.openFlat(in, t.size*t.count, false, true), &w.run.element
		data := w.stored(in, t.count, a.exec)
		for lane := range lanesOf(a.exec) {
			for i := range t.count {
				binary.LittleEndian.PutUint32(bytes[4*i:], data[i][lane]>>t.half.shift)
			}
			a.move(lane, bytes[:t.size*t.count], true)
		}
	}
}

func flatAtomic(f update, operands, size int) handler {
	return func(w *wave, in *op) {
		a, bytes := w.openFlat(in, size, true, true), w.run.element[:8]
		w.vectorAtomic(in, a.exec, operands, size, func(lane int, x, y uint64) uint64 {
			clear(bytes)
			a.move(lane, bytes[:size], false)
			old := binary.LittleEndian.Uint64(bytes)
			if value := f(old, x, y, size); value != old {
				binary.LittleEndian.PutUint64(bytes, value)
				a.move(lane, bytes[:size], true)
			}
			return old
		})
	}
}

func flatMemory() table {
	t := table{}
	for _, stem := range []string{"flat", "global", "scratch"} {
		addTransfers(t, stem, flatLoad, flatStore)
	}
	addAtomics(t, "flat", without(updates(), "rsub"), flatAtomic)
	addAtomics(t, "global", integerUpdates(), flatAtomic)
	return t
}
