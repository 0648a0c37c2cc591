package object

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
)

// The R_AMDGPU relocation types.
const (
	relNone = iota
	relAbs32Lo
	relAbs32Hi
	relAbs64
	relRel32
	relRel64
	relAbs32
	relGOT
	relGOTLo
	relGOTHi
	relRel32Lo
	relRel32Hi
	_
	relRelative64
	relRel16
)

// Undefined and common symbols get addresses from externalBase, far from all code and data.
const (
	externalBase   = 0xc000_0000
	externalStride = 16
)

// relocate does the work of the linker and of the driver's loader.
func (r *reader) relocate() error {
	r.got.Name, r.got.Address = ".got", (r.top+255)&^255
	var loaded []*section
	for i := range r.sections {
		if s := &r.sections[i]; s.loaded() && len(s.bytes) > 0 && !s.isRelocations() {
			loaded = append(loaded, s)
		}
	}
	slices.SortStableFunc(loaded, func(a, b *section) int { return cmp.Compare(a.address, b.address) })
	for i := range r.sections {
		var err error
		switch table := &r.sections[i]; {
		case !table.isRelocations(), r.file.Type != elf.ET_REL && !table.loaded(): // The linker has applied the latter.
		case r.file.Type != elf.ET_REL:
			err = r.applyTable(table, r.dynamic, func(address uint64) (*section, uint64) { return containing(loaded, address) })
		case int(table.Info) >= len(r.sections):
			err = failf("%s applies to section %d, which does not exist", table.Name, table.Info)
		case r.sections[table.Info].loaded():
			err = r.applyTable(table, r.symbols, within(&r.sections[table.Info]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *section) isRelocations() bool { return s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA } //nolint:misspell // ELF's own name.

// A locator turns a relocation's place into an offset in a section.
type locator func(place uint64) (*section, uint64)

func within(s *section) locator { return func(offset uint64) (*section, uint64) { return s, offset } }

func (r *reader) applyTable(table *section, symbols []elf.Symbol, locate locator) error {
	size := 24
	if table.Type == elf.SHT_REL {
		size = 16
	}
	for at := 0; at+size <= len(table.bytes); at += size {
		entry := table.bytes[at:][:size]
		s, offset := locate(binary.LittleEndian.Uint64(entry))
		if cause := r.apply(entry, s, offset, symbols); cause != "" {
			return failf("the relocation at byte %#x (%s) %s", table.Offset+uint64(at), table.Name, cause)
		}
	}
	return nil
}

func containing(sorted []*section, address uint64) (*section, uint64) {
	i, found := slices.BinarySearchFunc(sorted, address, func(s *section, a uint64) int { return cmp.Compare(s.address, a) })
	if !found {
		i--
	}
	if i < 0 {
		return &section{}, 0
	}
	return sorted[i], address - sorted[i].address
}

// apply carries out one relocation, or says what is wrong with it.
func (r *reader) apply(entry []byte, s *section, offset uint64, symbols []elf.Symbol) string {
	kind, index := dword(entry, 8), dword(entry, 12)
	width := uint64(4)
	switch kind {
	case relNone:
		return ""
	case relAbs64, relRel64, relRelative64:
		width = 8
	case relRel16:
		width = 2
	}
	if offset > uint64(len(s.bytes)) || width > uint64(len(s.bytes))-offset {
		return "points outside its section"
	}
	if int(index) > len(symbols) {
		return "names a symbol that does not exist"
	}
	if !s.copied {
		s.bytes, s.copied = slices.Clone(s.bytes), true
	}
	field, place := s.bytes[offset:][:width], s.address+offset
	var addend, symbol uint64
	switch {
	case len(entry) == 24:
		addend = binary.LittleEndian.Uint64(entry[16:])
	case width == 8:
		addend = binary.LittleEndian.Uint64(field)
	case width == 4:
		addend = uint64(int32(dword(field, 0)))
	}
	if index > 0 {
		sym := &symbols[index-1]
		if symbol = r.addressOf(sym); sym.Section == ldsSection && s.isCode() {
			const most = 1 << 16
			r.ldsLiterals[place] = link.LDSVariable{Name: sym.Name, Bytes: int(min(sym.Size, most)), Align: int(min(sym.Value, most))}
		}
	}
	value := symbol + addend
	switch kind {
	case relAbs32Lo, relAbs32Hi, relAbs32, relAbs64, relRelative64:
	case relRel32, relRel64, relRel32Lo, relRel32Hi:
		value -= place
	case relGOT, relGOTLo, relGOTHi:
		value = r.gotEntry(symbol) + addend - place
	case relRel16:
		value = uint64(int64(value-place-4) / 4)
	default:
		return "is of an unknown type"
	}
	if kind == relAbs32Hi || kind == relRel32Hi || kind == relGOTHi {
		value >>= 32
	}
	copy(field, binary.LittleEndian.AppendUint64(nil, value))
	return ""
}

func (r *reader) addressOf(sym *elf.Symbol) uint64 {
	if s, offset := r.place(sym); s != nil {
		return s.address + offset
	}
	if sym.Section == elf.SHN_ABS {
		return sym.Value
	}
	if value, ok := link.DriverSymbol(sym.Name); ok || sym.Section != elf.SHN_UNDEF && sym.Section != elf.SHN_COMMON {
		return uint64(value) // An LDS variable counts as 0 until it is placed.
	}
	address, ok := r.made[sym.Name]
	if !ok {
		address = externalBase + externalStride*uint64(len(r.made))
		r.made[sym.Name], r.externals[address] = address, sym.Name
	}
	return address
}

// placeLDS lays out the LDS variables that relocations name.
func (r *reader) placeLDS() {
	var uses []link.LDSUse
	for _, k := range r.Module.Kernels {
		for i := 0; i < len(k.Code) && len(r.ldsLiterals) > 0; i++ {
			if v, ok := r.ldsLiterals[k.Address+uint64(k.Code[i].Offset)+4]; ok && k.Code[i].HasLiteral() {
				uses = append(uses, link.LDSUse{Kernel: k, Index: i, Variable: v})
			}
		}
	}
	link.PlaceLDS(uses)
	bytesOf := map[*kernel.Kernel][]byte{}
	for i := 0; i < len(r.bodies) && len(uses) > 0; i++ {
		b := &r.bodies[i]
		b.bytes = slices.Clone(b.bytes) // The section may be decoded again.
		bytesOf[b.Kernel] = b.bytes
	}
	for _, use := range uses {
		in := &use.Kernel.Code[use.Index]
		binary.LittleEndian.PutUint32(bytesOf[use.Kernel][in.Offset+4:], in.Literal)
	}
}

// gotEntry returns the address of a place that holds address.
func (r *reader) gotEntry(address uint64) uint64 {
	place, ok := r.gotPlaces[address]
	if !ok {
		place = r.got.Address + uint64(len(r.got.Bytes))
		r.gotPlaces[address] = place
		r.got.Bytes = binary.LittleEndian.AppendUint64(r.got.Bytes, address)
	}
	return place
}
