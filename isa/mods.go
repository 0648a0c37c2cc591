package isa

// Mods are the modifiers that came after gfx6. Inst.SDWA and Inst.DPP read those of the two formats.
type Mods struct {
	Flags ModFlags
	// OpSel has bit i set if Src[i] is read from its high half, and in the VOP3
	// format OpSelDst if the result goes to the high half. In the VOP3P format it
	// gives the sources of the low result, and Operand.Neg negates those.
	OpSel uint8
	// OpSelHi and NegHi do the same for the high result of the VOP3P format. For a
	// Mixed opcode, bit i of OpSelHi says that Src[i] is an f16, and NegHi is 0.
	OpSelHi, NegHi uint8

	selectors [4]uint8 // of SDWA, DPP or a matrix product
}

// OpSelDst is the destination's bit in Mods.OpSel.
const OpSelDst = 1 << 3

// ModFlags are the one-bit modifiers that came after gfx6.
type ModFlags uint16

// The one-bit modifiers, named as in a listing.
const (
	D16  ModFlags = 1 << iota // an image's data has 16 bits for each channel
	A16                       // an image's address has 16 bits for each coordinate
	High                      // a 16-bit interpolation reads the high half of its attribute
	SC1                       // scc on gfx90a. From gfx942 on, GLC is sc0 and SLC is nt

	signExtend0 // and signExtend1: SDWA's sext() of a source
	signExtend1
	boundControl // DPP's bound_ctrl
	bothOffsets  // a scalar access adds its constant, even if 0, to an SGPR
)

// Has reports whether any of the flags is set.
func (m Mods) Has(flags ModFlags) bool { return m.Flags&flags != 0 }

// A Part is the piece of a register that an SDWA operand stands for.
type Part uint8

// The parts.
const (
	Byte0 Part = iota
	Byte1
	Byte2
	Byte3
	Word0
	Word1
	Dword
)

// Bits returns the part's lowest bit and its width.
func (p Part) Bits() (first, width int) {
	switch {
	case p <= Byte3:
		return 8 * int(p), 8
	case p <= Word1:
		return 16 * int(p-Word0), 16
	}
	return 0, 32
}

// Unused says what an SDWA instruction does with the rest of its destination.
type Unused uint8

// The ways to fill the rest.
const (
	UnusedPad        Unused = iota // zeros
	UnusedSignExtend               // the sign above the part, and zeros below it
	UnusedPreserve                 // the old bits
)

// Selection holds the modifiers of the SDWA format.
type Selection struct {
	Src        [2]Part
	SignExtend [2]bool // otherwise a source is zero-extended; Abs and Neg come after that
	Dst        Part    // Dword for a compare
	Unused     Unused
}

// SDWA returns the parts of registers that the instruction uses, if it has the SDWA format.
func (in *Inst) SDWA() (Selection, bool) {
	if in.Enc != SDWA {
		return Selection{}, false
	}
	m := in.Mods
	return Selection{
		Src:        [2]Part{Part(m.selectors[0]), Part(m.selectors[1])},
		SignExtend: [2]bool{m.Has(signExtend0), m.Has(signExtend1)},
		Dst:        Part(m.selectors[2]), Unused: Unused(m.selectors[3]),
	}, true
}

// SetSDWA gives a VOP1, VOP2 or VOPC instruction the SDWA format.
func (in *Inst) SetSDWA(s Selection) {
	in.Enc, in.Mods = SDWA, Mods{selectors: [4]uint8{uint8(s.Src[0]), uint8(s.Src[1]), uint8(s.Dst), uint8(s.Unused)}}
	for i, extends := range s.SignExtend {
		if extends {
			in.Mods.Flags |= signExtend0 << i
		}
	}
}

// A Shuffle holds the modifiers of the DPP format, which takes Src[0] from other lanes.
type Shuffle struct {
	Control           uint16 // the pattern, as the dpp_ctrl field holds it
	RowMask, BankMask uint8
	// BoundControl has a lane read 0 if it has no source or an inactive one.
	// Otherwise such a lane is not written.
	BoundControl bool
}

// DPP returns how the instruction moves Src[0] between lanes, if it has the DPP format.
func (in *Inst) DPP() (Shuffle, bool) {
	if in.Enc != DPP {
		return Shuffle{}, false
	}
	s := in.Mods.selectors
	return Shuffle{Control: uint16(s[0]) | uint16(s[1])<<8, RowMask: s[2], BankMask: s[3], BoundControl: in.Mods.Has(boundControl)}, true
}

// SetDPP gives a VOP1, VOP2 or VOPC instruction the DPP format.
func (in *Inst) SetDPP(s Shuffle) {
	in.Enc, in.Mods = DPP, Mods{selectors: [4]uint8{uint8(s.Control), uint8(s.Control >> 8), s.RowMask, s.BankMask}}
	if s.BoundControl {
		in.Mods.Flags = boundControl
	}
}

// The values of Shuffle.Control. Those below the first are quad_perm, and the row shifts add a count from 1 to 15.
const (
	rowShiftLeft    = 0x100
	rowShiftRight   = 0x110
	rowRotateRight  = 0x120
	waveShiftLeft   = 0x130
	waveRotateLeft  = 0x134
	waveShiftRight  = 0x138
	waveRotateRight = 0x13c
	rowMirror       = 0x140
	rowHalfMirror   = 0x141
	rowBroadcast15  = 0x142
	rowBroadcast31  = 0x143
	rowNewBroadcast = 0x150 // from gfx90a on, with a lane from 0 to 15
)

