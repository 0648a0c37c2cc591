package expand

import (
	"fmt"
	"strconv"
	"strings"
)

type clrxState struct {
	container       string // for .iffmt
	is64Bit         bool
	exactMacroNames bool
	anyRegisters    bool // some symbol stands for registers
	scopes
}

// isCLRX reports whether a file has a statement that only CLRX knows.
func isCLRX(text string) bool {
	for raw := range strings.SplitSeq(text, "\n") {
		s := strings.TrimSpace(raw)
		word := s[:wordLength(s)]
		switch strings.ToLower(word) {
		case ".amd", ".amdcl2", ".gallium", ".rocm", ".rawcode", ".gpu", ".kernel", ".for", ".while", ".scope", ".ifarch", ".ifgpu":
			if !strings.HasPrefix(s[len(word):], ":") {
				return true
			}
		}
		if expression, ok := strings.CutPrefix(strings.TrimSpace(s[len(word):]), "="); ok && word != "" && isRegisterValue(expression) {
			return true
		}
	}
	return false
}

// appendStatements splits a line at its semicolons, which part CLRX's statements.
// One before a mark or a hint still opens a comment.
func (x *expander) appendStatements(lines []line, text string, number int) []line {
	for {
		l := x.splitLine(text, number)
		rest, parted := strings.CutPrefix(l.comment, ";")
		upper := strings.ToUpper(strings.TrimSpace(rest[:min(len(rest), 32)]))
		if !parted || strings.HasPrefix(upper, "GCNCA-") || strings.HasPrefix(upper, "LLVM-MCA-") {
			if divisor, ok := strings.CutPrefix(l.comment, "//"); ok && l.operands != "" && divisor != "" && strings.Contains(text, l.operands+"//"+divisor) {
				l.fault = "CLRX takes // for an unsigned division, which gcnca does not compute; write / or, for a comment, #"
			}
			return append(lines, l)
		}
		l.text, l.comment = text[:strings.LastIndex(text, l.comment)], ""
		lines, text = append(lines, l), rest
	}
}

func containerName(name string) string {
	switch name = strings.ToLower(name); name {
	case "amd", "catalyst":
		return "" // the default
	case "rawcode":
		return "raw"
	}
	return name
}

func (x *expander) noteContainer(directive, operands string) {
	switch directive {
	case ".amd", ".amdcl2", ".gallium", ".rocm", ".rawcode":
		x.container = containerName(directive[1:])
	case ".format":
		x.container = containerName(operands)
	case ".32bit", ".64bit":
		x.is64Bit = directive == ".64bit"
	}
}

// registers are what a symbol such as "sum = %v[4:7]" stands for.
type registers struct {
	file         string // "v", "s" or "ttmp"; or a whole name, such as "vcc"
	first, count int64
	numbered     bool
}

func (r registers) String() string {
	switch {
	case !r.numbered:
		return r.file
	case r.count == 1:
		return r.file + strconv.FormatInt(r.first, 10)
	}
	return fmt.Sprintf("%s[%d:%d]", r.file, r.first, r.first+r.count-1)
}

func isRegisterValue(expression string) bool {
	return strings.HasPrefix(strings.TrimSpace(expression), "%")
}

// largestFile is more than any register file holds. The instruction's parser knows each one's size.
const largestFile = 1024

func (x *expander) assignRegisters(name, expression string) error {
	text := strings.TrimSpace(expression[1:])
	word := text[:wordLength(text)]
	file := strings.TrimRight(strings.ToLower(word), "0123456789")
	r := registers{file: strings.ToLower(word), count: 1}
	if s := x.symbols[word]; s != nil && s.registers.count > 0 {
		r = s.registers
	} else if file == "v" || file == "s" || file == "ttmp" {
		r = registers{file: file, count: largestFile, numbered: true}
		if n, err := strconv.ParseInt(word[len(file):], 10, 16); err == nil {
			r.first, r.count = n, 1
		}
	}
	r, taken, err := x.subrange(word, r, text[len(word):])
	if err != nil {
		return err
	}
	if word == "" || len(word)+taken != len(text) || r.count == largestFile {
		return x.failf("%s is not a register or a range of registers", text)
	}
	x.define(name, &symbol{registers: r})
	x.anyRegisters = true
	return nil
}

// subrange applies the "[i]" or "[i:j]" that opens after, if one does, and returns its length.
func (x *expander) subrange(name string, r registers, after string) (registers, int, error) {
	inside, indexed := strings.CutPrefix(strings.TrimLeft(after, " \t"), "[")
	if !indexed {
		return r, 0, nil
	}
	inside, rest, closed := strings.Cut(inside, "]")
	if !closed {
		return r, 0, x.failf("the [ after %s has no ]", name)
	}
	from, to, isRange := strings.Cut(inside, ":")
	first, err := x.number(from)
	last := first
	if isRange && err == nil {
		last, err = x.number(to)
	}
	isPair := r.file == "vcc" || r.file == "exec" || r.file == "flat_scratch"
	switch {
	case err != nil:
		return r, 0, err
	case isPair && first == last && (first == 0 || first == 1):
		r.file += [...]string{"_lo", "_hi"}[first]
	case isPair && first == 0 && last == 1:
	case first < 0 || last < first || last >= r.count:
		return r, 0, x.failf("[%s] lies outside %s", inside, name)
	default:
		r.first, r.count = r.first+first, last-first+1
	}
	return r, len(after) - len(rest), nil
}

// withRegisters replaces the register symbols among an instruction's operands.
func (x *expander) withRegisters(operands string) (text string, err error) {
	if !x.anyRegisters || x.current.directive != "" {
		return operands, nil
	}
	text = replaceNames(operands, func(name, after string) (string, int) {
		s := x.symbols[name]
		if s == nil || s.registers.count == 0 || err != nil || strings.HasPrefix(after, ":") { // as in "offset:4"
			return name, 0
		}
		r, taken, rangeErr := x.subrange(name, s.registers, after)
		err = rangeErr
		return r.String(), taken
	})
	return text, err
}
