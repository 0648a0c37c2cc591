package isa

import (
	"fmt"
	"strconv"
	"strings"
)

// A span is text[from:to].
type span struct{ from, to int }

func (s span) error(cause string) *SyntaxError {
	return &SyntaxError{Column: s.from + 1, Length: max(1, s.to-s.from), Cause: cause}
}

// A scanner is a place in a line, and the first error met.
type scanner struct {
	text string
	pos  int
	err  *SyntaxError
	syms Symbols
	gen  *generation // whose names are known
	// address is the first Address symbol of the latest expression.
	address string
}

func (s *scanner) fail(at span, cause string) { s.failSuggesting(at, cause, "") }

func (s *scanner) failSuggesting(at span, cause, suggestion string) {
	if s.err == nil {
		s.err = at.error(cause)
		s.err.Suggestion = suggestion
	}
	s.pos = len(s.text)
}

// expected fails at the next token.
func (s *scanner) expected(what string) {
	if s.err != nil {
		return
	}
	if s.atEnd() {
		s.fail(span{s.pos, s.pos}, "expected "+what+" before the end of the line")
		return
	}
	at := s.token()
	s.fail(at, "expected "+what+", not "+s.quote(at))
}

// token returns the place of the text up to the next separator.
func (s *scanner) token() span {
	s.peek()
	rest := s.text[s.pos:]
	if n := strings.IndexAny(rest, " \t,"); n >= 0 {
		return span{s.pos, s.pos + max(1, n)}
	}
	return span{s.pos, len(s.text)}
}

// quote makes a piece of the text fit for a message.
func (s *scanner) quote(at span) string {
	const most = 48
	if at.to-at.from > most {
		return strconv.Quote(s.text[at.from:at.from+most]) + "..."
	}
	return strconv.Quote(s.text[at.from:at.to])
}

// since returns the place from a position to the last token read.
func (s *scanner) since(from int) span {
	to := s.pos
	for to > from && isSpace(s.text[to-1]) {
		to--
	}
	return span{from, to}
}

func isSpace(c byte) bool  { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }
func isName(c byte) bool   { return nameBytes[c] }

var nameBytes = func() (is [256]bool) {
	for i := range is {
		c := byte(i)
		is[i] = isLetter(c) || isDigit(c) || c == '.' || c == '$' || c == '@'
	}
	return is
}()

// peek skips spaces and block comments, and returns the next byte, or 0 at the end.
// After an error it is always at the end, so that every loop stops.
func (s *scanner) peek() byte {
	if s.err != nil {
		s.pos = len(s.text)
	}
	for s.pos < len(s.text) {
		c := s.text[s.pos]
		switch {
		case c > '/':
			return c
		case isSpace(c):
			s.pos++
		case c == '/' && s.at(s.pos+1) == '*':
			n := strings.Index(s.text[s.pos+2:], "*/")
			if n < 0 {
				return c
			}
			s.pos += n + len("/**/")
		default:
			return c
		}
	}
	return 0
}

func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) atEnd() bool { return s.peek() == 0 && s.pos >= len(s.text) }

// here returns the position of the next token.
func (s *scanner) here() int {
	s.peek()
	return s.pos
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) want(c byte) {
	if !s.take(c) {
		s.expected(strconv.Quote(string(rune(c))))
	}
}

// word reads a name or a number, which may be empty.
func (s *scanner) word() (string, span) {
	from := s.here()
	text, to := s.text, from
	for to < len(text) && isName(text[to]) {
		to++
	}
	s.pos = to
	return s.text[from:to], span{from, to}
}

func (s *scanner) peekWord() string {
	word, at := s.word()
	s.pos = at.from
	return word
}

// takeWord reads the given word if it is next.
func (s *scanner) takeWord(name string) bool {
	from := s.here()
	if !hasPrefix(s.text[from:], name) || isName(s.at(from+len(name))) {
		return false
	}
	s.pos += len(name)
	return true
}

// takeCall reads "name(" if it is next.
func (s *scanner) takeCall(name string) bool {
	from := s.pos
	if s.takeWord(name) && s.take('(') {
		return true
	}
	s.pos = from
	return false
}

// bounded reads an absolute expression within limits.
func (s *scanner) bounded(what string, least, most int64) int64 {
	from := s.here()
	n := s.expression()
	switch {
	case s.err != nil:
	case s.address != "":
		s.fail(s.since(from), what+" cannot be an address")
	case n < least || n > most:
		s.fail(s.since(from), fmt.Sprintf("%s must be from %d to %d, not %d", what, least, most, n))
	default:
		return n
	}
	return least
}

// named reads one of the names, or a number up to most.
func (s *scanner) named(n *names, what string, most int64) int64 {
	word, at := s.word()
	if value, ok := n.find(word); ok {
		return value
	}
	if word != "" && !isDigit(word[0]) && !s.defines(word) {
		s.failSuggesting(at, s.quote(at)+" is not "+what+" of "+s.gen.name, n.nearest(word))
		return 0
	}
	s.pos = at.from
	return s.bounded(what, 0, most)
}

func (s *scanner) defines(name string) bool {
	_, kind := s.symbol(name)
	return kind != Undefined
}

func (s *scanner) symbol(name string) (int64, SymbolKind) {
	if s.syms == nil {
		return 0, Undefined
	}
	return s.syms(name)
}

// index reads digits as a small decimal number.
func index(digits string) (n int, ok bool) {
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return 0, false
		}
		n = min(n*10+int(digits[i]-'0'), 1<<20)
	}
	return n, digits != ""
}
