package ieee

import "math"

// Specials says which codes of a format are not numbers.
type Specials uint8

// The conventions.
const (
	Standard  Specials = iota // the top exponent holds infinities and NaNs
	TopNaN                    // the greatest magnitude is NaN, and there is no infinity
	ZeroNaN                   // -0 is the only NaN, there is no infinity, and the bias is one greater
	AllFinite                 // every code is a number
)

// A Format is a binary format narrower than float64, by the widths of its fields.
type Format struct {
	Exponent, Fraction int
	Specials           Specials
}

// The usual formats. The small ones are those of the Open Compute Project, but
// for the two FNUZ ones, which are gfx942's.
var (
	Single   = Format{8, 23, Standard}
	Half     = Format{5, 10, Standard}
	BFloat   = Format{8, 7, Standard}
	E4M3     = Format{4, 3, TopNaN}
	E5M2     = Format{5, 2, Standard}
	E4M3FNUZ = Format{4, 3, ZeroNaN}
	E5M2FNUZ = Format{5, 2, ZeroNaN}
	E2M3     = Format{2, 3, AllFinite}
	E3M2     = Format{3, 2, AllFinite}
	E2M1     = Format{2, 1, AllFinite}
)

// Bits returns the width of the format, sign included.
func (f Format) Bits() int { return 1 + f.Exponent + f.Fraction }

func (f Format) signBit() uint32 { return 1 << (f.Exponent + f.Fraction) }

func (f Format) bias() int {
	if f.Specials == ZeroNaN {
		return 1 << (f.Exponent - 1)
	}
	return 1<<(f.Exponent-1) - 1
}

// largest returns the bits of the greatest finite number.
func (f Format) largest() uint32 {
	switch f.Specials {
	case Standard:
		return f.signBit() - 1<<f.Fraction - 1
	case TopNaN:
		return f.signBit() - 2
	}
	return f.signBit() - 1
}

// Largest returns the greatest finite number.
func (f Format) Largest() float64 { return f.Value(f.largest()) }

// beyond returns what an overflow gives: infinity, else NaN, else the greatest number.
func (f Format) beyond(sign uint32) uint32 {
	switch f.Specials {
	case ZeroNaN:
		return f.signBit()
	case AllFinite:
		return sign | f.largest()
	}
	return sign | (f.largest() + 1)
}

// Round returns the bits of x in the format, with the sign above the exponent.
func (f Format) Round(x float64, r Rounding) uint32 {
	switch {
	case r == Nearest:
		return f.encode(x, math.RoundToEven, false)
	case r.away(math.Signbit(x)):
		return f.encode(x, math.Ceil, false)
	}
	return f.encode(x, math.Floor, true)
}

// Dither rounds stochastically: it adds random/2^32 of the last place to the
// magnitude, and truncates.
func (f Format) Dither(x float64, random uint32) uint32 {
	return f.encode(x, func(units float64) float64 {
		whole, rest := math.Modf(units)
		if rest >= 1-float64(random)*0x1p-32 {
			whole++
		}
		return whole
	}, false)
}

// encode has whole round a magnitude, which is counted in last places.
func (f Format) encode(x float64, whole func(units float64) float64, staysFinite bool) uint32 {
	sign := uint32(math.Float64bits(x)>>63) * f.signBit()
	switch {
	case math.IsNaN(x) && f.Specials == Standard:
		payload := uint32(math.Float64bits(x) << 12 >> (64 - f.Fraction))
		return f.beyond(sign) | 1<<(f.Fraction-1) | payload
	case !finite(x):
		return f.beyond(sign)
	}
	exponent := max(int(math.Float64bits(x)>>52&0x7ff)-1023, 1-f.bias())
	// The hidden bit, and a carry out of the fraction, add to the exponent field.
	bits := uint64(exponent+f.bias()-1)<<f.Fraction + uint64(whole(math.Abs(x)*powerOfTwo(f.Fraction-exponent)))
	switch {
	case bits == 0 && f.Specials == ZeroNaN:
		return 0
	case bits <= uint64(f.largest()):
		return sign | uint32(bits)
	case staysFinite:
		return sign | f.largest()
	}
	return f.beyond(sign)
}

// powerOfTwo takes the exponent of a normal float64.
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// Value returns the number that the low bits stand for.
func (f Format) Value(bits uint32) float64 {
	magnitude, negative := bits&(f.signBit()-1), bits&f.signBit() != 0
	fraction, exponent := uint64(bits&(1<<f.Fraction-1)), int(magnitude>>f.Fraction)
	var x float64
	switch {
	case magnitude == 0 && negative && f.Specials == ZeroNaN:
		return math.NaN()
	case magnitude > f.largest():
		x = math.Float64frombits(0x7ff<<52 | fraction<<(52-f.Fraction))
	case exponent == 0:
		x = float64(fraction) * powerOfTwo(1-f.bias()-f.Fraction)
	default:
		x = float64(fraction|1<<f.Fraction) * powerOfTwo(exponent-f.bias()-f.Fraction)
	}
	if negative {
		return math.Copysign(x, -1)
	}
	return x
}

// Scale returns the power of two that an E8M0 byte stands for. Its top code is NaN.
func Scale(code uint8) float64 {
	if code == math.MaxUint8 {
		return math.NaN()
	}
	return powerOfTwo(int(code) - Single.bias())
}
