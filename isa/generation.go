package isa

import (
	"iter"
	"slices"
	"strings"
	"sync/atomic"
)

// A definition states one generation by what it changes in the one before.
type definition struct {
	name   string // as in a machine file
	family string // AMD's name for it, for messages
	major  int    // the first number of its chips' names, such as 6 for gfx601
	// isVariant says that it differs from the one before in a few opcodes or registers only.
	isVariant bool
	addOps    func(*opList)     // may be nil
	edit      func(*generation) // may be nil
}

// definitions lists the generations by Arch, oldest first.
var definitions = []definition{
	GFX6:   {name: "gfx6", family: "Southern Islands", major: 6, addOps: addGFX6Ops, edit: defineGFX6},
	GFX7:   {name: "gfx7", family: "Sea Islands", major: 7, addOps: addGFX7Ops, edit: defineGFX7},
	GFX8:   {name: "gfx8", family: "Volcanic Islands", major: 8, addOps: addGFX8Ops, edit: defineGFX8},
	GFX801: {name: "gfx801", family: "Volcanic Islands", major: 8, isVariant: true, edit: defineGFX801},
	GFX810: {name: "gfx810", family: "Volcanic Islands", major: 8, isVariant: true, edit: defineGFX810},
	GFX9:   {name: "gfx9", family: "Vega", major: 9, addOps: addGFX9Ops, edit: defineGFX9},
	GFX904: {name: "gfx904", family: "Vega", major: 9, isVariant: true, addOps: addGFX904Ops, edit: defineGFX904},
	GFX906: {name: "gfx906", family: "Vega", major: 9, isVariant: true, addOps: addGFX906Ops},
	GFX908: {name: "gfx908", family: "CDNA 1", major: 9, addOps: addGFX908Ops, edit: defineGFX908},
	GFX90A: {name: "gfx90a", family: "CDNA 2", major: 9, addOps: addGFX90AOps, edit: defineGFX90A},
	GFX942: {name: "gfx942", family: "CDNA 3", major: 9, addOps: addGFX942Ops, edit: defineGFX942},
	GFX950: {name: "gfx950", family: "CDNA 4", major: 9, addOps: addGFX950Ops, edit: defineGFX950},
}

// A generation is the record behind an Arch: all that the parser, the printer,
// the encoder and the decoder need of it.
type generation struct {
	definition
	arch Arch

	// What the definitions' edits set.
	rows                                       []row // by Op
	formats                                    [numEncodings]format
	numberedRegisters                          []registerFile
	namedRegisters                             []namedRegister // of two names for the same registers, the first is printed
	numInlineFloats                            Reg             // how many of inlineFloats a source field can name
	waitFields                                 [NumCounters]waitField
	scalarOffsetBytes                          int32 // the unit of a scalar load's constant offset
	nopMask                                    int32 // the bits of its operand that s_nop reads
	sleepMask                                  int32 // and those that s_sleep reads
	flatScratch, xnackMask                     Reg   // 0 if there is none
	halfConstants                              bool  // an inline float is an f16 for an f16 operand
	clampsIntegers                             bool  // clamp saturates an integer result, and has a bit beside a carry
	packedD16                                  bool  // two 16-bit channels share a register
	d16KeepsHalf                               bool  // a load of an odd number of those keeps the half that is left
	unified                                    bool  // VGPRs and AGPRs lie in one file
	hasScopes                                  bool  // GLC and SC1 give the scope of an access
	wideLoadsToLDS                             bool  // a load into LDS may have three or four dwords
	smallFloats                                SmallFloats
	hwRegs, messages, systemOps, numberFormats names
	firstAdded                                 int // the first Op that the definition being applied adds

	// What index derives from those.
	byName       map[string]Op
	byCode       [numEncodings][]Op
	byPrefix     []*format       // the longest prefix first
	registerEnds [NumAllRegs]Reg // where a range from each register must stop; 0 if there is no such register
}

// generations holds the records that have been used, by Arch.
var generations [256]atomic.Pointer[generation]

func (a Arch) generation() *generation {
	if g := generations[a].Load(); g != nil {
		return g
	}
	return a.build()
}

// build applies the definitions up to a's own. Goroutines that race to it make
// equal records, and all use the first.
func (a Arch) build() *generation {
	g := &generation{definition: definitions[a], arch: a, rows: make([]row, 0, allOps.ends[a])}
	for i, d := range definitions[:int(a)+1] {
		g.firstAdded = len(g.rows)
		g.rows = append(g.rows, allOps.rows[g.firstAdded:allOps.ends[i]]...)
		if d.edit != nil {
			d.edit(g)
		}
	}
	g.index()
	generations[a].CompareAndSwap(nil, g)
	return generations[a].Load()
}

func (g *generation) index() {
	for enc := range g.formats {
		if f := &g.formats[enc]; f.dwords > 0 {
			if f.enc = Encoding(enc); f.marker != 0 {
				continue
			}
			g.byCode[enc] = make([]Op, 1<<f.fields.width(opField))
			if !f.sharesCodes {
				g.byPrefix = append(g.byPrefix, f)
			}
		}
	}
	slices.SortStableFunc(g.byPrefix, func(a, b *format) int { return int(b.prefixBits) - int(a.prefixBits) })

	g.byName = make(map[string]Op, len(g.rows))
	for op := range g.ops() {
		r := &g.rows[op]
		g.byName[r.name], g.byCode[r.enc][r.code] = op, op
		for older := range strings.FieldsSeq(r.olderName) {
			if g.byName[older] == 0 {
				g.byName[older] = op
			}
		}
		if r.enc == MAI {
			g.byCode[VOP3P][r.code] = op
		}
		// The lane operations have a long form on the chip, though not in LLVM.
		if f := &g.formats[r.enc]; f.hasLongForm && r.fitsLongForm() {
			g.byCode[VOP3][f.firstLongCode+r.code] = op
		}
	}
	g.indexRegisters()
}

// fitsLongForm reports whether a VOP1, VOP2 or VOPC opcode is also one of VOP3.
func (r *row) fitsLongForm() bool {
	return !r.hasSyntax(literalSrc1|literalSrc2) && r.class != ClassSwap && r.class != ClassAccMove
}

// has reports whether the generation has an opcode.
func (g *generation) has(op Op) bool { return int(op) < len(g.rows) && g.rows[op].enc != 0 }

func (g *generation) ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := range Op(len(g.rows)) {
			if g.has(op) && !yield(op) {
				return
			}
		}
	}
}

// row returns the generation's row of an opcode, or the first row of one that a later generation adds.
func (g *generation) row(op Op) *row {
	if int(op) < len(g.rows) {
		return &g.rows[op]
	}
	return op.row()
}

// find returns the opcode that a mnemonic in any case spells, or 0.
func (g *generation) find(mnemonic string) Op {
	if op, ok := g.byName[mnemonic]; ok || len(mnemonic) > longestWord {
		return op
	}
	var folded [longestWord]byte // on the stack, where strings.ToLower would allocate
	for i := range len(mnemonic) {
		folded[i] = lower(mnemonic[i])
	}
	return g.byName[string(folded[:len(mnemonic)])]
}

// format returns the layout of an encoding, which has no dwords if the generation lacks it.
func (g *generation) format(enc Encoding) *format {
	if enc >= numEncodings {
		enc = 0
	}
	return &g.formats[enc]
}
