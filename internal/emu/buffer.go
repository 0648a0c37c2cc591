package emu

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
)

// unbounded is the record count of a buffer that has no end.
const unbounded = math.MaxUint32

// A buffer is a buffer descriptor, taken apart.
type buffer struct {
	base, stride, records    uint64
	elementSize, indexStride uint64 // of a swizzled buffer
	swizzled, addsLane       bool
	unbound                  bool // its data format is the invalid one, so nothing is in range
	selects                  uint32
	format                   texel.Format
}

// buffer reads a descriptor. In a run without a launch, one whose format nobody
// set is a plain endless array of the elements that the instruction asks for.
func (w *wave) buffer(first isa.Reg, size int) buffer {
	var words [4]uint32
	w.descriptor(first, words[:])
	d := words[:]
	if w.run.hasNoLaunch() && bufferData.of(d) == 0 && bufferAddLane.of(d) == 0 {
		return buffer{
			base: unsetBase(d), stride: uint64(size), records: math.MaxInt64,
			selects: inOrder, format: texel.Dwords(min(dwordsIn(size), 4)),
		}
	}
	return buffer{
		base:   uint64(d[0]) | uint64(bufferBaseHigh.of(d))<<32,
		stride: uint64(bufferStride.of(d)), records: uint64(bufferRecords.of(d)),
		elementSize: 2 << bufferElementSize.of(d), indexStride: 8 << bufferIndexStride.of(d),
		swizzled: bufferSwizzle.of(d) != 0, addsLane: bufferAddLane.of(d) != 0,
		selects: channelSelects.of(d), unbound: bufferData.of(d) == 0,
		format: texel.Format{Data: uint8(bufferData.of(d)), Number: texel.Number(bufferNumber.of(d))},
	}
}

// unsetBase gives an unset descriptor an aligned place that its contents choose.
func unsetBase(words []uint32) uint64 {
	return 1<<46 | uint64(words[0]&15)<<40 | uint64(words[1]&15)<<36
}

// A bufferAccess is the addresses of one buffer instruction.
type bufferAccess struct {
	buffer
	*wave
	in            *op
	exec          uint64
	scalarOffset  uint64
	index, offset *vec // or with addr64 the address's low and high half
}

func (w *wave) openBuffer(in *op, size int) bufferAccess {
	a := bufferAccess{wave: w, in: in, exec: w.exec(), buffer: w.buffer(in.Src[2].Reg, size), index: &noSource, offset: &noSource}
	a.scalarOffset = w.scalar(in, 3, b32)
	next := in.Src[0].Reg
	if in.Has(isa.IdxEn | isa.Addr64) {
		a.index = w.vgpr(next, a.exec)
		next++
	}
	if in.Has(isa.OffEn | isa.Addr64) {
		a.offset = w.vgpr(next, a.exec)
	}
	return a
}

// address returns where a lane's byte lies, and whether it is in range.
func (a *bufferAccess) address(lane int, at uint32) (uint64, bool) {
	at += uint32(a.in.Imm)
	base := a.base + a.scalarOffset
	if a.in.Has(isa.Addr64) {
		return base + uint64(a.index[lane]) + uint64(a.offset[lane])<<32 + uint64(at), true
	}
	index, offset := uint64(a.index[lane]+uint32(lane)*bit[uint32](a.addsLane)), uint64(a.offset[lane]+at)
	inRange := offset+a.scalarOffset < a.records
	if a.stride != 0 {
		inRange = index < a.records && (offset < a.stride || !a.in.Has(isa.IdxEn) && !a.addsLane || a.run.hasNoLaunch())
	}
	if !a.swizzled {
		return base + index*a.stride + offset, inRange
	}
	e, k := a.elementSize, a.indexStride
	return base + (index/k*a.stride+offset/e*e)*k + index%k*e + offset%e, inRange
}

// aligned is address for an access of size bytes, with a note if it is out of range.
func (a *bufferAccess) aligned(lane int, at uint32, size int) (uint64, bool) {
	address, inRange := a.address(lane, at)
	switch {
	case a.unbound:
		a.note("a buffer's descriptor had no data format, so the access read zero or wrote nothing")
	case !inRange:
		a.note("a buffer access lay beyond its descriptor's range, so it read zero or wrote nothing")
	}
	return address &^ uint64(min(size, 4)-1), inRange && !a.unbound
}

// holds reports whether all of a lane's element is in range. Formats and atomics
// are not cut short. An element may reach past its record's stride, as vertices do.
func (a *bufferAccess) holds(lane, size int) bool {
	_, ok := a.aligned(lane, 0, size)
	if ok && a.stride == 0 && size > 4 {
		_, ok = a.aligned(lane, uint32(size-4), 4)
	}
	return ok
}

