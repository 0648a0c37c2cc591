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

// StripColours removes a terminal's escape sequences: ESC [ parameters letter.
func StripColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		if text = after; strings.HasPrefix(after, "[") || strings.HasPrefix(after, "(") {
			if text = strings.TrimLeft(after[1:], "0123456789:;<=>?"); text != "" && (text[0]|0x20)-'a' < 26 {
				text = text[1:]
			}
		}
	}
}
