package machines

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
)

//go:embed aliases.toml builtin/*.toml
var builtin embed.FS

// Default names the machine to use when nothing else names one.
const Default = "pitcairn"

// An Entry names a built-in machine.
type Entry struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

// List returns the built-in machines: each chip, then its other boards.
func List() []Entry {
	var aliases map[string][]string
	meta, err := toml.DecodeFS(builtin, "aliases.toml", &aliases)
	if err != nil {
		panic(err) // the file is part of the program
	}
	var list []Entry
	for _, key := range meta.Keys() {
		list = append(list, Entry{key[0], aliases[key[0]]})
	}
	return list
}

// Chips returns the names of the five chips, each standing for its first board.
func Chips() []string { return []string{"tahiti", "pitcairn", "capeverde", "oland", "hainan"} }

// fold reduces a name to what tells boards apart: "Radeon HD 7970" to "hd7970".
func fold(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	for _, brand := range []string{"amd", "radeon", "firepro"} {
		name = strings.TrimPrefix(name, brand)
	}
	return name
}

// builtinFile returns the file of a built-in machine. A family's own file is
// reached only by extends; as a machine its name is an alias.
func builtinFile(name string, extending bool) (*file, error) {
	folded := fold(name)
	path := "builtin/" + folded + ".toml"
	if data, err := builtin.ReadFile(path); err == nil && (extending || !isFamily(folded)) {
		return &file{path: path, text: string(data), builtin: true}, nil
	}
	var known []string
	for _, entry := range List() {
		if slices.ContainsFunc(entry.Aliases, func(alias string) bool { return fold(alias) == folded }) {
			return builtinFile(entry.Name, extending)
		}
		known = append(known, entry.Name)
		for _, alias := range entry.Aliases {
			known = append(known, fold(alias))
		}
	}
	hint := ""
	if strings.HasPrefix(folded, "gfx") {
		hint = "; only gfx600, gfx601 and gfx602 are modelled"
	} else if near := nearest(folded, known); near != "" {
		hint = "; did you mean " + near + "?"
	}
	return nil, fmt.Errorf(`unknown machine %.60q%s (the chips are %s; "gcnca machines" lists the boards)`,
		name, hint, strings.Join(Chips(), ", "))
}
