package emu

import (
	"math/bits"
)

// integers makes a handler of a function of one lane's integers.
func integers(sources int, f func(a, b, c uint32) uint32) handler {
	return vector(b32, sources, func(_ *mode, d, a, b, c *vec) {
		fill(d, func(i int) uint32 { return f(a[i], b[i], c[i]) })
	})
}

func binaryLoop(f wholeFunc) handler  { return vector(b32, 2, f) }
func ternaryLoop(f wholeFunc) handler { return vector(b32, 3, f) }

func u24(x uint32) uint64 { return uint64(x & 0xffffff) }
func i24(x uint32) int64  { return int64(int32(x<<8) >> 8) }

func median[T int32 | uint32](a, b, c T) T { return max(min(a, b), min(max(a, b), c)) }

// firstUnlikeSign counts the top bits that equal the sign, or gives -1 if all do.
func firstUnlikeSign(x uint32) uint32 {
	return uint32(position(bits.LeadingZeros32(x^uint32(int32(x)>>31)), 32))
}

func integerALU() table {
	shift64 := shape{dst: b64, a: b64, b: b32}
	multiply := binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] * b[i] }) })
	return table{
		"v_mov_b32":     vector(b32, 1, func(_ *mode, d, a, _, _ *vec) { *d = *a }),
		"v_not_b32":     vector(b32, 1, func(_ *mode, d, a, _, _ *vec) { fill(d, func(i int) uint32 { return ^a[i] }) }),
		"v_and_b32":     binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] & b[i] }) }),
		"v_or_b32":      binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] | b[i] }) }),
		"v_xor_b32":     binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] ^ b[i] }) }),
		"v_lshl_b32":    binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] << (b[i] & 31) }) }),
		"v_lshlrev_b32": binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return b[i] << (a[i] & 31) }) }),
		"v_lshr_b32":    binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] >> (b[i] & 31) }) }),
		"v_lshrrev_b32": binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return b[i] >> (a[i] & 31) }) }),
		"v_ashr_i32":    integers(2, func(a, b, _ uint32) uint32 { return uint32(int32(a) >> (b & 31)) }),
		"v_ashrrev_i32": integers(2, func(a, b, _ uint32) uint32 { return uint32(int32(b) >> (a & 31)) }),
		"v_cndmask_b32": conditionalMove,

		"v_lshl_b64": vector64(shift64, func(_ *mode, d, a, b, _ *vec64) { fill(d, func(i int) uint64 { return a[i] << (b[i] & 63) }) }),
		"v_lshr_b64": vector64(shift64, func(_ *mode, d, a, b, _ *vec64) { fill(d, func(i int) uint64 { return a[i] >> (b[i] & 63) }) }),
		"v_ashr_i64": perLane64(shape{dst: b64, a: i64, b: b32}, func(_ *mode, a, b, _ uint64) uint64 { return uint64(int64(a) >> (b & 63)) }),

		"v_add_i32":     carrying(add, false, false),
		"v_addc_u32":    carrying(add, false, true),
		"v_sub_i32":     carrying(subtract, false, false),
		"v_subb_u32":    carrying(subtract, false, true),
		"v_subrev_i32":  carrying(subtract, true, false),
		"v_subbrev_u32": carrying(subtract, true, true),

		"v_mul_lo_u32":     multiply,
		"v_mul_lo_i32":     multiply,
		"v_mul_hi_u32":     integers(2, func(a, b, _ uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }),
		"v_mul_hi_i32":     integers(2, func(a, b, _ uint32) uint32 { return uint32(int64(int32(a)) * int64(int32(b)) >> 32) }),
		"v_mul_u32_u24":    integers(2, func(a, b, _ uint32) uint32 { return uint32(u24(a) * u24(b)) }),
		"v_mul_i32_i24":    integers(2, func(a, b, _ uint32) uint32 { return uint32(i24(a) * i24(b)) }),
		"v_mul_hi_u32_u24": integers(2, func(a, b, _ uint32) uint32 { return uint32(u24(a) * u24(b) >> 32) }),
		"v_mul_hi_i32_i24": integers(2, func(a, b, _ uint32) uint32 { return uint32(i24(a) * i24(b) >> 32) }),
		"v_mad_i32_i24":    integers(3, func(a, b, c uint32) uint32 { return uint32(i24(a)*i24(b)) + c }),
		"v_mad_u32_u24": ternaryLoop(func(_ *mode, d, a, b, c *vec) {
			fill(d, func(i int) uint32 { return uint32(u24(a[i])*u24(b[i])) + c[i] })
		}),

		"v_min_u32":  integers(2, func(a, b, _ uint32) uint32 { return min(a, b) }),
		"v_max_u32":  integers(2, func(a, b, _ uint32) uint32 { return max(a, b) }),
		"v_min_i32":  integers(2, func(a, b, _ uint32) uint32 { return uint32(min(int32(a), int32(b))) }),
		"v_max_i32":  integers(2, func(a, b, _ uint32) uint32 { return uint32(max(int32(a), int32(b))) }),
		"v_min3_u32": integers(3, func(a, b, c uint32) uint32 { return min(a, b, c) }),
		"v_max3_u32": integers(3, func(a, b, c uint32) uint32 { return max(a, b, c) }),
		"v_med3_u32": integers(3, median[uint32]),
		"v_min3_i32": integers(3, func(a, b, c uint32) uint32 { return uint32(min(int32(a), int32(b), int32(c))) }),
		"v_max3_i32": integers(3, func(a, b, c uint32) uint32 { return uint32(max(int32(a), int32(b), int32(c))) }),
		"v_med3_i32": integers(3, func(a, b, c uint32) uint32 { return uint32(median(int32(a), int32(b), int32(c))) }),

		"v_bfrev_b32":     integers(1, func(a, _, _ uint32) uint32 { return bits.Reverse32(a) }),
		"v_ffbh_u32":      integers(1, func(a, _, _ uint32) uint32 { return uint32(position(bits.LeadingZeros32(a), 32)) }),
		"v_ffbl_b32":      integers(1, func(a, _, _ uint32) uint32 { return uint32(position(bits.TrailingZeros32(a), 32)) }),
		"v_ffbh_i32":      integers(1, func(a, _, _ uint32) uint32 { return firstUnlikeSign(a) }),
		"v_bcnt_u32_b32":  integers(2, func(a, b, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) + b }),
		"v_bfm_b32":       integers(2, func(a, b, _ uint32) uint32 { return (1<<(a&31) - 1) << (b & 31) }),
		"v_bfi_b32":       integers(3, func(a, b, c uint32) uint32 { return a&b | c&^a }),
		"v_bfe_u32":       integers(3, func(a, b, c uint32) uint32 { return a >> (b & 31) & (1<<(c&31) - 1) }),
		"v_bfe_i32":       integers(3, func(a, b, c uint32) uint32 { return uint32(extractSigned(int64(int32(a)), uint64(b&31), uint64(c&31))) }),
		"v_alignbit_b32":  integers(3, func(a, b, c uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> (c & 31)) }),
		"v_alignbyte_b32": integers(3, func(a, b, c uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> (c & 3 * 8)) }),

		"v_lerp_u8":         integers(3, averageBytes),
		"v_sad_u8":          integers(3, func(a, b, c uint32) uint32 { return differences(a, b, 8, false) + c }),
		"v_sad_hi_u8":       integers(3, func(a, b, c uint32) uint32 { return differences(a, b, 8, false)<<16 + c }),
		"v_sad_u16":         integers(3, func(a, b, c uint32) uint32 { return differences(a, b, 16, false) + c }),
		"v_sad_u32":         integers(3, func(a, b, c uint32) uint32 { return differences(a, b, 32, false) + c }),
		"v_msad_u8":         integers(3, func(a, b, c uint32) uint32 { return differences(a, b, 8, true) + c }),
		"v_qsad_u8":         slidingDifferences(false),
		"v_mqsad_pk_u16_u8": slidingDifferences(true),
	}
}

