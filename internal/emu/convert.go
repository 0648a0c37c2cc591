package emu

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
)

// saturate truncates x to an integer from low to high. NaN gives 0.
func saturate(x, low, high float64) uint32 {
	switch {
	case x >= high:
		return uint32(int64(high))
	case x > low:
		return uint32(int64(x))
	case x <= low:
		return uint32(int64(low))
	}
	return 0
}

func toInt32(x float64) uint32  { return saturate(x, math.MinInt32, math.MaxInt32) }
func toUint32(x float64) uint32 { return saturate(x, 0, math.MaxUint32) }

func fromSingle(f func(x float64) uint32) handler {
	return perLane(b32, 1, func(m *mode, a, _, _ uint32) uint32 { return f(m.in(a)) })
}

// flooring converts the floor of a biased input. Unlike the truncating
// conversions, it takes a NaN as an infinity of the same sign.
func flooring(bias float64) handler {
	return perLane(b32, 1, func(m *mode, a, _, _ uint32) uint32 {
		return toInt32(math.Floor(m.in(pick(isNaN(a), a&signBit|infinity, a)) + bias))
	})
}

func toSingle(f func(a uint32) float64) handler {
	return perLane(f32, 1, func(m *mode, a, _, _ uint32) uint32 { return m.round(f(a)) })
}

// packing converts two sources to the halves of the result.
func packing(f func(m *mode, x uint32) uint32) handler {
	return perLane(b32, 2, func(m *mode, a, b, _ uint32) uint32 { return f(m, a)&0xffff | f(m, b)<<16 })
}

// insertByte converts a to the byte of c that b names.
func insertByte(m *mode, a, b, c uint32) uint32 {
	whole := [...]func(float64) float64{math.RoundToEven, math.Ceil, math.Floor, math.Trunc}[m.round32]
	at := b & 3 * 8
	return c&^(255<<at) | saturate(whole(m.in(a)), 0, 255)<<at
}

func conversions() table {
	return table{
		"v_cvt_f32_i32":     toSingle(func(a uint32) float64 { return float64(int32(a)) }),
		"v_cvt_f32_u32":     toSingle(func(a uint32) float64 { return float64(a) }),
		"v_cvt_f32_ubyte0":  toSingle(func(a uint32) float64 { return float64(a & 255) }),
		"v_cvt_f32_ubyte1":  toSingle(func(a uint32) float64 { return float64(a >> 8 & 255) }),
		"v_cvt_f32_ubyte2":  toSingle(func(a uint32) float64 { return float64(a >> 16 & 255) }),
		"v_cvt_f32_ubyte3":  toSingle(func(a uint32) float64 { return float64(a >> 24) }),
		"v_cvt_off_f32_i4":  toSingle(func(a uint32) float64 { return float64(int32(a<<28)>>28) / 16 }),
		"v_cvt_i32_f32":     fromSingle(toInt32),
		"v_cvt_u32_f32":     fromSingle(toUint32),
		"v_cvt_flr_i32_f32": flooring(0),
		"v_cvt_rpi_i32_f32": flooring(0.5),

		"v_cvt_f16_f32":       perLane(f16, 1, func(m *mode, a, _, _ uint32) uint32 { return ieee.Half.Round(m.in(a), m.round32) }),
		"v_cvt_pkrtz_f16_f32": packing(func(m *mode, x uint32) uint32 { return ieee.Half.Round(m.in(x), ieee.ToZero) }),
		"v_cvt_f32_f16":       perLane(f32, 1, func(_ *mode, a, _, _ uint32) uint32 { return widenHalf(a) }),

		"v_cvt_pknorm_i16_f32": packing(func(m *mode, x uint32) uint32 { return signedNorm(m.in(x)) }),
		"v_cvt_pknorm_u16_f32": packing(func(m *mode, x uint32) uint32 { return unsignedNorm(m.in(x)) }),
		"v_cvt_pk_u16_u32":     packing(func(_ *mode, x uint32) uint32 { return min(x, math.MaxUint16) }),
		"v_cvt_pk_i16_i32":     packing(func(_ *mode, x uint32) uint32 { return uint32(median(int32(x), math.MinInt16, math.MaxInt16)) }),
		"v_cvt_pk_u8_f32":      perLane(b32, 3, insertByte),
		"v_cvt_pkaccum_u8_f32": func(w *wave, in *op) {
			exec := w.exec()
			a, b, old := w.source(in, 0, exec), w.source(in, 1, exec), w.vgpr(in.Dst.Reg, exec)
			d := w.destination(in, exec)
			fill(d, func(i int) uint32 { return insertByte(&w.mode, a[i], b[i], old[i]) })
			w.commit(in, b32, exec, d)
		},

		"v_cvt_f64_i32": perLane64(shape{dst: f64, a: b32}, func(_ *mode, a, _, _ uint64) uint64 { return math.Float64bits(float64(int32(a))) }),
		"v_cvt_f64_u32": perLane64(shape{dst: f64, a: b32}, func(_ *mode, a, _, _ uint64) uint64 { return math.Float64bits(float64(uint32(a))) }),
		"v_cvt_f64_f32": perLane64(shape{dst: f64, a: f32}, func(m *mode, a, _, _ uint64) uint64 { return math.Float64bits(m.in(uint32(a))) }),
		"v_cvt_f32_f64": perLane64(shape{dst: f32, a: f64}, func(m *mode, a, _, _ uint64) uint64 { return uint64(m.out(m.in64(a))) }),
		"v_cvt_i32_f64": perLane64(shape{dst: b32, a: f64}, func(m *mode, a, _, _ uint64) uint64 { return uint64(toInt32(m.in64(a))) }),
		"v_cvt_u32_f64": perLane64(shape{dst: b32, a: f64}, func(m *mode, a, _, _ uint64) uint64 { return uint64(toUint32(m.in64(a))) }),
	}
}

// widenHalf converts the half in the low bits of x.
func widenHalf(x uint32) uint32 { return math.Float32bits(float32(ieee.Half.Value(x & 0xffff))) }

func signedNorm(x float64) uint32   { return saturate(math.RoundToEven(x*32767), -32767, 32767) }
func unsignedNorm(x float64) uint32 { return saturate(math.RoundToEven(x*65535), 0, 65535) }
