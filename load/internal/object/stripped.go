package object

// A linked file may be stripped of its local symbols, and of its section headers
// too. A loader needs neither: it reads the program headers and the dynamic table.

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

// readProgramHeaders makes sections of the segments, and reads the dynamic symbols.
func (r *reader) readProgramHeaders(data []byte) error {
	image := loadedImage{tags: map[elf.DynTag]uint64{}}
	sections := []*elf.Section{{}}
	add := func(name string, kind elf.SectionType, flags elf.SectionFlag, address, offset, size uint64) {
		if size > 0 {
			sections = append(sections, &elf.Section{SectionHeader: elf.SectionHeader{
				Name: name, Type: kind, Flags: flags, Addr: address, Offset: offset, Size: size, FileSize: size,
			}})
		}
	}
	for i, p := range r.file.Progs {
		if !slices.Contains([]elf.ProgType{elf.PT_LOAD, elf.PT_NOTE, elf.PT_DYNAMIC}, p.Type) {
			continue
		}
		if size := uint64(len(data)); p.Off > size || p.Filesz > size-p.Off {
			return failf("segment %d has %d bytes at byte %#x, past the file's end at %#x", i, p.Filesz, p.Off, size)
		}
		content := data[p.Off:][:p.Filesz]
		switch {
		case p.Type == elf.PT_NOTE:
			add(".note", elf.SHT_NOTE, 0, p.Vaddr, p.Off, p.Filesz)
			continue
		case p.Type == elf.PT_DYNAMIC:
			image.readTags(content)
			continue
		case p.Flags&elf.PF_X != 0:
			add(".text", elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR, p.Vaddr, p.Off, p.Filesz)
			if p.Off == 0 { // It starts with the file's header, so the constants have no segment of their own.
				add(".rodata", elf.SHT_PROGBITS, elf.SHF_ALLOC, p.Vaddr, p.Off, p.Filesz)
			}
		case p.Flags&elf.PF_W != 0:
			add(".data", elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_WRITE, p.Vaddr, p.Off, p.Filesz)
		default:
			add(".rodata", elf.SHT_PROGBITS, elf.SHF_ALLOC, p.Vaddr, p.Off, p.Filesz)
		}
		add(".bss", elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE, p.Vaddr+p.Filesz, 0, p.Memsz-min(p.Filesz, p.Memsz))
		image.segments = append(image.segments, loadedSegment{p.Vaddr, p.Off, content})
	}
	for _, table := range []struct {
		kind          elf.SectionType
		address, size elf.DynTag
	}{{elf.SHT_RELA, elf.DT_RELA, elf.DT_RELASZ}, {elf.SHT_REL, elf.DT_REL, elf.DT_RELSZ}} { //nolint:misspell // ELF's own names.
		rest, offset := image.table(table.address)
		if image.tags[table.size] > uint64(len(rest)) {
			return failf("the dynamic relocations lie outside the file")
		}
		add("the dynamic relocations", table.kind, elf.SHF_ALLOC, image.tags[table.address], offset, image.tags[table.size])
	}
	// A byte may be in a segment that is both code and data, and in a note or a table.
	if err := r.layOut(data, sections, 3*uint64(len(data))); err != nil {
		return err
	}
	symbols, err := image.symbols()
	for i := range symbols {
		if sym := &symbols[i]; sym.Section != elf.SHN_UNDEF && sym.Section < elf.SHN_LORESERVE {
			sym.Section = r.sectionAt(sym.Value)
		}
	}
	r.symbols, r.dynamic, r.stripped = symbols, symbols, true
	return err
}

// sectionAt returns the first loaded section that holds an address, or else SHN_ABS.
func (r *reader) sectionAt(address uint64) elf.SectionIndex {
	const mostSections = 256 // bounds the work for each symbol; a linker makes a few
	at := slices.IndexFunc(r.sections[:min(len(r.sections), mostSections)], func(s section) bool { return s.loaded() && address-s.Addr < s.Size })
	if at < 0 {
		return elf.SHN_ABS
	}
	return elf.SectionIndex(at)
}

// A loadedImage is a file as its loader sees it.
type loadedImage struct {
	segments []loadedSegment
	tags     map[elf.DynTag]uint64 // the dynamic table
}

type loadedSegment struct {
	address, offset uint64
	bytes           []byte
}

func (m *loadedImage) readTags(table []byte) {
	for ; len(table) >= 16; table = table[16:] {
		tag := elf.DynTag(binary.LittleEndian.Uint64(table))
		if tag == elf.DT_NULL {
			return
		}
		m.tags[tag] = binary.LittleEndian.Uint64(table[8:])
	}
}

