// Package ieee rounds floating-point results in any of the four IEEE 754
// directions, and to formats that Go lacks. Go itself rounds only to nearest.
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
