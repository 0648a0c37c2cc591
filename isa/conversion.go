package isa

// A Conversion describes an instruction of ClassCvtSmall or ClassCvtSmall32.
type Conversion struct {
	From, To Element
	Count    int // of the values that each lane converts
	// Sources is 1 if Src[0] holds all the values. If it is 2, Src[0] and Src[1] give them by turns.
	Sources int
	// Seed and Scale are the places in Src of the random bits for stochastic
	// rounding and of an f32 whose exponent scales the values, or -1.
	Seed, Scale int
	// SrcBit and DstBit are where values start that fill less than a register.
	SrcBit, DstBit int
}

// A conversion is the part of a Conversion that its opcode gives.
type conversion struct {
	from, to           Element
	count, sources     uint8
	stochastic, scaled bool
}

func (c conversion) srcBits() int { return int(c.count/c.sources) * c.from.Bits() }
func (c conversion) dstBits() int { return int(c.count) * c.to.Bits() }

// Conversion describes the instruction if it converts to or from a small float.
func (in *Inst) Conversion() (Conversion, bool) {
	c := in.row().conversion
	if c.count == 0 {
		return Conversion{}, false
	}
	described := Conversion{From: c.from, To: c.to, Count: int(c.count), Sources: int(c.sources), Seed: -1, Scale: -1}
	if c.stochastic {
		described.Seed = described.Sources
	}
	if c.scaled {
		described.Scale = described.Sources + int(oneIf(c.stochastic))
	}
	if s, ok := in.SDWA(); ok {
		described.SrcBit, _ = s.Src[0].Bits()
	} else if width := c.srcBits(); width < 32 {
		described.SrcBit = int(in.Mods.OpSel) * width % 32
	}
	described.DstBit = c.dstBit(in.Mods.OpSel)
	return described, true
}

// dstBit reads the top bit of op_sel for a result of half a register, and the top two for a byte.
func (c conversion) dstBit(opSel uint8) int {
	if width := c.dstBits(); width < 32 {
		return int(opSel>>2) * 8 / width * width
	}
	return 0
}

// addConversion adds an opcode that is named for what it converts, such as v_cvt_scalef32_sr_pk_fp4_f16.
func (t *opList) addConversion(enc Encoding, code int, c conversion) {
	name, class := "v_cvt_", ClassCvtSmall
	var src []Type
	for range c.sources {
		src = append(src, c.from.typeOf(int(c.count/c.sources)))
	}
	if c.scaled {
		name += "scalef32_"
	}
	if c.stochastic {
		name, src = name+"sr_", append(src, U32)
	}
	if c.scaled {
		src = append(src, F32)
	}
	f := to(c.to.typeOf(int(c.count)), src...)
	switch c.count {
	case 2:
		name += "pk_"
	case 32:
		name, class = name+[...]string{1: "pk32_", 2: "2xpk16_"}[c.sources], ClassCvtSmall32
	}
	var traits Trait
	if c.dstBits() < 32 {
		traits = KeepsHalf
	}
	switch {
	case c.dstBits() == 8:
		f.syntax = takesOpSel | picksByte
	case enc == VOP3 && class == ClassCvtSmall && (c.scaled || c.dstBits() < 32):
		f.syntax = takesOpSel
	case enc == VOP1 && c.from.Bits() == 8:
		f.syntax = alwaysSDWA | wholeDst
	}
	t.add(enc, code, f, class, traits, name+c.to.String()+"_"+c.from.String())[0].conversion = c
}

func (t *opList) addGFX942Conversions() {
	for i, small := range [...]Element{ElementFP8, ElementBF8} {
		t.addConversion(VOP1, 84+i, conversion{from: small, to: ElementF32, count: 1, sources: 1})
		t.addConversion(VOP1, 86+i, conversion{from: small, to: ElementF32, count: 2, sources: 1})
		t.addConversion(VOP3, 674+i, conversion{from: ElementF32, to: small, count: 2, sources: 2})
		t.addConversion(VOP3, 676+i, conversion{from: ElementF32, to: small, count: 1, sources: 1, stochastic: true})
	}
}

func (t *opList) addGFX950Conversions() {
	const f32, f16, bf16, fp4 = ElementF32, ElementF16, ElementBF16, ElementFP4
	scaled := func(code int, to, from Element, count, sources uint8) {
		t.addConversion(VOP3, code, conversion{from: from, to: to, count: count, sources: sources, scaled: true})
	}
	stochastic := func(code int, to, from Element, count uint8) {
		t.addConversion(VOP3, code, conversion{from: from, to: to, count: count, sources: 1, scaled: true, stochastic: true})
	}
	t.addConversion(VOP1, 91, conversion{from: bf16, to: f32, count: 1, sources: 1})
	for i, half := range [...]Element{f16, bf16} {
		t.addConversion(VOP3, 615+i, conversion{from: f32, to: half, count: 2, sources: 2})
		t.addConversion(VOP3, 678+i, conversion{from: f32, to: half, count: 1, sources: 1, stochastic: true})
		scaled(588+i, fp4, half, 2, 1)
		stochastic(590+i, fp4, half, 2)
		scaled(592+i, half, fp4, 2, 1)
	}
	scaled(573, fp4, f32, 2, 2)
	stochastic(574, fp4, f32, 2)
	scaled(575, f32, fp4, 2, 1)
	for i, small := range [...]Element{ElementFP8, ElementBF8} {
		scaled(565+i, small, f32, 2, 2)
		stochastic(567+i, small, f32, 1)
		scaled(569+i, f32, small, 2, 1)
		scaled(571+i, f32, small, 1, 1)
		scaled(576+i, small, f16, 2, 1)
		stochastic(578+i, small, f16, 1)
		scaled(580+i, small, bf16, 2, 1)
		stochastic(582+i, small, bf16, 1)
		scaled(584+i, f16, small, 2, 1)
		scaled(586+i, f16, small, 1, 1)
		scaled(617+i, bf16, small, 2, 1)
	}
	for i, small := range [...]Element{ElementFP6, ElementBF6} {
		scaled(594+i, small, f32, 32, 2)
		stochastic(596+i, small, f32, 32)
		scaled(598+i, f32, small, 32, 1)
		for j, half := range [...]Element{f16, bf16} {
			scaled(600+2*i+j, small, half, 32, 1)
			stochastic(604+2*i+j, small, half, 32)
			scaled(608+2*i+j, half, small, 32, 1)
		}
	}
}
