package isa

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxNesting bounds the parentheses and signs of one expression.
const maxNesting = 64

// Eval is GFX6.Eval.
func Eval(text string, syms Symbols) (int64, SymbolKind, error) { return GFX6.Eval(text, syms) }

// Eval computes a constant expression, with the operators and precedence of
// llvm-mc. Its kind is Address if any symbol's is. An error is a *SyntaxError.
func (a Arch) Eval(text string, syms Symbols) (int64, SymbolKind, error) {
	s := scanner{text: text, syms: syms, gen: a.generation()}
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
	case '|', '&', '^', '!':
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
	case "!":
		return a | ^b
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
	case c == '\'' && s.at(s.pos+1) != '\\' && s.at(s.pos+2) == '\'':
		s.pos += 3
		return int64(s.text[s.pos-2])
	case c == '\'' && s.at(s.pos+1) == '\\' && s.at(s.pos+3) == '\'':
		escaped := s.text[s.pos+2]
		s.pos += 4
		if i := strings.IndexByte("bfnrt", escaped); i >= 0 {
			escaped = "\b\f\n\r\t"[i]
		}
		return int64(escaped)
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
		n, err := parseInteger(word)
		if err != nil {
			s.fail(at, s.quote(at)+" is not an integer of up to 64 bits")
		}
		return int64(n)
	}
	if s.at(s.pos) == '(' {
		if n, ok := s.call(word, at, depth); ok {
			return n
		}
	}
	n, kind := s.symbol(word)
	switch {
	case kind == Undefined:
		s.failSuggesting(at, s.quote(at)+" is neither a register nor a defined symbol", s.gen.nearestRegister(word))
	case kind == Address && s.address == "":
		s.address = word
	}
	return n
}

// parseInteger reads C's forms of an integer, with their suffixes, and Intel's "0ffh".
func parseInteger(word string) (uint64, error) {
	if last := len(word) - 1; lower(word[last]) == 'h' {
		return strconv.ParseUint(word[:last], 16, 64)
	}
	return strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
}

// call computes one of the functions with which LLVM states a kernel's resources
// in terms of its callees'. It reports false for any other name.
func (s *scanner) call(name string, at span, depth int) (int64, bool) {
	if !slices.Contains([]string{"max", "or", "alignto", "totalnumvgprs", "extrasgprs"}, name) {
		return 0, false
	}
	var args []int64
	for more := s.take('('); more; more = s.take(',') {
		args = append(args, s.binary(1, depth+1))
	}
	s.want(')')
	switch {
	case name == "max":
		return slices.Max(args), true
	case name == "or":
		var bits int64
		for _, arg := range args {
			bits |= arg
		}
		return bits, true
	case name == "totalnumvgprs" && len(args) == 2:
		return int64(s.gen.arch.TotalVGPRs(int(args[1]), int(args[0]))), true
	case name == "alignto" && len(args) == 2 && args[1] > 0:
		return (args[0] + args[1] - 1) / args[1] * args[1], true
	case name == "extrasgprs" && len(args) == 3:
		return int64(s.gen.arch.ExtraSGPRs(args[0] != 0, args[1] != 0, args[2] != 0)), true
	}
	s.fail(at, name+" cannot take these arguments")
	return 0, true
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

// float reads a number with a point or an exponent, decimal or hexadecimal, if one is next.
func (s *scanner) float() (float64, bool) {
	from := s.here()
	to := from
	if c := s.at(to); c == '-' || c == '+' {
		to++
	}
	isHex, exponent := hasPrefix(s.text[to:], "0x"), byte('e')
	if isHex {
		to, exponent = to+len("0x"), 'p'
	}
	digits := func() int {
		start := to
		for c := s.at(to); isDigit(c) || isHex && lower(c)-'a' < 6; c = s.at(to) {
			to++
		}
		return to - start
	}
	n, isFloat := digits(), false
	if s.at(to) == '.' {
		to++
		n, isFloat = n+digits(), true
	}
	if next := s.at(to + 1); n > 0 && lower(s.at(to)) == exponent && (isDigit(next) || next == '-' || next == '+') {
		to, isHex = to+2, false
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
