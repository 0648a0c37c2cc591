package emu

// Float semantics against exact arithmetic in math/big.

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

type floatFormat struct{ exponent, fraction int }

var singleFormat, doubleFormat = floatFormat{8, 23}, floatFormat{11, 52}

func (f floatFormat) value(bits uint64) float64 {
	if f == singleFormat {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func exact(x float64) *big.Float { return new(big.Float).SetPrec(5000).SetFloat64(x) }

// round lets big.Float round x to the bits that the format has at its size.
func (f floatFormat) round(x *big.Float, direction int) float64 {
	mode := [...]big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero}[direction]
	bias := 1<<(f.exponent-1) - 1
	// Adding the smallest normal number gives a denormal its fixed point.
	shift := exact(0)
	if x.MantExp(nil) <= 1-bias {
		shift = exact(math.Ldexp(float64(x.Sign()), 1-bias))
	}
	rounded := new(big.Float).SetMode(mode).SetPrec(uint(f.fraction+1)).Add(x, shift)
	if rounded.MantExp(nil) > bias+1 {
		if direction == 0 || direction == 1 && x.Sign() > 0 || direction == 2 && x.Sign() < 0 {
			return math.Inf(x.Sign())
		}
		return float64(x.Sign()) * math.Ldexp(2-math.Ldexp(1, -f.fraction), bias)
	}
	result, _ := exact(0).Sub(rounded, shift).Float64()
	return result
}

// The sources of these tests are in v[2:3], v[4:5] and v[6:7], and the result in v[0:1].
func (f floatFormat) check(t *testing.T, w *wave, rounds int, want func(a, b, c float64) float64) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		var inputs [isa.Lanes][3]float64
		for lane := range inputs {
			for n := range 3 {
				bits := extremeFloat(random, f.exponent, f.fraction)
				w.put64(2+2*n, lane, bits)
				inputs[lane][n] = f.value(bits)
			}
		}
		w.again(t)
		for lane, x := range inputs {
			if got, want := f.value(w.get64(0, lane)), want(x[0], x[1], x[2]); got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("%x gives %x, want %x", x, got, want)
			}
		}
	}
}

func TestRoundingInEveryDirection(t *testing.T) {
	sum := func(a, b, _ float64) *big.Float { return exact(0).Add(exact(a), exact(b)) }
	times := func(a, b, _ float64) *big.Float { return exact(0).Mul(exact(a), exact(b)) }
	fused := func(a, b, c float64) *big.Float { return exact(0).Add(times(a, b, 0), exact(c)) }
	for _, c := range []struct {
		text   string
		format floatFormat
		want   func(a, b, c float64) *big.Float
	}{
		{"v_add_f32 v0, v2, v4", singleFormat, sum},
		{"v_sub_f32 v0, v2, v4", singleFormat, func(a, b, _ float64) *big.Float { return sum(a, -b, 0) }},
		{"v_subrev_f32 v0, v2, v4", singleFormat, func(a, b, _ float64) *big.Float { return sum(b, -a, 0) }},
		{"v_mul_f32 v0, -|v2|, v4", singleFormat, func(a, b, _ float64) *big.Float { return times(-math.Abs(a), b, 0) }},
		{"v_fma_f32 v0, v2, v4, v6", singleFormat, fused},
		{"v_ldexp_f32 v0, v2, -7", singleFormat, func(a, _, _ float64) *big.Float { return times(a, 0x1p-7, 0) }},
		{"v_cvt_f32_u32 v0, v2", singleFormat, func(a, _, _ float64) *big.Float { return exact(float64(math.Float32bits(float32(a)))) }},
		{"v_add_f64 v[0:1], v[2:3], v[4:5]", doubleFormat, sum},
		{"v_mul_f64 v[0:1], v[2:3], v[4:5]", doubleFormat, times},
		{"v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]", doubleFormat, fused},
		{"v_ldexp_f64 v[0:1], v[2:3], -7", doubleFormat, func(a, _, _ float64) *big.Float { return times(a, 0x1p-7, 0) }},
	} {
		for direction := range 4 {
			t.Run(fmt.Sprint(c.text, "/", direction), func(t *testing.T) {
				w := bench(t, keepAll|uint32(direction|direction<<2), c.text)
				c.format.check(t, w, 30, func(a, b, x float64) float64 { return c.format.round(c.want(a, b, x), direction) })
			})
		}
	}
}

