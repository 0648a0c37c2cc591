package lanes

import "github.com/gcnca/gcnca/isa"

// SDWA and 16-bit opcodes work on parts of registers. Their sources are widened to
// a word and their result is narrowed, so that the rules for words serve them too.

// onlyChoosesParts reports whether an instruction would be plain without SDWA's selections and op_sel.
func onlyChoosesParts(in isa.Inst) bool {
	if in.Mods.OpSel = 0; in.Enc == isa.SDWA {
		in.Enc, in.Mods = isa.VOP3, isa.Mods{}
	}
	return in.Plain()
}

func isHalf(t isa.Type) bool { return t == isa.I16 || t == isa.U16 }

// input returns a source of one dword or less, as a word.
func (b *builder) input(in *isa.Inst, i int) ref {
	x := b.source(in, i, 0)
	if s, ok := in.SDWA(); ok && i < len(s.Src) && s.Src[i] != isa.Dword {
		first, width := s.Src[i].Bits()
		x = b.field(x, uint32(first), uint32(width), s.SignExtend[i])
	}
	if t := in.Op.SrcType(i); isHalf(t) {
		return b.half(x, in.Mods.OpSel>>i&1 != 0, t == isa.I16)
	}
	return x
}

func (b *builder) field(x ref, first, width uint32, isSigned bool) ref {
	if first > 0 {
		x = b.with(opShiftRight, x, first)
	}
	return b.low(x, width, isSigned)
}

func (b *builder) half(x ref, upperHalf, isSigned bool) ref {
	if upperHalf {
		return b.field(x, 16, 16, isSigned)
	}
	return b.low(x, 16, isSigned)
}

// output writes a result of one dword or less.
func (b *builder) output(in *isa.Inst, value ref) {
	s, selects := in.SDWA()
	first, width := s.Dst.Bits()
	switch {
	case selects && width < wordBits:
		value = b.low(value, uint32(width), s.Unused == isa.UnusedSignExtend)
		value = b.withKeptBits(in, b.with(opShiftLeft, value, uint32(first)))
	case isHalf(in.Op.DstType()):
		value = b.intoHalf(in, value, in.Mods.OpSel&isa.OpSelDst != 0)
	}
	b.write(in.Dst.Reg, value)
}

// intoHalf returns an instruction's destination with 16 bits of a value in one half.
func (b *builder) intoHalf(in *isa.Inst, value ref, upperHalf bool) ref {
	if upperHalf {
		return b.withKeptBits(in, b.with(opShiftLeft, value, 16))
	}
	return b.withKeptBits(in, b.low(value, 16, false))
}

func (b *builder) withKeptBits(in *isa.Inst, value ref) ref {
	if kept := in.KeptBits(); kept != 0 {
		return b.binary(opOr, b.with(opAnd, b.vector(in.Dst.Reg), kept), value)
	}
	return value
}

// permute returns the bytes of hi:lo that a constant selects, as v_perm_b32 does, or unknown.
func (b *builder) permute(hi, lo, selector ref) ref {
	const firstSign, zeros = 8, 12
	choices, known := b.constantOf(selector)
	if !known {
		return unknown
	}
	words, result := [2]ref{lo, hi}, b.constant(0)
	for at := uint32(0); at < wordBits; at += 8 {
		part := b.constant(0xff)
		switch choice := choices >> at & 0xff; {
		case choice < firstSign:
			part = b.field(words[choice/4], choice%4*8, 8, false)
		case choice < zeros:
			part = b.low(b.field(words[(choice-firstSign)/2], choice%2*16+15, 1, true), 8, false)
		case choice == zeros:
			continue
		}
		result = b.binary(opOr, result, b.with(opShiftLeft, part, at))
	}
	return result
}
