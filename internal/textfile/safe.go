package textfile

import (
	"strings"
	"unicode"
)

// Printable returns s with each character that could steer a terminal (control
// characters, line ends and changes of direction) replaced by one that cannot.
// The count of characters stays the same.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\u2028', r == '\u2029':
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
