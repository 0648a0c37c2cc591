package emu

// GCN divides in steps. v_div_scale moves the operands away from the ends of
// the range, a reciprocal is refined by fused multiply-adds, v_div_fmas makes
// the last of them and undoes the scaling in one rounding, and v_div_fixup
// supplies the sign and the special cases.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// A precision holds what the division steps need to know of a float format.
type precision struct {
	kind     kind
	scale    int     // operands are scaled by 2 to this power
	gap      int     // from this difference of exponents the quotient nears overflow
	fraction int     // bits
	tiny     int     // a numerator up to this biased exponent would lose its remainder
	normal   float64 // the smallest normal number
}

func division() table {
	singleP := &precision{kind: f32, scale: 64, gap: 96, fraction: 23, tiny: 23, normal: 0x1p-126}
	doubleP := &precision{kind: f64, scale: 128, gap: 768, fraction: 52, tiny: 53, normal: 0x1p-1022}
	return table{
		"v_div_scale_f32": singleP.divScale,
		"v_div_scale_f64": doubleP.divScale,
		"v_div_fmas_f32":  singleP.divFMAs,
		"v_div_fmas_f64":  doubleP.divFMAs,
		"v_div_fixup_f32": perLane64(shape{f32, f32, f32, f32}, singleP.divFixup),
		"v_div_fixup_f64": perLane64(doubleShape(3), doubleP.divFixup),
	}
}

func (p *precision) in(m *mode, x uint64) float64 {
	if p.kind == f32 {
		return m.in(uint32(x))
	}
	return m.in64(x)
}

// out rounds a result. A NaN comes from the inputs that are given.
func (p *precision) out(m *mode, x float64, a, b, c uint64) uint64 {
	switch {
	case p.kind == f32 && math.IsNaN(x):
		return uint64(nanFrom(uint32(a), uint32(b), uint32(c)))
	case p.kind == f32:
		return uint64(m.out(x))
	case math.IsNaN(x):
		return nanFrom64(a, b, c)
	}
	return m.out64(x)
}

// exponent returns the biased exponent field.
func (p *precision) exponent(x uint64) int {
	return int(x & pick[uint64](p.kind == f32, infinity, infinity64) >> p.fraction)
}

func (p *precision) sources(w *wave, in *op, exec uint64) (a, b, c *vec64) {
	return w.source64(in, 0, p.kind, exec), w.source64(in, 1, p.kind, exec), w.source64(in, 2, p.kind, exec)
}

// scales returns the powers of 2^scale by which to multiply d and n. Where they
// differ, the quotient must be scaled back.
func (p *precision) scales(d, n float64, dExponent, nExponent int) (ofD, ofN int) {
	hugeD, tinyQuotient := math.Abs(d) > 1/p.normal, math.Abs(n/d) < p.normal
	switch {
	case nExponent-dExponent >= p.gap:
		return 1, 0
	case math.Abs(d) < p.normal:
		return 1, 1
	case hugeD && tinyQuotient:
		return -1, 0
	case hugeD:
		return -1, -1
	case tinyQuotient:
		return 0, 1
	case nExponent <= p.tiny:
		return 1, 1
	}
	return 0, 0
}

func (p *precision) divScale(w *wave, in *op) {
	exec, m := w.exec(), &w.mode
	value, denominator, numerator := p.sources(w, in, exec)
	var flags uint64
	for i := range lanesOf(exec) {
		x, d, n := p.in(m, value[i]), p.in(m, denominator[i]), p.in(m, numerator[i])
		if d == 0 || n == 0 {
			x = math.NaN()
		} else {
			ofD, ofN := p.scales(d, n, p.exponent(denominator[i]), p.exponent(numerator[i]))
			x = math.Ldexp(x, p.scale*pick(x == d, ofD, ofN))
			flags |= bit[uint64](ofD != ofN) << i
		}
		w.run.dst64[i] = p.out(m, x, value[i], 0, 0)
	}
	w.commit64(in, p.kind, exec)
	w.setSGPR64(in.SDst.Reg, flags)
}

func (p *precision) divFMAs(w *wave, in *op) {
	exec, m := w.exec(), &w.mode
	a, b, c := p.sources(w, in, exec)
	flags := w.sgpr64(isa.VCCLo)
	var keepsDenormals mode
	for i := range lanesOf(exec) {
		x, y, z := p.in(&keepsDenormals, a[i]), p.in(&keepsDenormals, b[i]), p.in(&keepsDenormals, c[i])
		scale := int(flags>>i&1) * pick(math.Abs(z) >= 2, p.scale, -p.scale)
		if p.kind == f32 {
			x = math.Ldexp(fma(m, x, y, z), scale)
		} else {
			x = ieee.ScaledFMA(x, y, z, scale, m.round64)
		}
		w.run.dst64[i] = p.out(m, x, a[i], b[i], c[i])
	}
	w.commit64(in, p.kind, exec)
}

func (p *precision) divFixup(m *mode, quotient, denominator, numerator uint64) uint64 {
	_, normal := math.Frexp(p.normal)
	underflows := p.exponent(numerator)-p.exponent(denominator) < normal-p.fraction-2
	return p.out(m, fixQuotient(p.in(m, quotient), p.in(m, denominator), p.in(m, numerator), underflows), numerator, denominator, 0)
}

// fixQuotient gives q, which was computed for n/d, its sign and the special cases.
func fixQuotient(q, d, n float64, underflows bool) float64 {
	switch {
	case math.IsNaN(d) || math.IsNaN(n) || d == 0 && n == 0 || math.IsInf(d, 0) && math.IsInf(n, 0):
		return math.NaN()
	case d == 0 || math.IsInf(n, 0):
		q = math.Inf(1)
	case n == 0 || math.IsInf(d, 0) || underflows:
		q = 0
	case math.IsNaN(q):
		q = math.Inf(1)
	}
	return math.Copysign(q, pick(math.Signbit(d) == math.Signbit(n), 1.0, -1.0))
}
