package isa

import (
	"math"
	"strconv"
	"strings"
)

// maxNesting bounds the parentheses and signs of one expression.
const maxNesting = 64

// Eval computes a constant expression, with the operators and precedence of
// llvm-mc. Its kind is Address if any symbol's is. An error is a *SyntaxError.
func Eval(text string, syms Symbols) (int64, SymbolKind, error) {
	s := scanner{text: text, syms: syms}
	n := s.expression()
	if !s.atEnd() {
		s.expected("the end of the expression")
	}
	switch {
	case s.err != nil:
		return 0, Undefined, s.err
	case s.address != "":
		return n, Address, nil
	}
	return n, Absolute, nil
}

func (s *scanner) expression() int64 {
	s.address = ""
	return s.binary(1, 0)
}

// operator returns the binary operator that is next and its precedence, or 0.
func (s *scanner) operator() (string, int) {
	c := s.peek()
	if c == ',' || c == 0 || isLetter(c) {
		return "", 0
	}
	switch two := s.text[s.pos:min(s.pos+2, len(s.text))]; two {
	case "||":
		return two, 1
	case "&&":
		return two, 2
	case "==", "!=", "<>", "<=", ">=":
		return two, 3
	case "<<", ">>":
		return two, 6
	}
	switch one := s.text[s.pos : s.pos+1]; c {
	case '<', '>':
		return one, 3
	case '+', '-':
		return one, 4
	case '|', '&', '^':
		return one, 5
	case '*', '/', '%':
		return one, 6
	}
	return "", 0
}

func (s *scanner) binary(least, depth int) int64 {
	left := s.unary(depth)
	for {
		op, precedence := s.operator()
		if precedence < least {
			return left
		}
		from := s.pos
		s.pos += len(op)
		right := s.binary(precedence+1, depth)
		if right == 0 && (op == "/" || op == "%") {
			s.fail(s.since(from), "division by zero")
			return 0
		}
		left = apply(op, left, right)
	}
}

func apply(op string, a, b int64) int64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return a % b
	case "|":
		return a | b
	case "&":
		return a & b
	case "^":
		return a ^ b
	case "<<":
		return a << uint64(b)
	case ">>":
		return int64(uint64(a) >> uint64(b))
	case "&&":
		return oneIf(a != 0 && b != 0)
	case "||":
		return oneIf(a != 0 || b != 0)
	}
	// A true comparison is all ones.
	return -oneIf(a < b && (op[0] == '<' || op == "!=") ||
		a > b && (op[0] == '>' || op == "!=" || op == "<>") ||
		a == b && op != "!=" && strings.HasSuffix(op, "="))
}

func oneIf(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func (s *scanner) unary(depth int) int64 {
	if depth > maxNesting {
		s.fail(s.token(), "the expression is nested more than "+strconv.Itoa(maxNesting)+" deep")
		return 0
	}
	switch c := s.peek(); {
	case isName(c):
		return s.atom(depth)
	case s.take('-'):
		return -s.unary(depth + 1)
	case s.take('+'):
		return s.unary(depth + 1)
	case s.take('~'):
		return ^s.unary(depth + 1)
	case s.take('!'):
		return oneIf(s.unary(depth+1) == 0)
	case s.take('('):
		n := s.binary(1, depth+1)
		s.want(')')
		return n
	case c == '\'' && s.at(s.pos+2) == '\'':
		s.pos += 3
		return int64(s.text[s.pos-2])
	}
	s.expected("a number")
	return 0
}

func (s *scanner) atom(depth int) int64 {
	word, at := s.word()
	if n, ok := index(word); ok && len(word) <= 6 && word[0] != '0' {
		return int64(n) // the usual case, and quicker than strconv
	}
	if isDigit(word[0]) && !isLocalLabel(word) {
		n, err := strconv.ParseUint(word, 0, 64)
		if err != nil {
			s.fail(at, s.quote(at)+" is not an integer of up to 64 bits")
		}
		return int64(n)
	}
	if fold := function(word); fold != nil && s.at(s.pos) == '(' {
		s.pos++
		n := s.binary(1, depth+1)
		for s.take(',') {
			n = fold(n, s.binary(1, depth+1))
		}
		s.want(')')
		return n
	}
	n, kind := s.symbol(word)
	switch {
	case kind == Undefined:
		s.failSuggesting(at, s.quote(at)+" is neither a register nor a defined symbol", nearestRegister(word))
	case kind == Address && s.address == "":
		s.address = word
	}
	return n
}

// isLocalLabel reports whether word is a reference such as "1b" or "2f".
func isLocalLabel(word string) bool {
	last := len(word) - 1
	if word[last] != 'b' && word[last] != 'f' {
		return false
	}
	_, ok := index(word[:last])
	return ok
}

// float reads a number with a point or an exponent, if one is next.
func (s *scanner) float() (float64, bool) {
	from := s.here()
	to := from
	if c := s.at(to); c == '-' || c == '+' {
		to++
	}
	digits := func() int {
		start := to
		for isDigit(s.at(to)) {
			to++
		}
		return to - start
	}
	n, isFloat := digits(), false
	if s.at(to) == '.' {
		to++
		n, isFloat = n+digits(), true
	}
	if next := s.at(to + 1); n > 0 && lower(s.at(to)) == 'e' && (isDigit(next) || next == '-' || next == '+') {
		to += 2
		digits()
		isFloat = true
	}
	if n == 0 || !isFloat {
		return 0, false
	}
	f, err := strconv.ParseFloat(s.text[from:to], 64)
	if lower(s.at(to)) == 'f' {
		to++
	}
	s.pos = to
	if err != nil || math.IsInf(f, 0) || isName(s.at(to)) {
		s.pos = from
		s.expected("a number")
	}
	return f, true
}

// function returns how one of LLVM's functions folds its arguments, or nil. From
// version 20 on, LLVM states with them the resources of a kernel that makes calls.
func function(name string) func(a, b int64) int64 {
	switch name {
	case "max", "totalnumvgprs": // gfx6 has no accumulation registers to add
		return func(a, b int64) int64 { return max(a, b) }
	case "or":
		return func(a, b int64) int64 { return a | b }
	case "alignto":
		return func(a, b int64) int64 { return (a + max(b, 1) - 1) / max(b, 1) * max(b, 1) }
	case "extrasgprs": // the first argument says whether VCC, a pair, is used; gfx6 lacks what the others ask about
		return func(a, _ int64) int64 { return 2 * oneIf(a != 0) }
	}
	return nil
}
