package emu

// What the CDNA chips add to the vector ALU, beside matrices and small floats.

import (
	"math"

	"github.com/gcnca/gcnca/isa"
)

func cdnaALU() table {
	move := vector(b32, 1, func(_ *mode, d, a, _, _ *vec) { *d = *a })
	packedExtreme := func(largest bool) handler {
		return halfBits(3, func(m *mode, a, b, c uint32) uint32 {
			if isNaN16(a) || isNaN16(b) || isNaN16(c) {
				return m.settle16(math.NaN(), a, b, c)
			}
			return m.extreme16(largest, true, m.extreme16(largest, true, a, b), c)
		}).packed()
	}
	shiftedBytes := func(low, high int32) handler {
		return halfOp{3, func(_ *mode, _ *op, a, b, c uint32) uint32 {
			narrow := func(x uint32) uint32 { return uint32(median(int32(x)>>(c&31), low, high)) & 0xff }
			return narrow(a) | narrow(b)<<8
		}}.keeping()
	}
	byTable := func(_ *mode, in *op, a, b, c uint32) uint32 { return truthTable(in.Mask, a, b, c) }
	return table{
		"v_accvgpr_read_b32":  move,
		"v_accvgpr_write_b32": move,
		"v_accvgpr_mov_b32":   move,
		"v_mov_b64":           perLane64(shape{dst: b64, a: b64}, func(_ *mode, a, _, _ uint64) uint64 { return a }),
		"v_lshl_add_u64": perLane64(shape{dst: b64, a: b64, b: b32, c: b64}, func(_ *mode, a, b, c uint64) uint64 {
			const longest = 4 // a longer shift is none
			return a<<pick(b&7 > longest, 0, b&7) + c
		}),

		"v_pk_add_f32": packedSingles(2, withFastLoop(addLane, addLoop)),
		"v_pk_mul_f32": packedSingles(2, withFastLoop(multiplyLane, multiplyLoop)),
		"v_pk_fma_f32": packedSingles(3, withFastLoop(fmaLane, fmaLoop)),
		"v_pk_mov_b32": movePacked,

		"v_minimum3_f32":    singles(3, func(_ *mode, a, b, c float64) float64 { return min(a, b, c) }),
		"v_maximum3_f32":    singles(3, func(_ *mode, a, b, c float64) float64 { return max(a, b, c) }),
		"v_pk_minimum3_f16": packedExtreme(false),
		"v_pk_maximum3_f16": packedExtreme(true),

		"v_ashr_pk_i8_i32": shiftedBytes(math.MinInt8, math.MaxInt8),
		"v_ashr_pk_u8_i32": shiftedBytes(0, math.MaxUint8),
		"v_bitop3_b32":     withModifiers(b32, 3, byTable),
		"v_bitop3_b16":     halfOp{3, byTable}.keeping(),
		"v_prng_b32":       integers(1, func(a, _, _ uint32) uint32 { return nextRandom(a) }),

		"v_permlane16_swap_b32": swapRows(16),
		"v_permlane32_swap_b32": swapRows(32),
		"v_mfma_ld_scale_b32":   loadScalesAlone,
	}
}

// truthTable looks each bit up, with a as the top bit of the index.
func truthTable(table uint8, a, b, c uint32) (x uint32) {
	for row := range 8 {
		if table>>row&1 != 0 {
			x |= pick(row&4 != 0, a, ^a) & pick(row&2 != 0, b, ^b) & pick(row&1 != 0, c, ^c)
		}
	}
	return x
}

// dwordOf reads the first or the second dword of source n. A constant has only a first.
func (w *wave) dwordOf(in *op, n int, second, negated bool, lanes uint64) *vec {
	o, tmp, flipped := &in.Src[n], &w.run.src[n], signBit*bit[uint32](negated)
	switch r := o.Reg + isa.Reg(bit[uint32](second)); {
	case isVector(o) && !negated:
		return w.vgpr(r, lanes)
	case isVector(o):
		v := w.vgpr(r, lanes)
		fill(tmp, func(i int) uint32 { return v[i] ^ flipped })
	case o.Kind == isa.Register && o.Reg < isa.ExecHi:
		broadcast(tmp, w.sgpr(r)^flipped)
	default:
		broadcast(tmp, pick(second, 0, uint32(w.scalar(in, n, b32)))^flipped)
	}
	return tmp
}

func (w *wave) setPair(first isa.Reg, lanes uint64, values *[2]vec) {
	w.setVGPR(first, lanes, &values[0])
	w.setVGPR(first+1, lanes, &values[1])
}

func packedSingles(sources int, f wholeFunc) handler {
	return func(w *wave, in *op) {
		exec, d := w.exec(), &w.run.dstHalves
		for half, selects := range [...]uint8{in.Mods.OpSel, in.Mods.OpSelHi} {
			s := [3]*vec{&noSource, &noSource, &noSource}
			for n := range sources {
				s[n] = w.dwordOf(in, n, selects>>n&1 != 0, pick(half == 0, in.Src[n].Neg, in.Mods.NegHi>>n&1 != 0), exec)
			}
			f(&w.mode, &d[half], s[0], s[1], s[2])
			w.mode.modifyAll(in, &d[half])
		}
		w.setPair(in.Dst.Reg, exec, d)
	}
}

// movePacked takes one dword from each source.
func movePacked(w *wave, in *op) {
	exec, d := w.exec(), &w.run.dstHalves
	for n := range d {
		d[n] = *w.dwordOf(in, n, in.Mods.OpSel>>n&1 != 0, false, exec)
	}
	w.setPair(in.Dst.Reg, exec, d)
}

// swapRows exchanges the odd rows of the destination with the even rows of the
// source. As in DPP, a lane whose partner is not active keeps its value, unless
// fi lets it read the partner or bound_ctrl gives it zero.
func swapRows(width int) handler {
	var odd uint64
	for lane := range isa.Lanes {
		odd |= bit[uint64](lane&width != 0) << lane
	}
	partners := func(lanes uint64) uint64 { return lanes&odd>>width | lanes&^odd<<width }
	return func(w *wave, in *op) {
		exec, d := w.exec(), &w.run.dstHalves
		fetchesInactive, boundControl := in.Mods.OpSel&1 != 0, in.Mods.OpSel&2 != 0
		readable := pick(fetchesInactive, allLanes, exec)
		written := exec & pick(boundControl, allLanes, partners(readable))
		registers, rows := [...]isa.Reg{in.Dst.Reg, in.Src[0].Reg}, [...]uint64{odd, ^odd}
		for n := range d {
			from := w.vgpr(registers[1-n], partners(written&rows[n])&readable)
			fill(&d[n], func(i int) uint32 { return from[i^width] * uint32(readable>>(i^width)&1) })
		}
		w.run.writesUpTo(int(in.Src[0].Reg-isa.V0) + 1)
		for n, r := range registers {
			w.setVGPR(r, written&rows[n], &d[n])
		}
	}
}
