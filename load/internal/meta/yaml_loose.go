package meta

import "strings"

// LLVM's YAML parser takes more than the standard allows, and hand-written metadata
// relies on it: within braces, a line end may stand for a comma, and items with
// dashes for a list in brackets.

// tightenFlow rewrites such a document, which is all within braces, in standard form.
func tightenFlow(text string) string {
	var b strings.Builder
	var open []byte // '{', '[', or '-' for a list of dashes
	needsComma := false
	top := func() byte {
		if len(open) == 0 {
			return 0
		}
		return open[len(open)-1]
	}
	closeDashes := func() {
		if top() == '-' {
			open, needsComma = open[:len(open)-1], true
			b.WriteByte(']')
		}
	}
	write := func(token string, endsValue bool) {
		if needsComma {
			b.WriteString(", ")
		}
		b.WriteString(token)
		needsComma = endsValue
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		token := text[:looseTokenLength(text)]
		text = text[len(token):]
		switch {
		case token == "," || token[0] == '#':
		case token == "{" || token == "[":
			write(token, false)
			open = append(open, token[0])
		case token == "}" || token == "]":
			closeDashes()
			b.WriteString(token)
			open, needsComma = open[:max(len(open)-1, 0)], true
		case token == "-" && top() != '-':
			write("[", false)
			open = append(open, '-')
		case token == "-":
		case strings.HasSuffix(token, ":"):
			closeDashes()
			write(token+" ", false)
		default:
			write(strings.TrimSpace(token), true)
		}
	}
	return b.String()
}

// looseTokenLength returns the length of the sign, the comment, the key with its colon, or the value that opens s.
func looseTokenLength(s string) int {
	blankAt := func(i int) bool { return i >= len(s) || s[i] <= ' ' }
	switch c := s[0]; {
	case strings.IndexByte("{}[],", c) >= 0, c == '-' && blankAt(1):
		return 1
	case c == '#':
		line, _, _ := strings.Cut(s, "\n")
		return len(line)
	case c == '\'' || c == '"':
		if end := strings.IndexByte(s[1:], c); end >= 0 {
			return end + 2
		}
	}
	for i := 1; i < len(s); i++ {
		if s[i] == ':' && blankAt(i+1) {
			return i + 1
		} else if strings.IndexByte("{}[],\n", s[i]) >= 0 {
			return i
		}
	}
	return len(s)
}
