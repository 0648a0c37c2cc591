package emu

import (
	"math"
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// integers makes a handler of a function of one lane's integers.
func integers(sources int, f func(a, b, c uint32) uint32) handler {
	return vector(b32, sources, func(_ *mode, d, a, b, c *vec) {
		fill(d, func(i int) uint32 { return f(a[i], b[i], c[i]) })
	})
}

func binaryLoop(f wholeFunc) handler  { return vector(b32, 2, f) }
func ternaryLoop(f wholeFunc) handler { return vector(b32, 3, f) }

func u16(x uint32) int64  { return int64(uint16(x)) }
func i16(x uint32) int64  { return int64(int16(x)) }
func u24(x uint32) uint64 { return uint64(x & 0xffffff) }
func i24(x uint32) int64  { return int64(int32(x<<8) >> 8) }

func median[T int32 | uint32 | int64](a, b, c T) T { return max(min(a, b), min(max(a, b), c)) }

// firstUnlikeSign counts the top bits that equal the sign, or gives -1 if all do.
func firstUnlikeSign(x uint32) uint32 {
	return uint32(position(bits.LeadingZeros32(x^uint32(int32(x)>>31)), 32))
}

func integerALU() table {
	shift64, reversed64 := shape{dst: b64, a: b64, b: b32}, shape{dst: b64, a: b32, b: b64}
	sum := binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] + b[i] }) })
	difference := binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return a[i] - b[i] }) })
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

		"v_lshlrev_b64": vector64(reversed64, func(_ *mode, d, a, b, _ *vec64) { fill(d, func(i int) uint64 { return b[i] << (a[i] & 63) }) }),
		"v_lshrrev_b64": vector64(reversed64, func(_ *mode, d, a, b, _ *vec64) { fill(d, func(i int) uint64 { return b[i] >> (a[i] & 63) }) }),
		"v_ashrrev_i64": perLane64(shape{dst: b64, a: b32, b: i64}, func(_ *mode, a, b, _ uint64) uint64 { return uint64(int64(b) >> (a & 63)) }),

		"v_add_nc_u32":               sum,
		"v_add_nc_i32":               sum,
		"v_sub_nc_u32":               difference,
		"v_sub_nc_i32":               difference,
		"v_subrev_nc_u32":            binaryLoop(func(_ *mode, d, a, b, _ *vec) { fill(d, func(i int) uint32 { return b[i] - a[i] }) }),
		"v_add3_u32":                 ternaryLoop(func(_ *mode, d, a, b, c *vec) { fill(d, func(i int) uint32 { return a[i] + b[i] + c[i] }) }),
		"v_lshl_add_u32":             ternaryLoop(func(_ *mode, d, a, b, c *vec) { fill(d, func(i int) uint32 { return a[i]<<(b[i]&31) + c[i] }) }),
		"v_add_lshl_u32":             integers(3, func(a, b, c uint32) uint32 { return (a + b) << (c & 31) }),
		"v_lshl_or_b32":              integers(3, func(a, b, c uint32) uint32 { return a<<(b&31) | c }),
		"v_and_or_b32":               integers(3, func(a, b, c uint32) uint32 { return a&b | c }),
		"v_or3_b32":                  integers(3, func(a, b, c uint32) uint32 { return a | b | c }),
		"v_xad_u32":                  integers(3, func(a, b, c uint32) uint32 { return (a ^ b) + c }),
		"v_xnor_b32":                 integers(2, func(a, b, _ uint32) uint32 { return ^(a ^ b) }),
		"v_perm_b32":                 integers(3, permuteBytes),
		"v_screen_partition_4se_b32": integers(1, screenPartition),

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
		"v_mad_u64_u32":    longMultiplyAdd(b64),
		"v_mad_i64_i32":    longMultiplyAdd(i64),
		"v_mad_u32_u16":    integers(3, func(a, b, c uint32) uint32 { return uint32(u16(a)*u16(b)) + c }),
		"v_mad_i32_i16":    integers(3, func(a, b, c uint32) uint32 { return uint32(i16(a)*i16(b)) + c }),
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
		"v_qsad_u8":         slidingDifferences(false, math.MaxUint32),
		"v_qsad_pk_u16_u8":  slidingDifferences(false, math.MaxUint32),
		"v_mqsad_pk_u16_u8": slidingDifferences(true, math.MaxUint32),
		"v_mqsad_u32_u8":    wideSlidingDifferences(math.MaxUint64),
	}
}