// Enables reports whether the masks let a lane be written. A row is 16 lanes, and a bank 4 of each row.
func (s Shuffle) Enables(lane int) bool {
	return s.RowMask>>(lane/16)&1 != 0 && s.BankMask>>(lane/4%4)&1 != 0
}

// Source returns the lane whose Src[0] a lane reads, and false if the pattern gives it none.
func (s Shuffle) Source(lane int) (int, bool) {
	row, inRow, n := lane&^15, lane&15, int(s.Control&15)
	switch c := s.Control; {
	case c < rowShiftLeft:
		return lane&^3 | int(c>>(lane&3*2)&3), true
	case c < rowShiftRight:
		return lane + n, inRow+n < 16
	case c < rowRotateRight:
		return lane - n, inRow >= n
	case c < waveShiftLeft:
		return row | (inRow-n)&15, true
	case c == waveShiftLeft, c == waveRotateLeft:
		return (lane + 1) % Lanes, c == waveRotateLeft || lane < Lanes-1
	case c == waveShiftRight, c == waveRotateRight:
		return (lane + Lanes - 1) % Lanes, c == waveRotateRight || lane > 0
	case c == rowMirror:
		return lane ^ 15, true
	case c == rowHalfMirror:
		return lane ^ 7, true
	case c == rowBroadcast15:
		return row - 1, row > 0
	case c == rowBroadcast31:
		return 31, lane > 31
	case c&^15 == rowNewBroadcast:
		return row | n, true
	}
	return 0, false
}

// KeptBits returns the bits of Dst, or of its last register of data, that keep their old
// value in a lane that is written. A 16-bit result that keeps none zeroes the high half.
func (in *Inst) KeptBits() uint32 { return in.keptBits(in.row()) }

func (in *Inst) keptBits(r *row) uint32 {
	const lowHalf, highHalf = 0x0000ffff, 0xffff0000
	if s, ok := in.SDWA(); ok {
		if first, width := s.Dst.Bits(); s.Unused == UnusedPreserve {
			return ^uint32((1<<width - 1) << first)
		}
		return 0
	}
	switch c := r.conversion; {
	case r.has(KeepsHalf) && c.count > 0:
		return ^uint32((1<<c.dstBits() - 1) << c.dstBit(in.Mods.OpSel))
	case r.has(KeepsHalf) && (r.has(HighHalf) || in.Mods.OpSel&OpSelDst != 0):
		return lowHalf
	case r.has(KeepsHalf):
		return highHalf
	case in.hasHalfChannels(r) && r.has(Load) && in.Arch.generation().d16KeepsHalf && in.channels(r)%2 == 1:
		return highHalf
	}
	return 0
}

// MovesResult reports whether dst_sel or op_sel puts the result in a part of Dst.
func (in *Inst) MovesResult() bool {
	if s, ok := in.SDWA(); ok {
		return s.Dst != Dword
	}
	return in.Enc == VOP3 && (in.Mods.OpSel&OpSelDst != 0 || in.row().hasSyntax(picksByte) && in.Mods.OpSel>>2 != 0)
}

// opSelBits returns the bits of Mods.OpSel that a VOP3 opcode has.
func (r *row) opSelBits() uint8 {
	switch {
	case r.class == ClassLaneSwap:
		return fetchInactive | boundedSwap
	case r.hasSyntax(picksByte):
		return 15
	case r.class == ClassInterp && r.hasSyntax(takesOpSel):
		return OpSelDst | 0b101 // as llvm-mc has them
	case r.hasSyntax(takesOpSel):
		return OpSelDst | (1<<r.sources() - 1)
	}
	return 0
}

// The bits of Mods.OpSel in a swap of lanes: fi and bound_ctrl.
const (
	fetchInactive = 1 << iota
	boundedSwap
)

// KeepsDst reports whether the instruction passes on some bits or active lanes of
// Dst unchanged. Uses then lists that register as read, though nothing is computed from it.
func (in *Inst) KeepsDst() bool { return in.keepsDst(in.row()) }

func (in *Inst) keepsDst(r *row) bool {
	if in.Dst.Kind != Register || in.Mods == (Mods{}) && in.Enc != DPP && !r.has(KeepsHalf|HalfData) {
		return false
	}
	if s, ok := in.DPP(); ok && (!s.BoundControl || s.RowMask&s.BankMask != 15) {
		return true
	}
	return in.keptBits(r) != 0
}

// An IndexMode is the set of operands to whose VGPR numbers index mode adds M0[7:0].
type IndexMode uint8

// The operands that index mode reaches.
const (
	IndexSrc0 IndexMode = 1 << iota
	IndexSrc1
	IndexSrc2
	IndexDst
)

// IndexMode returns the mode that an s_set_gpr_idx_on or s_set_gpr_idx_mode sets.
func (in *Inst) IndexMode() (IndexMode, bool) {
	if !in.row().hasSyntax(takesIndexMode) {
		return 0, false
	}
	return IndexMode(in.Imm & 15), true
}

// defaultOpSelHi is the op_sel_hi of a VOP3P instruction that states none.
func (r *row) defaultOpSelHi() uint8 {
	if r.has(Mixed) {
		return 0
	}
	return 1<<r.sources() - 1
}
