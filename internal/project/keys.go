package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/spf13/pflag"
)

// A kind is the type of value that a key takes.
type kind uint8

const (
	readApart kind = iota
	text
	number
	textOrNumber
	shape // a number, or a list of up to three; each may be a formula
	onOff
)

// A key describes one key of a project file.
type key struct {
	kind   kind
	list   bool   // it takes several values
	isPath bool   // which counts from the project file
	form   string // how the flag's help spells a value, such as NAME=VALUE
}

// leftOut are flags that no project needs: one writes a file, and the others are RGA's spellings.
var leftOut = []string{"isa", "function", "intrinsics"}

func flagOf(name string) string { return strings.ReplaceAll(name, "_", "-") }

// keysOf makes a key of each flag. The word that stands for the value in its help gives the type.
func keysOf(flags Flags) map[string]key {
	keys := map[string]key{"sweep_define": {kind: text, list: true, form: "NAME=A,B,C"}}
	flags.VisitAll(func(f *pflag.Flag) {
		form, usage := pflag.UnquoteUsage(f)
		k := key{kind: text, list: strings.Contains(usage, "may be repeated") || f.Name == "asic", form: form}
		switch {
		case slices.Contains(leftOut, f.Name):
			return
		case f.Value.Type() == "bool":
			k.kind = onOff
		case f.Value.Type() == "shape":
			k.kind = shape
		case form == "N" || form == "PERCENT":
			k.kind = number
		case form == "BYTES" || form == "TIME" || f.Name == "optimize":
			k.kind = textOrNumber
		}
		k.isPath = form == "FILE" || form == "DIR" || form == "TOML"
		keys[strings.ReplaceAll(f.Name, "-", "_")] = k
	})
	return keys
}

// texts spells a value as the flag takes it: one text, or for a list one for each element.
func (k key) texts(value any) ([]string, error) {
	elements, isList := value.([]any)
	switch {
	case !isList:
		elements = []any{value}
	case k.kind == shape && (len(elements) < 1 || len(elements) > 3):
		return nil, fmt.Errorf("want one to three numbers, not %d", len(elements))
	case k.kind != shape && !k.list:
		return nil, errors.New("want one value, not an array")
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		var err error
		if texts[i], err = k.kind.spell(element); err != nil {
			return nil, err
		}
	}
	if k.kind == shape {
		return []string{strings.Join(texts, ",")}, nil
	}
	return texts, nil
}

func (k kind) spell(value any) (string, error) {
	takesNumbers := k == number || k == textOrNumber || k == shape
	switch v := value.(type) {
	case string:
		if v == "" {
			return "", errors.New("the string is empty")
		}
		if k != number && k != onOff {
			return v, nil
		}
	case int64:
		if takesNumbers {
			return fmt.Sprint(v), nil
		}
	case float64:
		if takesNumbers {
			return words.Exact(v), nil
		}
	case bool:
		if k == onOff {
			return fmt.Sprint(v), nil
		}
	}
	wanted := [...]string{text: "a string", number: "a number", textOrNumber: "a number or a string", shape: "numbers or formulas", onOff: "true or false"}
	return "", fmt.Errorf("want %s, not %s", wanted[k], tomlfile.Describe(value))
}

// example shows the form of a key's value.
func (k key) example(name string) string {
	value := [...]string{text: `"` + cmp.Or(k.form, "PATH") + `"`, number: "5", textOrNumber: "2", shape: "[16, 16]", onOff: "true"}[k.kind]
	if k.list {
		value = "[" + value + "]"
	}
	return "write it as " + name + " = " + value
}

// suggest says what to write for an unknown key.
func suggest(name string, known []string) string {
	switch plain := strings.ToLower(strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")); {
	case slices.Contains(known, plain):
		return "did you mean " + plain + "?"
	case plain == "files" || plain == "exclude":
		return "it belongs below a line [[input]]"
	case plain == "baseline" || plain == "version":
		return "it belongs above the first [[input]]"
	case strings.HasPrefix(plain, "permut") || plain == "sweep":
		return `did you mean sweep_define? It takes a list such as ["TILE=8,16"]`
	default:
		return tomlfile.Suggest(plain, known)
	}
}
