// Package words spells numbers, counts and lists for messages and reports.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// A Number is something that can be counted.
type Number interface{ ~int | ~int64 | ~float64 }

// Form chooses the wording that agrees with n.
func Form[N Number](n N, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// plural gives the plural of a regular noun: "waves", "accesses" or "entries".
func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "ss"):
		return noun + "es"
	case len(noun) > 1 && noun[len(noun)-1] == 'y' && !strings.ContainsAny(noun[len(noun)-2:], "aeiou"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// Count gives n, unrounded, with a regular noun: "1 wave", "2.5 waves" or "4096 entries".
func Count[N Number](n N, noun string) string {
	return fmt.Sprintf("%v %s", n, Form(n, noun, plural(noun)))
}

// CountFigure is Count with n spelt by Figure: "4,096 bytes". The noun agrees with
// the rounded number.
func CountFigure(n float64, noun string) string {
	if figure := Figure(n); figure != "1" {
		return figure + " " + plural(noun)
	}
	return "1 " + noun
}

// CountPrecise gives n, spelt by Precise, with the wording that agrees with it:
// "1 loop has" or "3 loops have".
func CountPrecise(n float64, one, many string) string {
	return Precise(n) + " " + Form(n, one, many)
}

// A puts its article before a phrase that starts with a number under 100: "a 2-way" or "an 8-way".
func A(phrase string) string {
	if strings.HasPrefix(phrase, "8") || strings.HasPrefix(phrase, "11") || strings.HasPrefix(phrase, "18") {
		return "an " + phrase
	}
	return "a " + phrase
}

// And joins items as "a, b and c". No items give "".
func And(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// AndMore joins the first shown items, and counts any others: "a, b and 3 more".
func AndMore(items []string, shown int) string {
	if len(items) > shown {
		items = append(items[:shown:shown], strconv.Itoa(len(items)-shown)+" more")
	}
	return And(items)
}

// mostListed is how many parts a List has at most, "9 more" included.
const mostListed = 8

// List joins names for a message, however many: "none", "a, b and c", or the first
// seven "and 9 more".
func List(names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > mostListed:
		return AndMore(names, mostListed-1)
	}
	return And(names)
}

// Lines gives "line 4" or "lines 4, 9 and 12", shortened as by List.
func Lines(lines []int) string {
	names := make([]string, len(lines))
	for i, line := range lines[:min(len(lines), mostListed)] {
		names[i] = strconv.Itoa(line)
	}
	return Form(len(lines), "line ", "lines ") + List(names)
}

// Resource spells the name that JSON gives to a limiter of occupancy as people
// write it: "VGPRs" for "vgprs".
func Resource[S ~string](name S) string {
	switch name {
	case "vgprs":
		return "VGPRs"
	case "agprs":
		return "AGPRs"
	case "sgprs":
		return "SGPRs"
	case "lds":
		return "LDS"
	}
	return string(name)
}
