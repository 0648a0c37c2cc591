package expand

import (
	"errors"
	"slices"
	"strings"
)

type macro struct {
	name, kind, file string
	parameters       []parameter
	body             []line
	uses             int
}

type parameter struct {
	name, preset     string
	required, vararg bool
	escaped          bool // the body has it as \name
}

// maxParameters keeps the search for a parameter short.
const maxParameters = 256

const macroKind = "the macro "

// macroKey returns the key of a macro's name. CLRX ignores its case.
func (x *expander) macroKey(name string) string {
	if x.CLRX && !x.exactMacroNames {
		return strings.ToLower(name)
	}
	return name
}

func (x *expander) defineMacro(c *cursor, operands string) (err error) {
	name := operands[:wordLength(operands)]
	switch {
	case name == "":
		return x.failf(".macro needs a name")
	case x.macros[x.macroKey(name)] != nil:
		return x.failf("the macro %s is already defined; .purgem removes it", name)
	}
	m := &macro{name: name, kind: macroKind + name, file: x.file()}
	if m.parameters, err = x.readParameters(skipComma(operands[len(name):])); err != nil {
		return err
	}
	opens := func(name string) bool { return name == ".macro" }
	closes := func(name string) bool { return name == ".endm" || name == ".endmacro" }
	if m.body, err = x.readBody(c, opens, closes, ".endm"); err != nil {
		return err
	}
	for i := range m.body {
		_, rest, found := strings.Cut(m.body[i].text, `\`)
		for ; found; _, rest, found = strings.Cut(rest, `\`) {
			if at := indexOfParameter(m.parameters, rest[:wordLength(rest)]); at >= 0 {
				m.parameters[at].escaped = true
			}
		}
	}
	x.macros[x.macroKey(name)] = m
	return nil
}

func indexOfParameter(parameters []parameter, name string) int {
	return slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name })
}

// readParameters reads a list such as "a:req, b=4, rest:vararg".
func (x *expander) readParameters(s string) (list []parameter, err error) {
	for ; s != ""; s = skipComma(s) {
		p := parameter{name: s[:wordLength(s)]}
		switch {
		case p.name == "":
			return nil, x.failf("expected a parameter's name at %q", s)
		case len(list) == maxParameters:
			return nil, x.refusef("the macro has more than the limit of %d parameters", maxParameters)
		case indexOfParameter(list, p.name) >= 0:
			return nil, x.failf("two parameters are named %s", p.name)
		case len(list) > 0 && list[len(list)-1].vararg:
			return nil, x.failf("a vararg parameter must be the last")
		}
		s = strings.TrimSpace(s[len(p.name):])
		if rest, ok := strings.CutPrefix(s, ":"); ok {
			rest = strings.TrimSpace(rest)
			qualifier := rest[:wordLength(rest)]
			if p.required, p.vararg = qualifier == "req", qualifier == "vararg"; !p.required && !p.vararg {
				return nil, x.failf("a parameter may be :req or :vararg, but not :%s", qualifier)
			}
			s = strings.TrimSpace(rest[len(qualifier):])
		}
		if rest, ok := strings.CutPrefix(s, "="); ok {
			p.preset, s = cutArgument(strings.TrimSpace(rest))
		}
		list = append(list, p)
	}
	return list, nil
}

// readBody takes the lines up to the directive that closes the current one.
func (x *expander) readBody(c *cursor, opens, closes func(string) bool, end string) ([]line, error) {
	at, first := x.at, x.current
	var body []line
	for depth := 1; len(c.lines) > 0; body = append(body, x.current) {
		if err := x.next(c); err != nil {
			return nil, err
		}
		if opens(x.current.directive) {
			depth++
		} else if closes(x.current.directive) {
			if depth--; depth == 0 {
				if x.current.labels != "" {
					body = append(body, x.splitLine(x.current.labels, x.current.number))
				}
				x.at, x.current = at, first
				return body, nil
			}
		}
	}
	x.at, x.current = at, first
	return nil, x.failf("this %s has no %s", first.directive, end)
}

func (x *expander) useMacro(m *macro, operands string) error {
	values, err := x.readArguments(m, operands)
	if err != nil {
		return err
	}
	f, err := x.enter(m.kind, m.file)
	if err != nil {
		return err
	}
	args := &arguments{parameters: m.parameters, values: values, serial: x.macroUses, count: m.uses, alternate: x.alternate}
	x.macroUses++
	m.uses++
	if err := x.runBody(f, m.body, args); !errors.Is(err, errExit) {
		return err
	}
	return nil
}

// runBody reads a body once. After an .exitm it closes the body's conditions.
func (x *expander) runBody(f *frame, body []line, args *arguments) error {
	open := len(x.conditions)
	err := x.run(&cursor{f, body, args})
	if errors.Is(err, errExit) {
		x.conditions = x.conditions[:min(open, len(x.conditions))]
	}
	return err
}

// exit leaves the innermost macro. For llvm-mc a repetition is one too.
func (x *expander) exit() error {
	for f := x.at.frame; f != nil; f = f.use.frame {
		if strings.HasPrefix(f.kind, macroKind) || !x.CLRX && f.kind != includeKind {
			return errExit
		}
	}
	return x.failf(".exitm is outside any macro")
}
