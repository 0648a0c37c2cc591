package emu

// Conversions to and from the small floats. One routine serves them all, from
// the instruction's own account of its elements.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// formatOf takes a float of at most 32 bits.
func (g *generation) formatOf(e isa.Element) ieee.Format {
	switch e {
	case isa.ElementF16:
		return ieee.Half
	case isa.ElementBF16:
		return ieee.BFloat
	case isa.ElementFP8:
		return g.fp8
	case isa.ElementBF8:
		return g.bf8
	case isa.ElementFP6:
		return ieee.E2M3
	case isa.ElementBF6:
		return ieee.E3M2
	case isa.ElementFP4:
		return ieee.E2M1
	}
	return ieee.Single
}

// reader returns a function that gives the value of an element in the low bits.
func (g *generation) reader(e isa.Element) func(bits uint64) float64 {
	const xf32Dropped = 1<<13 - 1
	switch e {
	case isa.ElementF64:
		return double
	case isa.ElementF32:
		return func(x uint64) float64 { return float64(single(uint32(x))) }
	case isa.ElementXF32:
		return func(x uint64) float64 {
			return float64(single(uint32(x) &^ pick[uint32](isNaN(uint32(x)), 0, xf32Dropped)))
		}
	case isa.ElementI32:
		return func(x uint64) float64 { return float64(int32(x)) }
	case isa.ElementI8:
		return func(x uint64) float64 { return float64(int8(x)) }
	}
	f := g.formatOf(e)
	return func(x uint64) float64 { return f.Value(uint32(x)) }
}

// within limits a magnitude, and leaves a NaN as it is.
func within(x, most float64) float64 { return pick(math.Abs(x) > most, math.Copysign(most, x), x) }

// nextRandom steps the chip's shift register.
func nextRandom(x uint32) uint32 { return x<<1 ^ x>>31*197 }

// A conversionOp is a conversion that is ready to run.
type conversionOp struct {
	isa.Conversion
	from, to ieee.Format
}

func (o *op) prepareConversion(c isa.Conversion, rules *generation) {
	o.conversion = &conversionOp{c, rules.formatOf(c.From), rules.formatOf(c.To)}
	o.from, o.signs = [3]part{}, [3]uint32{}
	width := c.Count / c.Sources * c.From.Bits()
	if width < 32 {
		o.from[0] = part{shift: uint8(c.SrcBit), width: uint8(width)}
	}
	for n := range c.Sources {
		switch c.From.Bits() { // smaller floats take no modifiers
		case 32:
			o.signs[n] = signBit
		case 16:
			o.signs[n] = pick[uint32](width == 16, signBit16, signBit|signBit16)
		}
	}
	if width = c.Count * c.To.Bits(); width < 32 {
		o.to = part{shift: uint8(c.DstBit), width: uint8(width), kept: true}
	}
	o.reshapes = o.shuffle != nil || o.from != [3]part{}
}

// convertedSource reads the values in source n. A constant fills all of its registers.
func (w *wave) convertedSource(in *op, n int, lanes uint64) (values operand) {
	o := &in.Src[n]
	if o.Count > 1 && isVector(o) {
		values = w.registersOf(o, lanes)
		if cleared, flipped := signMasks(o, in.signs[n]); cleared|flipped != 0 {
			for i, v := range values[:o.Count] {
				values[i] = new(vec)
				fill(values[i], func(lane int) uint32 { return v[lane]&^cleared ^ flipped })
			}
		}
		return values
	}
	v := w.source(in, n, lanes)
	for i := range values {
		values[i] = v
	}
	if o.Count > 1 && o.Kind == isa.Register { // a pair of SGPRs
		cleared, flipped := signMasks(o, in.signs[n])
		values[1] = &w.run.result[n]
		broadcast(values[1], w.sgpr(o.Reg+1)&^cleared^flipped)
	}
	return values
}

func convertSmall(w *wave, in *op) {
	c, exec := in.conversion, w.lanes(in)
	var sources [2]operand
	for n := range c.Sources {
		sources[n] = w.convertedSource(in, n, exec)
	}
	optional := func(n int) *vec {
		if n < 0 {
			return &noSource
		}
		return w.source(in, n, exec)
	}
	seeds, exponents := optional(c.Seed), optional(c.Scale)
	fromBits, toBits, results := c.from.Bits(), c.to.Bits(), w.run.converted[:in.Dst.Count]
	clear(results)
	for lane := range lanesOf(exec) {
		scale, seed := 1.0, seeds[lane]
		if c.Scale >= 0 {
			// A narrow value times the scale is the wide one.
			scale = ieee.Scale(uint8(exponents[lane] >> ieee.Single.Fraction))
			scale = pick(toBits < fromBits, 1/scale, scale)
		}
		for i := range c.Count {
			bits := sources[i%c.Sources].field(place{uint16(lane), uint16(i / c.Sources * fromBits)}, fromBits)
			x := c.widen(&w.mode, uint32(bits))
			x = pick(math.IsNaN(x), x, pick(math.IsNaN(scale), math.NaN(), x*scale))
			at := i * toBits
			placed := uint64(c.narrow(&w.mode, in, x, seed)) << (at % 32)
			if results[at/32][lane] |= uint32(placed); at%32+toBits > 32 {
				results[at/32+1][lane] |= uint32(placed >> 32)
			}
			seed = nextRandom(seed)
		}
	}
	for n := range results {
		w.setPart(in.Dst.Reg+isa.Reg(n), exec, &results[n], in.to)
	}
}

// widen obeys MODE for singles and halves. The other formats keep their denormals.
func (c *conversionOp) widen(m *mode, bits uint32) float64 {
	switch c.From {
	case isa.ElementF32:
		return m.in(bits)
	case isa.ElementF16:
		return m.in16(bits)
	}
	return c.from.Value(bits)
}

func (c *conversionOp) narrow(m *mode, in *op, x float64, seed uint32) uint32 {
	flushes := c.To == isa.ElementF32 && m.floorOut != 0 || c.To == isa.ElementF16 && m.floorOut64 != 0
	if c.Seed < 0 && c.Scale < 0 && c.to.Bits() >= 16 {
		x = m.modify(x, in.OMod, in.Has(isa.Clamp), flushes)
	}
	if m.has(modeHalfOverflow) && (c.to.Bits() == 8 || c.To == isa.ElementF16 && !math.IsInf(x, 0)) {
		x = within(x, c.to.Largest())
	}
	if c.Seed >= 0 {
		return flush16(c.to.Dither(x, seed), flushes)
	}
	bits := c.to.Round(x, ieee.Nearest)
	if c.To == isa.ElementF32 {
		return flush(bits, m.floorOut)
	}
	return flush16(bits, flushes)
}
