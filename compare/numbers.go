package compare

import (
	"math"
	"strconv"
	"strings"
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

// number writes a figure for a sentence, as "1,840" or "2.5".
func number(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e15:
		return strconv.FormatFloat(x, 'g', 3, 64)
	case size < 10:
		return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64)
	case size < 100:
		return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64)
	}
	text := strconv.FormatFloat(x, 'f', 0, 64)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func counted(n float64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

// listed joins the first few items, as "a, b and 3 more".
func listed(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], strconv.Itoa(len(items)-most)+" more")
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// arrow writes a change as "64 -> 66".
func arrow(before, after float64) string { return number(before) + " -> " + number(after) }
