package emu

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
)

// Single-precision operations are computed in float64, where a product is exact
// and a sum can keep a trace of what it lost, and are then rounded once.

// singles makes a handler of a function whose inputs and result follow MODE.
func singles(sources int, f func(m *mode, a, b, c float64) float64) handler {
	return vector(f32, sources, func(m *mode, d, a, b, c *vec) {
		for i := range d {
			x := m.out(f(m, m.in(a[i]), m.in(b[i]), m.in(c[i])))
			if isNaN(x) {
				x = nanFrom(a[i], b[i], c[i])
			}
			d[i] = x
		}
	})
}

// unary makes a handler of a function whose result is exact.
func unary(f func(x float64) float64) handler {
	return singles(1, func(_ *mode, a, _, _ float64) float64 { return f(a) })
}

// transcendental makes a handler of a function that flushes denormals and
// rounds to nearest, whatever MODE says. An infinite result becomes overflow.
func transcendental(f func(x float64) float64, overflow float32) handler {
	return vector(f32, 1, func(_ *mode, d, a, _, _ *vec) {
		for i, x := range a {
			y := flush(math.Float32bits(float32(f(float64(single(flush(x, smallestNormal)))))), smallestNormal)
			if isNaN(y) {
				y = nanFrom(x, 0, 0)
			} else if y&^signBit == infinity {
				y = y&signBit | math.Float32bits(overflow)
			}
			d[i] = y
		}
	})
}

func fma(m *mode, a, b, c float64) float64 { return ieee.SumToOdd(float64(a*b), c, m.round32) }

// mad rounds twice, and flushes denormals whatever MODE says.
func mad(m *mode, a, b, c uint32, multiply func(a, b float64) float64) uint32 {
	in := func(x uint32) float64 { return float64(single(flush(x, smallestNormal))) }
	x := m.round(ieee.SumToOdd(in(m.round(multiply(in(a), in(b)))), in(c), m.round32))
	if isNaN(x) {
		return nanFrom(a, b, c)
	}
	return flush(x, smallestNormal)
}

func product(a, b float64) float64 { return a * b }

