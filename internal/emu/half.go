package emu

// A 16-bit operation reads the low half of each source, after any selection, and
// its result is a half too. Halves take the rounding and denormal modes of doubles.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

func flush16(x uint32, flushes bool) uint32 {
	return x & pick[uint32](flushes && x&infinity16 == 0, signBit16, 0xffff)
}

func (m *mode) in16(x uint32) float64 { return ieee.Half.Value(flush16(x, m.floorIn64 != 0)) }

func (m *mode) round16(x float64) uint32 {
	h := ieee.Half.Round(x, m.round64)
	if h&^signBit16 == infinity16 && m.has(modeHalfOverflow) && !math.IsInf(x, 0) {
		h--
	}
	return h
}

func (m *mode) out16(x float64) uint32 { return flush16(m.round16(x), m.floorOut64 != 0) }

// settle16 rounds a result. A NaN comes from the inputs, as in nanFrom.
func (m *mode) settle16(x float64, inputs ...uint32) uint32 {
	if !math.IsNaN(x) {
		return m.out16(x)
	}
	for _, input := range inputs {
		if isNaN16(input) {
			return input&0xffff | quietBit16
		}
	}
	return defaultNaN16
}

// modify16 applies an instruction's omod and clamp to a half.
func (m *mode) modify16(in *op, x uint32) uint32 {
	clamp := in.Has(isa.Clamp)
	if in.OMod == 0 && !clamp || isNaN16(x) && (!clamp || !m.has(modeDX10Clamp)) {
		return x
	}
	return m.out16(m.modify(ieee.Half.Value(x), in.OMod, clamp, m.floorOut64 != 0))
}

// A halfOp computes one half of one lane, with the instruction's clamp and omod.
type halfOp struct {
	sources int
	lane    func(m *mode, in *op, a, b, c uint32) uint32
}

// zeroing makes a handler that clears the high half.
func (h halfOp) zeroing() handler {
	return func(w *wave, in *op) { h.run(w, in, in.to) }
}

// keeping makes a handler that writes the half that op_sel names, and keeps the other.
func (h halfOp) keeping() handler {
	return func(w *wave, in *op) { h.run(w, in, halfByOpSel(in)) }
}

func halfByOpSel(in *op) part { return pick(in.Mods.OpSel&isa.OpSelDst != 0, highHalf, lowHalf) }

func (h halfOp) run(w *wave, in *op, to part) {
	exec, d := w.lanes(in), &w.run.dst
	s := w.sources(in, h.sources, exec)
	for i := range lanesOf(exec) {
		d[i] = h.lane(&w.mode, in, s[0][i], s[1][i], s[2][i])
	}
	w.setPart(in.Dst.Reg, exec, d, to)
}

func (w *wave) sources(in *op, count int, exec uint64) [3]*vec {
	s := [3]*vec{&noSource, &noSource, &noSource}
	for n := range count {
		s[n] = w.source(in, n, exec)
	}
	return s
}

// halfBits makes an operation with a float result of a function of bits.
func halfBits(sources int, f func(m *mode, a, b, c uint32) uint32) halfOp {
	return halfOp{sources, func(m *mode, in *op, a, b, c uint32) uint32 { return m.modify16(in, f(m, a, b, c)) }}
}

// halfFloats is halfBits for a function whose inputs and result follow MODE.
func halfFloats(sources int, f func(a, b, c float64, r ieee.Rounding) float64) halfOp {
	return halfBits(sources, func(m *mode, a, b, c uint32) uint32 {
		return m.settle16(f(m.in16(a), m.in16(b), m.in16(c), m.round64), a, b, c)
	})
}

// shorts makes an operation on 16-bit integers, which widen reads. Clamp saturates it.
func shorts(widen func(uint32) int64, sources int, f func(a, b, c int64) int64) halfOp {
	low := min(widen(signBit16), 0)
	return halfOp{sources, func(_ *mode, in *op, a, b, c uint32) uint32 {
		x := f(widen(a), widen(b), widen(c))
		return uint32(uint16(pick(in.Has(isa.Clamp), median(x, low, low+math.MaxUint16), x)))
	}}
}

// fromHalf makes a conversion to a 16-bit integer.
func fromHalf(f func(x float64) uint32) halfOp {
	return halfOp{1, func(m *mode, _ *op, a, _, _ uint32) uint32 { return f(m.in16(a)) & 0xffff }}
}

