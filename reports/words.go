package reports

// Numbers and names as a report for people spells them. Each has a bounded width.

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/jedib0t/go-pretty/v6/text"
)

// nameWidth is the most that a name takes within a sentence.
const nameWidth = 40

// figure spells a number in at most 11 characters: 0.25, 330.8, 76,296 or 1.235e19.
func figure(x float64) string {
	size, decimals := math.Abs(x), 0
	switch {
	case size == 0:
		return "0"
	case !(size >= 0.005 && size < 999_999_999.5):
		return string(appendExponent(nil, x, 3))
	case size < 10:
		decimals = 2
	case size < 999.95:
		decimals = 1
	}
	digits := strconv.FormatFloat(x, 'f', decimals, 64)
	if decimals > 0 {
		return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// appendExponent appends the form 1.2e9.
func appendExponent(b []byte, x float64, decimals int) []byte {
	mantissa, exponent, ok := strings.Cut(strconv.FormatFloat(x, 'e', decimals, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if b = append(b, mantissa...); !ok {
		return b
	}
	power, _ := strconv.Atoi(exponent)
	return strconv.AppendInt(append(b, 'e'), int64(power), 10)
}

func whole(n int) string { return figure(float64(n)) }

// unlessZero leaves a cell empty for zero, so that the eye finds the rest.
func unlessZero(x float64) string {
	if x == 0 {
		return ""
	}
	return figure(x)
}

// estimate marks a throughput that comes from the bounds and not from a schedule.
func estimate(cycles float64, method analysis.Method) string {
	if method == analysis.Bounded {
		return "~" + figure(cycles)
	}
	return figure(cycles)
}

const estimateNote = "~ marks a figure from the bounds and not from a schedule; --full schedules it."

func percent(part, all float64) string {
	switch share := 100 * part / all; {
	case !(all > 0):
		return ""
	case share > 0 && share < 0.5:
		return "<1%"
	default:
		return figure(math.Round(share)) + "%"
	}
}

// plural gives a number and a noun whose plural ends in s.
func plural(n float64, noun string) string {
	if number := figure(n); number != "1" {
		return number + " " + noun + "s"
	}
	return "1 " + noun
}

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
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, separator)
}

// someLines lists a few lines, and counts the rest.
func someLines(lines []int) string {
	const most = 4
	if len(lines) > most {
		return joinInts(lines[:most-1], ", ") + " and " + strconv.Itoa(len(lines)-most+1) + " more"
	}
	return joinInts(lines, ", ")
}

// isPlain reports whether s is printable ASCII, whose width is its length.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// printable keeps a user's text from steering the terminal.
func printable(s string) string {
	if isPlain(s) {
		return s
	}
	return safetext.Line(s)
}

func displayWidth(s string) int {
	if isPlain(s) {
		return len(s)
	}
	width := 0
	for _, r := range s {
		width += text.RuneWidth(r)
	}
	return width
}

// fitting returns the length in bytes of the longest start of s that fits a width.
func fitting(s string, width int) int {
	for at, r := range s {
		if r < utf8.RuneSelf {
			width--
		} else {
			width -= text.RuneWidth(r)
		}
		if width < 0 {
			return at
		}
	}
	return len(s)
}

// elide makes s printable and takes out its middle if it is too wide, since long
// names and paths differ at either end.
func elide(s string, width int) string {
	const gap = "..."
	s = printable(s)
	excess := displayWidth(s) - width
	if excess <= 0 {
		return s
	}
	head := fitting(s, (width-len(gap))/2)
	tail := s[head:]
	for displayWidth(tail[:fitting(tail, excess+len(gap))]) < excess+len(gap) && excess < len(s) {
		excess++ // the cut fell within a wide character
	}
	return s[:head] + gap + tail[fitting(tail, excess+len(gap)):]
}

// cutLine splits off as much of printable text as fits a width of at least 2, at a
// space if there is one, or else after a folder.
func cutLine(s string, width int) (line, rest string) {
	end := fitting(s, width)
	if end == len(s) {
		return s, ""
	}
	if space := strings.LastIndexByte(s[:end+1], ' '); space > 0 {
		end = space
		if before := strings.LastIndexByte(s[:end], ' '); before > 0 && strings.HasPrefix(s[before:end], " (--") && !strings.Contains(s[before:end], ")") {
			end = before // a flag stays with its value
		}
	} else if slash := strings.LastIndexByte(s[:end], '/'); slash > 0 {
		end = slash + 1
	}
	return strings.TrimRight(s[:end], " "), strings.TrimLeft(s[end:], " ")
}

// wrap makes s printable and breaks it into lines.
func wrap(s string, width int) (lines []string) {
	for rest := printable(s); rest != ""; {
		var line string
		line, rest = cutLine(rest, width)
		lines = append(lines, line)
	}
	return lines
}

// portTitle says in words what a bound's name stands for.
func portTitle(name string) string {
	switch name {
	case "valu":
		return "vector ALU"
	case "salu":
		return "scalar ALU"
	case "smem":
		return "scalar memory"
	case "vmem":
		return "vector memory"
	case "lds":
		return "local data share"
	case "export":
		return "export path"
	case "branch":
		return "branch unit"
	case "l2":
		return "L2 bandwidth"
	case "dram":
		return "DRAM bandwidth"
	case "latency":
		return "a lone wave's time, shared among the waves"
	}
	return name
}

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
	case "branch":
		return "delayed by branches"
	case "fetch":
		return "waiting for instruction fetch"
	case "valu-to-salu":
		return "waiting for a vector result to reach the scalar unit"
	case "not-selected":
		return "waiting for its turn"
	case "drain":
		return "at its end, waiting for operations in flight"
	case "call", "callee":
		return "in the functions that it calls"
	}
	return "waiting for the " + portTitle(name) + " port"
}

func limiterTitle(limiter occupancy.Limiter) string {
	switch limiter {
	case occupancy.VGPRs:
		return "VGPRs"
	case occupancy.SGPRs:
		return "SGPRs"
	case occupancy.LDS:
		return "LDS"
	}
	return string(limiter)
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
		return "at most " + plural(loop.Trips, "trip")
	}
	return plural(loop.Trips, "trip")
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
