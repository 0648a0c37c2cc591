package emu

import (
	"encoding/binary"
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
	bytes  []byte
	exec   uint64
	global bool
	record *Memory
}

// openShare starts a DS instruction, which finish ends.
func (w *wave) openShare(in *op, size int, loads, stores bool) share {
	s := share{wave: w, exec: w.exec(), global: in.Has(isa.GDS)}
	m0 := w.sgpr(isa.M0)
	s.bytes = w.run.lds[:min(uint64(m0&limitMask), uint64(len(w.run.lds)))]
	if s.global {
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
// are out of range. The sum does not wrap, so a negative base is out of range
// whatever the offset.
func (s *share) element(n, lane int, base uint32, offset uint64, size int) []byte {
	address := (uint64(base) + offset) &^ uint64(size-1)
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

// addresses reads the address VGPR, which GDS reads late.
func (s *share) addresses(in *op) *vec {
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
	if a.returns {
		w.setResults(in.Dst.Reg, len(offsets)*dwordsIn(a.size), s.exec)
	}
	s.finish()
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

func swizzle(w *wave, in *op) {
	exec, pattern := w.exec(), int(in.Imm)
	var sources [isa.Lanes]int
	var used uint64
	for lane := range lanesOf(exec) {
		sources[lane] = lane&32 | ((lane&pattern|pattern>>5)^pattern>>10)&31
		if pattern&0x8000 != 0 {
			sources[lane] = lane&^3 | pattern>>(lane&3*2)&3
		}
		used |= 1 << sources[lane]
	}
	v := w.vgpr(in.Src[0].Reg, used&exec)
	for lane := range lanesOf(exec) {
		w.run.result[0][lane] = v[sources[lane]] * uint32(exec>>sources[lane]&1)
	}
	w.setResults(in.Dst.Reg, 1, exec)
	w.issue(LDSQueue, Counters{LGKM: 1})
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
	t := table{
		"ds_read_u8":     shareAccess{size: 1, returns: true}.run,
		"ds_read_i8":     shareAccess{size: 1, returns: true, signed: true}.run,
		"ds_read_u16":    shareAccess{size: 2, returns: true}.run,
		"ds_read_i16":    shareAccess{size: 2, returns: true, signed: true}.run,
		"ds_write_b8":    shareAccess{size: 1, operands: 1, update: write}.run,
		"ds_write_b16":   shareAccess{size: 2, operands: 1, update: write}.run,
		"ds_append":      counting(1),
		"ds_consume":     counting(-1),
		"ds_swizzle_b32": swizzle,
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
