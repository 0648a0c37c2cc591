package isa

// A SymbolKind says what a name in an expression stands for.
type SymbolKind uint8

// The kinds of symbol.
const (
	Undefined SymbolKind = iota
	Absolute             // a number, as from .set
	Address              // known only after layout, so an operand that uses it is always a literal
)

// Symbols gives the value of a name in an expression. The name keeps any
// relocation suffix, as in "table@rel32@lo". It may be nil.
type Symbols func(name string) (int64, SymbolKind)

// A SyntaxError says why text is not an instruction of the generation that was asked for.
type SyntaxError struct {
	Column     int // of the fault's first byte, from 1
	Length     int // in bytes
	Cause      string
	Suggestion string  // the nearest valid spelling, or ""; with Generation, this generation's name for the same opcode
	Generation string  // such as "gfx8", if the text is for that generation or a later one
	Archs      ArchSet // the instruction sets that have the opcode or the word that this one lacks
}

func (e *SyntaxError) Error() string {
	if e.Suggestion != "" {
		return e.Cause + "; did you mean " + e.Suggestion + "?"
	}
	return e.Cause
}

// Parsed is an instruction with what else its text said.
type Parsed struct {
	Inst  Inst
	Label string // a branch's target, if it is not a number
	// Symbol is the first Address in the literal's expression, or "".
	Symbol string
	// NoDMask says that an image operation gave no dmask. Mask is then 0, as
	// for llvm-mc; AMD's and CLRX's listings mean 1.
	NoDMask bool
	// Warning says why no encoding can hold the text as it stands, or is nil.
	Warning *SyntaxError
}

// Parse is GFX6.Parse.
func Parse(text string, syms Symbols) (in Inst, label string, err error) {
	return GFX6.Parse(text, syms)
}

// ParseLenient is GFX6.ParseLenient.
func ParseLenient(text string, syms Symbols) (Parsed, error) { return GFX6.ParseLenient(text, syms) }

// Parse reads one instruction, with no label before it and no line comment
// after it. An error is a *SyntaxError.
func (a Arch) Parse(text string, syms Symbols) (in Inst, label string, err error) {
	p, err := a.ParseLenient(text, syms)
	if err == nil && p.Warning != nil {
		err = p.Warning
	}
	return p.Inst, p.Label, err
}

// ParseLenient is Parse for listings. What is clear but cannot be encoded, such
// as a misaligned register range, is a warning and no error.
func (a Arch) ParseLenient(text string, syms Symbols) (Parsed, error) {
	p := parser{scanner: scanner{text: text, syms: syms, gen: a.generation()}}
	p.instruction()
	if p.err != nil {
		return Parsed{}, p.err
	}
	return p.Parsed, nil
}

// A parser reads an instruction from left to right. After the first error the
// scanner stands at the end of the text, so the steps need not test for it.
type parser struct {
	scanner
	Parsed
	row       *row
	mnemonic  span
	width     int  // 32 or 64 if the text asks for the short or the long form
	literal   span // the operand that gave Inst.Literal
	extension extension
	negLo     uint8 // a bit for each source
}

func (p *parser) instruction() {
	p.opcode()
	if p.err != nil {
		return
	}
	switch p.Inst.Enc {
	case SOP1, SOP2, SOPC:
		p.scalarALU()
	case SOPK:
		p.scalarConstant()
	case SOPP:
		p.programControl()
	case SMRD:
		p.scalarMemory()
	case SMEM:
		p.longScalarMemory()
	case FLAT, GLOBAL, SCRATCH:
		p.flat()
	case MAI, ScaledMAI:
		p.matrix()
	case DS:
		p.lds()
	case MUBUF, MTBUF:
		p.buffer()
	case MIMG:
		p.image()
	case EXP:
		p.export()
	default:
		if p.row.class == ClassInterp {
			p.interpolation()
		} else {
			p.vectorALU()
		}
	}
	if p.modifiers(); p.gen.arch >= GFX908 && p.Inst.Space() != NoSpace {
		p.checkCDNAMemory()
	}
	if p.err != nil {
		p.blameOtherGeneration()
	}
}

// cutForm splits off a suffix that asks for a form of a vector opcode, which it gives in lower case.
func cutForm(mnemonic string) (stem, suffix string) {
	if n := len(mnemonic); n > len("_sdwa") && (mnemonic[n-4] == '_' || mnemonic[n-5] == '_') {
		for _, suffix := range [...]string{"_e32", "_e64", "_dpp", "_sdwa"} {
			if at := n - len(suffix); is(mnemonic[at:], suffix) {
				return mnemonic[:at], suffix
			}
		}
	}
	return mnemonic, ""
}

func (p *parser) opcode() {
	name, at := p.word()
	p.mnemonic = at
	stem, suffix := cutForm(name)
	op := p.gen.find(stem)
	if op == 0 || suffix != "" && suffix != "_e32" && !op.Encoding().IsVALU() {
		p.unknownMnemonic(name, at)
		return
	}
	if p.setOp(op); p.row.withCarry != 0 && p.hasCarryOperand() {
		p.setOp(p.row.withCarry)
	}
	switch suffix {
	case "_e32":
		if p.width = 32; p.row.enc == VOP3 && op.Encoding() != VOP3 {
			p.lacks(at, "the 32-bit form of "+p.row.name, archsWhere(func(g *generation) bool { return g.has(op) && g.row(op).enc != VOP3 }))
		}
	case "_e64":
		p.width = 64
	case "_sdwa":
		p.extend(SDWA, at)
	case "_dpp":
		p.extend(DPP, at)
	}
	if p.row.enc == VOP3P {
		p.Inst.Mods.OpSelHi = p.row.defaultOpSelHi()
	}
}

func (p *parser) setOp(op Op) {
	p.row = p.gen.row(op)
	p.Inst.Op, p.Inst.Enc, p.Inst.Arch = op, p.row.enc, p.gen.arch
}

// hasCarryOperand reports whether the second of the operands that are next is a lane mask. It reads nothing.
func (p *parser) hasCarryOperand() bool {
	ahead := parser{scanner: p.scanner, row: Op(0).row()}
	ahead.err, ahead.pos = nil, p.mnemonic.to
	ahead.operand()
	carry := ahead.operand()
	return ahead.err == nil && carry.isScalar() && carry.Count == 2
}

func (p *parser) warn(at span, cause string) {
	if p.Warning == nil {
		p.Warning = at.error(cause)
	}
}
