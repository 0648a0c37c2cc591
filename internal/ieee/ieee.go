// Package ieee rounds floating-point results in any of the four IEEE 754
// directions. Go itself rounds only to nearest.
package ieee

import (
	"math"
	"math/big"
)

// A Rounding is a direction, numbered as in a wave's MODE register.
type Rounding uint8

// The directions.
const (
	Nearest Rounding = iota
	Up
	Down
	ToZero
)

// away reports whether a directed rounding moves a value of this sign away from zero.
func (r Rounding) away(negative bool) bool {
	return r == Up && !negative || r == Down && negative
}

// A Format is a binary format narrower than float64, by the widths of its fields.
type Format struct{ Exponent, Fraction int }

// The usual formats.
var (
	Single = Format{8, 23}
	Half   = Format{5, 10}
)

func (f Format) bias() int { return 1<<(f.Exponent-1) - 1 }

// Round returns the bits of x in the format, with the sign above the exponent.
func (f Format) Round(x float64, r Rounding) uint32 {
	negative := math.Signbit(x)
	sign := uint32(math.Float64bits(x)>>63) << (f.Exponent + f.Fraction)
	infinity := uint32(1<<f.Exponent-1) << f.Fraction
	switch {
	case x == 0:
		return sign
	case math.IsInf(x, 0):
		return sign | infinity
	case math.IsNaN(x):
		payload := uint32(math.Float64bits(x) << 12 >> (64 - f.Fraction))
		return sign | infinity | 1<<(f.Fraction-1) | payload
	}
	_, exponent := math.Frexp(x)
	exponent = max(exponent-1, 1-f.bias())
	units := math.Ldexp(math.Abs(x), f.Fraction-exponent)
	switch {
	case r == Nearest:
		units = math.RoundToEven(units)
	case r.away(negative):
		units = math.Ceil(units)
	}
	// The hidden bit, and a carry out of the fraction, add to the exponent field.
	bits := uint64(exponent+f.bias()-1)<<f.Fraction + uint64(units)
	switch {
	case bits < uint64(infinity):
		return sign | uint32(bits)
	case r == Nearest || r.away(negative):
		return sign | infinity
	}
	return sign | (infinity - 1)
}

// Value returns the number that the bits stand for.
func (f Format) Value(bits uint32) float64 {
	fraction := uint64(bits & (1<<f.Fraction - 1))
	exponent := int(bits >> f.Fraction & (1<<f.Exponent - 1))
	var x float64
	switch exponent {
	case 0:
		x = math.Ldexp(float64(fraction), 1-f.bias()-f.Fraction)
	case 1<<f.Exponent - 1:
		x = math.Float64frombits(0x7ff<<52 | fraction<<(52-f.Fraction))
	default:
		x = math.Ldexp(float64(fraction|1<<f.Fraction), exponent-f.bias()-f.Fraction)
	}
	if bits>>(f.Exponent+f.Fraction)&1 != 0 {
		return math.Copysign(x, -1)
	}
	return x
}

// SumToOdd returns a+b with its last bit set if the sum is inexact. Rounding
// that to a narrower format gives what rounding the exact sum would. The
// direction only decides the sign of a zero.
func SumToOdd(a, b float64, r Rounding) float64 {
	sum := a + b
	if sum == 0 && r == Down {
		return -(-a - b)
	}
	part := sum - a
	lost := (a - (sum - part)) + (b - part)
	bits := math.Float64bits(sum)
	switch {
	case lost == 0 || math.IsNaN(lost) || bits&1 != 0:
		return sum
	case (lost > 0) == (sum > 0):
		return math.Float64frombits(bits + 1)
	}
	return math.Float64frombits(bits - 1)
}

// ScaledFMA returns (a*b + c) * 2^scale, rounded once.
func ScaledFMA(a, b, c float64, scale int, r Rounding) float64 {
	if r == Nearest && scale == 0 || !finite(a) || !finite(b) || !finite(c) {
		return math.FMA(a, b, c)
	}
	const exact = 4400 // bits: from the largest product down to the smallest
	x := new(big.Float).SetPrec(exact).Mul(big.NewFloat(a), big.NewFloat(b))
	x.Add(x, big.NewFloat(c))
	if x.Sign() == 0 && r == Down {
		return -math.FMA(-a, b, -c)
	}
	nearest, accuracy := x.SetMantExp(x, scale).Float64()
	if r == ToZero && x.Signbit() {
		r = Up
	} else if r == ToZero {
		r = Down
	}
	switch {
	case r == Up && accuracy == big.Below:
		return math.Nextafter(nearest, math.Inf(1))
	case r == Down && accuracy == big.Above:
		return math.Nextafter(nearest, math.Inf(-1))
	}
	return nearest
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
