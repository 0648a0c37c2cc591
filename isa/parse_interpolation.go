package isa

import "strings"

func (p *parser) interpolation() {
	in, r := &p.Inst, p.row
	if p.width == 64 && !p.takesModifiers() {
		p.later(p.mnemonic, "the 64-bit form of "+r.name, 8)
	}
	in.Dst = p.next(aVGPR, 1)
	if p.take(','); p.peek() == '[' { // LLVM 3 shows the accumulator
		p.next(aVGPR, 1)
		p.take(',')
	}
	if r.src[0] == NoType {
		in.Mask = uint8(p.named(&interpNames, "an interpolation parameter", 3))
	} else {
		in.Src[0] = p.interpolationSource()
	}
	if p.attribute(); r.src[1] != NoType {
		in.Src[1] = p.interpolationSource()
	}
	p.modifiers()
	if src := in.Src[0]; p.width == 64 || src.Neg || src.Abs || in.Has(Clamp) || in.OMod != 0 || src.Kind != NoOperand && !src.isVGPR() {
		if in.Enc = VOP3; p.width == 32 {
			p.failSuggesting(p.mnemonic, "the 32-bit form of "+r.name+" takes only VGPRs, and no modifier", r.name+"_e64")
		}
	}
}

func (p *parser) interpolationSource() Operand {
	if !p.takesModifiers() {
		return p.next(aVGPR, 1)
	}
	return p.next(aVGPR|aScalar|aModifier, 1)
}

func (p *parser) attribute() {
	if p.take(','); isDigit(p.peek()) {
		p.oldAttribute()
		return
	}
	word, at := p.word()
	name, letter, _ := strings.Cut(word, ".")
	if hasPrefix(name, "attr") && len(letter) == 1 {
		n, ok := index(name[len("attr"):])
		if channel := strings.IndexByte("xyzw", lower(letter[0])); ok && n < 64 && channel >= 0 {
			p.Inst.Imm = int32(n<<2 | channel)
			return
		}
	}
	p.pos = at.from
	p.expected("an attribute from attr0.x to attr63.w")
}
