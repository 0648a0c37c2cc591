package lanes

import (
	"cmp"
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// The fields of a buffer descriptor's second and fourth words.
const (
	strideShift      = 16
	strideMask       = 1<<14 - 1
	swizzleBit       = 1 << 31
	elementShift     = 19
	indexStrideShift = 21
	dataFormatBits   = 15 << 15
	addLaneBit       = 1 << 23
)

// A layout is what a descriptor does to an index and an offset.
type layout struct {
	stride          uint32
	addsLane        bool
	element, period uint32 // of a swizzle: bytes, and indices; 0 with none
}

// scratchLayout puts each dword of private memory beside the other lanes'.
var scratchLayout = layout{addsLane: true, element: 4, period: isa.Lanes}

// keptOffsets is the modulus of a constant offset from an unknown base. Leaving
// the rest to the base lets the accesses of unrolled code share their Addresses.
const keptOffsets = 1 << 12

// shapeBytes is the widest element. Moving all lanes by a multiple of it changes no cost.
const shapeBytes = 16

// moveToZero moves the active lanes down by as many times shapeBytes as they can go.
func (a *Addresses) moveToZero(active uint64) {
	lowest := ^uint64(0)
	for rest := active; rest != 0; rest &= rest - 1 {
		lowest = min(lowest, a[bits.TrailingZeros64(rest)])
	}
	for rest := active; rest != 0; rest &= rest - 1 {
		a[bits.TrailingZeros64(rest)] -= lowest &^ (shapeBytes - 1)
	}
}

// A placement is all that decides an Addresses.
type placement struct {
	low, high value // high counts only if it is exact
	active    uint64
	add       uint32
}

// noAddresses are those of an access that no lane makes.
var noAddresses Addresses

// access answers an access's probe.
func (e *evaluator) access(index int, p *probe) Access {
	active := e.lanesOf(p.lanes)
	a := Access{Inst: index, Align: 1, Active: active.maybe, Assumed: active.assumed & AssumedShape}
	if !active.exact() {
		a.Assumed |= AssumedActive
	}
	first, second := e.word(p.operands[firstAddress]), e.word(p.operands[secondAddress])
	in := &e.k.Code[a.Inst].Inst
	switch m := in.Memory(); {
	case active.never() && !in.Op.Has(isa.Sample|isa.Gather|isa.Query):
		a.Align, a.Lanes = Exact, &noAddresses
	case m.Space.IsDataShare():
		// Banks follow the low bits, which an unknown pitch leaves open.
		if first.pattern != noPattern && first.assumed&(AssumedPitch|assumedRow) == 0 {
			a.Align = Exact
			a.Lanes = e.place(&a, first, exactly(0), exactly(0))
		}
	case m.Space == isa.SpaceImage:
		if m.Address.Count < 2 {
			second = exactly(0)
		}
		if first.pattern != noPattern && second.pattern != noPattern && (first.assumed|second.assumed)&assumedRow == 0 {
			a.Align, a.Assumed = Exact, a.Assumed|AssumedDescriptor
			a.Lanes, a.Rows = e.place(&a, first, exactly(0), exactly(0)), e.place(&a, second, exactly(0), exactly(0))
		}
	case m.Space == isa.SpaceBuffer:
		e.buffer(&a, in, uint32(m.Offset), p)
	case m.Space.IsFlat():
		e.flat(&a, in, &m, p)
	}
	if a.Assumed&assumedRow != 0 {
		a.Assumed = a.Assumed&^assumedRow | AssumedShape
	}
	return a
}

func (e *evaluator) buffer(a *Access, in *isa.Inst, constantOffset uint32, p *probe) {
	first, second := e.word(p.operands[firstAddress]), e.word(p.operands[secondAddress])
	base := e.compute(opAdd, false, e.word(p.operands[baseWord]), e.word(p.operands[scalarOffset]))
	immediate := exactly(constantOffset)
	low, high := first, exactly(0)
	assumed := Assumptions(0)
	if in.Has(isa.Addr64) {
		base, high = e.compute(opAdd, false, base, immediate), second
	} else {
		index, offset := exactly(0), immediate
		if in.Has(isa.IdxEn) {
			index, first = first, second
		}
		if in.Has(isa.OffEn) {
			offset = e.compute(opAdd, false, offset, first)
		}
		var l layout
		l, assumed = e.layoutOf(in, p)
		a.Scratch = l.addsLane && l.element != 0
		low = e.lay(l, index, offset)
	}
	e.placeInMemory(a, in, low, high, base, assumed)
}

// flat places an access that has no descriptor. A pointer that is not known to be private is taken not to be.
func (e *evaluator) flat(a *Access, in *isa.Inst, m *isa.Memory, p *probe) {
	low, high := e.word(p.operands[firstAddress]), e.word(p.operands[secondAddress])
	base := e.compute(opAdd, false, e.compute(opAdd, false, e.word(p.operands[baseWord]), e.word(p.operands[scalarOffset])), exactly(uint32(m.Offset)))
	private := e.privateLanes(high) & a.Active
	switch {
	case m.Space == isa.SpaceScratch || m.Space == isa.SpaceFlat && private == a.Active:
		a.Scratch = true
		e.placeInMemory(a, in, e.lay(scratchLayout, exactly(0), e.compute(opAdd, false, low, base)), exactly(0), exactly(0), 0)
	case private == 0:
		e.placeInMemory(a, in, low, high, base, 0)
	}
}

// privateLanes returns the lanes in which the upper word of a pointer is known to be the private aperture.
func (e *evaluator) privateLanes(high value) uint64 {
	if !high.exact() {
		return 0
	}
	return e.compare(isa.Equal, false, []value{high}, []value{exactly(privateAperture)}).surely
}

// placeInMemory gives an access the addresses base + high:low, if their pattern is known.
func (e *evaluator) placeInMemory(a *Access, in *isa.Inst, low, high, base value, assumed Assumptions) {
	if low.pattern != noPattern && base.pattern == flat && (low.exact() && high.exact() || e.onlyCarries(high, a.Active)) {
		a.Align, a.Assumed = Exact, a.Assumed|assumed
		a.Lanes = e.place(a, low, high, base)
		if a.Align < 4 && elementBytes(in) >= 4 && splitsDwords(a) {
			a.Assumed |= AssumedAligned
		}
	}
}

// splitsDwords reports whether the lanes lie at different places within their
// dwords, so that the base's low bits decide which of them share one.
func splitsDwords(a *Access) bool {
	var places uint8
	for lane, address := range a.Lanes {
		places |= uint8(a.Active>>lane&1) << (address & 3)
	}
	return places&(places-1) != 0
}

// onlyCarries reports whether the high word of an address differs between
// lanes by no more than the low word's carries and signs.
func (e *evaluator) onlyCarries(high value, active uint64) bool {
	if high.pattern == flat || high.pattern == noPattern {
		return high.pattern == flat
	}
	lanes, alike := e.all[high.pattern], true
	for l, word := range lanes {
		if distance := word - lanes[bits.TrailingZeros64(active)%isa.Lanes]; active>>l&1 != 0 && distance != 0 {
			if alike = false; distance+1 > 2 {
				return false
			}
		}
	}
	return alike || high.guessed()
}

func (e *evaluator) layoutOf(in *isa.Inst, p *probe) (l layout, assumed Assumptions) {
	if p.operands[formatWord] == e.scratch {
		return scratchLayout, 0
	}
	second, fourth := e.word(p.operands[strideWord]), e.word(p.operands[formatWord])
	// The low half of the second word is part of the base, and seldom known.
	fields := e.compute(opShiftRight, false, second, exactly(strideShift))
	if n := &e.nodes[p.operands[strideWord]]; n.op == opOr && !fields.constant() {
		top := func(r ref) value { return e.compute(opShiftRight, false, e.word(r), exactly(strideShift)) }
		fields = e.compute(opOr, false, top(n.a), top(n.b))
		for _, side := range [...][2]ref{{n.a, n.b}, {n.b, n.a}} {
			if top(side[0]).bits == 0 {
				fields = top(side[1])
			}
		}
	}
	if fields.bits == 0 {
		fields = exactly(0)
	}
	l.addsLane = fourth.constant() && fourth.offset&addLaneBit != 0
	swizzled := fields.constant() && fields.offset<<strideShift&swizzleBit != 0
	if !fields.constant() || !fourth.constant() {
		assumed = AssumedDescriptor
		swizzled = l.addsLane // only private memory adds the lane's number to a descriptor that the driver fills
	}
	if swizzled {
		l.element, l.period = 2<<(fourth.offset>>elementShift&3), 8<<(fourth.offset>>indexStrideShift&3)
		l.element = cmp.Or(uint32(in.Arch.SwizzledElementBytes()), l.element)
	}
	if l.addsLane && fourth.offset&dataFormatBits != 0 && (l.period != isa.Lanes || in.Has(isa.IdxEn)) {
		assumed = AssumedDescriptor // later chips take the format for more bits of the stride
	}
	if fields.constant() {
		l.stride = fields.offset & strideMask
	} else if in.Has(isa.IdxEn) {
		l.stride, assumed = elementBytes(in), assumed|AssumedStride
	}
	return l, assumed
}

// elementBytes returns what one lane moves, with a dword for each channel of an unknown format.
func elementBytes(in *isa.Inst) uint32 {
	// The sizes of the data formats that a typed access can name.
	sizes := [16]uint32{0, 1, 2, 2, 4, 4, 4, 4, 4, 4, 4, 8, 8, 12, 16}
	if size := sizes[in.Format&15]; size != 0 && in.Memory().Typed {
		return size
	}
	if size := in.Op.ElementBytes(); size == 1 || size == 2 {
		return uint32(size)
	}
	return 4 * uint32(in.Op.Dwords())
}

// lay returns the distance from a buffer's base to an index and an offset.
func (e *evaluator) lay(l layout, index, offset value) value {
	with := func(op operation, v value, c uint32) value { return e.compute(op, false, v, exactly(c)) }
	plus := func(a, b value) value { return e.compute(opAdd, false, a, b) }
	if l.addsLane {
		index = plus(index, e.laneNumbers)
	}
	if l.element == 0 {
		return plus(with(opMul, index, l.stride), offset)
	}
	inElement, inPeriod := with(opAnd, offset, l.element-1), with(opAnd, index, l.period-1)
	whole := with(opMul, with(opAnd, offset, ^(l.element-1)), l.period)
	return plus(plus(whole, with(opMul, with(opAnd, index, ^(l.period-1)), l.stride)), plus(with(opMul, inPeriod, l.element), inElement))
}

// place returns the addresses base + high:low, and notes in a what they rest on.
// Unless both words are exact, lanes are taken to lie within 2 GiB of the first.
func (e *evaluator) place(a *Access, low, high, base value) *Addresses {
	a.Assumed |= low.assumed | base.assumed
	align := min(low.align, base.align, 31)
	if !low.exact() || !high.exact() {
		high = varying(0)
		align = min(align, 30)
	}
	a.Align = min(a.Align, 1<<align)
	if 1<<align <= keptOffsets && (!high.exact() || high.pattern == flat && low.bits>>31 == 0) {
		high, low.offset, base.offset = varying(0), (low.offset+base.offset)%keptOffsets, 0
	}
	if e.stepper != nil && (!high.exact() || high.pattern == flat && low.bits>>31 == 0) {
		high, low.offset, base.offset = varying(0), (low.offset+base.offset)%shapeBytes, 0
	}
	low.bits, high.bits, low.align = 0, 0, 0
	key := placement{low, high, a.Active, base.offset}
	if found := e.placed[key]; found != nil {
		return found
	}
	var lanes Addresses
	var least int64
	for l := range lanes {
		if a.Active>>l&1 == 0 {
			continue
		}
		address := int64(int32(e.all[low.pattern][l])) + int64(low.offset)
		if high.exact() {
			address = int64(e.lane(high, l))<<32 | int64(e.lane(low, l))
		}
		address += int64(base.offset)
		lanes[l], least = uint64(address), min(least, address)
	}
	for l := range lanes {
		if least < 0 && a.Active>>l&1 != 0 {
			lanes[l] += uint64(-least+Exact-1) &^ (Exact - 1) // so that none lies below zero
		}
	}
	if e.stepper != nil {
		lanes.moveToZero(a.Active)
	}
	found := e.addresses[lanes]
	if found == nil {
		found = new(Addresses)
		*found = lanes
		e.addresses[lanes] = found
	}
	e.placed[key] = found
	return found
}