func (a *bufferAccess) record(size int, loads, stores bool) {
	if m := a.accessing(BufferSpace, a.exec, size, loads, stores); m != nil {
		m.Swizzled = a.swizzled
		for lane := range lanesOf(a.exec) {
			address, _ := a.address(lane, 0)
			m.Address[lane] = address &^ (3 * bit[uint64](size >= 4)) & addressMask
		}
	}
}

// deliver completes a load: its results go to VGPRs or, a dword for each lane, to the LDS.
func (a *bufferAccess) deliver(count int) {
	if !a.in.Has(isa.ToLDS) {
		a.setResults(a.in.Dst.Reg, count, a.exec)
		a.setStatus(a.in, count, a.exec)
		a.issue(VectorQueue, Counters{VM: 1})
		return
	}
	s, base := share{wave: a.wave, bytes: a.run.lds}, a.sgpr(isa.M0)&0xffff+uint32(a.in.Imm)
	for lane := range lanesOf(a.exec) {
		a.putInteger(s.element(0, lane, base, uint64(4*lane), 4), uint64(a.run.result[0][lane]))
		if a.step != nil {
			a.step.Memory.LDSEnd = uint64(base)&^3 + uint64(4*lane+4)
		}
	}
	a.issue(VectorQueue, Counters{VM: 1})
}

// setStatus accounts for the VGPR that tfe and lwe add after count results. The
// chip changes it only where a page or a mip level is missing, which none is here.
func (w *wave) setStatus(in *op, count int, exec uint64) {
	if in.Has(isa.TFE | isa.LWE) {
		w.target(in.Dst.Reg+isa.Reg(count), exec)
	}
}

// stored reads the count VGPRs that a store takes its data from.
func (w *wave) stored(in *op, count int, exec uint64) (data [4]*vec) {
	for i := range count {
		data[i] = w.vgpr(in.Src[1].Reg+isa.Reg(i), exec)
	}
	w.readLate(count)
	w.issue(VectorQueue, Counters{VM: 1, Exp: 1})
	return data
}

func bufferLoad(size, count int, signed bool) handler {
	return func(w *wave, in *op) {
		a := w.openBuffer(in, size*count)
		a.record(size*count, true, false)
		for lane := range lanesOf(a.exec) {
			for i := range count {
				var value uint64
				if address, ok := a.aligned(lane, uint32(4*i), size); ok {
					value = w.load(lane, address, size)
				}
				w.run.result[i][lane] = uint32(pick(signed, signExtend(value, size), value))
			}
		}
		a.deliver(count)
	}
}

func bufferStore(size, count int) handler {
	return func(w *wave, in *op) {
		a := w.openBuffer(in, size*count)
		a.record(size*count, false, true)
		data := w.stored(in, count, a.exec)
		for lane := range lanesOf(a.exec) {
			for i := range count {
				if address, ok := a.aligned(lane, uint32(4*i), size); ok {
					w.store(lane, address, size, uint64(data[i][lane]))
				}
			}
		}
	}
}

// openFormatted is openBuffer for an access that converts. It reports whether
// the format can be converted.
func (w *wave) openFormatted(in *op, count int) (bufferAccess, bool) {
	size, typed := 4*count, texel.Format{Data: in.Format & 15, Number: texel.Number(in.Format >> 4)}
	if in.Enc == isa.MTBUF && typed.Known() {
		size = typed.Bytes()
	}
	a := w.openBuffer(in, size)
	if in.Enc == isa.MTBUF {
		a.format, a.unbound = typed, a.unbound || typed.Data == 0
	}
	if a.unbound {
		a.format.Data = texel.Dwords(count).Data
	} else if !a.format.Known() {
		w.fail(Unsupported, noLane, "%s is not simulated", a.format)
		return a, false
	}
	if in.Enc == isa.MTBUF {
		a.selects = ownChannels(a.format)
	}
	return a, true
}

// pieces accesses a lane's element a dword at a time.
func (a *bufferAccess) pieces(lane int, element []byte, access func(lane int, address uint64, bytes []byte)) {
	unit := cmp.Or(a.format.ChannelBits()/8, len(element))
	for at := 0; at < len(element); at += 4 {
		address, _ := a.address(lane, uint32(at))
		access(lane, address&^uint64(unit-1), element[at:min(at+4, len(element))])
	}
}

