package emu

// SDWA and op_sel make an operand a part of a register, and DPP takes the first
// source from other lanes. The accessors of sources and results apply them, so
// that an opcode's semantics need not know.

import "github.com/gcnca/gcnca/isa"

// A part is some bits of a register. The zero part is all of them.
type part struct {
	shift, width uint8
	signed       bool // the sign fills the bits above
	kept         bool // of a result: the other bits keep their values
}

var (
	lowHalf  = part{shift: 0, width: 16, kept: true}
	highHalf = part{shift: 16, width: 16, kept: true}
)

func partOf(p isa.Part) part {
	first, width := p.Bits()
	return part{shift: uint8(first), width: uint8(width % 32)}
}

func (p part) isWhole() bool { return p.width == 0 }

func (p part) of(x uint32) uint32 {
	if p.isWhole() {
		return x
	}
	return p.extend(x >> p.shift)
}

func (p part) extend(x uint32) uint32 {
	spare := 32 - p.width
	return pick(p.signed, uint32(int32(x<<spare)>>spare), x<<spare>>spare)
}

// setPart writes values to a part of a VGPR. It may change the values.
func (w *wave) setPart(r isa.Reg, lanes uint64, values *vec, p part) {
	if !p.isWhole() {
		old, others := &noSource, ^uint32((1<<p.width-1)<<p.shift)
		if p.kept {
			old = w.kept(r, lanes)
		}
		fill(values, func(i int) uint32 { return p.extend(values[i])<<p.shift | old[i]&others })
	}
	w.setVGPR(r, lanes, values)
}

// kept reads the old value of a destination, which passes through.
func (w *wave) kept(r isa.Reg, lanes uint64) *vec {
	v := w.vgpr(r, lanes)
	if s := w.step; s != nil {
		s.Reads[len(s.Reads)-1].Kept = true
	}
	return v
}

func (o *op) prepareOperands(rules *generation) {
	mixed := o.Op.Has(isa.Mixed)
	for n := range o.signs {
		t, high := o.Op.SrcType(n), o.Mods.OpSel>>n&1 != 0
		isHalf := t == isa.F16 || mixed && o.Mods.OpSelHi>>n&1 != 0
		is16 := isHalf || t == isa.BF16 || t == isa.I16 || t == isa.U16
		o.signs[n] = pick[uint32](is16, signBit16, signBit)
		if t == isa.PackedF16 || t == isa.PackedBF16 || t == isa.PackedInt16 { // each half has its own modifiers
			o.signs[n] = 0
		}
		if (isHalf || t == isa.PackedF16) && rules.halfConstants {
			o.constants[n] = f16
		} else if t == isa.BF16 || t == isa.PackedBF16 {
			o.constants[n] = bf16
		}
		if is16 && high {
			o.from[n] = highHalf
		}
	}
	if s, ok := o.SDWA(); ok {
		for n, p := range s.Src {
			o.from[n] = partOf(p)
			o.from[n].signed = s.SignExtend[n]
		}
		o.to = partOf(s.Dst)
		o.to.signed, o.to.kept = s.Unused == isa.UnusedSignExtend, s.Unused == isa.UnusedPreserve
	}
	if s, ok := o.DPP(); ok {
		o.shuffle = shuffleOf(s)
	}
	o.reshapes = o.shuffle != nil || o.from != [3]part{}
}

// reshapedSource is source for an instruction that reshapes.
func (w *wave) reshapedSource(in *op, n int, lanes uint64) *vec {
	o, tmp := &in.Src[n], &w.run.src[n]
	v := tmp
	if isVector(o) {
		v = w.shuffled(in, n, 0, lanes)
	} else {
		broadcast(tmp, uint32(w.scalar(in, n, b32)))
	}
	cleared, flipped := signMasks(o, in.signs[n])
	fill(tmp, func(i int) uint32 { return in.from[n].of(v[i])&^cleared ^ flipped })
	return tmp
}

// shuffled reads a dword of the vector source n, from the lanes that DPP names.
func (w *wave) shuffled(in *op, n, dword int, lanes uint64) *vec {
	r := in.Src[n].Reg + isa.Reg(dword)
	if n > 0 || in.shuffle == nil {
		return w.vgpr(r, lanes)
	}
	to := &w.run.dstHalves[dword]
	w.gatherLanes(to, r, lanes, w.pair(isa.ExecLo), &in.shuffle.sources)
	return to
}

// A laneMap gives the lane from which each lane reads. One of 64 or more is none.
type laneMap [isa.Lanes]uint8

// gatherLanes has some lanes read a VGPR of others. Where the other is none or
// not in exec, a lane gets zero.
func (w *wave) gatherLanes(to *vec, r isa.Reg, lanes, exec uint64, sources *laneMap) {
	var used uint64
	for lane := range lanesOf(lanes) {
		used |= 1 << sources[lane]
	}
	v := w.vgpr(r, used&exec)
	for lane := range lanesOf(lanes) {
		to[lane] = v[sources[lane]%isa.Lanes] * uint32(exec>>sources[lane]&1)
	}
}

// A shuffle is the modifiers of DPP, worked out for each lane.
type shuffle struct {
	sources      laneMap
	enabled      uint64
	boundControl bool
}

func shuffleOf(d isa.Shuffle) *shuffle {
	s := &shuffle{boundControl: d.BoundControl}
	for lane := range s.sources {
		s.sources[lane] = uint8(shuffleSource(int(d.Control), lane))
		s.enabled |= uint64(d.RowMask>>(lane>>4)&(d.BankMask>>(lane>>2&3))&1) << lane
	}
	return s
}

// shuffleSource decodes a DPP control without package isa, so that the cross-check
// can catch a mistake there.
func shuffleSource(control, lane int) int {
	const nowhere, rowLanes = isa.Lanes, 16
	row, n := lane&^(rowLanes-1), control&15
	within := func(first, count, to int) int { return pick(to >= first && to < first+count, to, nowhere) }
	switch control &^ 15 {
	case 0x100:
		return within(row, rowLanes, lane+n)
	case 0x110:
		return within(row, rowLanes, lane-n)
	case 0x120:
		return row + (lane+rowLanes-n)%rowLanes
	case 0x130: // the whole wave: shift left, rotate left, shift right, rotate right
		to := lane + pick(n < 8, 1, -1)
		return pick(n&4 != 0, to&(isa.Lanes-1), within(0, isa.Lanes, to))
	case 0x140: // the two mirrors, and the broadcasts of lanes 15 and 31
		return [...]int{lane ^ 15, lane ^ 7, within(0, isa.Lanes, row-1), pick(lane < 32, nowhere, 31)}[n&3]
	case 0x150:
		return row + n
	}
	return lane&^3 | control>>(lane&3*2)&3
}

// lanes returns the lanes in which a vector operation runs.
func (w *wave) lanes(in *op) uint64 {
	if in.shuffle != nil {
		return w.shuffledLanes(in)
	}
	return w.exec()
}

func (w *wave) shuffledLanes(in *op) uint64 {
	exec, s := w.exec(), in.shuffle
	lanes := exec & s.enabled
	if !s.boundControl {
		for lane := range lanesOf(lanes) {
			lanes &^= (^(exec >> s.sources[lane]) & 1) << lane
		}
	}
	if lanes != exec && isVector(&in.Dst) {
		for n := range isa.Reg(in.Dst.Count) {
			w.kept(in.Dst.Reg+n, exec&^lanes)
		}
	}
	return lanes
}
