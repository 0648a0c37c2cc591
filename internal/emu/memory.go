package emu

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
)

// addressMask drops the bits that only extend an address's sign, so that Mesa's
// 32-bit pointers work whichever upper half a shader gives them.
const addressMask = 1<<47 - 1

// A region is mapped memory.
type region struct {
	name  string
	base  uint64
	bytes []byte
}

// Sparse memory is kept in pages, of which a run without a launch may fill
// maxPages. Stores to further pages are dropped.
const (
	pageBytes = 64
	maxPages  = 1 << 19
)

// memory is the address space.
type memory struct {
	regions []*region // by address
	recent  *region
	// pages is not nil if every address is valid. Where no region or page lies,
	// memory reads as seeded integers.
	pages map[uint64]*[pageBytes]byte
	seed  uint64
}

func (m *memory) add(name string, base uint64, bytes []byte) {
	m.recent = &region{name, base, bytes}
	m.regions = slices.Insert(m.regions, m.after(base), m.recent)
}

// after returns the index of the first region that starts above an address.
func (m *memory) after(address uint64) int {
	i, _ := slices.BinarySearchFunc(m.regions, address+1, func(r *region, address uint64) int { return cmp.Compare(r.base, address) })
	return i
}

func (r *region) slice(address uint64, size int) []byte {
	if r == nil {
		return nil
	}
	if at := address - r.base; at < uint64(len(r.bytes)) && at+uint64(size) <= uint64(len(r.bytes)) {
		return r.bytes[at:][:size]
	}
	return nil
}

// mapped returns the bytes at an address, or nil if no one region holds them.
func (m *memory) mapped(address uint64, size int) []byte {
	if bytes := m.recent.slice(address, size); bytes != nil {
		return bytes
	}
	if i := m.after(address); i > 0 {
		m.recent = m.regions[i-1]
	}
	return m.recent.slice(address, size)
}

// seeded returns the small integer for a place, by the SplitMix64 finaliser.
func seeded(seed, place uint64) uint32 {
	x := (place + 1 + seed<<48) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return uint32(x >> 60)
}

// fillSeeded gives each aligned dword of the bytes at an address its integer.
func fillSeeded(bytes []byte, seed, address uint64) {
	clear(bytes)
	for i := int(-address & 3); i < len(bytes); i += 4 {
		bytes[i] = byte(seeded(seed, address+uint64(i)))
	}
}

// read and write report whether the address is valid.
func (m *memory) read(address uint64, bytes []byte) bool {
	if from := m.mapped(address, len(bytes)); from != nil || m.pages == nil {
		return copy(bytes, from) > 0
	}
	for len(bytes) > 0 {
		part := bytes[:min(len(bytes), int(pageBytes-address%pageBytes))]
		if page := m.pages[address/pageBytes]; page != nil {
			copy(part, page[address%pageBytes:])
		} else {
			fillSeeded(part, m.seed, address)
		}
		bytes, address = bytes[len(part):], address+uint64(len(part))
	}
	return true
}

func (m *memory) write(address uint64, bytes []byte) bool {
	if to := m.mapped(address, len(bytes)); to != nil || m.pages == nil {
		return copy(to, bytes) > 0
	}
	for len(bytes) > 0 {
		page := m.pages[address/pageBytes]
		if page == nil && len(m.pages) == maxPages {
			break
		}
		if page == nil {
			page = new([pageBytes]byte)
			fillSeeded(page[:], m.seed, address-address%pageBytes)
			m.pages[address/pageBytes] = page
		}
		n := copy(page[address%pageBytes:], bytes)
		bytes, address = bytes[n:], address+uint64(n)
	}
	return true
}

// describe says where a wild address lies in relation to the nearest region.
func (m *memory) describe(address uint64) string {
	const near = 1 << 35
	i := m.after(address)
	best, text := uint64(near), "in no buffer"
	if i > 0 {
		if r := m.regions[i-1]; address-r.base < best {
			best = address - r.base - min(address-r.base, uint64(len(r.bytes)))
			text = fmt.Sprintf("byte %d of %s, which has %d bytes", address-r.base, r.name, len(r.bytes))
		}
	}
	if i < len(m.regions) && m.regions[i].base-address < min(best, address) { // and nearer than null
		text = fmt.Sprintf("%d bytes before %s", m.regions[i].base-address, m.regions[i].name)
	}
	return text
}

// loadBytes and storeBytes access memory for a lane, and fault on a wild address.
func (w *wave) loadBytes(lane int, address uint64, bytes []byte) {
	if span := &w.run.misreadSpan; address < span[1] && address >= span[0] {
		w.note("the kernel may seek the group's size where Mesa does not put it, as clang 19 does without -mcode-object-version=4")
	}
	if address &= addressMask; !w.run.memory.read(address, bytes) {
		w.wild(lane, "load", address, len(bytes))
	}
}

func (w *wave) storeBytes(lane int, address uint64, bytes []byte) {
	w.run.changes++
	if address &= addressMask; !w.run.memory.write(address, bytes) {
		w.wild(lane, "store", address, len(bytes))
	}
}

func (w *wave) wild(lane int, verb string, address uint64, size int) {
	l := w.run.launch
	hint := pick(len(l.Args)+len(l.Registers) == 0, "; the launch has no [[arg]] and no [[register]]", "")
	if w.run.fault != nil {
		return
	}
	m := &w.run.memory
	w.fail(WildAddress, lane, "wild address: the %d-byte %s at %#x is %s%s", size, verb, address, m.describe(address), hint)
	f := w.run.fault
	f.address = address
	if i := m.after(address); i > 0 {
		f.buffer, f.needs = m.regions[i-1].name, address-m.regions[i-1].base+uint64(size)
	}
}

// load and store access an integer of up to eight bytes.
func (w *wave) load(lane int, address uint64, size int) uint64 {
	var bytes [8]byte
	w.loadBytes(lane, address, bytes[:size])
	return binary.LittleEndian.Uint64(bytes[:])
}

func (w *wave) store(lane int, address uint64, size int, value uint64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], value)
	w.storeBytes(lane, address, bytes[:size])
}

// signExtend widens an integer of size bytes.
func signExtend(x uint64, size int) uint64 { return extractSigned(int64(x), 0, uint64(8*size)) }
