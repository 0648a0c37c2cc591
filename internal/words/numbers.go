package words

import (
	"math"
	"strconv"
	"strings"
)

// Exact spells x with every digit that it has, and no exponent: 0.30000000000000004.
func Exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// Round takes the noise of floating point out of a figure of the analysis. It keeps
// two decimals from 10 up, four from 0.001 up, and ten below that.
func Round(x float64) float64 {
	switch size := math.Abs(x); {
	case size == 0 || size >= 1e13:
		return x
	case size >= 10:
		return math.Round(x*100) / 100
	case size >= 1e-3:
		return math.Round(x*1e4) / 1e4
	case size >= 1e-9:
		return math.Round(x*1e10) / 1e10
	}
	return 0
}

// Precise spells x with the digits that Round keeps: 0.3333, 76296.25 or 1.235e+19.
func Precise(x float64) string {
	if x >= 1e15 {
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return Exact(Round(x))
}

// Figure spells x for a table, in at most 11 characters: 0.25, 330.8, 76,296 or 1.235e19.
func Figure(x float64) string {
	size, decimals := math.Abs(x), 0
	switch {
	case size == 0:
		return "0"
	case !(size >= 0.005 && size < 999_999_999.5):
		return string(AppendExponent(nil, x, 3))
	case size < 10:
		decimals = 2
	case size < 999.95:
		decimals = 1
	}
	digits := strconv.FormatFloat(x, 'f', decimals, 64)
	if decimals > 0 {
		return trimDecimals(digits)
	}
	return groupThousands(digits)
}

// Rough spells x for a sentence, with three digits or else as a whole number: 2.53,
// 331, 76,296 or 1.23e+19.
func Rough(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e15:
		return strconv.FormatFloat(x, 'g', 3, 64)
	case size < 10:
		return Exact(math.Round(x*100) / 100)
	case size < 100:
		return Exact(math.Round(x*10) / 10)
	}
	return groupThousands(strconv.FormatFloat(x, 'f', 0, 64))
}

// AppendExponent appends x in the form 1.2e9, with at most so many decimals.
func AppendExponent(b []byte, x float64, decimals int) []byte {
	mantissa, exponent, ok := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	if b = append(b, trimDecimals(mantissa)...); !ok {
		return b
	}
	power, _ := strconv.Atoi(exponent)
	return strconv.AppendInt(append(b, 'e'), int64(power), 10)
}

// trimDecimals drops the zeros that end a fraction, and a point that is left bare.
func trimDecimals(digits string) string {
	if !strings.Contains(digits, ".") {
		return digits
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

func groupThousands(digits string) string {
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Bytes spells a size in decimal units: 512 B or 33.6 MB.
func Bytes(bytes float64) string {
	for _, unit := range [...]string{"B", "kB", "MB"} {
		if bytes < 1000 {
			return Figure(bytes) + " " + unit
		}
		bytes /= 1000
	}
	return Figure(bytes) + " GB"
}

// Speed words a change in time, as "2.5 times as fast".
func Speed(before, after float64) string {
	switch factor := before / after; {
	case factor >= 1.02:
		return Rough(factor) + " times as fast"
	case factor <= 0.98:
		return Rough(1/factor) + " times as slow"
	}
	return "about as fast"
}