func conditionalMove(w *wave, in *op) {
	exec := w.exec()
	a, b, mask := w.source(in, 0, exec), w.source(in, 1, exec), w.scalar(in, 2, b64)
	d := w.destination(in, exec)
	fill(d, func(i int) uint32 { return a[i] ^ (a[i]^b[i])&-uint32(mask>>i&1) })
	w.commit(in, b32, exec, d)
}

func add(d, a, b *vec, carryIn uint64) (carryOut uint64) {
	for i := range d {
		sum := uint64(a[i]) + uint64(b[i]) + carryIn&1
		d[i], carryIn, carryOut = uint32(sum), carryIn>>1, carryOut>>1|sum>>32<<63
	}
	return carryOut
}

func subtract(d, a, b *vec, borrowIn uint64) (borrowOut uint64) {
	for i := range d {
		difference := uint64(a[i]) - uint64(b[i]) - borrowIn&1
		d[i], borrowIn, borrowOut = uint32(difference), borrowIn>>1, borrowOut>>1|difference&(1<<63)
	}
	return borrowOut
}

// carrying makes a handler of an addition or subtraction with an unsigned carry.
func carrying(f func(d, a, b *vec, carryIn uint64) uint64, reversed, takesCarry bool) handler {
	return func(w *wave, in *op) {
		exec := w.exec()
		a, b := w.source(in, 0, exec), w.source(in, 1, exec)
		if reversed {
			a, b = b, a
		}
		var carry uint64
		if takesCarry {
			carry = w.scalar(in, 2, b64)
		}
		d := w.destination(in, exec)
		carry = f(d, a, b, carry)
		w.commit(in, b32, exec, d)
		w.setSGPR64(in.SDst.Reg, carry&exec)
	}
}

// averageBytes rounds each mean up if that byte of c is odd.
func averageBytes(a, b, c uint32) (d uint32) {
	for at := 0; at < 32; at += 8 {
		d |= (a>>at&255 + b>>at&255 + c>>at&1) >> 1 << at
	}
	return d
}

// differences sums the absolute differences of the fields of a and b. When
// masked, it passes over the fields of b that are zero.
func differences(a, b uint32, width int, masked bool) (sum uint32) {
	for at := 0; at < 32; at += width {
		if x, y := a>>at&(1<<width-1), b>>at&(1<<width-1); y != 0 || !masked {
			sum += max(x, y) - min(x, y)
		}
	}
	return sum
}

// slidingDifferences compares b with four windows of a, into four 16-bit sums.
func slidingDifferences(masked bool) handler {
	return perLane64(shape{b64, b64, b32, b64}, func(_ *mode, a, b, c uint64) (d uint64) {
		for i := range 4 {
			d |= uint64(uint16(differences(uint32(a>>(8*i)), uint32(b), 8, masked))+uint16(c>>(16*i))) << (16 * i)
		}
		return d
	})
}
