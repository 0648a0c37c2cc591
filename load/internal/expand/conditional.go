package expand

import "strings"

// A condition is an open .if.
type condition struct {
	at      place
	line    line
	active  bool // its current branch is read
	settled bool // no later branch may be
	hasElse bool
}

// A test is what follows ".if" or ".elseif" in a directive's name.
type test struct {
	kind    string
	negated bool
}

// testOf finds the test of a directive such as ".ifndef" or ".elseif".
func testOf(directive string) (test, bool) {
	kind, ok := strings.CutPrefix(directive, ".if")
	if !ok {
		kind, ok = strings.CutPrefix(directive, ".elseif")
	}
	switch kind {
	case "", "ne", "eq", "lt", "le", "gt", "ge", "def", "b", "c", "eqs", "arch", "gpu", "fmt", "32", "64":
		return test{kind, false}, ok
	case "ndef", "nb", "nc", "narch", "ngpu", "nfmt":
		return test{kind[1:], true}, ok
	case "notdef":
		return test{"def", true}, ok
	case "nes":
		return test{"eqs", true}, ok
	}
	return test{}, false
}

func (x *expander) skipping() bool {
	return len(x.conditions) > 0 && !x.conditions[len(x.conditions)-1].active
}

// conditional acts on a directive of the .if family, and reports whether it was one.
func (x *expander) conditional(directive, operands string) (handled bool, err error) {
	t, isTest := testOf(directive)
	if !isTest && directive != ".else" && directive != ".endif" {
		return false, nil
	}
	if strings.HasPrefix(directive, ".if") {
		x.conditions = append(x.conditions, condition{at: x.at, line: x.current, settled: x.skipping()})
	}
	if len(x.conditions) == 0 {
		return true, x.failf("this %s has no .if", directive)
	}
	switch c := &x.conditions[len(x.conditions)-1]; {
	case directive == ".endif":
		x.conditions = x.conditions[:len(x.conditions)-1]
	case c.hasElse:
		err = x.failf("this %s follows the .else of its condition", directive)
	case c.settled:
		c.active, c.hasElse = false, !isTest
	case !isTest:
		c.active, c.hasElse = true, true
	default:
		c.active, err = x.passes(t.kind, operands)
		c.active = c.active != t.negated
		c.settled = c.active
	}
	return true, err
}

func (x *expander) passes(kind, operands string) (bool, error) {
	switch kind {
	case "def":
		if operands == "" {
			return false, x.failf("expected a symbol's name")
		}
		return x.isDefined(x.qualify(operands)), nil
	case "b":
		return operands == "", nil
	case "c", "eqs":
		first := 0
		if strings.HasPrefix(operands, `"`) {
			first = stringLength(operands)
		}
		a, b, found := strings.Cut(operands[first:], ",")
		if !found {
			return false, x.failf("expected two strings with a comma between them")
		}
		return strings.TrimSpace(operands[:first]+a) == strings.TrimSpace(b), nil
	case "arch":
		return x.IsGeneration(operands), nil
	case "gpu":
		return x.IsChip(operands), nil
	case "fmt":
		return containerName(operands) == x.container, nil
	case "32", "64":
		return x.is64Bit == (kind == "64"), nil
	}
	n, err := x.number(operands)
	switch kind {
	case "eq":
		return n == 0, err
	case "lt":
		return n < 0, err
	case "le":
		return n <= 0, err
	case "gt":
		return n > 0, err
	case "ge":
		return n >= 0, err
	}
	return n != 0, err
}
