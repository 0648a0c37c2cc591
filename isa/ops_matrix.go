package isa

import (
	"strconv"
	"strings"
)

// The matrix opcodes. Each is named by its shape, as from gfx942 on.

func (p product) name(scaled bool) string {
	stem, blocks, inputs := "v_mfma_", "", p.a.String()
	switch {
	case p.sparse:
		stem = "v_smfmac_"
	case scaled:
		stem = "v_mfma_scale_"
	}
	if p.blocks > 1 {
		blocks = strconv.Itoa(int(p.blocks)) + "b_"
	}
	switch p.a {
	case NoElement:
		inputs = "f8f6f4"
	case ElementFP8, ElementBF8:
		inputs += "_" + p.b.String()
	}
	side := strconv.Itoa(int(p.side))
	return stem + p.result().String() + "_" + side + "x" + side + "x" + strconv.Itoa(int(p.k)) + "_" + blocks + inputs
}

// oldSpelling returns a matrix opcode's name in the manner of gfx908, which shows no blocks.
func (r *row) oldSpelling() string {
	name, p := r.op.String(), r.product
	shape := strings.IndexByte(name, 'x')
	end := shape + strings.IndexByte(name[shape:], '_')
	inputs := name[end+1:]
	if p.blocks > 1 {
		_, inputs, _ = strings.Cut(inputs, "_")
	}
	if p.a == ElementBF16 && r.op.since() == GFX90A {
		inputs += "_1k"
	}
	return name[:end] + inputs
}

func (t *opList) addProduct(enc Encoding, code int, p product) {
	widths := new(Inst).inputWidths(p)
	d := typeOfWidth(p.dwords(p.side, p.result()))
	f := to(d, typeOfWidth(widths[0]), typeOfWidth(widths[1]), d)
	r := &t.add(enc, code, f, ClassMatrix, 0, p.name(enc == ScaledMAI))[0]
	r.product, r.traits = p, 0 // it ignores EXEC
	if p.sparse {
		r.traits = ReadsDst
	}
}

// addBlocked adds the products of 2, 4 and 16 blocks.
func (t *opList) addBlocked(e Element, k uint8, code32, code16, code4 int) {
	t.addProduct(MAI, code32, product{side: 32, k: k, blocks: 2, a: e, b: e})
	t.addProduct(MAI, code16, product{side: 16, k: k, blocks: 4, a: e, b: e})
	t.addProduct(MAI, code4, product{side: 4, k: k, blocks: 16, a: e, b: e})
}

// addPair adds a product of 32 by 32 with the depth of p, and one of 16 by 16 with twice that.
func (t *opList) addPair(enc Encoding, p product, code32, code16 int) {
	p.side, p.blocks = 32, 1
	t.addProduct(enc, code32, p)
	p.side, p.k = 16, 2*p.k
	t.addProduct(enc, code16, p)
}

func dense(e Element, k uint8) product  { return product{k: k, a: e, b: e} }
func sparse(e Element, k uint8) product { return product{k: k, a: e, b: e, sparse: true} }

// addEightBitPairs adds a pair for each way to take A and B from BF8 and FP8.
func (t *opList) addEightBitPairs(p product, codes32, codes16 [4]int) {
	formats := [...]Element{ElementBF8, ElementFP8}
	for i := range codes32 {
		p.a, p.b = formats[i/2], formats[i%2]
		t.addPair(MAI, p, codes32[i], codes16[i])
	}
}

func (t *opList) addGFX908Matrices() {
	t.addBlocked(ElementF32, 1, 64, 65, 66)
	t.addPair(MAI, dense(ElementF32, 2), 68, 69)
	t.addBlocked(ElementF16, 4, 72, 73, 74)
	t.addPair(MAI, dense(ElementF16, 8), 76, 77)
	t.addBlocked(ElementI8, 4, 80, 81, 82)
	t.addPair(MAI, dense(ElementI8, 8), 84, 85)
	t.addBlocked(ElementBF16, 2, 104, 105, 107)
	t.addPair(MAI, dense(ElementBF16, 4), 108, 109)
}

func (t *opList) addGFX90AMatrices() {
	t.addBlocked(ElementBF16, 4, 99, 100, 101)
	t.addPair(MAI, dense(ElementBF16, 8), 102, 103)
	t.addProduct(MAI, 110, product{side: 16, k: 4, blocks: 1, a: ElementF64, b: ElementF64})
	t.addProduct(MAI, 111, product{side: 4, k: 4, blocks: 4, a: ElementF64, b: ElementF64})
}

func (t *opList) addGFX942Matrices() {
	t.addPair(MAI, dense(ElementXF32, 4), 63, 62)
	t.addPair(MAI, dense(ElementI8, 16), 86, 87)
	t.addEightBitPairs(product{k: 16}, [4]int{116, 117, 118, 119}, [4]int{112, 113, 114, 115})
	t.addPair(MAI, sparse(ElementF16, 16), 100, 98)
	t.addPair(MAI, sparse(ElementBF16, 16), 104, 102)
	t.addPair(MAI, sparse(ElementI8, 32), 108, 106)
	t.addEightBitPairs(product{k: 32, sparse: true}, [4]int{124, 125, 126, 127}, [4]int{120, 121, 122, 123})
}

func (t *opList) addGFX950Matrices() {
	t.addPair(MAI, dense(NoElement, 64), 46, 45)
	t.addPair(ScaledMAI, dense(NoElement, 64), 46, 45)
	t.addPair(MAI, dense(ElementF16, 16), 85, 84)
	t.addPair(MAI, dense(ElementBF16, 16), 55, 53)
	t.addPair(MAI, dense(ElementI8, 32), 56, 54)
	t.addPair(MAI, sparse(ElementF16, 32), 91, 90)
	t.addPair(MAI, sparse(ElementBF16, 32), 70, 57)
	t.addPair(MAI, sparse(ElementI8, 64), 71, 58)
	t.addEightBitPairs(product{k: 64, sparse: true}, [4]int{75, 78, 79, 83}, [4]int{59, 60, 61, 67})
}

func (g *generation) spellMatricesWithoutBlocks() {
	for i := g.firstAdded; i < len(g.rows); i++ {
		if r := &g.rows[i]; r.class == ClassMatrix {
			r.name = r.oldSpelling()
		}
	}
}

func (g *generation) moveMatricesForGFX942() {
	g.dropWhere(func(r *row) bool {
		p := r.product
		return r.op.since() == GFX908 && (p.a == ElementBF16 || p.a == ElementI8 && p.blocks == 1)
	})
	g.place(MAI, 93, "v_mfma_f32_32x32x4_2b_bf16 v_mfma_f32_16x16x4_4b_bf16 v_mfma_f32_4x4x4_16b_bf16 v_mfma_f32_32x32x8_bf16 v_mfma_f32_16x16x16_bf16")
	g.takeOldMatrixSpellings()
}

// takeOldMatrixSpellings gives the matrix opcodes their own names, and reads the old ones too, with or without _1k.
func (g *generation) takeOldMatrixSpellings() {
	for i := range g.rows {
		if r := &g.rows[i]; r.enc == MAI && !r.product.anyFormat() {
			r.name, r.olderName = r.op.String(), r.oldSpelling()
			if short, ok := strings.CutSuffix(r.olderName, "_1k"); ok {
				r.olderName += " " + short
			}
		}
	}
}
