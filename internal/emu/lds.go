package emu

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// shareBytes is the span of a data share's addresses.
const shareBytes = 1 << 16

// limitMask holds the bits of M0 that limit an LDS access.
const limitMask = 2*shareBytes - 1

func (r *run) resetLDS() {
	if clear(r.lds); r.hasNoLaunch() {
		fillSeeded(r.lds, r.Seed, 0)
	}
}

// A share is the part of the LDS or GDS that one instruction may reach.
type share struct {
	*wave
	bytes     []byte
	exec      uint64
	global    bool
	unaligned bool // addresses keep their low bits
	record    *Memory
}

// openShare starts a DS instruction, which finish ends.
func (w *wave) openShare(in *op, size int, loads, stores bool) share {
	s := share{wave: w, exec: w.exec(), global: in.Has(isa.GDS)}
	s.bytes, s.unaligned = w.run.lds, w.run.rules.unalignedLDS && (!loads || !stores)
	if w.run.rules.m0LimitsLDS && !s.global {
		s.bytes = s.bytes[:min(int(w.sgpr(isa.M0)&limitMask), len(s.bytes))]
	}
	if s.global {
		m0 := w.sgpr(isa.M0)
		if w.run.gds == nil {
			w.run.gds = make([]byte, shareBytes)
		}
		s.bytes = w.run.gds[m0>>16 : min(m0>>16+m0&0xffff, shareBytes)]
	}
	s.record = w.accessing(pick(s.global, GDSSpace, LDSSpace), s.exec, size, loads, stores)
	return s
}

func (s *share) finish() {
	s.issue(pick(s.global, GDSQueue, LDSQueue), Counters{LGKM: 1, Exp: int(bit[uint32](s.global))})
}

// element returns the bytes at a lane's first or second address, or nil if they
// are out of range.
func (s *share) element(n, lane int, base uint32, offset uint64, size int) []byte {
	address := uint64(base) + offset
	if !s.run.rules.unsignedLDSBase {
		address = uint64(uint32(address))
	}
	if !s.unaligned {
		address &^= 1<<bits.Len(uint(size-1)) - 1
	}
	if m := s.record; m != nil {
		m.Paired = n > 0
		pick(n == 0, &m.Address, &m.Second)[lane] = address
		if !s.global {
			m.LDSEnd = max(m.LDSEnd, address+uint64(size))
		}
	}
	if address+uint64(size) > uint64(len(s.bytes)) {
		s.note("a data-share access lay beyond M0 or the allocation, so it read zero or wrote nothing")
		return nil
	}
	return s.bytes[address:][:size]
}

func getInteger(element []byte) uint64 {
	var bytes [8]byte
	copy(bytes[:], element)
	return binary.LittleEndian.Uint64(bytes[:])
}

func (w *wave) putInteger(element []byte, value uint64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], value)
	if string(element) != string(bytes[:len(element)]) {
		w.run.changes++
		copy(element, bytes[:])
	}
}

// addresses reads the address VGPR, which GDS reads late. With none, the lanes
// take consecutive dwords from M0.
func (s *share) addresses(in *op) *vec {
	if in.Src[0].Kind == isa.NoOperand {
		first, v := s.sgpr(isa.M0)&0xffff, &s.run.src[0]
		fill(v, func(i int) uint32 { return first + uint32(4*i) })
		return v
	}
	v := s.vgpr(in.Src[0].Reg, s.exec)
	if s.global {
		s.readLate(1)
	}
	return v
}

// A shareAccess describes a DS opcode that loads, stores or updates.
type shareAccess struct {
	size     int
	stride   int // of the two offsets, in elements; 0 for one address
	operands int // for each address
	signed   bool
	returns  bool
	atomic   bool
	update   update // nil for a load
	half     part   // of the VGPR, for d16
}

func (a shareAccess) run(w *wave, in *op) {
	s := w.openShare(in, a.size, a.returns || a.atomic, a.update != nil)
	base := s.addresses(in)
	offsets := []uint64{uint64(in.Imm), 0}[:1]
	if a.stride != 0 {
		unit := uint64(a.stride * a.size)
		offsets = append(offsets[:0], uint64(in.Imm&255)*unit, uint64(in.Imm>>8&255)*unit)
	}
	data := [2]*vec64{&w.run.dst64, &w.run.dst64}
	for n := range a.operands * len(offsets) {
		data[n] = w.data(n, in.Src[1+n].Reg, a.size, s.exec, s.global)
	}
	for n, offset := range offsets {
		if n > 0 && offset == offsets[0] { // one access, of the first data
			dwords := dwordsIn(a.size)
			copy(w.run.result[dwords:], w.run.result[:dwords])
			break
		}
		for lane := range lanesOf(s.exec) {
			element := s.element(n, lane, base[lane], offset, a.size)
			old := getInteger(element)
			if a.update != nil {
				w.putInteger(element, a.update(old, data[n][lane], data[1][lane], a.size))
			}
			if a.signed {
				old = signExtend(old, a.size)
			}
			w.setResult(n, lane, a.size, old)
		}
	}
	if !a.half.isWhole() && a.returns {
		w.setLoadedPart(in.Dst.Reg, s.exec, &w.run.result[0], a.half)
	} else if a.returns {
		w.setResults(in.Dst.Reg, len(offsets)*dwordsIn(a.size), s.exec)
	}
	s.finish()
}

