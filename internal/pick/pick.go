// Package pick finds the kernels that a user's name or pattern stands for.
//
// The first of these rules that any kernel meets decides:
//
//  1. its symbol is the name;
//  2. its symbol in another case, or its stage, is the name;
//  3. its demangled name is, with or without parameters, template arguments and namespaces;
//  4. its symbol or one of those names matches the pattern.
//
// A pattern with ".*", ".+", "|", "^", "$" or a backslash is a regular expression, which may match
// a part. Any other matches the whole, with "*" for any text and "?" for one character. So
// a plain word never selects a longer name, whichever kernels a file has.
package pick

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// Among returns the items that a pattern stands for, or all for "".
func Among[T any](items []T, pattern string, describe func(T) (symbol, stage string)) (picked []T) {
	if pattern == "" {
		return slices.Clone(items)
	}
	expression, bare := compile(pattern), withoutSpaces(pattern)
	for _, rule := range []func(symbol, stage string) bool{
		func(symbol, _ string) bool { return symbol == pattern },
		func(symbol, stage string) bool {
			return strings.EqualFold(symbol, pattern) || strings.EqualFold(stage, pattern)
		},
		func(symbol, _ string) bool {
			return slices.ContainsFunc(namesOf(symbol), func(name string) bool { return withoutSpaces(name) == bare })
		},
		func(symbol, _ string) bool {
			return expression != nil && slices.ContainsFunc(namesOf(symbol), expression.MatchString)
		},
	} {
		for _, item := range items {
			if rule(describe(item)) {
				picked = append(picked, item)
			}
		}
		if picked != nil {
			break
		}
	}
	return picked
}

// Demangled returns a C++ symbol's full name, and "" for any other symbol.
func Demangled(symbol string) string {
	if full := cxxname.Full(symbol); full != symbol {
		return full
	}
	return ""
}

func withoutSpaces(name string) string { return strings.ReplaceAll(name, " ", "") }

func namesOf(symbol string) []string {
	short := cxxname.Short(symbol)
	if short == symbol {
		return []string{symbol}
	}
	base, full := cxxname.Base(symbol), cxxname.Full(symbol)
	names := []string{symbol, full, short, base, base[strings.LastIndex(base, ":")+1:]}
	if at := strings.Index(full, short); at > 0 { // without the return type
		names = append(names, full[at:])
	}
	return names
}

// compile returns nil for a plain word, or a regular expression that is not well formed.
func compile(pattern string) *regexp.Regexp {
	if !strings.ContainsAny(pattern, `|^$\`) && !strings.Contains(pattern, ".*") && !strings.Contains(pattern, ".+") {
		if !strings.ContainsAny(pattern, "*?") {
			return nil
		}
		pattern = "^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$"
	}
	expression, _ := regexp.Compile(pattern)
	return expression
}

// Offer words what there is to pick, for the error of a pattern that picks nothing.
func Offer(symbols []string, pattern string) string {
	names := make([]string, len(symbols))
	for i, symbol := range symbols {
		names[i] = cxxname.Short(symbol)
	}
	offer := words.List(names)
	if around := "*" + pattern + "*"; Among(symbols, around, func(symbol string) (string, string) { return symbol, "" }) != nil {
		offer += "; --kernel '" + around + "' picks by a part of the name"
	}
	return offer
}
