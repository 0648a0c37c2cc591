package isa

// A Matrix describes an instruction of ClassMatrix, which computes D = A B + C
// over the whole wave, for each of Blocks independent products. A is M by K, and B is K by N.
type Matrix struct {
	M, N, K, Blocks     int
	AType, BType, DType Element
	Sparse              bool // A holds two of every four values along K, Index says which, and C is D
	Scaled              bool
	AnyFormat           bool // the instruction gives AType and BType, and not its opcode
	Since               Arch // the first generation that has the opcode

	A, B, C, D, Index Operand
	// Scale holds the exponents for A and for B, in the byte that ScaleByte numbers.
	Scale     [2]Operand
	ScaleByte [2]uint8

	// CBSZ, ABID and BLGP share out lanes of A and B; a sparse product picks a part of
	// Index by the first two. One whose field gives a format or Neg is 0.
	CBSZ, ABID, BLGP uint8
	Neg              [3]bool // of A, B and C
}

// FLOPs returns the multiplications and additions of the whole wave, those by a sparse A's zeros included.
func (m Matrix) FLOPs() int { return 2 * m.M * m.N * m.K * m.Blocks }

// IsXDL reports whether the product runs on the dot-product array: its inputs are neither f32 nor f64.
func (m Matrix) IsXDL() bool { return m.AType != ElementF32 && m.AType != ElementF64 }

// IsNewest reports whether the opcode came with gfx950.
func (m Matrix) IsNewest() bool { return m.Since == GFX950 }

// ScaleConstant returns the bits of Scale[i] if it is a constant.
func (m Matrix) ScaleConstant(i int) (bits uint32, ok bool) {
	if m.Scale[i].Kind != Inline {
		return 0, false
	}
	return uint32(inlineBits(m.Scale[i].Reg, B32)), true
}

// A product is the part of a Matrix that its opcode gives.
type product struct {
	side, k, blocks uint8   // M and N are both side
	a, b            Element // both NoElement if the instruction gives them
	sparse          bool
}

func (p product) anyFormat() bool { return p.a == NoElement }

func (p product) result() Element {
	switch p.a {
	case ElementF64:
		return ElementF64
	case ElementI8:
		return ElementI32
	}
	return ElementF32
}

// dwords returns the registers that hold a matrix of the product with so many elements to a row.
func (p product) dwords(columns uint8, e Element) int {
	return int(p.side) * int(columns) * int(p.blocks) * e.Bits() / (32 * Lanes)
}

// The places in Mods.selectors of a matrix instruction's modifiers.
const (
	cbsz = iota
	abid
	blgp
)

// inputs returns the elements of A and B. A format that has no meaning takes the registers of the first.
func (in *Inst) inputs(p product) (a, b Element) {
	if !p.anyFormat() {
		return p.a, p.b
	}
	format := func(n uint8) Element {
		if e := ElementFP8 + Element(n); e <= ElementFP4 {
			return e
		}
		return ElementFP8
	}
	return format(in.Mods.selectors[cbsz]), format(in.Mods.selectors[blgp])
}

// inputWidths returns the number of registers in A and in B.
func (in *Inst) inputWidths(p product) [2]int {
	a, b := in.inputs(p)
	return [2]int{p.dwords(p.k>>oneIf(p.sparse), a), p.dwords(p.k, b)}
}

// negatesMatrices reports whether the field of blgp negates an opcode's sources.
func (g *generation) negatesMatrices(p product) bool { return p.a == ElementF64 && g.arch >= GFX942 }

// scaleCodeBits is the width of each of the two source codes that a scaled product keeps in Imm.
const scaleCodeBits = 9

func (in *Inst) scale(i int) Operand {
	code := Reg(in.Imm >> (scaleCodeBits * i) & (1<<scaleCodeBits - 1))
	return in.Arch.generation().operand(code, B32)
}

func (in *Inst) setScales(a, b uint32) { in.Imm = int32(a | b<<scaleCodeBits) }

// Matrix describes the instruction if it is a matrix product.
func (in *Inst) Matrix() (Matrix, bool) {
	r := in.row()
	if r.class != ClassMatrix {
		return Matrix{}, false
	}
	p, s := r.product, in.Mods.selectors
	m := Matrix{M: int(p.side), N: int(p.side), K: int(p.k), Blocks: int(p.blocks), DType: p.result(),
		Sparse: p.sparse, Scaled: r.enc == ScaledMAI, AnyFormat: p.anyFormat(), Since: r.op.since(),
		A: in.Src[0], B: in.Src[1], C: in.Src[2], D: in.Dst, Index: in.Src[3]}
	m.AType, m.BType = in.inputs(p)
	switch {
	case m.AnyFormat:
	case in.Arch.generation().negatesMatrices(p):
		m.CBSZ, m.ABID, m.Neg = s[cbsz], s[abid], [3]bool{s[blgp]&1 != 0, s[blgp]&2 != 0, s[blgp]&4 != 0}
	default:
		m.CBSZ, m.ABID, m.BLGP = s[cbsz], s[abid], s[blgp]
	}
	if m.Scaled {
		for i := range m.Scale {
			m.Scale[i], m.ScaleByte[i] = in.scale(i), in.Mods.OpSel>>i&1|in.Mods.OpSelHi>>i&1<<1
		}
	}
	return m, true
}