func conditionalMove(w *wave, in *op) {
	exec := w.lanes(in)
	a, b, mask := w.source(in, 0, exec), w.source(in, 1, exec), w.scalar(in, 2, b64)
	d := w.destination(in, exec)
	fill(d, func(i int) uint32 { return a[i] ^ (a[i]^b[i])&-uint32(mask>>i&1) })
	w.commit(in, b32, exec, d)
}

type carryFunc func(d, a, b *vec, carryIn uint64) (carryOut uint64)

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
func carrying(f carryFunc, reversed, takesCarry bool) handler {
	return func(w *wave, in *op) {
		exec := w.lanes(in)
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

// longMultiplyAdd adds a product to 64 bits of kind k. The mask gets bit 64 of the sum.
func longMultiplyAdd(k kind) handler {
	return func(w *wave, in *op) {
		exec, d := w.exec(), &w.run.dst64
		a, b, c := w.source(in, 0, exec), w.source(in, 1, exec), w.source64(in, 2, k, exec)
		saturates := in.Has(isa.Clamp) && w.run.rules.integerClamp
		var tops uint64
		for i := range d {
			p := pick(k == i64, uint64(int64(int32(a[i]))*int64(int32(b[i]))), uint64(a[i])*uint64(b[i]))
			sum, top := bits.Add64(p, c[i], 0)
			if k == i64 {
				top ^= (p ^ c[i]) >> 63
			}
			switch {
			case saturates && k == i64 && top != sum>>63:
				sum = math.MaxInt64 + top
			case saturates && k == b64 && top != 0:
				sum = math.MaxUint64
			}
			d[i], tops = sum, tops|top<<i
		}
		w.commit64(in, b64, exec)
		w.setSGPR64(in.SDst.Reg, tops&exec)
	}
}

// permuteBytes has each byte of c choose a byte of a and b, the sign of one of
// their halves, or a constant.
func permuteBytes(a, b, c uint32) (d uint32) {
	both := uint64(a)<<32 | uint64(b)
	for at := 0; at < 32; at += 8 {
		switch choice := c >> at & 255; {
		case choice < 8:
			d |= uint32(both>>(8*choice)&255) << at
		case choice < 12:
			d |= uint32(both>>(16*(choice-8)+15)&1) * 255 << at
		case choice > 12:
			d |= 255 << at
		}
	}
	return d
}

// screenPartition gives the shader engines that a rectangle of tiles touches, from
// the table in Vega's manual.
func screenPartition(a, _, _ uint32) uint32 {
	engines := [...]uint64{
		0x137f5fff7fffffff, 0xf26efafffbffffff, 0xdf4cff5fffdfffff, 0x9bf8fffafffeffff,
		0xffff4cdf6fffefff, 0xfffff89bf99ffdff, 0xffff7f13ff9fffbf, 0xffff6ef26ff6fff7,
		0xbfffffff23bfafff, 0xf7fffffff19df5ff, 0xffefffffef8cffaf, 0xfffdffff67f4fff5,
		0x9fffdfffffff8cef, 0xf66ffefffffff467, 0xff6fff7fffffbf23, 0x9ff9fffbffff9df1,
	}
	return uint32(engines[a>>4&15] >> (60 - a&15*4) & 15)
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

// slidingDifferences compares b with four windows of a, into four 16-bit sums
// that stop at a limit or else wrap.
func slidingDifferences(masked bool, limit uint32) handler {
	return perLane64(shape{b64, b64, b32, b64}, func(_ *mode, a, b, c uint64) (d uint64) {
		for i := range 4 {
			sum := differences(uint32(a>>(8*i)), uint32(b), 8, masked) + uint32(uint16(c>>(16*i)))
			d |= uint64(uint16(min(sum, limit))) << (16 * i)
		}
		return d
	})
}

// wideSlidingDifferences is the masked form with four 32-bit sums.
func wideSlidingDifferences(limit uint64) handler {
	return func(w *wave, in *op) {
		exec := w.exec()
		a, b := w.source64(in, 0, b64, exec), w.source(in, 1, exec)
		for n := range w.run.result {
			var c *vec
			if isVector(&in.Src[2]) {
				c = w.vgpr(in.Src[2].Reg+isa.Reg(n), exec)
			} else {
				c = w.source(in, 2, exec)
			}
			fill(&w.run.result[n], func(i int) uint32 {
				return uint32(min(uint64(differences(uint32(a[i]>>(8*n)), b[i], 8, true))+uint64(c[i]), limit))
			})
		}
		w.setResults(in.Dst.Reg, len(w.run.result), exec)
	}
}