func formattedLoad(count int) handler {
	return func(w *wave, in *op) {
		a, ok := w.openFormatted(in, count)
		if !ok {
			return
		}
		element := w.run.element[:a.format.Bytes()]
		a.record(len(element), true, false)
		for lane := range lanesOf(a.exec) {
			var channels [4]uint32
			if a.holds(lane, len(element)) {
				a.pieces(lane, element, w.loadBytes)
				channels = a.format.Load(element)
				if twin, ok := a.format.UnsignedAlpha(); ok && w.run.rules.unsignedAlpha {
					channels[3] = twin.Load(element)[3]
				}
			}
			for i, value := range selectChannels(channels, a.selects, a.format.One()) {
				w.run.result[i][lane] = value
			}
		}
		a.deliver(count)
	}
}

// formattedStore writes whole elements, with zero for the channels that it is not given.
func formattedStore(count int) handler {
	return func(w *wave, in *op) {
		a, ok := w.openFormatted(in, count)
		if !ok {
			return
		}
		element := w.run.element[:a.format.Bytes()]
		a.record(len(element), false, true)
		data := w.stored(in, count, a.exec)
		for lane := range lanesOf(a.exec) {
			var registers [4]uint32
			for i := range count {
				registers[i] = data[i][lane]
			}
			if a.holds(lane, len(element)) {
				a.format.Store(element, placeChannels(registers, a.selects))
				a.pieces(lane, element, w.storeBytes)
			}
		}
	}
}

func bufferAtomic(f update, operands, size int) handler {
	return func(w *wave, in *op) {
		a := w.openBuffer(in, size)
		a.record(size, true, true)
		w.vectorAtomic(in, a.exec, f, operands, size, func(lane int) (uint64, bool) {
			address, _ := a.address(lane, 0)
			return address &^ 3, a.holds(lane, size)
		})
	}
}

func buffers() table {
	t := table{
		"buffer_load_ubyte":  bufferLoad(1, 1, false),
		"buffer_load_sbyte":  bufferLoad(1, 1, true),
		"buffer_load_ushort": bufferLoad(2, 1, false),
		"buffer_load_sshort": bufferLoad(2, 1, true),
		"buffer_store_byte":  bufferStore(1, 1),
		"buffer_store_short": bufferStore(2, 1),
		"buffer_wbinvl1":     nothing,
		"buffer_wbinvl1_sc":  nothing,
	}
	for i, width := range []string{"dword", "dwordx2", "dwordx3", "dwordx4"} {
		t["buffer_load_"+width], t["buffer_store_"+width] = bufferLoad(4, i+1, false), bufferStore(4, i+1)
		for _, stem := range []string{"buffer", "tbuffer"} {
			t[stem+"_load_format_"+"xyzw"[:i+1]] = formattedLoad(i + 1)
			t[stem+"_store_format_"+"xyzw"[:i+1]] = formattedStore(i + 1)
		}
	}
	for name, f := range updates() {
		t["buffer_atomic_"+name] = bufferAtomic(f, operandsOf(name), 4)
		t["buffer_atomic_"+name+"_x2"] = bufferAtomic(f, operandsOf(name), 8)
	}
	return t
}

func scalarMemory() table {
	t := table{
		"s_dcache_inv": func(w *wave, _ *op) { w.issue(ScalarQueue, Counters{LGKM: 1}) },
		"s_memtime": func(w *wave, in *op) {
			w.run.changes++
			w.setSGPR64(in.Dst.Reg, uint64(w.run.tally.Steps))
			w.issue(ScalarQueue, Counters{LGKM: 2})
		},
	}
	for i, width := range []string{"dword", "dwordx2", "dwordx4", "dwordx8", "dwordx16"} {
		t["s_load_"+width] = func(w *wave, in *op) { w.scalarLoad(in, 1<<i, w.sgpr64(in.Src[0].Reg), math.MaxUint64) }
		t["s_buffer_load_"+width] = func(w *wave, in *op) {
			b := w.buffer(in.Src[0].Reg, 1)
			w.scalarLoad(in, 1<<i, b.base, b.records*max(b.stride, 1))
		}
	}
	return t
}

// scalarLoad loads count dwords from a buffer of the given bytes.
func (w *wave) scalarLoad(in *op, count int, base, bytes uint64) {
	offset := uint64(in.scalarOffset) + w.scalar(in, 1, b32)
	if m := w.accessing(ScalarSpace, 1, 4*count, true, false); m != nil {
		m.Address[0] = (base + offset) &^ 3 & addressMask
	}
	for i := range count {
		var value uint64
		if at := offset + uint64(4*i); at < bytes {
			value = w.load(noLane, (base+at)&^3, 4)
		} else {
			w.note("a scalar load lay beyond its descriptor's range, so it read zero")
		}
		w.setSGPR(in.Dst.Reg+isa.Reg(i), uint32(value))
	}
	w.issue(ScalarQueue, Counters{LGKM: min(count, 2)})
}
