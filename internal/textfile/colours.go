package textfile

import "strings"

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
