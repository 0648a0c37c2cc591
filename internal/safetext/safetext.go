// Package safetext keeps users' text from steering a terminal.
package safetext

import (
	"strings"
	"unicode"
)

// Line makes a name or other one-line text safe: it replaces control
// characters, line ends and changes of direction. It keeps the count of
// characters, so columns and carets stay in place.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\u2028', r == '\u2029':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Block makes a message of several lines safe. It keeps line ends and tabs.
func Block(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}
