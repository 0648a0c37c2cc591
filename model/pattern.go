package model

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
)

// Lanes says where the lanes of one memory instruction go. A part that is the
// same in every lane, such as a base pointer, may be left out; it is taken to
// be aligned.
type Lanes struct {
	Active uint64 // a bit for each lane that runs
	// Address holds, for LDS, the address register alone, before the instruction's
	// offsets; for an image, the first coordinate in texels; and for other vector
	// memory, the whole byte address, after the offsets and any swizzle.
	Address *[isa.Lanes]uint64
	// Row holds an image's second coordinate, or is nil.
	Row *[isa.Lanes]uint64
	// ElementBytes is the size of a formatted buffer's element. Zero means what
	// the instruction's own format says, or else a dword for each channel.
	ElementBytes int
}

// A Pattern is all that the cost of an access takes from its addresses. The
// zero Pattern is unknown: an LDS access then has no conflict, and a buffer
// access does not coalesce.
type Pattern struct {
	Known  bool
	Active uint8 // lanes

	// Ways is how many times longer the busiest LDS bank works than it would with
	// no conflict; 1 is none. BankCycles is the banks' time in all.
	Ways       uint8
	BankCycles uint16

	// Coalesced says that a buffer access takes the fast path, which only those
	// of one channel have. Scattered says that neighbouring lanes touch neither
	// one element nor adjacent ones.
	Coalesced, Scattered bool
	// Unaligned says that a scattered 16-byte element is not at a multiple of its size.
	Unaligned    bool
	ElementBytes uint8
	Elements     uint8 // distinct elements or texels
	// Lines counts a buffer access's cache lines as if its lowest address began
	// one. A shifted run costs no more on the chip, and shares its ends with the
	// waves beside it.
	Lines uint8
}

// Pattern reduces an access's addresses to what its cost depends on. It returns the zero Pattern if they
// are not known, or cannot matter.
func (m *Model) Pattern(in *isa.Inst, lanes *Lanes) Pattern {
	if lanes == nil || lanes.Address == nil || !in.Op.Has(isa.Load|isa.Store|isa.Atomic) {
		return Pattern{}
	}
	p := Pattern{Known: true, Active: uint8(bits.OnesCount64(lanes.Active))}
	switch access := in.Memory(); {
	case access.Space.IsDataShare():
		if access.Address.Kind != isa.Register { // ds_append and ds_consume have no lane addresses
			return Pattern{}
		}
		m.bankPattern(&p, in, uint32(access.Offset), lanes)
	case access.Space == isa.SpaceImage:
		m.imagePattern(&p, lanes)
	case access.Space.IsVectorMemory():
		m.bufferPattern(&p, in, lanes)
	default:
		return Pattern{}
	}
	return p
}

// activeValues appends the values of the active ones among count lanes from first.
func activeValues(dst []uint64, values *[isa.Lanes]uint64, active uint64, first, count int) []uint64 {
	for lane := first; lane < first+count; lane++ {
		if active>>lane&1 != 0 {
			dst = append(dst, values[lane])
		}
	}
	return dst
}

func distinct(values []uint64) []uint64 {
	slices.Sort(values)
	return slices.Compact(values)
}

func (m *Model) bufferPattern(p *Pattern, in *isa.Inst, lanes *Lanes) {
	vmem := &m.machine.VMEM
	element := uint64(laneBytes(in))
	if in.Op.Has(isa.Formatted) {
		element = cmp.Or(uint64(lanes.ElementBytes), element)
	}
	var buffer, aligned [isa.Lanes]uint64
	if aligned = *lanes.Address; element >= 4 { // such an access ignores the two low bits of its address
		for lane := range aligned {
			aligned[lane] &^= 3
		}
	}
	for first := 0; first < isa.Lanes && !p.Scattered; first += vmem.CoalesceLanes {
		run := activeValues(buffer[:0], &aligned, lanes.Active, first, vmem.CoalesceLanes)
		active := len(run)
		if run = distinct(fromLowest(run)); len(run) > 1 {
			p.Scattered = len(run) < active || run[len(run)-1] > element*uint64(vmem.CoalesceLanes-1)
		}
	}
	mayCoalesce := in.Op.Has(isa.Load) || in.Op.Has(isa.Store) && vmem.StoresCoalesce
	p.Coalesced = mayCoalesce && !p.Scattered && in.Op.Dwords() == 1 && element <= 4

	addresses := activeValues(buffer[:0], &aligned, lanes.Active, 0, isa.Lanes)
	p.Unaligned = p.Scattered && element == 16 && slices.ContainsFunc(addresses, func(a uint64) bool { return a%16 != 0 })
	addresses = distinct(fromLowest(addresses))
	shift := bits.TrailingZeros(uint(m.machine.Cache.LineBytes))
	var lines, next uint64 // next is the first line not yet counted
	for _, address := range addresses {
		end := (address+element-1)>>shift + 1
		lines += end - max(next, address>>shift)
		next = end
	}
	p.ElementBytes, p.Elements, p.Lines = uint8(element), uint8(len(addresses)), uint8(lines)
}

// fromLowest turns addresses into distances from the lowest. With the base left
// out some may have wrapped below zero, so they compare as signed.
func fromLowest(addresses []uint64) []uint64 {
	var lowest int64
	for _, address := range addresses {
		lowest = min(lowest, int64(address-addresses[0]))
	}
	for i := len(addresses) - 1; i >= 0; i-- {
		addresses[i] -= addresses[0] + uint64(lowest)
	}
	return addresses
}

// imagePattern takes neighbouring lanes as adjacent if the box around their
// texels holds no more texels than they are lanes: a row, a column or a square.
func (m *Model) imagePattern(p *Pattern, lanes *Lanes) {
	rows, count := lanes.Row, m.machine.VMEM.CoalesceLanes
	var flat, buffer [isa.Lanes]uint64
	if rows == nil {
		rows = &flat
	}
	extent := func(values *[isa.Lanes]uint64, first int) uint64 {
		run := activeValues(buffer[:0], values, lanes.Active, first, count)
		if len(run) == 0 {
			return 0
		}
		for i, coordinate := range run {
			run[i] = uint64(int32(coordinate))
		}
		return min(slices.Max(fromLowest(run)), isa.Lanes) + 1
	}
	for first := 0; first < isa.Lanes && !p.Scattered; first += count {
		p.Scattered = extent(lanes.Address, first)*extent(rows, first) > uint64(count)
	}
	var texels [isa.Lanes]uint64
	for lane := range texels {
		texels[lane] = rows[lane]<<32 | uint64(uint32(lanes.Address[lane]))
	}
	p.Elements = uint8(len(distinct(activeValues(buffer[:0], &texels, lanes.Active, 0, isa.Lanes))))
}

// formatBytes is the element size of each data format that MTBUF can encode.
var formatBytes = [16]uint8{1: 1, 2, 2, 4, 4, 4, 4, 4, 4, 4, 8, 8, 12, 16}

// laneBytes returns how much memory one lane of a buffer instruction touches.
func laneBytes(in *isa.Inst) int {
	if size := formatBytes[in.Format&15]; size != 0 && in.Memory().Typed {
		return int(size)
	}
	if size := in.Op.ElementBytes(); size == 1 || size == 2 {
		return size
	}
	return 4 * in.Op.Dwords()
}

func channels(in *isa.Inst) int { return bits.OnesCount8(in.Mask) }