// wideShare makes a load or a store of three or four dwords.
func wideShare(dwords int, stores bool) handler {
	return func(w *wave, in *op) {
		s := w.openShare(in, 4*dwords, !stores, stores)
		base := s.addresses(in)
		var data [4]*vec
		for n := range pick(stores, dwords, 0) {
			data[n] = w.vgpr(in.Src[1].Reg+isa.Reg(n), s.exec)
			w.readLate(int(bit[uint32](s.global)))
		}
		for lane := range lanesOf(s.exec) {
			element := s.element(0, lane, base[lane], uint64(in.Imm), 4*dwords)
			for n := range dwords {
				if dword := element[min(4*n, len(element)):min(4*n+4, len(element))]; stores {
					w.putInteger(dword, uint64(data[n][lane]))
				} else {
					w.run.result[n][lane] = uint32(getInteger(dword))
				}
			}
		}
		w.setResults(in.Dst.Reg, pick(stores, 0, dwords), s.exec)
		s.finish()
	}
}

// addingFloats makes a handler of an addition, which rounds to nearest and obeys
// the wave's denormal modes.
func addingFloats(add floatAddition, form func(f update) handler) handler {
	return func(w *wave, in *op) {
		m := modeOf(w.mode.bits & keepAll)
		form(add(&m))(w, in)
	}
}

// exchangeFlagged replaces each dword whose operand has its top bit set, with the other 31 bits.
func exchangeFlagged(old, a, _ uint64, _ int) uint64 {
	const flags = signBit64 | signBit
	chosen := a & flags >> 31 * math.MaxUint32
	return old&^chosen | a&chosen&^flags
}

// fromShare makes the src2 form of an update, whose operand lies at a distance
// in dwords. That is in the offset, or with its top bit set in the address's top.
func fromShare(f update, size int) handler {
	return func(w *wave, in *op) {
		s := w.openShare(in, size, true, true)
		base := s.addresses(in)
		for lane := range lanesOf(s.exec) {
			address, distance := base[lane], in.Imm<<17>>17
			if in.Imm&0x8000 != 0 {
				address, distance = address&0x1ffff, int32(address)>>17
			}
			element := s.element(0, lane, address, 0, size)
			operand := getInteger(s.element(1, lane, address+uint32(4*distance), 0, size))
			w.putInteger(element, f(getInteger(element), operand, 0, size))
		}
		s.finish()
	}
}

// counting makes ds_append or ds_consume, which move one counter by the number
// of active lanes. In the LDS, M0 is the counter's address and not a limit.
func counting(direction int) handler {
	return func(w *wave, in *op) {
		s := w.openShare(in, 4, true, true)
		var base uint32
		if !s.global {
			s.bytes, base = w.run.lds, w.sgpr(isa.M0)&0xffff
		}
		var element []byte
		for lane := range lanesOf(s.exec) {
			element = s.element(0, lane, base, uint64(in.Imm), 4)
		}
		old := getInteger(element)
		w.putInteger(element, old+uint64(direction*bits.OnesCount64(s.exec)))
		broadcast(&w.run.result[0], uint32(old))
		w.setResults(in.Dst.Reg, 1, s.exec)
		s.finish()
	}
}

// ldsDirect reads the operand lds_direct: M0 holds an address, and above it a type.
func (w *wave) ldsDirect() uint32 {
	m0 := w.sgpr(isa.M0)
	size := [8]int{1, 2, 4, 4, 1, 2, 4, 4}[m0>>16&7]
	s := share{wave: w, bytes: w.run.lds}
	if w.step != nil {
		w.step.Memory.LDSEnd = uint64(m0&0xffff)&^uint64(size-1) + uint64(size)
	}
	value := getInteger(s.element(0, 0, m0&0xffff, 0, size))
	return uint32(pick(m0>>18&1 != 0, signExtend(value, size), value))
}