func TestDenormalModes(t *testing.T) {
	flushed := func(x float64, keep bool) float64 {
		if !keep && math.Abs(x) < 0x1p-126 {
			return 0
		}
		return x
	}
	for denormals := range uint32(4) {
		in := func(x float64) *big.Float { return exact(flushed(x, denormals&1 != 0)) }
		out := func(x *big.Float) float64 { return flushed(singleFormat.round(x, 0), denormals&2 != 0) }
		singleFormat.check(t, bench(t, denormals<<4, "v_add_f32 v0, v2, v4"), 30, func(a, b, _ float64) float64 { return out(exact(0).Add(in(a), in(b))) })
		singleFormat.check(t, bench(t, denormals<<4, "v_mul_f32 v0, v2, v4"), 30, func(a, b, _ float64) float64 { return out(exact(0).Mul(in(a), in(b))) })

		// v_mad_f32 rounds twice and always flushes.
		singleFormat.check(t, bench(t, denormals<<4, "v_mad_f32 v0, v2, v4, v6"), 30, func(a, b, c float64) float64 {
			p := flushed(singleFormat.round(exact(0).Mul(exact(flushed(a, false)), exact(flushed(b, false))), 0), false)
			if math.IsInf(p, 0) {
				return p
			}
			return flushed(singleFormat.round(exact(0).Add(exact(p), exact(flushed(c, false))), 0), false)
		})
	}
}

// The compilers' sequences for v2 / v4 must round correctly over the whole range.
func TestDivisionSequences(t *testing.T) {
	quotient := func(f floatFormat) func(n, d, _ float64) float64 {
		return func(n, d, _ float64) float64 {
			if d == 0 || n == 0 {
				return n / d
			}
			return f.round(exact(0).Quo(exact(n), exact(d)), 0)
		}
	}
	singleFormat.check(t, bench(t, keepAll, `v_div_scale_f32 v8, s[0:1], v4, v4, v2; v_rcp_f32 v9, v8
		; v_div_scale_f32 v10, vcc, v2, v4, v2; v_fma_f32 v11, -v8, v9, 1.0; v_fma_f32 v9, v11, v9, v9
		; v_mul_f32 v11, v10, v9; v_fma_f32 v12, -v8, v11, v10; v_fma_f32 v11, v12, v9, v11
		; v_fma_f32 v8, -v8, v11, v10; v_div_fmas_f32 v8, v8, v9, v11; v_div_fixup_f32 v0, v8, v4, v2`), 300, quotient(singleFormat))

	// On gfx6 LLVM rebuilds the flag from the high words.
	doubleFormat.check(t, bench(t, keepAll, `v_div_scale_f64 v[8:9], s[0:1], v[4:5], v[4:5], v[2:3]; v_rcp_f64 v[10:11], v[8:9]
		; v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0; v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
		; v_fma_f64 v[12:13], -v[8:9], v[10:11], 1.0; v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
		; v_div_scale_f64 v[12:13], s[0:1], v[2:3], v[4:5], v[2:3]
		; v_mul_f64 v[14:15], v[12:13], v[10:11]; v_fma_f64 v[16:17], -v[8:9], v[14:15], v[12:13]
		; v_cmp_eq_u32 vcc, v5, v9; v_cmp_eq_u32 s[0:1], v3, v13; s_xor_b64 vcc, s[0:1], vcc
		; v_div_fmas_f64 v[8:9], v[16:17], v[10:11], v[14:15]; v_div_fixup_f64 v[0:1], v[8:9], v[4:5], v[2:3]`), 150, quotient(doubleFormat))
}

func TestTwoOverPi(t *testing.T) {
	sum := exact(0)
	for segment := range uint64(3) {
		sum.Add(sum, exact(twoOverPiPart(math.Float64bits(1), segment)))
	}
	const digits = "0.6366197723675813430755350534900574481378385829" // OEIS A060294
	if got := sum.Text('f', 60)[:len(digits)]; got != digits {
		t.Errorf("three segments give %s", got)
	}
}
