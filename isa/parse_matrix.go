package isa

import "fmt"

func (p *parser) matrix() {
	in, r := &p.Inst, p.row
	var list [6]arg
	want, n := 4+2*int(oneIf(r.enc == ScaledMAI)), 0
	for ; n < len(list) && p.atOperand(); n++ {
		list[n] = p.operand()
	}
	if p.modifiers(); n != want {
		p.fail(p.mnemonic, fmt.Sprintf("%s takes %d operands, not %d", r.name, want, n))
	}
	d, c, results := &list[0], &list[3], anAGPR
	if p.gen.unified {
		results |= aVGPR
	} else if d.isVGPR() {
		p.lacks(d.at, "a matrix result in VGPRs", unifiedArchs())
	}
	in.Dst = p.check(d, results, r.dst.Dwords())
	for i, width := range in.inputWidths(r.product) {
		in.Src[i] = p.check(&list[1+i], aVGPR|anAGPR, width)
	}
	switch {
	case r.product.sparse:
		in.Src[2], in.Src[3] = in.Dst, p.check(c, aVGPR, 1)
	case c.Kind == Literal:
		in.Src[2] = p.source(c, aConstant, r.constantType(2))
	case d.isVGPR():
		in.Src[2] = p.check(c, aVGPR|aConstant, r.dst.Dwords())
	default:
		in.Src[2] = p.check(c, anAGPR|aConstant, r.dst.Dwords())
	}
	if r.enc == ScaledMAI {
		const kinds = aVGPR | aScalar | aConstant
		in.setScales(p.source(&list[4], kinds, B32).code(), p.source(&list[5], kinds, B32).code())
	}
	if p.literal != (span{}) {
		p.fail(p.literal, r.name+" cannot take a literal; move "+p.quote(p.literal)+" to a register")
	}
}

// matrixOptions lists the modifiers of a matrix opcode, with "" for those that it lacks.
func (g *generation) matrixOptions(r *row) (names [5]string) {
	p := r.product
	names[cbsz] = "cbsz"
	if !p.anyFormat() {
		names[abid] = "abid"
	}
	if g.negatesMatrices(p) {
		names[blgp] = "neg"
	} else if !p.sparse {
		names[blgp] = "blgp"
	}
	if r.enc == ScaledMAI {
		names[3], names[4] = "op_sel", "op_sel_hi"
	}
	return names
}

// matrixOption reads the value of a modifier, and reports whether the opcode takes it.
func (p *parser) matrixOption(word string) bool {
	mods := &p.Inst.Mods
	for i, name := range p.gen.matrixOptions(p.row) {
		if !is(word, name) {
			continue
		}
		switch name {
		case "op_sel":
			bits, _ := p.list("a bit", 1, 4)
			mods.OpSel = bits & 3
		case "op_sel_hi":
			bits, _ := p.list("a bit", 1, 4)
			mods.OpSelHi = bits & 3
		case "neg":
			mods.selectors[i], _ = p.list("a bit", 1, 3)
		default:
			mods.selectors[i] = uint8(p.bounded(name, 0, 1<<p.gen.formats[MAI].fields.width(cbszField+field(i))-1))
		}
		return true
	}
	return false
}
