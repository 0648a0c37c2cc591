package expand

import (
	"cmp"
	"strconv"
	"strings"
)

// arguments are what one use of a body puts into its lines.
type arguments struct {
	parameters []parameter
	values     []string
	serial     int  // for \@: the uses of all macros so far; -1 leaves \@ alone
	count      int  // for \+: the uses of this body so far
	alternate  bool // under .altmacro
}

func skipComma(s string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(s), ","))
}

// isOperator reports whether s opens with a token that joins the words beside it into one argument.
func isOperator(s string) bool {
	return s != "" && (strings.IndexByte("+-~/*=|^&!<>", s[0]) >= 0 || s[0] == '.' && wordLength(s) == 1)
}

// cutArgument takes the argument that opens s, without its quotes. A comma or a
// blank ends it, but not within parentheses, and a blank not beside an operator.
func cutArgument(s string) (value, rest string) {
	var b strings.Builder
	for depth := 0; s != ""; {
		n := max(wordLength(s), 1)
		switch c := s[0]; {
		case depth == 0 && c == ',':
			return b.String(), s
		case depth == 0 && isBlank(c):
			if s = strings.TrimSpace(s); !isOperator(s) {
				return b.String(), s
			}
			continue
		case depth == 0 && isOperator(s):
			b.WriteByte(c)
			s = strings.TrimSpace(s[1:])
			continue
		case c == '"':
			n = stringLength(s)
		case c == '\'' && len(s) > 2 && s[2] == '\'':
			n = len("'c'")
		case c == '(':
			depth++
		case c == ')':
			depth = max(depth-1, 0)
		}
		b.WriteString(unquote(s[:n]))
		s = s[n:]
	}
	return b.String(), ""
}

// cutAlternateArgument also takes .altmacro's "%expression" and "<text>".
func (x *expander) cutAlternateArgument(s string) (value, rest string, err error) {
	switch {
	case !x.alternate:
	case strings.HasPrefix(s, "%"):
		// An expression runs on over "a % b", which would end an argument.
		for rest = s; strings.HasPrefix(rest, "%") && (value == "" || len(rest) > 1 && isBlank(rest[1])); {
			var part string
			part, rest = cutArgument(strings.TrimSpace(rest[1:]))
			value += "%" + part
		}
		n, err := x.number(value[1:])
		return strconv.FormatInt(n, 10), rest, err
	case strings.HasPrefix(s, "<"):
		var b strings.Builder
		for i := 1; i < len(s); i++ {
			if s[i] == '>' {
				return b.String(), s[i+1:], nil
			} else if s[i] == '!' && i+1 < len(s) {
				i++
			}
			b.WriteByte(s[i])
		}
	}
	value, rest = cutArgument(s)
	return value, rest, nil
}

// readArguments returns the value of each of a macro's parameters.
func (x *expander) readArguments(m *macro, s string) (values []string, err error) {
	values = make([]string, len(m.parameters))
	given := make([]bool, len(values))
	byName := false
	for position := 0; s != ""; position++ {
		i, name := position, s[:wordLength(s)]
		rest, named := strings.CutPrefix(strings.TrimSpace(s[len(name):]), "=")
		switch {
		case named && name != "" && !strings.HasPrefix(rest, "="):
			if i = indexOfParameter(m.parameters, name); i < 0 {
				return nil, x.failf("the macro %s has no parameter %s", m.name, name)
			}
			s, byName = strings.TrimSpace(rest), true
		case byName:
			return nil, x.failf("an argument with no name follows a named one")
		case i >= len(values):
			return nil, x.failf("the macro %s has too many arguments: it takes %d", m.name, len(values))
		}
		given[i] = strings.HasPrefix(s, `"`) // so "" overrides a default
		if m.parameters[i].vararg {
			values[i] = s
			break
		}
		if values[i], s, err = x.cutAlternateArgument(s); err != nil {
			return nil, err
		}
		s = skipComma(s)
	}
	for i, p := range m.parameters {
		if p.required && values[i] == "" && !given[i] {
			return nil, x.failf("the macro %s needs a value for %s", m.name, p.name)
		} else if !given[i] {
			values[i] = cmp.Or(values[i], p.preset)
		}
	}
	return values, nil
}

// substitute puts the arguments into a line, and reports whether the result has at most limit bytes.
//
// Under .altmacro, LLVM from 19 on replaces a bare parameter name too, and earlier
// versions do not. Code for both is read by replacing it only if the body never writes \name.
func (a *arguments) substitute(text string, limit int) (string, bool) {
	if !a.alternate && !strings.Contains(text, `\`) {
		return text, true
	}
	var b strings.Builder
	b.Grow(len(text) + len(text)/2)
	for text != "" && b.Len() <= limit {
		rest, escaped := strings.CutPrefix(text, `\`)
		name := rest[:wordLength(rest)]
		i := -1
		if escaped || a.alternate {
			i = indexOfParameter(a.parameters, name)
		}
		switch {
		case escaped && strings.HasPrefix(rest, "()"):
			text = rest[len("()"):]
		case escaped && strings.HasPrefix(rest, "@") && a.serial >= 0:
			b.WriteString(strconv.Itoa(a.serial))
			text = rest[1:]
		case escaped && strings.HasPrefix(rest, "+"):
			b.WriteString(strconv.Itoa(a.count))
			text = rest[1:]
		case i >= 0 && (escaped || !a.parameters[i].escaped):
			b.WriteString(a.values[i])
			if text = rest[len(name):]; a.alternate && !strings.HasPrefix(text, "&&") {
				text = strings.TrimPrefix(text, "&")
			}
		default:
			n := max(len(text)-len(rest)+len(name), 1)
			b.WriteString(text[:n])
			text = text[n:]
		}
	}
	return b.String(), b.Len() <= limit
}
