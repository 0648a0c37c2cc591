package isa

import "fmt"

// vectorALU reads any vector ALU instruction but an interpolation. As for llvm-mc, the
// short form is taken wherever it can hold the operands.
func (p *parser) vectorALU() {
	in, r := &p.Inst, p.row
	var list [5]arg
	n := 0
	for ; n < len(list) && p.atOperand(); n++ {
		list[n] = p.operand()
	}
	p.modifiers()
	dst, sdst, src := p.vectorRoles(list[:n])
	if p.err != nil {
		return
	}
	if r.hasSyntax(literalSrc1) && src[1].Kind == Register && src[2].Kind == Literal {
		src[1], src[2] = src[2], src[1] // before LLVM 3.9 the constant came last
	}
	p.signExtensions(&src)
	if in.Has(Clamp) && p.width == 0 && p.extension.enc == 0 && p.gen.extends(r, SDWA) && p.gen.sdwaClamps(r) && !p.gen.llvmClamps(r) {
		p.extend(SDWA, p.mnemonic) // as llvm-mc does, whose long form of the opcode has no clamp
	}
	if p.extension.enc != 0 {
		in.Enc = p.extension.enc
	} else if r.enc.isShortVector() {
		p.chooseForm(&sdst, &src)
	}
	switch {
	case p.gen.discardsLane(in, dst.Reg):
		in.Dst = p.check(&dst, aConstant, 1)
	case r.hasSyntax(scalarDst):
		in.Dst = p.check(&dst, aScalar, 1)
	case r.hasSyntax(writesAGPR):
		in.Dst = p.check(&dst, anAGPR, 1)
	case r.dst != NoType:
		in.Dst = p.check(&dst, aVGPR, r.dst.Dwords())
	}
	if p.gen.discardsMask(in, sdst.Reg) {
		in.SDst = p.check(&sdst, aConstant, 1)
	} else if r.sdst != NoType {
		in.SDst = p.laneMask(&sdst)
	}
	for i, typ := range r.src {
		a := &src[i]
		switch {
		case typ == NoType:
		case typ == LaneMask:
			in.Src[i] = p.laneMask(a)
		case i == 2 && r.hasSyntax(accumulates):
			in.Src[i] = in.Dst
		default:
			a.forced = a.forced || r.isConstant(i)
			if r.has(Mixed) {
				typ = F16 // as llvm-mc reads a constant
			}
			in.Src[i] = p.source(a, r.sourceKinds(i, a), typ)
			if a.Abs && r.carries() && p.extension.enc == 0 || r.isConstant(i) && a.Kind != Literal {
				p.fail(a.at, r.name+" cannot take "+p.quote(a.at)+" here")
			}
		}
	}
	if p.extension.enc != 0 {
		p.finishExtension(&sdst, &src)
	} else if r.enc == VOP3P {
		p.finishPacked(&src)
	}
	if in.Has(Clamp) && r.carries() && !p.gen.clampsIntegers {
		p.fail(p.mnemonic, r.name+" cannot take clamp")
	}
	if in.HasLiteral() && !p.gen.format(in.Enc).takesLiteral {
		p.fail(p.literal, "the 64-bit form that this "+r.name+" needs cannot take a literal; move "+p.quote(p.literal)+" to a register")
	}
	if i := in.secondScalar(); i >= 0 && p.err == nil {
		p.warn(src[i].at, "a vector instruction can read only one scalar register or literal")
	}
}

// signExtensions settles what sext() means: SDWA, or the bit of neg for the integer source of a float opcode.
func (p *parser) signExtensions(src *[3]arg) {
	for i := range src {
		switch a, r := &src[i], p.row; {
		case !a.extends, p.extension.enc == SDWA && i < 2:
		case r.negatesBySignExtension(i):
			a.Neg, a.extends = true, false
		case i < 2 && p.extension.enc == 0 && r.enc.isShortVector():
			p.extend(SDWA, a.at)
		default:
			p.fail(a.at, "this operand of "+r.name+" cannot take sext")
		}
	}
}

// negatesBySignExtension reports whether llvm-mc writes Src[i]'s bit of neg as sext().
func (r *row) negatesBySignExtension(i int) bool {
	return r.src[0].IsFloat() && r.src[i] != NoType && !r.src[i].IsFloat() && r.enc != VOPC
}

// isConstant reports whether Src[i] is the constant of v_madmk or v_madak.
func (r *row) isConstant(i int) bool {
	return i == 1 && r.hasSyntax(literalSrc1) || i == 2 && r.hasSyntax(literalSrc2)
}

