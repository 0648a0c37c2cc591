package reports

import (
	"strings"
	"unicode/utf8"

	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Fitting text, which may be a user's, into the columns of a terminal.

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

// fittingBytes returns the length in bytes of the longest start of s that fits a width.
func fittingBytes(s string, width int) int {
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
	head := fittingBytes(s, (width-len(gap))/2)
	tail := s[head:]
	for displayWidth(tail[:fittingBytes(tail, excess+len(gap))]) < excess+len(gap) && excess < len(s) {
		excess++ // the cut fell within a wide character
	}
	return s[:head] + gap + tail[fittingBytes(tail, excess+len(gap)):]
}

// clip makes s printable and takes off its end if it is too wide.
func clip(s string, width int) string {
	const gap = "..."
	if s = printable(s); displayWidth(s) <= width {
		return s
	}
	return s[:fittingBytes(s, width-len(gap))] + gap
}

// cutLine splits off as much of printable text as fits a width of at least 2, at a
// space if there is one, or else after a folder.
func cutLine(s string, width int) (line, rest string) {
	end := fittingBytes(s, width)
	if end == len(s) {
		return s, ""
	}
	if space := strings.LastIndexByte(s[:end+1], ' '); space > 0 {
		end = space
		if before := strings.LastIndexByte(s[:end], ' '); before > 0 && strings.HasPrefix(s[before:end], " (--") && !strings.Contains(s[before:end], ")") {
			end = before // a flag stays with its value
		}
		end = beforeArrow(s, end)
	} else if slash := strings.LastIndexByte(s[:end], '/'); slash > 0 {
		end = slash + 1
	}
	return strings.TrimRight(s[:end], " "), strings.TrimLeft(s[end:], " ")
}

// beforeArrow moves a break at a space out of "3 -> 4", if the line has another space.
func beforeArrow(s string, space int) int {
	head := strings.TrimSuffix(s[:space], " ->")
	if before := strings.LastIndexByte(head, ' '); before > 0 && (len(head) < space || strings.HasPrefix(s[space:], " -> ")) {
		return before
	}
	return space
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
