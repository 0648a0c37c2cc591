package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// mostListed is how many names or lines a message spells out.
const mostListed = 8

// listed joins names for a message: "a, b and c", or "a, b, ... and 9 more".
func listed(names []string) string {
	switch n := len(names); {
	case n == 0:
		return "none"
	case n == 1:
		return names[0]
	case n > mostListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed-1], ", "), n-mostListed+1)
	default:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
}

// onLines gives "line 4" or "lines 4, 9 and 12".
func onLines(lines []int) string {
	names := make([]string, len(lines))
	for i, line := range lines[:min(len(lines), mostListed)] {
		names[i] = strconv.Itoa(line)
	}
	if len(lines) == 1 {
		return "line " + names[0]
	}
	return "lines " + listed(names)
}

// counted gives a number with the form of a noun that fits it.
func counted(n float64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

// round keeps two decimals, or four digits of a small number, so that reports
// do not show the noise of floating point.
func round(x float64) float64 {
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

func number(x float64) string {
	if x >= 1e15 {
		return strconv.FormatFloat(x, 'g', 4, 64)
	}
	return strconv.FormatFloat(round(x), 'f', -1, 64)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	return slices.Sorted(maps.Keys(m))
}
