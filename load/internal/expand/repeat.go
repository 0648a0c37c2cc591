package expand

import (
	"errors"
	"strconv"
	"strings"
)

func opensRepetition(directive string) bool {
	switch directive {
	case ".rept", ".rep", ".irp", ".irpc", ".for", ".while":
		return true
	}
	return false
}

func closesRepetition(directive string) bool { return directive == ".endr" || directive == ".endrept" }

// A schedule readies a repetition's next pass, and reports whether there is one.
type schedule func(pass int, args *arguments) (bool, error)

func (x *expander) repeat(c *cursor, directive, operands string) error {
	body, err := x.readBody(c, opensRepetition, closesRepetition, ".endr")
	if err != nil {
		return err
	}
	f, err := x.enter("the "+directive, x.file())
	if err != nil {
		return err
	}
	var more schedule
	switch directive {
	case ".irp", ".irpc":
		more, err = x.overValues(operands, directive == ".irpc")
	case ".for":
		more, err = x.forLoop(operands)
	case ".while":
		more = func(int, *arguments) (bool, error) { return x.holds(operands) }
	default:
		more, err = x.counted(operands, len(body))
	}
	head, args := x.current, &arguments{serial: -1}
	for ; err == nil; args.count++ {
		x.at, x.current = f.use, head
		var again bool
		if again, err = more(args.count, args); !again {
			break
		}
		if err = x.spend(1, len(operands)); err == nil { // so that an empty body ends too
			err = x.runBody(f, body, args)
		}
	}
	if errors.Is(err, errExit) && !x.CLRX {
		return nil
	}
	return err
}

func (x *expander) counted(operands string, lines int) (schedule, error) {
	count, err := x.number(operands)
	switch {
	case err != nil:
		return nil, err
	case count < 0:
		return nil, x.failf("the count of a repetition cannot be %d", count)
	case count > int64((x.Lines-x.linesRead)/(lines+1)):
		return nil, x.tooManyLines()
	}
	return func(pass int, _ *arguments) (bool, error) { return int64(pass) < count, nil }, nil
}

// overValues reads "name, a, b" of .irp, or "name, ab" of .irpc.
func (x *expander) overValues(operands string, characters bool) (schedule, error) {
	name := operands[:wordLength(operands)]
	if name == "" {
		return nil, x.failf("expected a parameter's name")
	}
	var values []string
	for s := skipComma(operands[len(name):]); s != ""; {
		value, rest, err := x.cutAlternateArgument(s)
		if err != nil {
			return nil, err
		}
		values, s = append(values, value), skipComma(rest)
	}
	if characters {
		values = strings.Split(strings.Join(values, ""), "")
	}
	parameters := []parameter{{name: name}}
	return func(pass int, args *arguments) (bool, error) {
		if pass == len(values) {
			return false, nil
		}
		args.parameters, args.values, args.serial = parameters, values[pass:], x.macroUses
		return true, nil
	}, nil
}

// forLoop reads CLRX's "name = first, condition, next".
func (x *expander) forLoop(operands string) (schedule, error) {
	name, rest, assigns := strings.Cut(operands, "=")
	parts := strings.Split(rest, ",")
	if !assigns || len(parts) != 3 {
		return nil, x.failf("expected .for NAME = FIRST, CONDITION, NEXT")
	}
	return func(pass int, _ *arguments) (bool, error) {
		value, err := x.number(parts[2*min(pass, 1)])
		if err == nil {
			err = x.assign("", strings.TrimSpace(name), strconv.FormatInt(value, 10))
		}
		if err != nil {
			return false, err
		}
		return x.holds(parts[1])
	}, nil
}

func (x *expander) holds(expression string) (bool, error) {
	n, err := x.number(expression)
	return err == nil && n != 0, err
}
