package emu

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
)

// Bits of the MODE register, above the rounding and denormal fields.
const (
	modeDX10Clamp    = 1 << 8
	modeIEEE         = 1 << 9
	modeHalfOverflow = 1 << 23 // an f16 result that overflows becomes the largest finite one
	modeIndexing     = 1 << 27
	modeVSkip        = 1 << 28
)

// Fields and special values of the float formats.
const (
	signBit16        = 1 << 15
	infinity16       = 0x1f << 10
	quietBit16       = 1 << 9
	smallestNormal16 = 1 << 10
	defaultNaN16     = signBit16 | infinity16 | quietBit16

	signBit        = 1 << 31
	infinity       = 0xff << 23
	quietBit       = 1 << 22
	smallestNormal = 1 << 23
	defaultNaN     = signBit | infinity | quietBit

	signBit64        = 1 << 63
	infinity64       = 0x7ff << 52
	quietBit64       = 1 << 51
	smallestNormal64 = 1 << 52
	defaultNaN64     = signBit64 | infinity64 | quietBit64
)

// A mode is the MODE register, taken apart.
type mode struct {
	bits             uint32
	round32, round64 ieee.Rounding
	// Inputs and results of a magnitude below these become zero.
	floorIn, floorOut     uint32
	floorIn64, floorOut64 uint64
	diverts               bool // vector instructions are skipped or indexed
}

func modeOf(bits uint32) mode {
	return mode{
		bits:       bits,
		round32:    ieee.Rounding(bits & 3),
		round64:    ieee.Rounding(bits >> 2 & 3),
		floorIn:    (^bits >> 4 & 1) * smallestNormal,
		floorOut:   (^bits >> 5 & 1) * smallestNormal,
		floorIn64:  uint64(^bits>>6&1) * smallestNormal64,
		floorOut64: uint64(^bits>>7&1) * smallestNormal64,
		diverts:    bits&(modeVSkip|modeIndexing) != 0,
	}
}

func (m *mode) has(flag uint32) bool { return m.bits&flag != 0 }

func flush(x, floor uint32) uint32 {
	if x&^signBit < floor {
		x &= signBit
	}
	return x
}

func flush64(x, floor uint64) uint64 {
	if x&^signBit64 < floor {
		x &= signBit64
	}
	return x
}

func single(x uint32) float32 { return math.Float32frombits(x) }
func double(x uint64) float64 { return math.Float64frombits(x) }

func isNaN16(x uint32) bool { return x&(signBit16-1) > infinity16 }
func isNaN(x uint32) bool   { return x&^signBit > infinity }
func isNaN64(x uint64) bool { return x&^signBit64 > infinity64 }

// in returns a single-precision input as the mode sees it.
func (m *mode) in(x uint32) float64 { return float64(single(flush(x, m.floorIn))) }

func (m *mode) in64(x uint64) float64 { return double(flush64(x, m.floorIn64)) }

// round narrows a result to single precision, and keeps denormals.
func (m *mode) round(x float64) uint32 {
	if m.round32 == ieee.Nearest {
		return math.Float32bits(float32(x))
	}
	return ieee.Single.Round(x, m.round32)
}

func (m *mode) out(x float64) uint32 { return flush(m.round(x), m.floorOut) }

func (m *mode) out64(x float64) uint64 { return flush64(math.Float64bits(x), m.floorOut64) }

// nanFrom returns the NaN that an operation gives: its first NaN input made
// quiet, else the default. Hosts differ in this, so it is never left to them.
func nanFrom(a, b, c uint32) uint32 {
	for _, x := range [...]uint32{a, b, c} {
		if isNaN(x) {
			return x | quietBit
		}
	}
	return defaultNaN
}

func nanFrom64(a, b, c uint64) uint64 {
	for _, x := range [...]uint64{a, b, c} {
		if isNaN64(x) {
			return x | quietBit64
		}
	}
	return defaultNaN64
}

// modify applies omod and then clamp to a float result. Hardware ignores omod
// in IEEE mode, and where results keep their denormals.
func (m *mode) modify(x float64, omod uint8, clamp, flushes bool) float64 {
	if flushes && !m.has(modeIEEE) {
		x *= [...]float64{1, 2, 4, 0.5}[omod&3]
	}
	switch {
	case !clamp:
		return x
	case math.IsNaN(x) && m.has(modeDX10Clamp):
		return 0
	}
	return min(max(x, 0), 1)
}
