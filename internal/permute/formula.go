package permute

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/big"
	"slices"
	"strings"
	"unicode"
)

// FormulaFlags are the flags whose values may depend on the macros of a build.
var FormulaFlags = []string{"groups", "group-size", "lds", "trips", "arg", "launch"}

// Expand gives the value of a flag for one build, whose defines are each NAME=VALUE.
// A number in a flag of FormulaFlags may be a formula of macros, such as 1024/TILE, and
// a launch's path may hold {TILE}. A value that names no macro stays as it is.
func Expand(flag, value string, defines []string) (string, error) {
	macros := map[string]string{}
	for _, define := range defines {
		_, text, hasValue := strings.Cut(define, "=")
		if macros[nameOf(define)] = strings.TrimSpace(text); !hasValue {
			macros[nameOf(define)] = "1"
		}
	}
	switch flag {
	case "launch":
		for _, define := range defines {
			value = strings.ReplaceAll(value, "{"+nameOf(define)+"}", macros[nameOf(define)])
		}
	case "trips", "arg":
		at := strings.LastIndex(value, "=") + 1
		numbers, err := expandList(value[at:], macros)
		return value[:at] + numbers, err
	case "groups", "group-size", "lds":
		return expandList(value, macros)
	}
	return value, nil
}

func expandList(list string, macros map[string]string) (string, error) {
	words := strings.FieldsFunc(list, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if !slices.ContainsFunc(words, func(word string) bool { _, known := macros[word]; return known }) {
		return list, nil
	}
	parts := strings.Split(list, ",")
	for i, part := range parts {
		n, err := evaluate(part, macros, 0)
		if err != nil {
			return "", fmt.Errorf("in %q: %w", part, err)
		}
		parts[i] = n.String()
	}
	return strings.Join(parts, ","), nil
}

// The limits on a formula's text, and on macros that stand for others.
const (
	longestFormula = 200
	deepestMacro   = 3
)

var errNoFormula = errors.New("want whole numbers and macros, joined by + - * / % and parentheses")

// evaluate does C's arithmetic on integers, so that a formula can be copied from the host's code.
func evaluate(formula string, macros map[string]string, depth int) (*big.Int, error) {
	if len(formula) > longestFormula || depth > deepestMacro {
		return nil, errors.New("the formula is too long, or a macro stands for itself")
	}
	tree, err := parser.ParseExpr(formula)
	if err != nil {
		return nil, errNoFormula
	}
	return valueOf(tree, macros, depth)
}

func valueOf(tree ast.Expr, macros map[string]string, depth int) (*big.Int, error) {
	switch e := tree.(type) {
	case *ast.ParenExpr:
		return valueOf(e.X, macros, depth)
	case *ast.BasicLit:
		if n, ok := new(big.Int).SetString(e.Value, 0); ok {
			return n, nil
		}
	case *ast.Ident:
		text, known := macros[e.Name]
		if !known {
			return nil, fmt.Errorf("no macro is named %s", e.Name)
		}
		return evaluate(text, macros, depth+1)
	case *ast.BinaryExpr:
		x, err := valueOf(e.X, macros, depth)
		if err != nil {
			return nil, err
		}
		y, err := valueOf(e.Y, macros, depth)
		if err != nil {
			return nil, err
		}
		return apply(e.Op, x, y)
	}
	return nil, errNoFormula
}

func apply(op token.Token, x, y *big.Int) (*big.Int, error) {
	switch {
	case !x.IsInt64() || !y.IsInt64():
		return nil, errors.New("a number is too large")
	case op == token.ADD:
		return x.Add(x, y), nil
	case op == token.SUB:
		return x.Sub(x, y), nil
	case op == token.MUL:
		return x.Mul(x, y), nil
	case op != token.QUO && op != token.REM:
		return nil, errNoFormula
	case y.Sign() == 0:
		return nil, errors.New("it divides by zero")
	case op == token.QUO:
		return x.Quo(x, y), nil
	}
	return x.Rem(x, y), nil
}
