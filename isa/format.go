package isa

// A format is the layout of one Encoding in one generation. The encoder and the
// decoder both read it, and know no bit position of their own.
type format struct {
	enc        Encoding
	prefix     uint32 // the fixed top bits of the first dword
	prefixBits uint8
	dwords     uint8 // without a literal
	// takesLiteral says that a source may be the dword after the instruction.
	takesLiteral bool
	// hasLongForm says that its opcodes are also VOP3's, from firstLongCode on.
	hasLongForm   bool
	firstLongCode uint16
	// segment is what the first dword has under segmentMask, where formats share a prefix.
	segment, segmentMask uint32
	// marker is the first source of a VOP1, VOP2 or VOPC dword that this format's own dword follows.
	marker       Reg
	signedOffset bool
	// sharesCodes says that only the opcode tells the format from VOP3P.
	sharesCodes bool
	fields      layout
	flags       []flagBit // in the order in which they are printed
}

// size returns the length in bytes of an instruction in the format. Only a
// format of one dword is ever followed by a literal.
func (f *format) size(in *Inst) int {
	switch {
	case f.dwords > 1:
		return 4 * int(f.dwords)
	case in.HasLiteral():
		return 8
	}
	return 4
}

// maxDwords is the length of the longest instruction of any GCN or CDNA chip.
const maxDwords = 4

// words are an instruction's dwords. Bit 32 is the lowest of the second.
type words [maxDwords]uint32

// A field is a number that a format holds. A register field holds a code as a
// source field does, but without V0 where only a VGPR can stand.
type field uint8

const (
	opField field = iota
	dstField
	sdstField
	src0Field // and the next three: by index in Inst.Src
	src1Field
	src2Field
	src3Field
	dataField // what a buffer or image operation loads or stores
	immField
	useImmField // 1 if a scalar load's offset is immField, and 0 if it is src1Field
	maskField
	formatField
	absField // a bit for each source
	negField // a bit for each source
	clampField
	omodField
	useSrc1Field // 1 if a scalar access adds src1Field to its offset
	opSelField
	opSelHiField
	dstPartField // and the next five: of SDWA
	unusedField
	src0PartField
	src1PartField
	useSDstField // 1 if a compare writes sdstField, and 0 if it writes VCC
	scalarField  // a bit for each source that is not a VGPR
	controlField // and the next two: of DPP
	rowMaskField
	bankMaskField
	useSrc0Field // 1 if a scratch address has a VGPR
	accField     // bit 0 makes AGPRs of the data or of C and D, and the next two of A and B
	cbszField    // and the next two: in the order of Mods.selectors
	abidField
	blgpField
	firstOpField // and the next three: of a scaled product
	scale0Field
	scale1Field
	secondPrefixField
	numFields
)

func srcField(i int) field { return src0Field + field(i) }

// fieldValues are the numbers in an instruction's fields. One that its format lacks is 0.
type fieldValues [numFields]uint32

// A bitRun puts width bits of a field, from its bit low upwards, at a place
// within one dword of the instruction. A field may be made of several runs, and
// its bits outside them are 0.
type bitRun struct {
	field          field
	at, width, low uint8
}

// bitsAt is the run of a field that lies in one piece.
func bitsAt(f field, at, width uint8) bitRun { return bitRun{field: f, at: at, width: width} }

// from makes the run start at a higher bit of its field, as for a register that must be aligned.
func (b bitRun) from(low uint8) bitRun {
	b.low = low
	return b
}

func (b bitRun) mask() uint32 { return 1<<b.width - 1 }

// extract returns the run's share of its field, given the dword that holds it.
func (b bitRun) extract(dword uint32) uint32 { return dword >> (b.at % 32) & b.mask() << b.low }

// place is the inverse of extract.
func (b bitRun) place(value uint32) uint32 { return value >> b.low & b.mask() << (b.at % 32) }

// A layout lists where fields lie. Fields that no opcode uses together may overlap.
type layout []bitRun

func (l layout) unpack(w *words) (v fieldValues) {
	for _, run := range l {
		v[run.field] |= run.extract(w[run.at/32])
	}
	return v
}

func (l layout) pack(v *fieldValues) (w words) {
	for _, run := range l {
		w[run.at/32] |= run.place(v[run.field])
	}
	return w
}

// width returns the number of bits in a field's largest value.
func (l layout) width(f field) (bits uint8) {
	for _, run := range l {
		if run.field == f {
			bits = max(bits, run.low+run.width)
		}
	}
	return bits
}

// A flagBit is the place and the name of a one-bit modifier.
type flagBit struct {
	flag Flags
	mod  ModFlags
	at   uint8
	name string // "" if it is written in another way
}

func flagAt(flag Flags, at uint8, name string) flagBit {
	return flagBit{flag: flag, at: at, name: name}
}
func modAt(mod ModFlags, at uint8, name string) flagBit { return flagBit{mod: mod, at: at, name: name} }

func (b *flagBit) isSet(in *Inst) bool { return in.Has(b.flag) || in.Mods.Has(b.mod) }

func (b *flagBit) set(in *Inst) {
	in.Flags |= b.flag
	in.Mods.Flags |= b.mod
}

func (f *format) unpackFlags(w *words, in *Inst) {
	for _, b := range f.flags {
		if w[b.at/32]>>(b.at%32)&1 != 0 {
			b.set(in)
		}
	}
}

// pack lays out an instruction, but for its literal.
func (f *format) pack(v *fieldValues, in *Inst) words {
	w := f.fields.pack(v)
	w[0] |= f.prefix<<(32-f.prefixBits) | f.segment
	for _, b := range f.flags {
		if b.isSet(in) {
			w[b.at/32] |= 1 << (b.at % 32)
		}
	}
	return w
}
