package emu

import (
	"math"
	"math/big"
	"sync"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

func doubleShape(sources int) shape {
	return shape{dst: f64, a: f64, b: pick(sources > 1, f64, none), c: pick(sources > 2, f64, none)}
}

// doubles makes a handler of a function whose inputs and result follow MODE.
func doubles(sources int, f func(a, b, c float64, r ieee.Rounding) float64) handler {
	return perLane64(doubleShape(sources), func(m *mode, a, b, c uint64) uint64 {
		if x := m.out64(f(m.in64(a), m.in64(b), m.in64(c), m.round64)); !isNaN64(x) {
			return x
		}
		return nanFrom64(a, pick(sources > 1, b, 0), pick(sources > 2, c, 0))
	})
}

func unaryDouble(f func(x float64) float64) handler {
	return doubles(1, func(a, _, _ float64, _ ieee.Rounding) float64 { return f(a) })
}

// halves are the two VGPRs of a double.
type halves struct{ lo, hi *vec }

func (h halves) at(i int) float64 { return double(uint64(h.lo[i]) | uint64(h.hi[i])<<32) }

// compute sets each lane, and reports whether none is NaN. It is inlined as fill is.
func compute(d *[2]vec, lane func(i int) float64) bool {
	for i := range d[0] {
		x := math.Float64bits(lane(i))
		if isNaN64(x) {
			return false
		}
		d[0][i], d[1][i] = uint32(x), uint32(x>>32)
	}
	return true
}

// halvesOf reads source n as source64 does, but leaves the halves apart.
func (w *wave) halvesOf(in *op, n int, exec uint64) halves {
	o, h := &in.Src[n], halves{&w.run.result[n], &w.run.src[n]}
	cleared, flipped := signMasks[uint32](o, signBit)
	if !isVector(o) {
		x := w.scalar(in, n, f64)
		broadcast(h.lo, uint32(x))
		broadcast(h.hi, uint32(x>>32)&^cleared^flipped)
		return h
	}
	lo, hi := w.vgpr(o.Reg, exec), w.vgpr(o.Reg+1, exec)
	if cleared|flipped == 0 {
		return halves{lo, hi}
	}
	fill(h.hi, func(i int) uint32 { return hi[i]&^cleared ^ flipped })
	return halves{lo, h.hi}
}

// arithmetic is doubles with a fast loop for the usual mode.
func arithmetic(sources int, f func(a, b, c float64, r ieee.Rounding) float64, fast func(d *[2]vec, a, b, c halves) bool) handler {
	general := doubles(sources, f)
	return func(w *wave, in *op) {
		if m := &w.mode; m.round64 == ieee.Nearest && m.floorIn64|m.floorOut64 == 0 && !in.Has(isa.Clamp) && in.shuffle == nil {
			var from [3]halves
			exec, d := w.exec(), &w.run.dstHalves
			for n := range sources {
				from[n] = w.halvesOf(in, n, exec)
			}
			if fast(d, from[0], from[1], from[2]) {
				w.setPair(in.Dst.Reg, exec, d)
				return
			}
		}
		general(w, in)
	}
}

func finiteDouble(x float64) float64 { return min(max(x, -math.MaxFloat64), math.MaxFloat64) }

// neutralZero returns the zero that leaves every sum as it is, signs included.
func neutralZero(r ieee.Rounding) float64 { return double(pick[uint64](r == ieee.Down, 0, signBit64)) }

func doubleALU() table {
	fused := arithmetic(3, func(a, b, c float64, r ieee.Rounding) float64 { return ieee.ScaledFMA(a, b, c, 0, r) },
		func(d *[2]vec, a, b, c halves) bool {
			return compute(d, func(i int) float64 { return math.FMA(a.at(i), b.at(i), c.at(i)) })
		})
	return table{
		"v_add_f64": arithmetic(2, func(a, b, _ float64, r ieee.Rounding) float64 { return ieee.ScaledFMA(a, 1, b, 0, r) },
			func(d *[2]vec, a, b, _ halves) bool {
				return compute(d, func(i int) float64 { return a.at(i) + b.at(i) })
			}),
		"v_mul_f64": arithmetic(2, func(a, b, _ float64, r ieee.Rounding) float64 { return ieee.ScaledFMA(a, b, neutralZero(r), 0, r) },
			func(d *[2]vec, a, b, _ halves) bool {
				return compute(d, func(i int) float64 { return a.at(i) * b.at(i) })
			}),
		"v_fma_f64":  fused,
		"v_fmac_f64": fused,

		"v_trunc_f64": unaryDouble(math.Trunc),
		"v_ceil_f64":  unaryDouble(math.Ceil),
		"v_floor_f64": unaryDouble(math.Floor),
		"v_rndne_f64": unaryDouble(math.RoundToEven),

		"v_rcp_f64":       unaryDouble(inverse),
		"v_rcp_clamp_f64": unaryDouble(func(x float64) float64 { return finiteDouble(1 / x) }),
		"v_rsq_f64":       unaryDouble(inverseRoot),
		"v_rsq_clamp_f64": unaryDouble(func(x float64) float64 { return finiteDouble(1 / math.Sqrt(x)) }),
		"v_sqrt_f64":      unaryDouble(math.Sqrt),
		"v_fract_f64":     unaryDouble(func(x float64) float64 { return min(x-math.Floor(x), 1-0x1p-53) }),

		"v_ldexp_f64":      perLane64(shape{dst: f64, a: f64, b: b32}, scaleDouble),
		"v_trig_preop_f64": perLane64(shape{dst: f64, a: f64, b: b32}, func(_ *mode, a, b, _ uint64) uint64 { return math.Float64bits(twoOverPiPart(a, b)) }),
	}
}

func scaleDouble(m *mode, a, b, _ uint64) uint64 {
	const beyondAnyResult = 2200
	scale := int(min(max(signed(b), -beyondAnyResult), beyondAnyResult))
	switch {
	case isNaN64(a):
		return a | quietBit64
	case m.round64 == ieee.Nearest:
		return m.out64(math.Ldexp(m.in64(a), scale))
	}
	return m.out64(ieee.ScaledFMA(m.in64(a), 1, neutralZero(m.round64), scale, m.round64))
}

// twoOverPiBits is how much of the fraction of 2/pi the hardware holds.
const twoOverPiBits = 1201

// twoOverPi returns those bits as an integer, from Machin's formula.
var twoOverPi = sync.OnceValue(func() *big.Int {
	const precision = twoOverPiBits + 64
	arccot := func(x int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), precision)
		power.Quo(power, big.NewInt(x))
		for n := int64(1); power.Sign() != 0; n += 2 {
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-x*x))
		}
		return sum
	}
	quarterPi := new(big.Int).Lsh(arccot(5), 2)
	quarterPi.Sub(quarterPi, arccot(239))
	half := new(big.Int).Lsh(big.NewInt(1), precision+twoOverPiBits-1)
	return half.Quo(half, quarterPi)
})

// twoOverPiPart returns 53 bits of 2/pi for the range reduction of x. It skips
// the bits that would add only whole turns, and scales up for the largest x.
func twoOverPiPart(x, segment uint64) float64 {
	e := int(x >> 52 & 0x7ff)
	skip := int(segment&31)*53 + max(e-1077, 0)
	var part uint64
	for i := range 53 {
		part <<= 1
		if at := twoOverPiBits - 1 - skip - i; at >= 0 {
			part |= uint64(twoOverPi().Bit(at))
		}
	}
	return ieee.ScaledFMA(float64(part), 1, 0, -53-skip+pick(e >= 1968, 128, 0), ieee.ToZero)
}
