package listing

import (
	"iter"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

// A line is the parts of one line of text, each trimmed.
type line struct {
	lead      string // inside a /* comment */ that comes first, where CLRX puts the hex
	statement string // labels, and an instruction or a directive
	comment   string // with the characters that open it
}

// skipBlankLines returns text from its first line that is not blank.
func skipBlankLines(text string) string {
	start := 0
	for i := 0; i < len(text) && (text[i] == '\n' || isSpace(text[i])); i++ {
		if text[i] == '\n' {
			start = i + 1
		}
	}
	return text[start:]
}

// filledLines yields the lines of text, but for blank ones.
func filledLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, line := text, ""; rest != ""; {
			if line, rest, _ = strings.Cut(skipBlankLines(rest), "\n"); !yield(line) {
				return
			}
		}
	}
}

// splitLine parts a line from its comments. A /* that nothing in the rest of the
// file closes, or that follows a word as in "dir/*.s", opens no comment of
// several lines. With clrx set, a semicolon before an instruction opens none.
func splitLine(s string, closedLater bool, inComment *bool, clrx bool) (l line) {
	if *inComment {
		inside, after, closed := strings.Cut(s, "*/")
		if l.comment = trim(inside); !closed {
			return l
		}
		s, *inComment = after, false
	}
	var before []byte // the statement up to its last inner comment
	start, end := 0, len(s)
scan:
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c > ';' || c == ' ' || c == ',':
		case c == '"':
			i += quotedLength(s[i:]) - 1
		case c == ';' && clrx && startsInstruction(trim(s[i+1:])):
		case c == ';', c == '#', c == '/' && strings.HasPrefix(s[i:], "//"):
			end, l.comment = i, trim(s[i:])
			break scan
		case c == '/' && strings.HasPrefix(s[i:], "/*"):
			inside, after, closed := strings.Cut(s[i+2:], "*/")
			if !closed {
				*inComment = (i == 0 || isSpace(s[i-1])) && closedLater
			}
			if !closed || trim(after) == "" {
				end, l.comment = i, trim(inside)
				break scan
			}
			if code := trim(s[start:i]); code != "" {
				before = append(append(before, code...), ' ')
			} else if before == nil {
				l.lead = trim(inside)
			}
			start = len(s) - len(after)
			i = start - 1
		}
	}
	l.statement = trim(s[start:end])
	if before != nil {
		l.statement = trim(strings.ReplaceAll(string(before)+l.statement, " ,", ","))
	}
	return l
}

// fromLastClosing returns the length of text from its last */ on. A comment is
// closed later if at least that much of the text is left.
func fromLastClosing(text string) int {
	if !strings.Contains(text, "*/") {
		return len(text) + 1
	}
	return len(text) - strings.LastIndex(text, "*/")
}

// quotedLength returns the length of the string that opens s, or 1 if it is not closed.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 1
}

// cutStatement splits CLRX's statements, which semicolons may join.
func cutStatement(s string) (first, rest string) {
	if strings.Contains(s, `"`) {
		return s, ""
	}
	first, rest, _ = strings.Cut(s, ";")
	return trim(first), trim(rest)
}

// labelLength returns the length of the label that opens s, with its colon, or 0.
func labelLength(s string) int {
	n := len(firstWord(s))
	if strings.HasPrefix(s, `"`) {
		n = quotedLength(s)
	}
	if n < len(s) && s[n] == ':' {
		return n + 1
	}
	if last := len(s) - 1; n > 0 && n < last && s[last] == ':' && all(s[n:last], isSpace) {
		return len(s)
	}
	return 0
}

func cutLabels(s string) (labels, body string) {
	body = s
	const most = 16
	for range most {
		n := labelLength(body)
		if n == 0 {
			break
		}
		body = trim(body[n:])
	}
	return s[:len(s)-len(body)], body
}

func cutLabel(labels string) (name, rest string) {
	n := labelLength(labels)
	return unquote(trim(labels[:n-1])), trim(labels[n:])
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		return s[1 : len(s)-1]
	}
	return s
}

// arguments splits a directive's arguments at the commas outside strings and brackets.
func arguments(s string) []string {
	var args []string
	start, depth := 0, 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i += quotedLength(s[i:]) - 1
		case '(':
			depth++
		case ')':
			depth--
		case ',':
			if depth == 0 {
				args, start = append(args, trim(s[start:i])), i+1
			}
		}
	}
	return append(args, trim(s[start:]))
}

func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }

func isWord(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '$' || c >= 0x80
}

// span returns the length of the longest start of s whose bytes all pass a test.
func span(s string, test func(byte) bool) int {
	n := 0
	for n < len(s) && test(s[n]) {
		n++
	}
	return n
}

func all(s string, test func(byte) bool) bool { return s != "" && span(s, test) == len(s) }

func firstWord(s string) string { return s[:span(s, isWord)] }

func trim(s string) string {
	s = s[span(s, isSpace):]
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// cutPrefix is strings.CutPrefix in either letter case, and trims what is left.
func cutPrefix(s, prefix string) (string, bool) {
	if len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
		return trim(s[len(prefix):]), true
	}
	return s, false
}

func hasPrefix(s, prefix string) bool {
	_, ok := cutPrefix(s, prefix)
	return ok
}

// lookup is Arch.Lookup for a mnemonic that may name its encoding.
func lookup(arch isa.Arch, word string) (isa.Op, bool) {
	if n := len(word) - len("_e32"); n > 0 && (strings.EqualFold(word[n:], "_e32") || strings.EqualFold(word[n:], "_e64")) {
		word = word[:n]
	}
	return arch.Lookup(word)
}

func isAssignment(s string) bool {
	word := firstWord(s)
	rest := trim(s[len(word):])
	return word != "" && strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

func isPreprocessor(comment string) bool {
	switch firstWord(comment[1:]) {
	case "if", "ifdef", "ifndef", "elif", "else", "endif", "define", "include":
		return true
	}
	return false
}
