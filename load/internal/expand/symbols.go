package expand

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

// A symbol is a number, a label, registers, or an expression that names a later symbol.
type symbol struct {
	value      int64
	expression string
	isLabel    bool
	registers  registers
	line       int // the index in the output at which it was first defined
	// changes says that the value moves with no assignment, so the listing must
	// be told of it before each use.
	changes bool
}

type symbolTable struct {
	symbols         map[string]*symbol
	resolve         isa.Symbols // expander.value, made once
	depth           int
	missing         string // the latest name that had no value
	anyChanges      bool   // some symbol's value moves by itself
	countsRegisters bool
	oldCodeObject   bool
}

// The symbols in which llvm-mc counts the registers named so far: one past the highest.
var (
	vgprCounts = [...]string{".amdgcn.next_free_vgpr", ".kernel.vgpr_count"}
	sgprCounts = [...]string{".amdgcn.next_free_sgpr", ".kernel.sgpr_count"}
)

// CountsRegisters reports whether a symbol is one that only the expander can give a value.
func CountsRegisters(name string) bool {
	return slices.Contains(vgprCounts[:], name) || slices.Contains(sgprCounts[:], name)
}

// MentionsRegisterCounts reports whether text has such a symbol.
func MentionsRegisterCounts(text string) bool {
	return slices.ContainsFunc(slices.Concat(vgprCounts[:], sgprCounts[:]), func(name string) bool { return strings.Contains(text, name) })
}

func (x *expander) startSymbols() {
	x.symbols, x.resolve = map[string]*symbol{}, x.value
	for _, name := range slices.Concat(vgprCounts[:], sgprCounts[:]) {
		x.symbols[name] = &symbol{changes: true}
	}
	x.startScopes()
}

func (x *expander) restartKernelCounts() {
	x.symbols[vgprCounts[1]].value, x.symbols[sgprCounts[1]].value = 0, 0
}

// countRegisters raises the counts to those that an instruction names.
func (x *expander) countRegisters(mnemonic, operands string) {
	if !x.countsRegisters {
		return
	}
	p, err := x.Arch.ParseLenient(mnemonic+" "+operands, func(name string) (int64, isa.SymbolKind) {
		if value, kind := x.value(name); kind == isa.Absolute {
			return value, kind
		}
		return 0, isa.Address
	})
	if err != nil {
		return // The listing's reader reports it.
	}
	raise := func(names [2]string, end int) {
		for _, name := range names {
			x.symbols[name].value = max(x.symbols[name].value, int64(end))
		}
	}
	for _, o := range append(p.Inst.Src[:], p.Inst.Dst, p.Inst.SDst) {
		switch {
		case o.Kind != isa.Register:
		case o.Reg.IsVGPR():
			raise(vgprCounts, int(o.Reg-isa.V0)+int(o.Count))
		case int(o.Reg) < x.Arch.SGPRs():
			raise(sgprCounts, int(o.Reg)+int(o.Count))
		}
	}
}

// stateChangingSymbols gives the listing the present value of each such symbol in text.
func (x *expander) stateChangingSymbols(text string) {
	if !x.anyChanges && !x.countsRegisters {
		return
	}
	replaceNames(text, func(name, _ string) (string, int) {
		if s := x.symbols[name]; s != nil && s.changes {
			if value, kind := x.value(name); kind == isa.Absolute {
				x.emit(".set " + name + ", " + strconv.FormatInt(value, 10))
			} else {
				x.emit(".set " + name + ", " + s.expression)
			}
		}
		return name, 0
	})
}

// maxSymbolDepth bounds a chain of symbols that are defined by later ones.
const maxSymbolDepth = 64

func (x *expander) value(name string) (int64, isa.SymbolKind) {
	s := x.symbols[name]
	switch {
	case s == nil:
		if value, defined := x.Predefined(name); defined {
			return value, isa.Absolute
		}
	case s.isLabel, s.registers.count > 0:
	case s.expression == "":
		return s.value, isa.Absolute
	case x.depth < maxSymbolDepth && x.spend(1, 0) == nil:
		x.depth++
		value, _, err := isa.Eval(s.expression, x.resolve)
		if x.depth--; err != nil {
			return 0, isa.Undefined
		}
		if !s.changes {
			s.value, s.expression = value, ""
		}
		return value, isa.Absolute
	}
	x.missing = name
	return 0, isa.Undefined
}

func (x *expander) isDefined(name string) bool {
	// llvm-mc defines one set of these or the other, by the code object's version.
	if strings.HasPrefix(name, ".option.") && !x.oldCodeObject || strings.HasPrefix(name, ".amdgcn.gfx_") && x.oldCodeObject {
		return x.symbols[name] != nil
	}
	_, predefined := x.Predefined(name)
	return predefined || x.symbols[name] != nil
}

// number computes an expression whose value must be known at this line.
func (x *expander) number(expression string) (int64, error) {
	x.missing = ""
	value, _, err := isa.Eval(x.qualify(expression), x.resolve)
	if err == nil {
		return value, nil
	}
	if err := x.spend(0, 0); err != nil {
		return 0, err
	}
	switch s := x.symbols[x.missing]; {
	case x.missing == "":
		if syntax, ok := errors.AsType[*isa.SyntaxError](err); ok {
			return 0, x.failf("%s", syntax.Cause)
		}
		return 0, x.failf("%v", err)
	case x.missing == "." || s != nil && s.isLabel:
		return 0, x.failf("the value depends on the address %s, which is not known before the code is laid out", x.missing)
	case s != nil:
		return 0, x.failf("%s is not a number", x.missing)
	}
	e := x.failf("the symbol %s is not defined", x.missing)
	e.Suggestion = "define it with -D " + x.missing + "=VALUE"
	return 0, e
}

func (x *expander) define(name string, s *symbol) {
	if s.line = len(x.lines); x.symbols[name] != nil {
		s.line = x.symbols[name].line
	}
	x.symbols[name] = s
}

// defineLabels notes a line's labels, and returns them as the listing is to have them.
func (x *expander) defineLabels(labels string) string {
	if labels == "" {
		return ""
	}
	return replaceNames(labels, func(name, _ string) (string, int) {
		name = x.ownName(name)
		x.define(name, &symbol{isLabel: true})
		return name, 0
	})
}

func (x *expander) assign(labels, name, expression string) error {
	if labels != "" {
		x.emit(labels)
	}
	expression = x.qualify(expression)
	name = x.ownName(unquote(name))
	if isRegisterValue(expression) {
		return x.assignRegisters(name, expression)
	}
	x.stateChangingSymbols(expression)
	value, _, err := isa.Eval(expression, x.resolve)
	s := &symbol{value: value, changes: CountsRegisters(name)}
	if err == nil {
		expression = strconv.FormatInt(value, 10)
	} else {
		s.expression = expression
	}
	x.define(name, s)
	x.emit(".set " + name + ", " + expression + " " + x.current.comment)
	x.awaitForwardReferences()
	return nil
}

// defineFormula reads .eqv, whose expression is computed anew at each use.
func (x *expander) defineFormula(operands string) error {
	name, expression, found := strings.Cut(operands, ",")
	if !found || strings.TrimSpace(expression) == "" {
		return x.failf("expected .eqv NAME, EXPRESSION")
	}
	x.define(x.ownName(strings.TrimSpace(name)), &symbol{expression: x.qualify(expression), changes: true})
	x.anyChanges = true
	return nil
}
