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
	b := buffer{
		base:   uint64(d[0]) | uint64(bufferBaseHigh.of(d))<<32,
		stride: uint64(bufferStride.of(d)), records: uint64(bufferRecords.of(d)),
		elementSize: 2 << bufferElementSize.of(d), indexStride: 8 << bufferIndexStride.of(d),
		swizzled: bufferSwizzle.of(d) != 0, addsLane: bufferAddLane.of(d) != 0,
		selects: channelSelects.of(d), unbound: bufferData.of(d) == 0,
		format: texel.Format{Data: uint8(bufferData.of(d)), Number: texel.Number(bufferNumber.of(d))},
	}
	if w.run.rules.formatWidensLanes && b.addsLane {
		b.stride, b.unbound = b.stride|uint64(b.format.Data)<<bufferStride.width, false
	}
	if w.run.rules.fixedElementSize {
		b.elementSize = 4
	}
	return b
}

// unsetBase gives an unset descriptor an aligned place that its contents choose.
func unsetBase(words []uint32) uint64 {
	return 1<<46 | uint64(words[0]&15)<<40 | uint64(words[1]&15)<<36
}

// A rangeRule says when a buffer's records count bytes.
type rangeRule uint8

const (
	bytesWithoutStride  rangeRule = iota // gfx6 and gfx7
	bytesUnlessSwizzled                  // gfx8
	bytesUnlessIndexed                   // gfx9
)

// A bufferAccess is the addresses of one buffer instruction.
type bufferAccess struct {
	buffer
	*wave
	in            *op
	exec          uint64
	scalarOffset  uint64
	index, offset *vec // or with addr64 the address's low and high half

	// An access is in range if it lies below byteLimit or, where the records do not
	// count bytes, has an index below them and an offset below offsetLimit.
	countsBytes            bool
	byteLimit, offsetLimit uint64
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
	a.setLimits()
	return a
}

func (a *bufferAccess) setLimits() {
	indexed, checksStride := a.in.Has(isa.IdxEn), false
	a.countsBytes, a.byteLimit = a.stride == 0, a.records-min(a.scalarOffset, a.records)
	switch a.run.rules.ranges {
	case bytesWithoutStride:
		checksStride = indexed || a.addsLane
	case bytesUnlessSwizzled:
		a.countsBytes, checksStride = a.countsBytes || !a.swizzled, true
	case bytesUnlessIndexed:
		a.countsBytes, a.byteLimit = a.countsBytes || !indexed, pick(a.addsLane, math.MaxUint64, a.records)
	}
	a.offsetLimit = pick(checksStride && !a.run.hasNoLaunch(), a.stride, math.MaxUint64)
}

// address returns where a lane's byte lies, and whether it is in range.
func (a *bufferAccess) address(lane int, at uint32) (uint64, bool) {
	at += uint32(a.in.Imm)
	base := a.base + a.scalarOffset
	if a.in.Has(isa.Addr64) {
		return base + uint64(a.index[lane]) + uint64(a.offset[lane])<<32 + uint64(at), true
	}
	index, offset := uint64(a.index[lane]+uint32(lane)*bit[uint32](a.addsLane)), uint64(a.offset[lane]+at)
	inRange := index*a.stride+offset < a.byteLimit
	if !a.countsBytes {
		inRange = index < a.records && offset < a.offsetLimit
	}
	if !a.swizzled {
		return base + index*a.stride + offset, inRange
	}
	e, k := a.elementSize, a.indexStride
	return base + (index/k*a.stride+offset/e*e)*k + index%k*e + offset%e, inRange
}

// aligned is address for an access that is aligned to size bytes, with a note if it is out of range.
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
	if ok && a.countsBytes && size > 4 {
		_, ok = a.aligned(lane, uint32(size-4), 4)
	}
	return ok
}

// record gives the addresses as the lanes ask for them, but for the bits that a dword drops.
func (a *bufferAccess) record(size, alignment int, loads, stores bool) {
	if m := a.accessing(BufferSpace, a.exec, size, loads, stores); m != nil {
		m.Swizzled = a.swizzled
		for lane := range lanesOf(a.exec) {
			address, _ := a.address(lane, 0)
			m.Address[lane] = address &^ (3 * bit[uint64](alignment >= 4)) & addressMask
		}
	}
}

// alignment returns the size to which an access with no format is aligned.
func (a *bufferAccess) alignment(size int) int { return pick(a.run.rules.unalignedMemory, 1, size) }

