package reports

// Numbers and names as a report for people spells them. Each has a bounded width.

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// nameWidth is the most that a name takes within a sentence.
const nameWidth = 40

// whole spells a count as words.Figure does.
func whole(n int) string { return words.Figure(float64(n)) }

// unlessZero leaves a cell empty for zero, so that the eye finds the rest.
func unlessZero(x float64) string {
	if x == 0 {
		return ""
	}
	return words.Figure(x)
}

func percent(part, all float64) string {
	switch share := 100 * part / all; {
	case !(all > 0):
		return ""
	case share > 0 && share < 0.5:
		return "<1%"
	default:
		return words.Figure(math.Round(share)) + "%"
	}
}

// microseconds spells a time in a unit that needs no exponent.
func microseconds(us float64) string {
	switch {
	case us > 0 && us < 0.1:
		return words.CountFigure(us*1e3, "nanosecond")
	case us >= 1e6:
		return words.CountFigure(us/1e6, "second")
	}
	return words.CountFigure(us, "microsecond")
}

// sourceList names a few source lines, each file once, and counts the rest: "blur.cl:4, 9 and 3 more".
func sourceList(sources []kernel.Position) string {
	const most = 3
	var names []string
	file := ""
	for _, source := range slices.Compact(slices.SortedFunc(slices.Values(sources), kernel.Position.Compare)) {
		if source.IsZero() {
			continue
		}
		if names = append(names, strconv.Itoa(source.Line)); source.File != file {
			names[len(names)-1], file = sourceName(source), source.File
		}
	}
	return words.AndMore(names, most)
}

func sourceName(source kernel.Position) string { return elide(source.Short(), nameWidth) }

// bar draws part of all, in at most width characters.
func bar(part, all float64, width int) string {
	if !(all > 0 && part > 0) {
		return ""
	}
	return strings.Repeat("#", int(math.Round(min(part/all, 1)*float64(width))))
}

func lineRange(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

func joinInts(numbers []int, separator string) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, separator)
}

// someLines lists a few lines, and counts the rest.
func someLines(lines []int) string {
	const most = 4
	if len(lines) > most {
		return joinInts(lines[:most-1], ", ") + " and " + strconv.Itoa(len(lines)-most+1) + " more"
	}
	return joinInts(lines, ", ")
}

// boundTitles say in words what the name of a port or another bound stands for.
var boundTitles = map[string]string{
	"valu":    "vector ALU",
	"matrix":  "matrix unit",
	"salu":    "scalar ALU",
	"smem":    "scalar memory",
	"vmem":    "vector memory",
	"lds":     "local data share",
	"export":  "export path",
	"branch":  "branch unit",
	"l2":      "L2 bandwidth",
	"dram":    "DRAM bandwidth",
	"latency": "a lone wave's time, shared among the waves",
}

// boundTitle gives a bound with no title by its name.
func boundTitle(name string) string { return cmp.Or(boundTitles[name], name) }

// reasonTitle says in words what a wave is doing.
func reasonTitle(name string) string {
	switch name {
	case "issue":
		return "issuing its instructions"
	case "vmcnt":
		return "waiting for vector memory"
	case "lgkmcnt":
		return "waiting for LDS or scalar loads"
	case "expcnt":
		return "waiting for stores and exports to read their data"
	case "counter-full":
		return "held by a full wait counter"
	case "barrier":
		return "at barriers"
	case "slower-waves":
		return "waiting for the slower waves of its group"
	case "branch":
		return "delayed by branches"
	case "fetch":
		return "waiting for instruction fetch"
	case "valu-to-salu":
		return "waiting for a vector result to reach the scalar unit"
	case "matrix":
		return "waiting for the matrix unit"
	case "not-selected":
		return "waiting for its turn"
	case "drain":
		return "at its end, waiting for operations in flight"
	case "call", "callee":
		return "in the functions that it calls"
	}
	return "waiting for the " + boundTitle(name) + " port"
}

// briefReason is reasonTitle for the end of a row.
func briefReason(name string) string {
	switch name {
	case "branch":
		return "branch delay"
	case "barrier", "slower-waves":
		return "other waves"
	case "vmcnt", "lgkmcnt", "expcnt":
		return "memory"
	case "fetch":
		return "code fetch"
	case "valu-to-salu":
		return "vector result"
	case "drain":
		return "operations in flight"
	case "counter-full":
		return "too many in flight"
	case "call", "callee":
		return "the callee"
	}
	if _, isPort := boundTitles[name]; isPort {
		return name + " busy"
	}
	return name
}

// passNoun names one pass through a region.
func passNoun(r *analysis.Region) string {
	switch r.Kind {
	case analysis.LoopRegion:
		return "trip"
	case analysis.MarkedRegion:
		return "pass"
	}
	return "wave"
}

func tripCount(loop *analysis.Loop) string {
	if loop.AtMost {
		return "at most " + words.CountFigure(loop.Trips, "trip")
	}
	return words.CountFigure(loop.Trips, "trip")
}

func regionKind(r *analysis.Region) string {
	switch {
	case r.Loop != nil && r.Waterfall:
		return "waterfall"
	case r.Kind == analysis.MarkedRegion:
		return "mark"
	}
	return string(r.Kind)
}
