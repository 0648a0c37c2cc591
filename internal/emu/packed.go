package emu

// The VOP3P format: two 16-bit operations side by side, multiply-adds of mixed
// precision, and dot products.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// halvesIn returns what the low and the high operation take from source n.
func halvesIn(in *op, n int, x uint32) (low, high uint32) {
	if o := &in.Src[n]; in.Enc != isa.VOP3P { // a form that accumulates, in which abs stands for neg_hi
		return x&0xffff ^ signBit16*bit[uint32](o.Neg), x>>16 ^ signBit16*bit[uint32](o.Abs)
	}
	mods := &in.Mods
	low = x>>(mods.OpSel>>n&1*16)&0xffff ^ signBit16*bit[uint32](in.Src[n].Neg)
	high = x>>(mods.OpSelHi>>n&1*16)&0xffff ^ signBit16*uint32(mods.NegHi>>n&1)
	return low, high
}

// withModifiers makes a handler of a function of one lane that needs the instruction.
func withModifiers(result kind, sources int, f func(m *mode, in *op, a, b, c uint32) uint32) handler {
	return func(w *wave, in *op) {
		exec := w.lanes(in)
		s, d := w.sources(in, sources, exec), w.destination(in, exec)
		for i := range lanesOf(exec) {
			d[i] = f(&w.mode, in, s[0][i], s[1][i], s[2][i])
		}
		w.commit(in, result, exec, d)
	}
}

func (h halfOp) packed() handler {
	return withModifiers(b32, h.sources, func(m *mode, in *op, a, b, c uint32) uint32 {
		a0, a1 := halvesIn(in, 0, a)
		b0, b1 := halvesIn(in, 1, b)
		c0, c1 := halvesIn(in, 2, c)
		return h.lane(m, in, a0, b0, c0) | h.lane(m, in, a1, b1, c1)<<16
	})
}

// addMixed adds the three forms of a single-precision multiply-add whose sources may be halves.
func addMixed(t table, stem string, f func(m *mode, a, b, c uint32) uint32) {
	lane := func(m *mode, in *op, a, b, c uint32) uint32 {
		widened := func(n int, x uint32) uint32 { return pick(in.Mods.OpSelHi>>n&1 != 0, widenHalf(x), x) }
		return f(m, widened(0, a), widened(1, b), widened(2, c))
	}
	narrowed := halfOp{3, func(m *mode, in *op, a, b, c uint32) uint32 {
		return m.modify16(in, m.out16(float64(single(lane(m, in, a, b, c)))))
	}}
	t[stem+"_f32"] = withModifiers(f32, 3, lane)
	t[stem+"lo_f16"] = func(w *wave, in *op) { narrowed.run(w, in, lowHalf) }
	t[stem+"hi_f16"] = func(w *wave, in *op) { narrowed.run(w, in, highHalf) }
}

// dot sums the products of fields of the given width, and adds c.
func dot(width uint8, signed bool) handler {
	low, field := pick[int64](signed, math.MinInt32, 0), part{width: width, signed: signed}
	return withModifiers(b32, 3, func(_ *mode, in *op, a, b, c uint32) uint32 {
		if width == 16 {
			a0, a1 := halvesIn(in, 0, a)
			b0, b1 := halvesIn(in, 1, b)
			a, b = a0|a1<<16, b0|b1<<16
		}
		sum := pick(signed, int64(int32(c)), int64(c))
		for at := uint8(0); at < 32; at += width {
			sum += int64(int32(field.extend(a>>at))) * int64(int32(field.extend(b>>at)))
		}
		return uint32(pick(in.Has(isa.Clamp), median(sum, low, low+math.MaxUint32), sum))
	})
}

// floatDot rounds once, and flushes single-precision denormals whatever MODE says.
func floatDot(value func(m *mode, x uint32) float64) handler {
	return withModifiers(f32, 3, func(m *mode, in *op, a, b, c uint32) uint32 {
		a0, a1 := halvesIn(in, 0, a)
		b0, b1 := halvesIn(in, 1, b)
		products := ieee.SumToOdd(float64(value(m, a0)*value(m, b0)), float64(value(m, a1)*value(m, b1)), m.round32)
		return flush(m.settle(ieee.SumToOdd(products, float64(single(flush(c, smallestNormal))), m.round32), c, 0), smallestNormal)
	})
}

func bfloatValue(_ *mode, x uint32) float64 { return float64(single(x << 16)) }

func packedALU() table {
	t := table{
		"v_dot2_f32_f16":  floatDot((*mode).in16),
		"v_dot2_f32_bf16": floatDot(bfloatValue),
		"v_dot2_i32_i16":  dot(16, true),
		"v_dot2_u32_u16":  dot(16, false),
		"v_dot4_i32_i8":   dot(8, true),
		"v_dot4_u32_u8":   dot(8, false),
		"v_dot8_i32_i4":   dot(4, true),
		"v_dot8_u32_u4":   dot(4, false),
	}
	ops := halfOps()
	for _, name := range []string{
		"add_f16", "mul_f16", "fma_f16", "min_f16", "max_f16", "mul_lo_u16", "lshlrev_b16", "lshrrev_b16", "ashrrev_i16",
		"add_i16", "sub_i16", "mad_i16", "min_i16", "max_i16", "add_u16", "sub_u16", "mad_u16", "min_u16", "max_u16",
	} {
		t["v_pk_"+name] = ops[name].packed()
	}
	t["v_pk_fmac_f16"] = t["v_pk_fma_f16"]
	for _, name := range [][2]string{{"2", "_f32_f16"}, {"2", "_f32_bf16"}, {"2", "_i32_i16"}, {"4", "_i32_i8"}, {"8", "_i32_i4"}} {
		t["v_dot"+name[0]+"c"+name[1]] = t["v_dot"+name[0]+name[1]]
	}
	addMixed(t, "v_mad_mix", madLane)
	addMixed(t, "v_fma_mix", fmaLane)
	return t
}
