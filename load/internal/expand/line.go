package expand

import (
	"strings"
)

// A line is one statement of a file. Its parts are trimmed.
type line struct {
	text      string // with no comment that spans lines
	number    int
	labels    string // with their colons
	word      string // the first after the labels
	directive string // the word in lower case, if it begins with a dot
	operands  string
	comment   string // with the characters that open it
	fault     string // why the line cannot be read
}

// assigned returns the expression of "word = expression".
func (l *line) assigned() (string, bool) {
	expression, ok := strings.CutPrefix(l.operands, "=")
	return strings.TrimSpace(expression), ok && l.word != "" && !strings.HasPrefix(expression, "=")
}

func (x *expander) splitFile(text string) []line {
	x.CLRX = x.CLRX || isCLRX(text)
	x.countsRegisters = x.countsRegisters || MentionsRegisterCounts(text)
	lines := make([]line, 0, min(strings.Count(text, "\n")+1, len(text)/8+1))
	lastClosing, at, number := strings.LastIndex(text, "*/"), 0, 0
	inComment := false
	var continued strings.Builder
	for raw := range strings.SplitSeq(text, "\n") {
		at, number = at+len(raw)+1, number+1
		if start, joins := strings.CutSuffix(raw, `\`); joins && x.CLRX {
			continued.WriteString(start)
			continue
		}
		if continued.Len() > 0 {
			raw = continued.String() + raw
			continued.Reset()
		}
		if raw == "" {
			continue
		}
		wasInComment := inComment
		if statement, comment := x.Split(raw, at <= lastClosing, &inComment); wasInComment || inComment {
			raw = statement + " // " + comment
		}
		if x.CLRX {
			lines = x.appendStatements(lines, raw, number)
		} else {
			lines = append(lines, x.splitLine(raw, number))
		}
	}
	return lines
}

func (x *expander) splitLine(text string, number int) line {
	l := line{text: text, number: number}
	statement, comment := x.Split(text, false, new(bool))
	if l.comment = comment; comment != "" && !strings.ContainsAny(comment[:1], ";#") && !strings.HasPrefix(comment, "//") {
		l.comment = "// " + comment
	}
	body := statement
	for {
		n := nameLength(body)
		if n == 0 || !strings.HasPrefix(body[n:], ":") {
			break
		}
		body = strings.TrimSpace(body[n+1:])
	}
	l.labels, l.word = statement[:len(statement)-len(body)], body[:nameLength(body)]
	if l.operands = strings.TrimSpace(body[len(l.word):]); strings.HasPrefix(l.word, ".") {
		l.directive = strings.ToLower(l.word)
	}
	return l
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isNameByte(c byte) bool {
	return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' || c == '.' || c == '$' || c >= 0x80
}

// wordLength returns the length of the word that opens s.
func wordLength(s string) int {
	n := 0
	for n < len(s) && isNameByte(s[n]) {
		n++
	}
	return n
}

// nameLength is wordLength for a name that may have a path of scopes, as "a::b" has.
func nameLength(s string) int {
	n := wordLength(s)
	for strings.HasPrefix(s[n:], scopeSeparator) && wordLength(s[n+len(scopeSeparator):]) > 0 {
		n += len(scopeSeparator)
		n += wordLength(s[n:])
	}
	return n
}

// stringLength returns the length of the quoted string that opens s, or 1 if it is not closed.
func stringLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 1
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == '"' && stringLength(s) == len(s) {
		return s[1 : len(s)-1]
	}
	return s
}

// replaceNames copies s, and offers each name outside strings to replace, with the
// text after it. That returns what stands for the name, and how much of the text it took too.
func replaceNames(s string, replace func(name, after string) (with string, taken int)) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		n := nameLength(s[i:])
		switch {
		case s[i] == '"':
			n = stringLength(s[i:])
		case n == 0:
			n = 1
		case !isDigit(s[i]):
			if with, taken := replace(s[i:i+n], s[i+n:]); with != s[i:i+n] || taken > 0 {
				b.WriteString(s[copied:i])
				b.WriteString(with)
				n += taken
				copied = i + n
			}
		}
		i += n
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}