// straddles reports whether a swizzle puts a lane's bytes in two places.
func (a *bufferAccess) straddles(address uint64, size int) bool {
	return a.swizzled && (address-a.base-a.scalarOffset)%4+uint64(size) > 4 && a.run.rules.unalignedMemory
}

func bufferLoad(t transfer) handler {
	return func(w *wave, in *op) {
		a := w.openBuffer(in, t.size*t.count)
		unit := a.alignment(t.size)
		a.record(t.size*t.count, unit, true, false)
		for lane := range lanesOf(a.exec) {
			for i := range t.count {
				var value uint64
				switch address, ok := a.aligned(lane, uint32(4*i), unit); {
				case ok && a.straddles(address, t.size):
					for n := range t.size {
						address, _ = a.address(lane, uint32(4*i+n))
						value |= w.load(lane, address, 1) << (8 * n)
					}
				case ok:
					value = w.load(lane, address, t.size)
				}
				w.run.result[i][lane] = t.widen(value)
			}
		}
		w.deliver(in, a.exec, t.count, t.half)
	}
}

func bufferStore(t transfer) handler {
	return func(w *wave, in *op) {
		a := w.openBuffer(in, t.size*t.count)
		a.storeAll(t, w.stored(in, t.count, a.exec))
	}
}

func (a *bufferAccess) storeAll(t transfer, data [4]*vec) {
	unit := a.alignment(t.size)
	a.record(t.size*t.count, unit, false, true)
	for lane := range lanesOf(a.exec) {
		for i := range t.count {
			value := uint64(data[i][lane] >> t.half.shift)
			switch address, ok := a.aligned(lane, uint32(4*i), unit); {
			case ok && a.straddles(address, t.size):
				for n := range t.size {
					address, _ = a.address(lane, uint32(4*i+n))
					a.store(lane, address, 1, value>>(8*n))
				}
			case ok:
				a.store(lane, address, t.size, value)
			}
		}
	}
}

func storeFromLDS(w *wave, in *op) {
	a, data := w.openBuffer(in, 4), &w.run.result[0]
	w.eachLaneInLDS(in, a.exec, 1, func(_, lane int, element []byte) { data[lane] = uint32(getInteger(element)) })
	a.storeAll(transfer{size: 4, count: 1}, [4]*vec{data})
	w.issueVector(in, true)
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

func formattedLoad(count int, form channelForm) handler {
	return func(w *wave, in *op) {
		a, ok := w.openFormatted(in, count)
		if !ok {
			return
		}
		element := w.run.element[:a.format.Bytes()]
		a.record(len(element), len(element), true, false)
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
		w.deliverChannels(in, a.exec, count, a.format, form)
	}
}

// formattedStore writes whole elements, with zero for the channels that it is not given.
func formattedStore(count int, form channelForm) handler {
	return func(w *wave, in *op) {
		a, ok := w.openFormatted(in, count)
		if !ok {
			return
		}
		element := w.run.element[:a.format.Bytes()]
		a.record(len(element), len(element), false, true)
		data := w.storedChannels(in, count, a.exec, a.format, form)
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
		a.record(size, 4, true, true)
		w.vectorAtomic(in, a.exec, operands, size, func(lane int, x, y uint64) uint64 {
			if !a.holds(lane, size) {
				return 0
			}
			address, _ := a.address(lane, 0)
			return w.updateMemory(lane, address&^3, size, f, x, y)
		})
	}
}

func buffers() table {
	t := table{
		"buffer_load_format_d16_hi_x":  formattedLoad(1, highChannel),
		"buffer_store_format_d16_hi_x": formattedStore(1, highChannel),
		"buffer_store_lds_dword":       storeFromLDS,
		"buffer_wbinvl1":               nothing,
		"buffer_wbinvl1_sc":            nothing,
		"buffer_wbinvl1_vol":           nothing,
	}
	addTransfers(t, "buffer", bufferLoad, bufferStore)
	addAtomics(t, "buffer", updates(), bufferAtomic)
	for infix, form := range map[string]channelForm{"": fullChannels, "d16_": halfChannels} {
		for i := range 4 {
			for _, stem := range []string{"buffer", "tbuffer"} {
				t[stem+"_load_format_"+infix+"xyzw"[:i+1]] = formattedLoad(i+1, form)
				t[stem+"_store_format_"+infix+"xyzw"[:i+1]] = formattedStore(i+1, form)
			}
		}
	}
	return t
}