func dataShare() table {
	named := updates()
	write := named["swap"]
	writeHigh := func(_, a, _ uint64, _ int) uint64 { return a >> 16 }
	t := table{
		"ds_read_i16":  shareAccess{size: 2, returns: true, signed: true}.run,
		"ds_write_b8":  shareAccess{size: 1, operands: 1, update: write}.run,
		"ds_write_b16": shareAccess{size: 2, operands: 1, update: write}.run,
		"ds_append":    counting(1),
		"ds_consume":   counting(-1),
		"ds_nop":       func(w *wave, _ *op) { w.issue(LDSQueue, Counters{LGKM: 1}) },

		"ds_read_b96":         wideShare(3, false),
		"ds_read_b128":        wideShare(4, false),
		"ds_write_b96":        wideShare(3, true),
		"ds_write_b128":       wideShare(4, true),
		"ds_read_addtid_b32":  shareAccess{size: 4, returns: true}.run,
		"ds_write_addtid_b32": shareAccess{size: 4, operands: 1, update: write}.run,
		"ds_write_b8_d16_hi":  shareAccess{size: 1, operands: 1, update: writeHigh}.run,
		"ds_write_b16_d16_hi": shareAccess{size: 2, operands: 1, update: writeHigh}.run,

		"ds_add_f32":            addingFloats(addSingles, func(f update) handler { return shareAccess{size: 4, operands: 1, atomic: true, update: f}.run }),
		"ds_add_rtn_f32":        addingFloats(addSingles, func(f update) handler { return shareAccess{size: 4, operands: 1, returns: true, update: f}.run }),
		"ds_add_src2_f32":       addingFloats(addSingles, func(f update) handler { return fromShare(f, 4) }),
		"ds_condxchg32_rtn_b64": shareAccess{size: 8, operands: 1, returns: true, update: exchangeFlagged}.run,
		"ds_wrap_rtn_b32": shareAccess{size: 4, operands: 2, returns: true, update: func(old, a, b uint64, _ int) uint64 {
			return pick(old >= a, old-a, old+b)
		}}.run,
	}
	for suffix, half := range map[string]part{"": {}, "_d16": lowHalf, "_d16_hi": highHalf} {
		t["ds_read_u8"+suffix] = shareAccess{size: 1, returns: true, half: half}.run
		t["ds_read_i8"+suffix] = shareAccess{size: 1, returns: true, half: half, signed: true}.run
		t["ds_read_u16"+suffix] = shareAccess{size: 2, returns: true, half: half}.run
	}
	// ds_cmpst has its comparand first, unlike the buffer atomics.
	swapped := func(f update) update { return func(old, a, b uint64, size int) uint64 { return f(old, b, a, size) } }
	atomics := []struct {
		stem, letter string
		operands     int
		update       update
	}{
		{"add", "u", 1, named["add"]}, {"sub", "u", 1, named["sub"]}, {"rsub", "u", 1, named["rsub"]},
		{"inc", "u", 1, named["inc"]}, {"dec", "u", 1, named["dec"]},
		{"min", "u", 1, named["umin"]}, {"min", "i", 1, named["smin"]}, {"min", "f", 1, named["fmin"]},
		{"max", "u", 1, named["umax"]}, {"max", "i", 1, named["smax"]}, {"max", "f", 1, named["fmax"]},
		{"and", "b", 1, named["and"]}, {"or", "b", 1, named["or"]}, {"xor", "b", 1, named["xor"]},
		{"cmpst", "b", 2, swapped(named["cmpswap"])}, {"cmpst", "f", 2, swapped(named["fcmpswap"])},
		{"mskor", "b", 2, func(old, a, b uint64, _ int) uint64 { return old&^a | b }},
	}
	for width, size := range map[string]int{"32": 4, "64": 8} {
		for form, stride := range map[string]int{"": 0, "2": 1, "2st64": 64} {
			t["ds_read"+form+"_b"+width] = shareAccess{size: size, stride: stride, returns: true}.run
			t["ds_write"+form+"_b"+width] = shareAccess{size: size, stride: stride, operands: 1, update: write}.run
			t["ds_wrxchg"+form+"_rtn_b"+width] = shareAccess{size: size, stride: stride, operands: 1, update: write, returns: true}.run
		}
		t["ds_write_src2_b"+width] = fromShare(write, size)
		for _, a := range atomics {
			access := shareAccess{size: size, operands: a.operands, update: a.update, atomic: true}
			t["ds_"+a.stem+"_"+a.letter+width] = access.run
			access.returns = true
			t["ds_"+a.stem+"_rtn_"+a.letter+width] = access.run
			if a.operands == 1 {
				t["ds_"+a.stem+"_src2_"+a.letter+width] = fromShare(a.update, size)
			}
		}
	}
	return t
}
