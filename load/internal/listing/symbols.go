package listing

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/expand"
	"github.com/gcnca/gcnca/load/internal/link"
)

// A symbol is a label in a function or a section, a number, or an expression
// that could not be computed where it stood.
type symbol struct {
	fn           *function
	section      *section
	scope, index int   // of a label in code
	value        int64 // a label's offset, or the number
	expression   string
	lds          *link.LDSVariable
	line         int
	openAt       int // the latest line at which its expression still named an address
}

// A fixup is a literal or a datum that names an address.
type fixup struct {
	fn           *function
	section      *section
	index, width int // an instruction of fn, or width bytes at an offset in section
	text         string
	line, column int
	symbol       string           // the first that an instruction names
	numbers      map[string]int64 // the symbols in text that were numbers at its line, and may be set again
}

type symbolTable struct {
	symbols     map[string]*symbol
	localCounts map[string]int // how often each numbered label has been defined
	scope       int
	resolve     isa.Symbols // reader.symbolValue, made once
	depth       int
	fixups      []fixup
	later       map[string]bool // the names that the rest of the file defines

	final     bool             // addresses are known
	here      uint64           // the address of the literal being resolved
	numbers   map[string]int64 // its fixup's
	takeHigh  bool             // its relocation asks for the upper half
	got       *section
	slots     map[string]uint64
	externals map[uint64]string
	ldsUses   []link.LDSUse
}

func (r *reader) startSymbols() {
	r.symbols, r.localCounts, r.resolve = map[string]*symbol{}, map[string]int{}, r.symbolValue
	r.slots, r.externals = map[string]uint64{}, map[uint64]string{}
}

// clrxGlobalData is clrxdisasm's label for a program's constants, which a kernel in a file of its own lacks.
const clrxGlobalData = ".gdata"

// maxSymbolDepth bounds a chain of symbols that are defined by later ones.
const maxSymbolDepth = 64

// symbolValue is the isa.Symbols of the listing. Until the addresses are final,
// a name that may yet be defined is an address of unknown value.
func (r *reader) symbolValue(reference string) (int64, isa.SymbolKind) {
	name, relocation, _ := strings.Cut(reference, "@")
	name = unquote(name)
	if value, ok := r.numbers[name]; ok {
		return value, isa.Absolute
	}
	s := r.symbols[name]
	if s == nil {
		if value, ok := r.predefined(name); ok {
			return value, isa.Absolute
		}
		if !r.expand && expand.CountsRegisters(name) {
			r.turnToExpansion()
		}
	}
	patched, fromDriver := link.DriverSymbol(name)
	switch {
	case s != nil && s.openAt == r.line && !r.final:
		return 0, isa.Address // once a line is enough, or a chain of sums would double at each link
	case s != nil && s.expression != "" && r.depth < maxSymbolDepth:
		r.depth++
		expression := s.expression
		s.expression = "?" // so that a cycle fails at once
		value, kind, err := r.arch.Eval(expression, r.resolve)
		s.expression = expression
		r.depth--
		if err != nil {
			return 0, isa.Undefined
		}
		if kind == isa.Absolute || r.final {
			s.expression, s.value = "", value
		} else {
			s.openAt = r.line
		}
		return value, kind
	case s != nil && s.expression != "":
		return 0, isa.Undefined
	case s != nil && s.fn == nil && s.section == nil:
		if r.final {
			return s.value, isa.Address // the operand has been given a literal
		}
		return s.value, isa.Absolute
	case fromDriver:
		return int64(patched), isa.Address
	case s == nil && name == clrxGlobalData && r.is(dialectCLRX) && !r.definedLater(name):
		r.warn(r.fn, diag.UndefinedSymbol, r.line, name+" is not in this file, so the constants that the code reads through it are unknown")
		r.addressOf(name)
		return r.symbolValue(reference)
	case !r.final && s == nil && relocation == "" && !r.definedLater(name):
		return 0, isa.Undefined
	case !r.final:
		return 0, isa.Address
	case s == nil && relocation == "":
		return 0, isa.Undefined
	}
	return r.relocate(name, r.addressOf(name), strings.ToLower(relocation))
}

// numbersIn returns the present values of the symbols in text that are numbers, or nil.
func (r *reader) numbersIn(text string) (numbers map[string]int64) {
	for ; text != ""; text = text[max(len(firstWord(text)), 1):] {
		if s := r.symbols[firstWord(text)]; s != nil && s.fn == nil && s.section == nil && s.expression == "" {
			if numbers == nil {
				numbers = map[string]int64{}
			}
			numbers[firstWord(text)] = s.value
		}
	}
	return numbers
}

// definedLater tells a forward reference from a misspelt register.
func (r *reader) definedLater(name string) bool {
	if r.later == nil {
		r.later = map[string]bool{}
		for raw := range strings.SplitSeq(r.rest, "\n") {
			s := trim(raw)
			if word := firstWord(s); word == ".set" || word == ".equ" || word == ".amdgpu_lds" {
				r.later[firstWord(trim(s[len(word):]))] = true
			} else if labelLength(s) > 0 || isAssignment(s) {
				r.later[word] = true
			}
		}
	}
	return r.later[name]
}

