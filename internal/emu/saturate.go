package emu

import "math"

// saturatingALU holds the 32-bit integer operations as they are under clamp.
func saturatingALU() table {
	unsigned := func(sources int, f func(a, b, c uint32) int64) handler {
		return integers(sources, func(a, b, c uint32) uint32 { return uint32(median(f(a, b, c), 0, math.MaxUint32)) })
	}
	signed := func(sources int, f func(a, b, c uint32) int64) handler {
		return integers(sources, func(a, b, c uint32) uint32 { return uint32(median(f(a, b, c), math.MinInt32, math.MaxInt32)) })
	}
	sad := func(width, shift int, masked bool) handler {
		return unsigned(3, func(a, b, c uint32) int64 { return int64(differences(a, b, width, masked))<<shift + int64(c) })
	}
	sum, difference := stoppingAt(math.MaxUint32, add), stoppingAt(0, subtract)
	return table{
		"v_add_i32":     carrying(sum, false, false),
		"v_addc_u32":    carrying(sum, false, true),
		"v_sub_i32":     carrying(difference, false, false),
		"v_subb_u32":    carrying(difference, false, true),
		"v_subrev_i32":  carrying(difference, true, false),
		"v_subbrev_u32": carrying(difference, true, true),

		"v_add_nc_u32":    unsigned(2, func(a, b, _ uint32) int64 { return int64(a) + int64(b) }),
		"v_sub_nc_u32":    unsigned(2, func(a, b, _ uint32) int64 { return int64(a) - int64(b) }),
		"v_subrev_nc_u32": unsigned(2, func(a, b, _ uint32) int64 { return int64(b) - int64(a) }),
		"v_add_nc_i32":    signed(2, func(a, b, _ uint32) int64 { return int64(int32(a)) + int64(int32(b)) }),
		"v_sub_nc_i32":    signed(2, func(a, b, _ uint32) int64 { return int64(int32(a)) - int64(int32(b)) }),

		"v_mul_u32_u24": unsigned(2, func(a, b, _ uint32) int64 { return int64(u24(a) * u24(b)) }),
		"v_mul_i32_i24": signed(2, func(a, b, _ uint32) int64 { return i24(a) * i24(b) }),
		"v_mad_u32_u24": unsigned(3, func(a, b, c uint32) int64 { return int64(u24(a)*u24(b)) + int64(c) }),
		"v_mad_i32_i24": signed(3, func(a, b, c uint32) int64 { return i24(a)*i24(b) + int64(int32(c)) }),
		"v_mad_u32_u16": unsigned(3, func(a, b, c uint32) int64 { return u16(a)*u16(b) + int64(c) }),
		"v_mad_i32_i16": signed(3, func(a, b, c uint32) int64 { return i16(a)*i16(b) + int64(int32(c)) }),

		"v_sad_u8":          sad(8, 0, false),
		"v_sad_hi_u8":       sad(8, 16, false),
		"v_sad_u16":         sad(16, 0, false),
		"v_sad_u32":         sad(32, 0, false),
		"v_msad_u8":         sad(8, 0, true),
		"v_qsad_pk_u16_u8":  slidingDifferences(false, math.MaxUint16),
		"v_mqsad_pk_u16_u8": slidingDifferences(true, math.MaxUint16),
		"v_mqsad_u32_u8":    wideSlidingDifferences(math.MaxUint32),
	}
}

// stoppingAt gives a limit in the lanes that carry or borrow.
func stoppingAt(limit uint32, f carryFunc) carryFunc {
	return func(d, a, b *vec, carryIn uint64) uint64 {
		carry := f(d, a, b, carryIn)
		for lane := range lanesOf(carry) {
			d[lane] = limit
		}
		return carry
	}
}