// legacyProduct is zero if either factor is, even against an infinity or NaN.
func legacyProduct(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

func denormal(x uint32) bool { return x<<1-1 < 2*smallestNormal-1 }

// isDenormalOrNaN reports whether a result is a denormal or a NaN.
func isDenormalOrNaN(x uint32) bool { return denormal(x) || isNaN(x) }

// withFastLoop runs the fast loop, on the host's own arithmetic, when rounding to
// nearest. That loop calls lane itself where it meets a denormal or a NaN.
func withFastLoop(lane func(m *mode, a, b, c uint32) uint32, fast wholeFunc) wholeFunc {
	return func(m *mode, d, a, b, c *vec) {
		if m.round32 == ieee.Nearest {
			fast(m, d, a, b, c)
			return
		}
		fill(d, func(i int) uint32 { return lane(m, a[i], b[i], c[i]) })
	}
}

func (m *mode) settle(x float64, a, b uint32) uint32 {
	if math.IsNaN(x) {
		return nanFrom(a, b, 0)
	}
	return m.out(x)
}

func addLane(m *mode, a, b, _ uint32) uint32 {
	return m.settle(ieee.SumToOdd(m.in(a), m.in(b), m.round32), a, b)
}

func subtractLane(m *mode, a, b, _ uint32) uint32 {
	return m.settle(ieee.SumToOdd(m.in(a), -m.in(b), m.round32), a, b)
}

func multiplyLane(m *mode, a, b, _ uint32) uint32 { return m.settle(m.in(a)*m.in(b), a, b) }

func madLane(m *mode, a, b, c uint32) uint32 { return mad(m, a, b, c, product) }

func addLoop(m *mode, d, a, b, _ *vec) {
	for i := range d {
		x := math.Float32bits(single(a[i]) + single(b[i]))
		if denormal(a[i]) || denormal(b[i]) || isDenormalOrNaN(x) {
			x = addLane(m, a[i], b[i], 0)
		}
		d[i] = x
	}
}

func subtractLoop(m *mode, d, a, b, _ *vec) {
	for i := range d {
		x := math.Float32bits(single(a[i]) - single(b[i]))
		if denormal(a[i]) || denormal(b[i]) || isDenormalOrNaN(x) {
			x = subtractLane(m, a[i], b[i], 0)
		}
		d[i] = x
	}
}

func multiplyLoop(m *mode, d, a, b, _ *vec) {
	for i := range d {
		x := math.Float32bits(single(a[i]) * single(b[i]))
		if denormal(a[i]) || denormal(b[i]) || isDenormalOrNaN(x) {
			x = multiplyLane(m, a[i], b[i], 0)
		}
		d[i] = x
	}
}

func madLoop(m *mode, d, a, b, c *vec) {
	for i := range d {
		p := float32(single(a[i]) * single(b[i])) // the conversion stops Go from fusing
		x := math.Float32bits(p + single(c[i]))
		if denormal(a[i]) || denormal(b[i]) || denormal(c[i]) || denormal(math.Float32bits(p)) || isDenormalOrNaN(x) {
			x = madLane(m, a[i], b[i], c[i])
		}
		d[i] = x
	}
}

func fmaLane(m *mode, a, b, c uint32) uint32 {
	if x := m.out(fma(m, m.in(a), m.in(b), m.in(c))); !isNaN(x) {
		return x
	}
	return nanFrom(a, b, c)
}

// fmaLoop rounds twice, which errs only where the first rounding ends on a tie,
// or at the edge of the denormals.
func fmaLoop(m *mode, d, a, b, c *vec) {
	const dropped = 1 << (52 - 23)
	for i := range d {
		sum := float64(single(a[i]))*float64(single(b[i])) + float64(single(c[i]))
		x := math.Float32bits(float32(sum))
		tiny := x&^signBit <= smallestNormal && sum != 0
		if denormal(a[i]) || denormal(b[i]) || denormal(c[i]) || isNaN(x) || tiny || math.Float64bits(sum)%dropped == dropped/2 {
			x = fmaLane(m, a[i], b[i], c[i])
		}
		d[i] = x
	}
}

func inverse(x float64) float64     { return 1 / x }
func inverseRoot(x float64) float64 { return 1 / math.Sqrt(x) }

func singleALU() table {
	subtraction := withFastLoop(subtractLane, subtractLoop)
	multiplyAdd := vector(f32, 3, withFastLoop(madLane, madLoop))
	legacyMad := perLane(f32, 3, func(m *mode, a, b, c uint32) uint32 { return mad(m, a, b, c, legacyProduct) })
	fused := vector(f32, 3, withFastLoop(fmaLane, fmaLoop))
	infinite := single(infinity)
	return table{
		"v_add_f32":    vector(f32, 2, withFastLoop(addLane, addLoop)),
		"v_sub_f32":    vector(f32, 2, subtraction),
		"v_subrev_f32": vector(f32, 2, func(m *mode, d, a, b, c *vec) { subtraction(m, d, b, a, c) }),
		"v_mul_f32":    vector(f32, 2, withFastLoop(multiplyLane, multiplyLoop)),
		"v_mad_f32":    multiplyAdd,
		"v_mac_f32":    multiplyAdd,
		"v_madmk_f32":  multiplyAdd,
		"v_madak_f32":  multiplyAdd,
		"v_fma_f32":    fused,
		"v_fmac_f32":   fused,
		"v_fmamk_f32":  fused,
		"v_fmaak_f32":  fused,

		"v_mul_legacy_f32": singles(2, func(_ *mode, a, b, _ float64) float64 { return legacyProduct(a, b) }),
		"v_mad_legacy_f32": legacyMad,
		"v_mac_legacy_f32": legacyMad,
		"v_mullit_f32":     singles(3, lightingProduct),

		"v_min_legacy_f32": perLane(f32, 2, func(m *mode, a, b, _ uint32) uint32 { return pick(m.in(a) < m.in(b), a, b) }),
		"v_max_legacy_f32": perLane(f32, 2, func(m *mode, a, b, _ uint32) uint32 { return pick(m.in(a) >= m.in(b), a, b) }),

		"v_trunc_f32": unary(math.Trunc),
		"v_ceil_f32":  unary(math.Ceil),
		"v_floor_f32": unary(math.Floor),
		"v_rndne_f32": unary(math.RoundToEven),
		"v_fract_f32": unary(func(x float64) float64 { return min(x-math.Floor(x), 1-0x1p-24) }),
		"v_ldexp_f32": perLane(f32, 2, func(m *mode, a, b, _ uint32) uint32 {
			const beyondAnyResult = 400
			return m.settle(math.Ldexp(m.in(a), int(min(max(int32(b), -beyondAnyResult), beyondAnyResult))), a, 0)
		}),

		"v_rcp_f32":        transcendental(inverse, infinite),
		"v_rcp_iflag_f32":  transcendental(inverse, infinite),
		"v_rcp_clamp_f32":  transcendental(inverse, math.MaxFloat32),
		"v_rcp_legacy_f32": transcendental(inverse, 0),
		"v_rsq_f32":        transcendental(inverseRoot, infinite),
		"v_rsq_clamp_f32":  transcendental(inverseRoot, math.MaxFloat32),
		"v_rsq_legacy_f32": transcendental(inverseRoot, 0),
		"v_sqrt_f32":       transcendental(math.Sqrt, infinite),
		"v_exp_f32":        transcendental(math.Exp2, infinite),
		"v_log_f32":        transcendental(log2, infinite),
		"v_exp_legacy_f32": transcendental(math.Exp2, infinite),
		"v_log_legacy_f32": transcendental(log2, infinite),
		"v_log_clamp_f32":  transcendental(log2, math.MaxFloat32),
		"v_sin_f32":        transcendental(func(x float64) float64 { return sine(boundedAngle(x), 0) }, infinite),
		"v_cos_f32":        transcendental(func(x float64) float64 { return sine(boundedAngle(x), 0.25) }, infinite),

		"v_cubeid_f32": singles(3, func(_ *mode, x, y, z float64) float64 { return cubeFace(x, y, z).id }),
		"v_cubesc_f32": singles(3, func(_ *mode, x, y, z float64) float64 { return cubeFace(x, y, z).s }),
		"v_cubetc_f32": singles(3, func(_ *mode, x, y, z float64) float64 { return cubeFace(x, y, z).t }),
		"v_cubema_f32": singles(3, func(_ *mode, x, y, z float64) float64 { return 2 * cubeFace(x, y, z).major }),
	}
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// log2 keeps the digits near 1 that math.Log2 loses.
func log2(x float64) float64 { return math.Log(x) / math.Ln2 }

// sine takes an angle and a phase in turns. Folding the angle into the first
// quarter turn is exact, so the zeros and peaks are too.
func sine(turns, phase float64) float64 {
	x := math.Remainder(math.Remainder(turns, 1)+phase, 1)
	if math.Abs(x) > 0.25 {
		x = math.Copysign(0.5, x) - x
	}
	return math.Sin(2 * math.Pi * pick(phase == 0 && turns == 0, turns, x))
}

// boundedAngle takes an angle outside the domain as zero.
func boundedAngle(turns float64) float64 {
	const domain = 256
	return pick(math.Abs(turns) > domain && !math.IsInf(turns, 0), 0, turns)
}

func unboundedAngles() table {
	return table{
		"v_sin_f32": unary(func(x float64) float64 { return sine(x, 0) }),
		"v_cos_f32": unary(func(x float64) float64 { return sine(x, 0.25) }),
	}
}

func lightingProduct(_ *mode, a, b, c float64) float64 {
	if b > -math.MaxFloat32 && c > 0 {
		return legacyProduct(a, b)
	}
	return -math.MaxFloat32
}

type face struct{ id, s, t, major float64 }

func cubeFace(x, y, z float64) face {
	switch {
	case math.Abs(z) >= math.Abs(x) && math.Abs(z) >= math.Abs(y):
		return pick(z < 0, face{5, -x, -y, z}, face{4, x, -y, z})
	case math.Abs(y) >= math.Abs(x):
		return pick(y < 0, face{3, x, -z, y}, face{2, x, z, y})
	}
	return pick(x < 0, face{1, z, -y, x}, face{0, -z, -y, x})
}