// halfMad rounds twice, and flushes denormals whatever MODE says.
func halfMad(m *mode, a, b, c uint32) uint32 {
	in := func(x uint32) float64 { return ieee.Half.Value(flush16(x, true)) }
	return flush16(m.settle16(ieee.SumToOdd(in(m.round16(in(a)*in(b))), in(c), m.round64), a, b, c), true)
}

// halfOps holds the operations that come in several forms, by the end of their names.
func halfOps() map[string]halfOp {
	ops := map[string]halfOp{
		"add_f16":    halfFloats(2, func(a, b, _ float64, r ieee.Rounding) float64 { return ieee.SumToOdd(a, b, r) }),
		"sub_f16":    halfFloats(2, func(a, b, _ float64, r ieee.Rounding) float64 { return ieee.SumToOdd(a, -b, r) }),
		"subrev_f16": halfFloats(2, func(a, b, _ float64, r ieee.Rounding) float64 { return ieee.SumToOdd(b, -a, r) }),
		"mul_f16":    halfFloats(2, func(a, b, _ float64, _ ieee.Rounding) float64 { return a * b }),
		"fma_f16":    halfFloats(3, func(a, b, c float64, r ieee.Rounding) float64 { return ieee.SumToOdd(float64(a*b), c, r) }),
		"mad_f16":    halfBits(3, halfMad),
		"min_f16":    halfExtreme(false, true),
		"max_f16":    halfExtreme(true, true),
		"min3_f16": halfBits(3, func(m *mode, a, b, c uint32) uint32 {
			return m.extreme16(false, true, m.extreme16(false, true, a, b), c)
		}),
		"max3_f16": halfBits(3, func(m *mode, a, b, c uint32) uint32 { return m.extreme16(true, true, m.extreme16(true, true, a, b), c) }),
		"med3_f16": halfBits(3, func(m *mode, a, b, c uint32) uint32 {
			least := m.extreme16(false, true, a, b)
			if isNaN16(a) || isNaN16(b) || isNaN16(c) {
				return m.extreme16(false, true, least, c)
			}
			return m.extreme16(true, true, least, m.extreme16(false, true, m.extreme16(true, true, a, b), c))
		}),
		"div_fixup_f16": halfBits(3, func(m *mode, q, d, n uint32) uint32 {
			return m.settle16(fixQuotient(m.in16(q), m.in16(d), m.in16(n), false), n, d)
		}),
		"subrev_u16":  shorts(u16, 2, func(a, b, _ int64) int64 { return b - a }),
		"mul_lo_u16":  shorts(u16, 2, func(a, b, _ int64) int64 { return int64(uint16(a * b)) }),
		"lshlrev_b16": shorts(u16, 2, func(a, b, _ int64) int64 { return int64(uint16(b << (a & 15))) }),
		"lshrrev_b16": shorts(u16, 2, func(a, b, _ int64) int64 { return b >> (a & 15) }),
		"ashrrev_i16": shorts(i16, 2, func(a, b, _ int64) int64 { return b >> (a & 15) }),
	}
	for suffix, widen := range map[string]func(uint32) int64{"_u16": u16, "_i16": i16} {
		ops["add"+suffix] = shorts(widen, 2, func(a, b, _ int64) int64 { return a + b })
		ops["sub"+suffix] = shorts(widen, 2, func(a, b, _ int64) int64 { return a - b })
		ops["mad"+suffix] = shorts(widen, 3, func(a, b, c int64) int64 { return a*b + c })
		ops["min"+suffix] = shorts(widen, 2, func(a, b, _ int64) int64 { return min(a, b) })
		ops["max"+suffix] = shorts(widen, 2, func(a, b, _ int64) int64 { return max(a, b) })
		ops["min3"+suffix] = shorts(widen, 3, func(a, b, c int64) int64 { return min(a, b, c) })
		ops["max3"+suffix] = shorts(widen, 3, func(a, b, c int64) int64 { return max(a, b, c) })
		ops["med3"+suffix] = shorts(widen, 3, median[int64])
	}
	return ops
}

