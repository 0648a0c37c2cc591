package isa

import "strings"

// The list of opcodes. An Op is a meaning: it has one number and one name for
// all generations, whatever each calls it. It enters the list with the format
// and the code of the first generation that has it. A later generation appends
// what it adds, and edits its own copy of the earlier rows.
//
// Each call of add names a run of opcodes with consecutive codes that share a
// format, operand types, cost class and traits. "-" skips a code, and "a=b"
// gives opcode a the older spelling b.

// An opList holds the opcodes of all generations.
type opList struct {
	rows   []row // by Op; the first is empty
	byName map[string]Op
	ends   []int // by Arch: the length of rows once that generation has added its own
}

var allOps opList

func init() { allOps.fill() }

func (t *opList) fill() {
	const roomForRows = 1700 // only spares the list its growing
	*t = opList{rows: make([]row, 1, roomForRows), byName: make(map[string]Op, roomForRows)}
	for _, d := range definitions {
		if d.addOps != nil {
			d.addOps(t)
		}
		t.ends = append(t.ends, len(t.rows))
	}
}

// add appends a run of opcodes, and returns their rows, which hold until the next call.
func (t *opList) add(enc Encoding, code int, f form, class Class, traits Trait, names string) []row {
	if enc.IsVector() && traits&(LaneSelect|Invalidate) == 0 {
		traits |= ReadsExec
	}
	first := len(t.rows)
	for spellings := range strings.SplitSeq(names, " ") {
		if spellings != "-" {
			name, older, _ := strings.Cut(spellings, "=")
			t.byName[name] = Op(len(t.rows))
			t.rows = append(t.rows, row{op: Op(len(t.rows)), name: name, olderName: older, enc: enc, code: uint16(code), form: f, class: class, traits: traits})
		}
		code++
	}
	return t.rows[first:]
}

// A row is all that is known of an opcode in one generation.
type row struct {
	name      string
	olderName string // other spellings that are read, between spaces
	traits    Trait
	op        Op
	code      uint16   // in the opcode field of enc
	enc       Encoding // the shortest format; 0 in a generation that dropped the opcode
	class     Class
	form
	compare    Compare
	product    product
	conversion conversion
	withCarry  Op // what the mnemonic means if a carry operand is written, or 0
	// Of memory operations:
	element    uint8 // bytes
	dwords     uint8
	minAddress uint8 // of an image, in VGPRs
	maxAddress uint8
	hasLevel   bool // a mip level or a clamp follows the coordinates
}

func (r *row) has(t Trait) bool { return r.traits&t != 0 }

// A form gives the types of an opcode's operands by role, and how they are written.
type form struct {
	dst    Type
	src    [3]Type
	sdst   Type
	syntax syntaxTrait
}

// A syntaxTrait is a fact about an opcode that only its text and its encoding depend on.
type syntaxTrait uint32

const (
	onlyShort       syntaxTrait = 1 << iota // a VOP1 or VOP2 opcode with no VOP3 form in llvm-mc
	scalarDst                               // a vector opcode whose Dst is an SGPR
	literalSrc1                             // v_madmk and s_setreg_imm32_b32: a literal is always among the sources
	literalSrc2                             // v_madak
	accumulates                             // Src[2] is Dst
	takesImm                                // a SOPP opcode with an operand, or an SMEM one with a number for data
	mayTakeImm                              // s_endpgm
	takesSampler                            // an image opcode with a sampler
	unsignedImm                             // a SOPK opcode that does not extend the sign
	registerOnly                            // Src[0] cannot be a constant
	notInLLVM                               // the chip has it, and llvm-mc does not
	noModifiers                             // an opcode that uses no modifier of its format
	takesIndexMode                          // Imm is an IndexMode
	takesAddress                            // a scalar memory opcode that has an address, though it moves no data
	namesCarry                              // VCC cannot be left out, since gfx9 has the mnemonic for an add with no carry
	takesOpSel                              // a VOP3 opcode that picks halves
	storesFromLDS                           // buffer_store_lds_dword, which names no VGPR
	readsAGPR                               // Src[0] is an AGPR
	writesAGPR                              // Dst is an AGPR
	alwaysSDWA                              // it has an SDWA form, though it accumulates or has a wide Dst
	wholeDst                                // its SDWA form has no dst_sel or dst_unused
	picksByte                               // the top two bits of op_sel number a byte of Dst
	takesTruthTable                         // v_bitop3: Mask takes the place of neg, abs, mul and div
	takesScope                              // an Invalidate with sc0 and sc1
	neverReturns                            // an atomic that takes no glc
	impliesLDS                              // a load that always has ToLDS
)

func (f *form) hasSyntax(t syntaxTrait) bool { return f.syntax&t != 0 }

// to is the form of an operation that makes a dst from its sources.
func to(dst Type, src ...Type) form {
	f := form{dst: dst}
	copy(f.src[:], src)
	return f
}

// masked adds a lane mask as a second result.
func (f form) masked() form {
	f.sdst = LaneMask
	return f
}

// with adds syntax traits.
func (f form) with(t syntaxTrait) form {
	f.syntax |= t
	return f
}

// sources returns how many sources there are, an accumulator or a mask included.
func (f *form) sources() (n int) {
	for _, typ := range f.src {
		n += int(oneIf(typ != NoType))
	}
	return n
}
