package object

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"io"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/link"
	"github.com/gcnca/gcnca/load/internal/meta"
)

const (
	elfHeaderBytes = 64
	flagsOffset    = 48
	osABIHSA       = 64
	osABIMesa      = 66
	// kernelSymbol is STT_AMDGPU_HSA_KERNEL: its code starts with an amd_kernel_code_t.
	kernelSymbol elf.SymType = 10
	// ldsSection is SHN_AMDGPU_LDS. The value of a symbol in it is its alignment.
	ldsSection elf.SectionIndex = 0xff00
	// addressLimit leaves room below 4 GiB for made-up addresses.
	addressLimit = 1 << 31
	maxZeroBytes = 64 << 20
)

// IsELF reports whether data starts as an ELF file does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// A reader lays an ELF file's sections out in the module's address space.
type reader struct {
	*Program
	choice    meta.Choice
	file      *elf.File
	sections  []section
	symbols   []elf.Symbol
	dynamic   []elf.Symbol // those that a linked file exports
	stripped  bool         // symbols are only those, so local functions have none
	notes     []meta.Metadata
	functions []function    // in the order of the code
	lines     []lineRow     // by address
	inlined   []inlinedCall // by address
	// top is the first address that nothing uses yet.
	top       uint64
	made      map[string]uint64 // the addresses of undefined symbols
	got       kernel.Segment
	gotPlaces map[uint64]uint64
	// ldsLiterals are the variables that literals name, by the literal's address.
	ldsLiterals map[uint64]link.LDSVariable
}

type section struct {
	*elf.Section
	address uint64
	bytes   []byte
	copied  bool // bytes is no longer the file's, so relocations may change it
}

func (s *section) loaded() bool { return s.Flags&elf.SHF_ALLOC != 0 }
func (s *section) isCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 && s.Type == elf.SHT_PROGBITS }

// Read reads a relocatable object or a code object.
func Read(name string, data []byte, c meta.Choice) (*Program, error) {
	return settle(c, func(arch isa.Arch) (*Program, error) { return readELF(name, data, arch, c) })
}

// readELF reads an object as arch, unless it names one of the allowed targets.
func readELF(name string, data []byte, arch isa.Arch, c meta.Choice) (*Program, error) {
	r := newReader(name, arch, c)
	err := r.prepare(data)
	if err == nil {
		err = r.decode(r.functions)
	}
	if err == nil {
		err = r.list(nil)
	}
	return inFile(name, r.Program, err)
}

func newReader(name string, arch isa.Arch, c meta.Choice) *reader {
	return &reader{
		choice:  c,
		Program: &Program{Module: &kernel.Module{File: name, Dialect: "elf", Arch: arch}, externals: map[uint64]string{}},
		made:    map[string]uint64{}, gotPlaces: map[uint64]uint64{}, ldsLiterals: map[uint64]link.LDSVariable{},
	}
}

// decode reads the code of some functions. It changes nothing but r.Program.
func (r *reader) decode(functions []function) error {
	if err := r.readKernels(functions); err != nil {
		return err
	}
	meta.ApplyAll(r.notes, r.Module.Kernels)
	r.placeLDS()
	r.link()
	return nil
}

// prepare reads all but the code.
func (r *reader) prepare(data []byte) (err error) {
	if err := r.open(data); err != nil {
		return err
	}
	if err := r.readTables(data); err != nil {
		return err
	}
	if r.notes, err = r.readNotes(); err != nil {
		return err
	}
	if err := r.relocate(); err != nil {
		return err
	}
	if err := r.findFunctions(); err != nil {
		return err
	}
	for _, s := range r.sections {
		if s.loaded() && !s.isCode() && len(s.bytes) > 0 && (s.Type == elf.SHT_PROGBITS || s.Type == elf.SHT_NOBITS) {
			r.Module.Data = append(r.Module.Data, kernel.Segment{Name: s.Name, Address: s.address, Bytes: s.bytes})
		}
	}
	if len(r.got.Bytes) > 0 {
		r.Module.Data = append(r.Module.Data, r.got)
	}
	slices.SortStableFunc(r.Module.Data, func(a, b kernel.Segment) int { return cmp.Compare(a.Address, b.Address) })
	r.readLines()
	// Modules that share these may add to them.
	r.Module.Data, r.Module.Diagnostics = slices.Clip(r.Module.Data), slices.Clip(r.Module.Diagnostics)
	return nil
}

