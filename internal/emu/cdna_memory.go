package emu

// What the CDNA chips add to memory: float atomics, loads into the LDS with no
// buffer, and reads that transpose.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// The modes of additions in memory, which round to nearest whatever MODE says.
const (
	flushAll = 0
	keepAll  = 0xf0
)

// A floatAddition makes an atomic addition that works in a mode.
type floatAddition func(m *mode) update

func addSingles(m *mode) update {
	return func(old, a, _ uint64, _ int) uint64 { return uint64(addLane(m, uint32(old), uint32(a), 0)) }
}

func addDoubles(old, a, _ uint64, _ int) uint64 {
	x := math.Float64bits(double(old) + double(a))
	return pick(isNaN64(x), nanFrom64(old, a, 0), x)
}

func inEachHalf(f func(a, b uint32) uint32) update {
	return func(old, a, _ uint64, _ int) uint64 {
		return uint64(f(uint32(old&0xffff), uint32(a&0xffff)) | f(uint32(old>>16), uint32(a>>16))<<16)
	}
}

func addHalves(m *mode) update {
	return inEachHalf(func(a, b uint32) uint32 { return m.settle16(m.in16(a)+m.in16(b), a, b) })
}

func addBFloats(m *mode) update {
	return inEachHalf(func(a, b uint32) uint32 {
		x := ieee.SumToOdd(m.in(a<<16), m.in(b<<16), ieee.Nearest)
		return pick(math.IsNaN(x), nanFrom(a<<16, b<<16, 0), flush(ieee.BFloat.Round(x, ieee.Nearest)<<16, m.floorOut)) >> 16
	})
}

func cdnaMemory() table {
	t := table{
		"buffer_invl2": nothing,
		"buffer_inv":   nothing,
		"buffer_wbl2":  func(w *wave, _ *op) { w.issue(VectorQueue, Counters{VM: 1}) },

		"ds_add_f64":         shareAccess{size: 8, operands: 1, atomic: true, update: addDoubles}.run,
		"ds_add_rtn_f64":     shareAccess{size: 8, operands: 1, returns: true, update: addDoubles}.run,
		"ds_read_b64_tr_b16": readTransposed,

		"global_load_lds_dwordx3": flatLoad(transfer{size: 4, count: 3}),
		"global_load_lds_dwordx4": flatLoad(transfer{size: 4, count: 4}),
	}
	for name, add := range map[string]floatAddition{"f16": addHalves, "bf16": addBFloats} {
		t["ds_pk_add_"+name] = addingFloats(add, func(f update) handler { return shareAccess{size: 4, operands: 1, atomic: true, update: f}.run })
		t["ds_pk_add_rtn_"+name] = addingFloats(add, func(f update) handler { return shareAccess{size: 4, operands: 1, returns: true, update: f}.run })
	}
	for name, load := range map[string]transfer{
		"ubyte": {size: 1, count: 1}, "sbyte": {size: 1, count: 1, signed: true},
		"ushort": {size: 2, count: 1}, "sshort": {size: 2, count: 1, signed: true}, "dword": {size: 4, count: 1},
	} {
		t["global_load_lds_"+name], t["scratch_load_lds_"+name] = flatLoad(load), flatLoad(load)
	}
	flushing, keeping, named := modeOf(flushAll), modeOf(keepAll), updates()
	for name, a := range map[string]struct {
		update
		size int
	}{
		"add_f32": {addSingles(&flushing), 4}, "pk_add_f16": {addHalves(&keeping), 4}, "pk_add_bf16": {addBFloats(&keeping), 4},
		"add_f64": {addDoubles, 8}, "min_f64": {named["fmin"], 8}, "max_f64": {named["fmax"], 8},
	} {
		t["buffer_atomic_"+name] = bufferAtomic(a.update, 1, a.size)
		t["flat_atomic_"+name], t["global_atomic_"+name] = flatAtomic(a.update, 1, a.size), flatAtomic(a.update, 1, a.size)
	}
	return t
}

// readTransposed has each lane read four halves. Within a row of 16 lanes they
// make a matrix of 4 by 16, of which each lane gets one column.
func readTransposed(w *wave, in *op) {
	const size = 8
	s, data := w.openShare(in, size, true, false), &w.run.dst64
	if s.exec != allLanes {
		w.note("a transposing read ran with some lanes off, so its result is not defined")
	}
	base := s.addresses(in)
	clear(data[:])
	for lane := range lanesOf(s.exec) {
		data[lane] = getInteger(s.element(0, lane, base[lane], uint64(in.Imm), size))
	}
	for lane := range isa.Lanes {
		var column uint64
		for n := range 4 {
			column |= data[lane&^15+4*n+lane/4%4] >> (lane % 4 * 16) & 0xffff << (16 * n)
		}
		w.setResult(0, lane, size, column)
	}
	w.setResults(in.Dst.Reg, dwordsIn(size), s.exec)
	s.finish()
}