// addressOf returns a label's address, and makes one up for an undefined name.
func (r *reader) addressOf(name string) uint64 {
	switch s := r.symbols[name]; {
	case s == nil:
		address := uint64(externalBase + len(r.externals)*kernelAlignment)
		r.externals[address] = name
		r.symbols[name] = &symbol{section: &section{address: address}}
		return address
	case s.fn != nil:
		return s.fn.Address + uint64(s.value)
	default:
		return s.section.address + uint64(s.value)
	}
}

func (r *reader) relocate(name string, address uint64, relocation string) (int64, isa.SymbolKind) {
	kind, half, _ := strings.Cut(relocation, "@")
	switch kind {
	case "", "abs32", "abs64":
	case "rel32", "rel64":
		address -= r.here
	case "gotpcrel", "gotpcrel32":
		if r.slots[name] == 0 {
			r.slots[name] = r.got.address + uint64(len(r.got.bytes))
			r.got.bytes = binary.LittleEndian.AppendUint64(r.got.bytes, address)
		}
		address = r.slots[name] - r.here
	default:
		return 0, isa.Undefined
	}
	if half == "hi" {
		r.takeHigh = true
	}
	return int64(address), isa.Address
}

// resolveLiterals computes what names an address, now that all is laid out.
func (r *reader) resolveLiterals() {
	r.final = true
	for _, x := range r.fixups {
		if r.numbers = x.numbers; x.section != nil {
			r.here = x.section.address + uint64(x.index)
			value, _, err := r.arch.Eval(x.text, r.resolve)
			if err != nil {
				r.addressOf(firstWord(x.text)) // a pointer to what another file defines
				value, _, err = r.arch.Eval(x.text, r.resolve)
			}
			if err != nil {
				r.failAt(x.line, x.column, err.Error(), "")
			}
			copy(x.section.bytes[x.index:x.index+x.width], binary.LittleEndian.AppendUint64(nil, uint64(value)))
			continue
		}
		in := &x.fn.Code[x.index]
		r.here = x.fn.Address + uint64(in.Offset) + 4
		text := r.withRelocation(x.text)
		p, err := r.arch.ParseLenient(text, r.resolve)
		if r.line = x.line; err != nil {
			r.syntaxError(text, err, x.column)
		} else {
			in.Literal = p.Inst.Literal
		}
		if name, _, _ := strings.Cut(x.symbol, "@"); r.symbols[name] != nil && r.symbols[name].lds != nil {
			r.ldsUses = append(r.ldsUses, link.LDSUse{Kernel: x.fn.Kernel, Index: x.index, Variable: *r.symbols[name].lds})
		}
	}
	r.numbers = nil
	for _, s := range append(r.sections, r.got) {
		if len(s.bytes) > 0 && !s.ignored {
			r.module.Data = append(r.module.Data, kernel.Segment{Name: s.name, Address: s.address, Bytes: s.bytes})
		}
	}
}

// withRelocation replaces an operand such as "f@rel32@hi+12" by its value. The
// addend counts before the half is taken, which no expression can say.
func (r *reader) withRelocation(text string) string {
	at := strings.IndexByte(text, '@')
	if at < 0 {
		return text
	}
	start := strings.LastIndexByte(text[:at], ',') + 1
	operand, _, _ := strings.Cut(text[start:], ",")
	r.takeHigh = false
	value, _, err := r.arch.Eval(operand, r.resolve)
	if err != nil {
		return text // the parser says why
	}
	if r.takeHigh {
		value >>= 32
	}
	const name = ".Lrelocated"
	r.symbols[name] = &symbol{value: int64(uint32(value))}
	return text[:start] + " " + name + text[start+len(operand):]
}

// assignment reads "name = expression".
func (r *reader) assignment(statement string) {
	name, expression, _ := strings.Cut(statement, "=")
	if !r.set(trim(name), trim(expression)) {
		r.strayLine(statement, "the value of "+trim(name)+" cannot be computed", "")
	}
}

// set defines a symbol, and reports whether its expression is sound so far.
func (r *reader) set(name, expression string) bool {
	value, kind, err := r.arch.Eval(expression, r.resolve)
	s := &symbol{value: value, line: r.line}
	if err != nil || kind != isa.Absolute {
		s.expression = expression
	}
	r.symbols[unquote(name)] = s
	return err == nil && expression != ""
}

// definitionAdvice tells how to define the symbol that an expression lacks, or is "".
func definitionAdvice(text string, err error) string {
	if e, ok := errors.AsType[*isa.SyntaxError](err); ok && e.Column > 0 && e.Column <= len(text) {
		if name := firstWord(text[e.Column-1:]); name != "" && isLetter(name[0]) {
			return "define it with -D " + name + "=VALUE"
		}
	}
	return ""
}

// number computes a directive's argument, which must lie between 0 and most.
func (r *reader) number(text string, most int64) int64 {
	value, kind, err := r.arch.Eval(text, r.resolve)
	switch {
	case err != nil || kind != isa.Absolute:
		r.fail(text, fmt.Sprintf("%q is not a number", text), definitionAdvice(text, err))
	case value < 0 || value > most:
		r.fail(text, fmt.Sprintf("%d is not between 0 and %d", value, most), "")
	default:
		return value
	}
	return 0
}