func (r *reader) open(data []byte) (err error) {
	if len(data) < elfHeaderBytes {
		return failf("the ELF file ends at byte %d, inside its header", len(data))
	}
	r.file, err = elf.NewFile(bytes.NewReader(data))
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return failf("the ELF file is cut short: it ends at byte %d, before the end of its section table or names", len(data))
	case err != nil:
		return failf("the ELF file is corrupt: %v", err)
	case r.file.Machine != elf.EM_AMDGPU:
		return failf("this ELF file is for %v, not an AMD GPU object; for a Catalyst OpenCL binary, give the listing that clrxdisasm prints", r.file.Machine)
	case r.file.Class != elf.ELFCLASS64:
		return meta.OtherGeneration("VLIW", "it is a 32-bit AMD GPU object")
	case r.file.Data != elf.ELFDATA2LSB:
		return failf("the ELF file is corrupt: byte %d says that it is big-endian", elf.EI_DATA)
	}
	if r.readFeatures(dword(data, flagsOffset)); r.file.OSABI == osABIHSA && r.file.ABIVersion == 0 {
		return nil // Code object 2 names its chip in a note.
	}
	return r.setMachine(data[flagsOffset])
}

// readTables finds the sections and the symbols.
func (r *reader) readTables(data []byte) error {
	if len(r.file.Sections) <= 1 && r.file.Type != elf.ET_REL { // The first section is always empty.
		return r.readProgramHeaders(data)
	}
	if err := r.layOut(data, r.file.Sections, uint64(len(data))); err != nil {
		return err
	}
	var err, dynamicErr error
	r.dynamic, dynamicErr = r.file.DynamicSymbols() // Without them, a relocation that needs one is refused.
	if r.symbols, err = r.file.Symbols(); errors.Is(err, elf.ErrNoSymbols) {
		r.symbols, r.stripped, err = r.dynamic, true, dynamicErr
	}
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return failf("the symbol table is corrupt: %v", err)
	}
	return nil
}

// layOut gives each section its bytes and its address. A linked file keeps its own
// addresses, and an unlinked one's sections follow each other from 0. Sections
// that together hold more than mostBytes must overlap.
func (r *reader) layOut(data []byte, sections []*elf.Section, mostBytes uint64) error {
	var held, zeros uint64
	for i, s := range sections {
		placed := section{Section: s, address: s.Addr}
		switch size := uint64(len(data)); {
		case s.Type == elf.SHT_NULL:
		case s.Type == elf.SHT_NOBITS:
			if zeros += min(s.Size, addressLimit); zeros <= maxZeroBytes {
				placed.bytes = make([]byte, s.Size)
			}
		case s.Offset > size || s.FileSize > size-s.Offset:
			return failf("section %d (%s) has %d bytes at byte %#x, past the file's end at %#x", i, s.Name, s.FileSize, s.Offset, size)
		case s.Flags&elf.SHF_COMPRESSED != 0 && (placed.loaded() || s.Type != elf.SHT_PROGBITS):
			return failf("section %d (%s) is compressed, which only debug sections may be", i, s.Name)
		default:
			if held += s.FileSize; held > mostBytes {
				return failf("section %d (%s) at byte %#x overlaps another", i, s.Name, s.Offset)
			}
			placed.bytes = data[s.Offset:][:s.FileSize]
		}
		if placed.loaded() || placed.isCode() {
			if align := min(max(s.Addralign, 4), 1<<16); r.file.Type == elf.ET_REL {
				placed.address = (r.top + align - 1) / align * align
			}
			if placed.address > addressLimit || s.Size > addressLimit-placed.address {
				return failf("section %d (%s) lies above the limit of 2 GiB", i, s.Name)
			}
			r.top = max(r.top, placed.address+s.Size)
		}
		r.sections = append(r.sections, placed)
	}
	return nil
}

// place returns the section that defines a symbol and its offset there, or nil.
func (r *reader) place(sym *elf.Symbol) (*section, uint64) {
	if sym.Section == elf.SHN_UNDEF || sym.Section >= elf.SHN_LORESERVE || int(sym.Section) >= len(r.sections) {
		return nil, 0
	}
	s := &r.sections[sym.Section]
	if r.file.Type == elf.ET_REL {
		return s, sym.Value
	}
	return s, sym.Value - s.Addr
}
