package expand

import (
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
)

// isOwnDirective reports whether a directive, in lower case, is for the expander
// and not for the listing's reader.
func isOwnDirective(name string) bool {
	switch name {
	case ".macro", ".endm", ".endmacro", ".exitm", ".purgem", ".altmacro", ".noaltmacro", ".macrocase", ".nomacrocase",
		".include", ".warning", ".print", ".error", ".err", ".abort", ".fail", ".end", ".eqv",
		".scope", ".ends", ".endscope", ".using", ".unusing", ".else", ".endif":
		return true
	}
	_, isTest := testOf(name)
	return isTest || opensRepetition(name) || closesRepetition(name)
}

// Handles reports whether a statement can be read only after expansion.
func Handles(statement string) bool {
	word := statement[:nameLength(statement)]
	rest := strings.TrimSpace(statement[len(word):])
	switch name := strings.ToLower(word); name {
	case ".error", ".err", ".abort", ".end":
		return false
	case ".set", ".equ":
		_, expression, _ := strings.Cut(rest, ",")
		return isRegisterValue(expression)
	default:
		expression, assigns := strings.CutPrefix(rest, "=")
		return assigns && isRegisterValue(expression) || !assigns && isOwnDirective(name)
	}
}

func (x *expander) directive(c *cursor, name, operands string) error {
	if handled, err := x.conditional(name, operands); handled {
		return err
	}
	if opensRepetition(name) {
		return x.repeat(c, name, operands)
	}
	switch name {
	case ".macro":
		return x.defineMacro(c, operands)
	case ".purgem":
		if x.macros[x.macroKey(operands)] == nil {
			return x.failf("no macro is named %s", operands)
		}
		delete(x.macros, x.macroKey(operands))
	case ".exitm":
		return x.exit()
	case ".altmacro", ".noaltmacro":
		x.alternate = name == ".altmacro"
	case ".macrocase", ".nomacrocase":
		x.exactMacroNames = name == ".nomacrocase"
	case ".include":
		return x.include(operands)
	case ".eqv":
		return x.defineFormula(operands)
	case ".scope", ".ends", ".endscope", ".using", ".unusing":
		return x.scopeDirective(name, operands)
	case ".warning":
		x.say(kernel.SeverityWarning, operands)
	case ".print":
		x.say(kernel.SeverityNote, operands)
	case ".fail":
		const leastWarning = 500
		if n, err := x.number(operands); err != nil || n < leastWarning {
			return x.stop(name, operands)
		}
		x.say(kernel.SeverityWarning, name+" "+operands)
	case ".error", ".err", ".abort":
		return x.stop(name, operands)
	case ".end":
		return errEnd
	default:
		return x.failf("%s ends nothing that is open", name)
	}
	return nil
}

func (x *expander) stop(directive, operands string) error {
	return x.failf("the file stops the assembler with %s", strings.TrimSpace(directive+" "+operands))
}

// maxMessages keeps a .print in a loop from filling the report.
const maxMessages = 20

func (x *expander) say(severity kernel.Severity, text string) {
	if len(x.Messages) == maxMessages {
		return
	}
	x.emit("")
	x.Messages = append(x.Messages, kernel.Diagnostic{Severity: severity, Code: diag.AssemblerMessage.String(), Line: len(x.lines),
		Message: "the file says " + strconv.Quote(unquote(text))})
}
