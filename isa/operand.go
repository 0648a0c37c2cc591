package isa

import (
	"fmt"
	"math/bits"
	"strconv"
)

const numTTMPs = 12

func register(r Reg, count int) Operand { return Operand{Kind: Register, Reg: r, Count: uint8(count)} }

var vcc = register(VCCLo, 2)

func (o Operand) isVGPR() bool   { return o.Kind == Register && o.Reg.IsVGPR() }
func (o Operand) isScalar() bool { return o.Kind == Register && o.Reg < inlineZero }

// isFlag reports whether r is a source that serves at any width.
func (r Reg) isFlag() bool { return r >= VCCZ && r <= LDSDirect }

// exists reports whether count registers from r lie within one file.
func (r Reg) exists(count int) bool {
	end := int(r) + count
	switch {
	case r.IsVGPR():
		return end <= NumRegs
	case r.IsSGPR():
		return end <= NumSGPRs
	case r >= TTMP0 && r < M0:
		return end <= int(M0)
	case r >= VCCLo && r < TTMP0, r == ExecLo, r == ExecHi:
		return end <= int(r|1)+1
	}
	return r == M0 && count == 1 || r.isFlag()
}

// alignment is the number that the first of count scalar registers must be a multiple of.
func alignment(count uint8) Reg { return Reg(min(max(count, 1), 4)) }

func (o Operand) aligned() bool { return !o.isScalar() || o.Reg%alignment(o.Count) == 0 }

// checkOperands finds what no encoding or register file can hold.
func (in *Inst) checkOperands() error {
	for _, o := range [...]Operand{in.Dst, in.SDst, in.Src[0], in.Src[1], in.Src[2], in.Src[3]} {
		switch {
		case o.Kind == Literal && (in.Enc == VOP3 || in.Enc == SMRD || in.Enc >= DS):
			return fmt.Errorf("%s cannot take a literal in the %s format", in.Op, in.Enc)
		case o.Kind != Register:
		case !o.Reg.exists(int(o.Count)):
			return fmt.Errorf("%s names %s, which gfx6 does not have", in.Op, o.appendRegister(nil))
		case !o.aligned():
			return fmt.Errorf("%s names %s, which does not start at a multiple of %d", in.Op, o.appendRegister(nil), alignment(o.Count))
		}
	}
	if in.Dst.Reg.isFlag() || in.SDst.Reg.isFlag() {
		return fmt.Errorf("%s writes a register that can only be read", in.Op)
	}
	return nil
}

// addressWidth is the number of VGPRs in a buffer operation's address.
func (in *Inst) addressWidth() int {
	if in.Has(Addr64) {
		return 2
	}
	return bits.OnesCount16(uint16(in.Flags & (OffEn | IdxEn)))
}

// dataWidth is the number of data VGPRs that a buffer or image operation names.
func (in *Inst) dataWidth() int {
	r := in.Op.row()
	n := int(r.dwords)
	switch {
	case r.has(Gather):
		n = 4
	case r.enc == MIMG:
		n = max(1, bits.OnesCount8(in.Mask))
	case r.has(CompareSwap):
		n *= 2
	}
	if in.Has(TFE) && (r.enc == MIMG || r.has(Load)) {
		n++
	}
	return n
}

// setData gives the data registers of a buffer or image operation their roles.
func (in *Inst) setData(first Reg) {
	r, n := in.Op.row(), in.dataWidth()
	if r.has(Store | Atomic) {
		in.Src[1] = register(first, n)
	}
	if r.has(CompareSwap) {
		n = (n + 1) / 2
	}
	if r.has(Returns) && !in.Has(ToLDS) || r.has(Atomic) && in.Has(GLC) {
		in.Dst = register(first, n)
	}
}

// data returns the operand that a buffer or image operation's data field names.
func (in *Inst) data() Operand {
	if in.Src[1].Kind != NoOperand {
		return in.Src[1]
	}
	return in.Dst
}

// resourceWidth is the number of SGPRs in an image's descriptor.
func (in *Inst) resourceWidth() int {
	if in.Has(R128) {
		return 4
	}
	return 8
}

// baseWidth is the number of SGPRs in a scalar load's base.
func (r *row) baseWidth() int {
	if r.has(ScalarBuffer) {
		return 4
	}
	return 2
}

// ldsDstWidth is the number of VGPRs that a DS operation writes.
func (r *row) ldsDstWidth() int {
	if r.has(TwoAddress) {
		return 2 * r.dst.Dwords()
	}
	return r.dst.Dwords()
}

// setImm16 stores the immediate of a SOPK or SOPP instruction.
func (in *Inst) setImm16(imm uint16) {
	in.Imm = int32(imm)
	if r := in.Op.row(); r.has(Branch) || r.enc == SOPK && !r.has(unsignedImm) {
		in.Imm = int32(int16(imm))
	}
}

var namedRegisters = [...]struct {
	name  string
	reg   Reg
	count uint8
}{
	{"vcc", VCCLo, 2}, {"exec", ExecLo, 2}, {"m0", M0, 1},
	{"vcc_lo", VCCLo, 1}, {"vcc_hi", VCCHi, 1}, {"exec_lo", ExecLo, 1}, {"exec_hi", ExecHi, 1},
	{"scc", SCC, 1}, {"vccz", VCCZ, 1}, {"execz", ExecZ, 1}, {"lds_direct", LDSDirect, 1},
	{"src_scc", SCC, 1}, {"src_vccz", VCCZ, 1}, {"src_execz", ExecZ, 1}, {"src_lds_direct", LDSDirect, 1},
	{"tba", TBALo, 2}, {"tba_lo", TBALo, 1}, {"tba_hi", TBALo + 1, 1},
	{"tma", TMALo, 2}, {"tma_lo", TMALo, 1}, {"tma_hi", TMALo + 1, 1},
}

// String returns the register's name, such as "v3" or "vcc_lo".
func (r Reg) String() string { return register(r, 1).String() }

// String returns a register range or an inline constant as a listing shows it,
// without modifiers.
func (o Operand) String() string {
	switch o.Kind {
	case Register:
		return string(o.appendRegister(nil))
	case Inline:
		return string(appendInline(nil, o.Reg))
	case Literal:
		return "literal"
	}
	return "off"
}

func (o Operand) appendRegister(text []byte) []byte {
	first := int64(o.Reg)
	switch {
	case o.Reg.IsVGPR():
		text, first = append(text, 'v'), first-int64(V0)
	case o.Reg.IsSGPR():
		text = append(text, 's')
	case o.Reg >= TTMP0 && o.Reg < M0:
		text, first = append(text, "ttmp"...), first-int64(TTMP0)
	default:
		for _, named := range namedRegisters {
			if named.reg == o.Reg && named.count == o.Count {
				return append(text, named.name...)
			}
		}
		text = append(text, "operand code "...)
	}
	if o.Count <= 1 {
		return strconv.AppendInt(text, first, 10)
	}
	text = strconv.AppendInt(append(text, '['), first, 10)
	text = strconv.AppendInt(append(text, ':'), first+int64(o.Count)-1, 10)
	return append(text, ']')
}

func appendInline(text []byte, code Reg) []byte {
	if code >= inlineHalf {
		return strconv.AppendFloat(text, inlineFloats[(code-inlineHalf)%8], 'f', 1, 64)
	}
	return strconv.AppendInt(text, inlineInteger(code), 10)
}