// table returns the bytes from the address in a tag to the end of their
// segment, and their offset in the file. It returns none if the tag is absent.
func (m *loadedImage) table(tag elf.DynTag) (rest []byte, offset uint64) {
	address, ok := m.tags[tag]
	for _, s := range m.segments {
		if within := address - s.address; ok && within < uint64(len(s.bytes)) {
			return s.bytes[within:], s.offset + within
		}
	}
	return nil, 0
}

// symbols returns the dynamic symbols but the empty first one, as package elf does.
func (m *loadedImage) symbols() ([]elf.Symbol, error) {
	entries, _ := m.table(elf.DT_SYMTAB)
	names, _ := m.table(elf.DT_STRTAB)
	count := m.symbolCount()
	if count > uint64(len(entries)/elf.Sym64Size) {
		return nil, failf("the symbol table is corrupt: its %d entries do not fit their segment", count)
	}
	text := string(names)
	var symbols []elf.Symbol
	for i := 1; i < int(count); i++ {
		var raw elf.Sym64
		_, _ = binary.Decode(entries[i*elf.Sym64Size:], binary.LittleEndian, &raw) // It fits.
		name, _, ended := strings.Cut(text[min(uint64(raw.Name), uint64(len(text))):], "\x00")
		if !ended {
			return nil, failf("the symbol table is corrupt: the name of symbol %d lies outside the file", i)
		}
		symbols = append(symbols, elf.Symbol{
			Name: name, Info: raw.Info, Other: raw.Other, Section: elf.SectionIndex(raw.Shndx), Value: raw.Value, Size: raw.Size,
		})
	}
	return symbols, nil
}

// symbolCount reads the size of the symbol table, which only a hash table gives.
func (m *loadedImage) symbolCount() uint64 {
	if hash, _ := m.table(elf.DT_HASH); len(hash) >= 8 {
		return uint64(dword(hash, 4))
	}
	// GNU's table has a header, a filter, buckets that hold their first symbol, and
	// a word for each hashed symbol, whose low bit ends its bucket.
	hash, _ := m.table(elf.DT_GNU_HASH)
	word := func(index uint64) uint64 {
		if index >= uint64(len(hash)/4) {
			return 0
		}
		return uint64(dword(hash, int(4*index)))
	}
	words := uint64(len(hash) / 4)
	buckets, firstHashed, bucketsAt := word(0), word(1), 4+2*word(2)
	var last uint64
	for i := range min(buckets, words) {
		last = max(last, word(bucketsAt+i))
	}
	if last == 0 || last < firstHashed {
		return firstHashed
	}
	for at := bucketsAt + buckets + last - firstHashed; at < words && word(at)&1 == 0; at++ {
		last++
	}
	return last + 1
}

// withUnnamedFunctions adds the functions that lie between a section's entries,
// so that calls of them can be followed. Each is named after its address.
func (r *reader) withUnnamedFunctions(s *section, named []entry) (all []entry) {
	size, at := uint64(len(s.bytes)), uint64(0)
	fillUpTo := func(end uint64) {
		for end = min(end, size); at < end && end-at >= 4; {
			if unpaddedSize(s.bytes[at:at+4]) == 0 {
				at += 4
				continue
			}
			length := uint64(functionSize(r.Module.Arch, s.bytes[at:end]))
			if length == 0 {
				return
			}
			all = append(all, entry{name: fmt.Sprintf("function_%x", s.address+at), offset: at, size: length, typed: true})
			at += length
		}
	}
	for _, e := range named {
		fillUpTo(e.offset)
		all = append(all, e)
		if at = e.offset + e.size; e.size == 0 {
			at = size // It reaches to the next entry.
		}
	}
	fillUpTo(size)
	return all
}

// functionSize returns the size of the function at the start of code, which ends
// where no branch leads further. It returns 0 for bytes that are no function.
func functionSize(arch isa.Arch, code []byte) int {
	returns := false
	for at, farthest := 0, 0; at < len(code); {
		in, err := arch.Decode(code[at:])
		if err != nil {
			break
		}
		if delta, ok := in.BranchDelta(); ok {
			if at+delta < 0 {
				break
			}
			farthest = max(farthest, at+delta)
		}
		at += in.Size()
		returns = returns || in.Op.Has(isa.IndirectJump)
		if returns && neverFallsThrough(&in) && farthest < at {
			return at
		}
	}
	return 0
}
