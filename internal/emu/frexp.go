package emu

import "math"

func frexp(mantissa func(float64) float64, exponent func(float64) uint32) table {
	return table{
		"v_frexp_mant_f32":    unary(mantissa),
		"v_frexp_mant_f64":    unaryDouble(mantissa),
		"v_frexp_exp_i32_f32": fromSingle(exponent),
		"v_frexp_exp_i32_f64": perLane64(shape{dst: b32, a: f64}, func(m *mode, a, _, _ uint64) uint64 { return uint64(exponent(m.in64(a))) }),
	}
}

// oddFrexp is gfx6's: an infinity has a NaN for its mantissa, and what is not finite the exponent -1.
func oddFrexp() table {
	return frexp(
		func(x float64) float64 { return pick(math.IsInf(x, 0), math.NaN(), mantissaOf(x)) },
		func(x float64) uint32 { return pick(math.IsInf(x, 0) || math.IsNaN(x), math.MaxUint32, exponentOf(x)) })
}

func usualFrexp() table { return frexp(mantissaOf, exponentOf) }

func mantissaOf(x float64) float64 {
	fraction, _ := math.Frexp(x)
	return fraction
}

func exponentOf(x float64) uint32 {
	_, e := math.Frexp(x)
	return uint32(e)
}
