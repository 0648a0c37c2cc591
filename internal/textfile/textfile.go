// Package textfile reads a file within a limit, and turns its bytes, as editors
// and shells save them, into plain UTF-8 text.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Clean returns data as UTF-8 with "\n" line ends. It follows a byte-order mark
// (UTF-8 or UTF-16), reads bytes that are not UTF-8 as Windows-1252, makes
// no-break spaces plain and drops invisible ones. Every line keeps its number.
// Text that needs none of this is returned as it is, with no copy.
func Clean(data []byte) []byte {
	if isUTF16(data) {
		// The decoder replaces what it cannot read, so it has no error to give.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if isPlain(data) {
		return data
	}
	text := make([]byte, 0, len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		switch r {
		case '\r':
			// A file converted twice ends its lines with CR CR LF.
			switch {
			case bytes.HasPrefix(data, []byte("\r\r\n")):
				size = 3
			case bytes.HasPrefix(data, []byte("\r\n")):
				size = 2
			}
			text = append(text, '\n')
		case '\u00a0', '\u2007', '\u202f':
			text = append(text, ' ')
		case '\ufeff', '\u200b', '\u2060', endOfFileMark:
		default:
			text = utf8.AppendRune(text, r)
		}
		data = data[size:]
	}
	return text
}

// endOfFileMark is the Ctrl-Z that DOS's copy command appends.
const endOfFileMark = 0x1a

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

func isPlain(data []byte) bool {
	if !utf8.Valid(data) {
		return false
	}
	for _, unwanted := range [...]string{"\r", "\x1a", "\u00a0", "\u2007", "\u202f", "\ufeff", "\u200b", "\u2060"} {
		if bytes.Contains(data, []byte(unwanted)) {
			return false
		}
	}
	return true
}
