package emu

import (
	"math"

	"github.com/gcnca/gcnca/isa"
)

// A scalarAccess is where a scalar memory instruction points: an offset into so many bytes.
type scalarAccess struct{ base, offset, bytes uint64 }

// A scalarAddressing reads an instruction's address.
type scalarAddressing func(w *wave, in *op) scalarAccess

// scalarOffset adds the constant, and an SGPR that counts in units of so many bytes.
func (w *wave) scalarOffset(in *op, unit uint64) uint64 {
	if in.Src[1].Kind == isa.Literal { // that is the constant
		return uint64(uint32(in.scalarOffset))
	}
	return uint64(in.scalarOffset) + w.scalar(in, 1, b32)*unit
}

func throughPointer(unit uint64) scalarAddressing {
	return func(w *wave, in *op) scalarAccess {
		return scalarAccess{base: w.sgpr64(in.Src[0].Reg) + w.scalarOffset(in, unit), bytes: math.MaxUint64}
	}
}

func throughDescriptor(w *wave, in *op) scalarAccess {
	b := w.buffer(in.Src[0].Reg, 1)
	return scalarAccess{b.base, w.scalarOffset(in, 1), b.records * max(b.stride&bufferStride.mask(), 1)}
}

func (w *wave) recordScalar(a scalarAccess, size int, loads, stores bool) {
	if m := w.accessing(ScalarSpace, 1, size, loads, stores); m != nil {
		m.Address[0] = (a.base + a.offset) &^ 3 & addressMask
	}
}

// scalarDword returns the address of dword n, and whether that is in range.
func (w *wave) scalarDword(a scalarAccess, n int, verb string) (uint64, bool) {
	at := a.offset + uint64(4*n)
	if at >= a.bytes {
		w.note("a scalar " + verb + " lay beyond its descriptor's range, so it " + pick(verb == "load", "read zero", "wrote nothing"))
	}
	return (a.base + at) &^ 3, at < a.bytes
}

func scalarLoad(address scalarAddressing, count int) handler {
	return func(w *wave, in *op) {
		a := address(w, in)
		w.recordScalar(a, 4*count, true, false)
		for n := range count {
			var value uint64
			if at, ok := w.scalarDword(a, n, "load"); ok {
				value = w.load(noLane, at, 4)
			}
			w.setSGPR(in.Dst.Reg+isa.Reg(n), uint32(value))
		}
		w.issue(ScalarQueue, Counters{LGKM: min(count, 2)})
	}
}

func scalarStore(address scalarAddressing, count int) handler {
	return func(w *wave, in *op) {
		a := address(w, in)
		w.recordScalar(a, 4*count, false, true)
		for n := range count {
			value := w.sgpr(in.Src[2].Reg + isa.Reg(n))
			if at, ok := w.scalarDword(a, n, "store"); ok {
				w.store(noLane, at, 4, uint64(value))
			}
		}
		w.issue(ScalarQueue, Counters{LGKM: min(count, 2)})
	}
}

func scalarAtomic(address scalarAddressing, f update, operands, size int) handler {
	k, dwords := pick(size == 8, b64, b32), dwordsIn(size)
	return func(w *wave, in *op) {
		a := address(w, in)
		w.recordScalar(a, size, true, true)
		var data [2]uint64
		for n := range operands {
			data[n] = w.register(in.Src[2].Reg+isa.Reg(n*dwords), k)
		}
		var old uint64
		if _, ok := w.scalarDword(a, dwords-1, "atomic"); ok {
			old = w.updateMemory(noLane, (a.base+a.offset)&^3, size, f, data[0], data[1])
		}
		if in.Has(isa.GLC) {
			w.setScalar(in.Dst.Reg, k, old)
		}
		w.issue(ScalarQueue, Counters{LGKM: dwords})
	}
}

func scalarMemory() table {
	const scratchUnit = 64
	// There are no caches, so an operation on one only reads its address, if it has one.
	onCache := func(address scalarAddressing) handler {
		return func(w *wave, in *op) {
			if address != nil {
				address(w, in)
			}
			w.issue(ScalarQueue, Counters{LGKM: 1})
		}
	}
	clock := func(w *wave, in *op) {
		w.run.changes++
		w.setSGPR64(in.Dst.Reg, uint64(w.run.tally.Steps))
		w.issue(ScalarQueue, Counters{LGKM: 2})
	}
	pointer := throughPointer(1)
	t := table{
		"s_memtime": clock, "s_memrealtime": clock,
		"s_dcache_inv": onCache(nil), "s_dcache_inv_vol": onCache(nil), "s_dcache_wb": onCache(nil), "s_dcache_wb_vol": onCache(nil),
		"s_dcache_discard": onCache(pointer), "s_dcache_discard_x2": onCache(pointer),
		"s_atc_probe": onCache(pointer), "s_atc_probe_buffer": onCache(throughDescriptor),
	}
	for stem, address := range map[string]scalarAddressing{"s": pointer, "s_buffer": throughDescriptor} {
		for i, width := range []string{"dword", "dwordx2", "dwordx4", "dwordx8", "dwordx16"} {
			t[stem+"_load_"+width] = scalarLoad(address, 1<<i)
			if i < 3 {
				t[stem+"_store_"+width] = scalarStore(address, 1<<i)
			}
		}
		addAtomics(t, stem, integerUpdates(), func(f update, operands, size int) handler { return scalarAtomic(address, f, operands, size) })
	}
	for i, width := range []string{"dword", "dwordx2", "dwordx4"} {
		t["s_scratch_load_"+width] = scalarLoad(throughPointer(scratchUnit), 1<<i)
		t["s_scratch_store_"+width] = scalarStore(throughPointer(scratchUnit), 1<<i)
	}
	return t
}
