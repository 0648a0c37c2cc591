package compare

import (
	"math"
	"strconv"

	"github.com/gcnca/gcnca/internal/words"
)

// ratio divides, and gives 0 where that has no finite answer.
func ratio(a, b float64) float64 {
	if q := a / b; !math.IsNaN(q) && !math.IsInf(q, 0) {
		return q
	}
	return 0
}

// round keeps six digits, so that reports do not show the noise of floating point.
func round(x float64) float64 {
	if math.Abs(x) < 1e-9 {
		return 0
	}
	if math.Abs(x) >= 1e4 {
		return math.Round(x*100) / 100
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 6, 64), 64)
	return x
}

// arrow writes a change as "64 -> 66".
func arrow(before, after float64) string { return words.Rough(before) + " -> " + words.Rough(after) }

// firstFew joins the first three parts of a message, and counts the rest.
func firstFew(parts []string) string { return words.AndMore(parts, 3) }