func halfALU() table {
	ops := halfOps()
	t := table{
		"v_min_f16":     halfExtreme(false, false).zeroing(),
		"v_max_f16":     halfExtreme(true, false).zeroing(),
		"v_mac_f16":     ops["mad_f16"].zeroing(),
		"v_madmk_f16":   ops["mad_f16"].zeroing(),
		"v_madak_f16":   ops["mad_f16"].zeroing(),
		"v_cvt_f16_u16": halfBits(1, func(m *mode, a, _, _ uint32) uint32 { return m.out16(float64(u16(a))) }).zeroing(),
		"v_cvt_f16_i16": halfBits(1, func(m *mode, a, _, _ uint32) uint32 { return m.out16(float64(i16(a))) }).zeroing(),
		"v_ldexp_f16": halfBits(2, func(m *mode, a, b, _ uint32) uint32 {
			const beyondAnyResult = 64
			return m.settle16(math.Ldexp(m.in16(a), int(median(i16(b), -beyondAnyResult, beyondAnyResult))), a)
		}).zeroing(),

		"v_cvt_u16_f16":       fromHalf(func(x float64) uint32 { return saturate(x, 0, math.MaxUint16) }).zeroing(),
		"v_cvt_i16_f16":       fromHalf(func(x float64) uint32 { return saturate(x, math.MinInt16, math.MaxInt16) }).zeroing(),
		"v_cvt_norm_i16_f16":  fromHalf(signedNorm).zeroing(),
		"v_cvt_norm_u16_f16":  fromHalf(unsignedNorm).zeroing(),
		"v_frexp_exp_i16_f16": fromHalf(exponentOf).zeroing(),

		"v_cvt_pknorm_i16_f16": packing(func(m *mode, x uint32) uint32 { return signedNorm(m.in16(x)) }),
		"v_cvt_pknorm_u16_f16": packing(func(m *mode, x uint32) uint32 { return unsignedNorm(m.in16(x)) }),
		"v_pack_b32_f16":       packing(func(m *mode, x uint32) uint32 { return flush16(x, m.floorIn64|m.floorOut64 != 0) }),
		"v_sat_pk_u8_i16": integers(1, func(a, _, _ uint32) uint32 {
			return uint32(median(i16(a), 0, 255) | median(i16(a>>16), 0, 255)<<8)
		}),
	}
	for name, f := range map[string]func(float64) float64{
		"rcp": inverse, "sqrt": math.Sqrt, "rsq": inverseRoot, "log": log2, "exp": math.Exp2, "frexp_mant": mantissaOf,
		"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "rndne": math.RoundToEven,
		"fract": func(x float64) float64 { return min(x-math.Floor(x), 1-0x1p-11) },
		"sin":   func(x float64) float64 { return sine(x, 0) }, "cos": func(x float64) float64 { return sine(x, 0.25) },
	} {
		t["v_"+name+"_f16"] = halfFloats(1, func(a, _, _ float64, _ ieee.Rounding) float64 { return f(a) }).zeroing()
	}
	for _, name := range []string{
		"add_f16", "sub_f16", "subrev_f16", "mul_f16", "add_u16", "sub_u16", "subrev_u16", "mul_lo_u16",
		"lshlrev_b16", "lshrrev_b16", "ashrrev_i16", "min_u16", "max_u16", "min_i16", "max_i16",
	} {
		t["v_"+name] = ops[name].zeroing()
	}
	for _, name := range []string{
		"add_i16", "sub_i16", "min3_f16", "min3_i16", "min3_u16", "max3_f16", "max3_i16", "max3_u16", "med3_f16", "med3_i16", "med3_u16",
	} {
		t["v_"+name] = ops[name].keeping()
	}
	for _, name := range [][2]string{{"mad", "_f16"}, {"mad", "_u16"}, {"mad", "_i16"}, {"fma", "_f16"}, {"div_fixup", "_f16"}} {
		h := ops[name[0]+name[1]]
		t["v_"+name[0]+name[1]], t["v_"+name[0]+"_legacy"+name[1]] = h.keeping(), h.zeroing()
	}
	return t
}

// halfConversions follow the modes of halves, which gfx6 and gfx7 lack.
func halfConversions() table {
	return table{
		"v_cvt_f16_f32": perLane(f16, 1, func(m *mode, a, _, _ uint32) uint32 { return m.out16(m.in(a)) }),
		"v_cvt_f32_f16": perLane(f32, 1, func(m *mode, a, _, _ uint32) uint32 { return widenHalf(flush16(a, m.floorIn64 != 0)) }),
	}
}

// halfKeepingMads follow LLVM's zeroesHigh16BitsOfDest.
func halfKeepingMads() table {
	mad := halfBits(3, halfMad).keeping()
	return table{"v_mac_f16": mad, "v_madmk_f16": mad, "v_madak_f16": mad}
}