func (r *row) sourceKinds(i int, a *arg) allowed {
	switch {
	case r.isConstant(i):
		return aConstant
	case r.hasSyntax(readsAGPR):
		return anAGPR
	case r.hasSyntax(writesAGPR | takesTruthTable):
		return aVGPR | aScalar | aConstant
	case r.has(LaneSelect) && (i == 1 || !r.hasSyntax(scalarDst)):
		return aScalar | aConstant
	case r.hasSyntax(scalarDst) && a.Reg == LDSDirect:
		return aVGPR | aConstant
	case r.hasSyntax(scalarDst), r.has(RelativeSrc | WritesSrc), i > 0 && r.hasSyntax(onlyShort):
		return aVGPR
	}
	return aVGPR | aScalar | aConstant | aModifier
}

// vectorRoles deals the operands out. VCC may be left out wherever the short form implies it.
func (p *parser) vectorRoles(list []arg) (dst, sdst arg, src [3]arg) {
	r := p.row
	sources := r.sources()
	if r.hasSyntax(accumulates) && len(list) != 4 {
		sources--
	}
	want := int(oneIf(r.dst != NoType)+oneIf(r.sdst != NoType)) + sources
	implied := arg{Operand: vcc, at: p.mnemonic}
	maskIn, maskOut := r.src[2] == LaneMask, r.sdst != NoType
	missing := want - len(list)
	if maskIn && missing > 0 {
		src[2], sources, missing = implied, sources-1, missing-1
	}
	// A carry that stands in its place shows that something else is missing.
	if maskOut && missing > 0 && r.enc != VOP3 && !startsWithMask(list, r) {
		if r.hasSyntax(namesCarry) {
			p.later(p.mnemonic, r.name+" with no carry", 9)
		}
		sdst, maskOut, missing = implied, false, missing-1
	}
	if missing != 0 {
		at := p.mnemonic
		if missing < 0 {
			at = list[want].at
		}
		p.fail(at, fmt.Sprintf("%s takes %d operands, not %d", r.name, want, len(list)))
		return dst, sdst, src
	}
	if r.dst != NoType {
		dst, list = list[0], list[1:]
	}
	if maskOut {
		sdst, list = list[0], list[1:]
	}
	copy(src[:sources], list)
	if r.hasSyntax(accumulates) && sources == 3 && src[2].Operand != dst.Operand {
		p.fail(src[2].at, r.name+" takes 3 operands, and adds to its destination")
	}
	return dst, sdst, src
}

func startsWithMask(list []arg, r *row) bool {
	i := int(oneIf(r.dst != NoType))
	return i < len(list) && list[i].isScalar() && list[i].Count == 2 && (list[i].Operand == vcc || r.src[0].Dwords() == 1)
}

func (p *parser) laneMask(a *arg) Operand {
	if a.Operand == register(VCCLo, 1) {
		p.later(a.at, "a lane mask of 32 bits", 10)
	}
	return p.check(a, aScalar, 2)
}

func (p *parser) chooseForm(sdst *arg, src *[3]arg) {
	in, r := &p.Inst, p.row
	modified := func(a *arg) bool {
		return (a.Neg || a.Abs) && (a.Kind == Register || !r.src[0].IsFloat() || a == &src[1] && !r.src[1].IsFloat() || r.src[0] == F64 && !a.isFloat)
	}
	at, reason := p.mnemonic, ""
	switch {
	case in.Has(Clamp) || in.OMod != 0:
		reason = "clamp, mul or div"
	case in.Mods.OpSel != 0:
		reason = "fi or bound_ctrl"
	case modified(&src[0]):
		at, reason = src[0].at, "neg or abs"
	case modified(&src[1]):
		at, reason = src[1].at, "neg or abs"
	case r.sdst != NoType && sdst.Operand != vcc:
		at, reason = sdst.at, "a mask other than vcc"
	case r.src[2] == LaneMask && src[2].Operand != vcc:
		at, reason = src[2].at, "a mask other than vcc"
	case r.src[1] != NoType && !src[1].isVGPR() && !r.hasSyntax(onlyShort):
		at, reason = src[1].at, "a second source that is not a VGPR"
	}
	switch {
	case reason == "" && p.width != 64:
	case !r.fitsLongForm():
		p.fail(at, r.name+" has no 64-bit form, which modifiers need")
	case p.width == 32:
		p.failSuggesting(at, "the 32-bit form of "+r.name+" cannot take "+reason, r.name+"_e64")
	default:
		in.Enc = VOP3
	}
}

// secondScalar returns the first source that the one scalar bus has no room for, or -1.
func (in *Inst) secondScalar() int {
	r := in.row()
	var bus Operand
	switch {
	case r.has(ReadsVCC):
		bus = vcc
	case r.has(Relative):
		bus = register(M0, 1)
	case r.src[2] == LaneMask:
		bus = in.Src[2]
	}
	for i, src := range in.Src[:3] {
		src.Neg, src.Abs = false, false
		switch {
		case src.Kind == NoOperand, src.Kind == Inline, src.Reg.IsVector(), src.Reg == LDSDirect:
		case i == 1 && r.has(LaneSelect) && src.Reg == M0:
		case bus.Kind == NoOperand:
			bus = src
		case bus.Reg != src.Reg:
			return i
		}
	}
	return -1
}
