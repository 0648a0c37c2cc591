// Package tomlfile decodes a user's TOML file so that each fault can name its line.
package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
)

// Decode returns the values of a file, in any encoding that textfile takes, and their lines.
func Decode(path string, data []byte) (values map[string]any, lines Lines, err error) {
	text := string(textfile.Clean(data))
	lines, tooDeep := scanLines(text)
	if tooDeep != 0 {
		return nil, nil, &kernel.Error{File: path, Line: tooDeep, Cause: "the keys or values nest too deeply"}
	}
	if _, err := toml.Decode(text, &values); err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		return nil, nil, &kernel.Error{File: path, Line: syntax.Position.Line, Cause: cmp.Or(syntax.Message, err.Error())}
	}
	return values, lines, nil
}

// Describe words a decoded value, for an error that says what was found.
func Describe(value any) string {
	switch value.(type) {
	case string:
		return fmt.Sprintf("the string %q", value)
	case []any:
		return "an array"
	case map[string]any, []map[string]any:
		return "a table"
	case float64:
		return fmt.Sprint("the float ", value)
	}
	return fmt.Sprint(value)
}

// Suggest says what to write for an unknown key: the nearest known one, or else any of them.
func Suggest(key string, known []string) string {
	distance := func(name string) int { return levenshtein.ComputeDistance(name, key[:min(len(key), 64)]) }
	if nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) }); distance(nearest) <= 2 {
		return "did you mean " + nearest + "?"
	}
	return "the keys that fit here are " + strings.Join(known, ", ")
}
