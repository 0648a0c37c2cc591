package isa

import (
	"fmt"
	"strings"
)

// vectorALU reads a VOP1, VOP2, VOPC or VOP3 instruction. As for llvm-mc, the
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
	if r.enc != VOP3 {
		p.chooseForm(&sdst, &src)
	}
	if r.hasSyntax(scalarDst) {
		in.Dst = p.check(&dst, aScalar, 1)
	} else if r.dst != NoType {
		in.Dst = p.check(&dst, aVGPR, r.dst.Dwords())
	}
	if r.sdst != NoType {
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
			in.Src[i] = p.source(a, r.sourceKinds(i), typ)
			if a.Abs && r.carries() || r.isConstant(i) && a.Kind != Literal {
				p.fail(a.at, r.name+" cannot take "+p.quote(a.at)+" here")
			}
		}
	}
	if in.Has(Clamp) && r.carries() {
		p.fail(p.mnemonic, r.name+" cannot take clamp")
	}
	if in.Enc == VOP3 && in.HasLiteral() {
		p.fail(p.literal, "the 64-bit form that this "+r.name+" needs cannot take a literal; move "+p.quote(p.literal)+" to a register")
	}
	if i := in.secondScalar(); i >= 0 && p.err == nil {
		p.warn(src[i].at, "a vector instruction can read only one scalar register or literal")
	}
}

// isConstant reports whether Src[i] is the constant of v_madmk or v_madak.
func (r *row) isConstant(i int) bool {
	return i == 1 && r.hasSyntax(literalSrc1) || i == 2 && r.hasSyntax(literalSrc2)
}

func (r *row) sourceKinds(i int) allowed {
	switch {
	case r.isConstant(i):
		return aConstant
	case r.has(LaneSelect) && (i == 1 || !r.hasSyntax(scalarDst)):
		return aScalar | aConstant
	case r.hasSyntax(scalarDst), r.has(RelativeSrc), i > 0 && r.hasSyntax(onlyShort):
		return aVGPR
	}
	return aVGPR | aScalar | aConstant | aModifier
}

// vectorRoles deals the operands out. VCC may be left out wherever the short form implies it.
func (p *parser) vectorRoles(list []arg) (dst, sdst arg, src [3]arg) {
	r := p.row
	sources := 0
	for _, typ := range r.src {
		sources += int(oneIf(typ != NoType))
	}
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
		return (a.Neg || a.Abs) && (a.Kind == Register || !r.src[0].IsFloat())
	}
	at, reason := p.mnemonic, ""
	switch {
	case in.Has(Clamp) || in.OMod != 0:
		reason = "clamp, mul or div"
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
	case r.hasSyntax(literalSrc1 | literalSrc2):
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

func (p *parser) interpolation() {
	in := &p.Inst
	if p.width == 64 {
		p.later(p.mnemonic, "the 64-bit form of "+p.row.name, 8)
	}
	in.Dst = p.next(aVGPR, 1)
	if p.take(','); p.peek() == '[' { // LLVM 3 shows the accumulator
		p.next(aVGPR, 1)
		p.take(',')
	}
	if p.row.src[0] == NoType {
		in.Mask = uint8(p.named(&interpNames, "an interpolation parameter", 3))
	} else {
		in.Src[0] = p.next(aVGPR, 1)
	}
	if p.take(','); isDigit(p.peek()) {
		p.oldAttribute()
		return
	}
	word, at := p.word()
	name, letter, _ := strings.Cut(word, ".")
	if hasPrefix(name, "attr") && len(letter) == 1 {
		n, ok := index(name[len("attr"):])
		if channel := strings.IndexByte("xyzw", lower(letter[0])); ok && n < 64 && channel >= 0 {
			in.Imm = int32(n<<2 | channel)
			return
		}
	}
	p.pos = at.from
	p.expected("an attribute from attr0.x to attr63.w")
}
