package machines

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/isa"
)

//go:embed aliases/*.toml builtin/*.toml
var builtin embed.FS

// Default names the machine to use when nothing else names one.
const Default = "pitcairn"

// An Entry names a built-in machine.
type Entry struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

// All returns the built-in machines, oldest generation first: each chip, then its other boards.
func All() []Entry {
	var all []Entry
	for _, f := range families {
		all = append(all, f.entries()...)
	}
	return all
}

// List returns the Southern Islands machines of All.
func List() []Entry { return families[0].entries() }

func (f family) entries() []Entry {
	var aliases map[string][]string
	meta, err := toml.DecodeFS(builtin, "aliases/"+f.file+".toml", &aliases)
	if err != nil {
		panic(err) // the file is part of the program
	}
	var list []Entry
	for _, key := range meta.Keys() {
		list = append(list, Entry{key[0], aliases[key[0]]})
	}
	return list
}

// Chips returns the names of the five Southern Islands chips, each standing for its first board.
func Chips() []string { return []string{"tahiti", "pitcairn", "capeverde", "oland", "hainan"} }

// fold reduces a name to what tells boards apart: "Radeon HD 7970" to "hd7970".
func fold(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	for _, brand := range []string{"amd", "radeon", "firepro", "instinct"} {
		name = strings.TrimPrefix(name, brand)
	}
	return name
}

// builtinFile returns the file of a built-in machine. A family's own file is
// reached only by extends; as a machine its name is an alias.
func builtinFile(name string, extending bool) (*file, error) {
	target, _, _ := strings.Cut(name, ":") // features follow, as in gfx906:xnack-
	folded := fold(target)
	path := "builtin/" + folded + ".toml"
	if data, err := builtin.ReadFile(path); err == nil && (extending || !isFamily(folded)) {
		return &file{path: path, text: string(data), builtin: true}, nil
	}
	for _, f := range families { // one at a time, so that an older name reads fewer files
		for _, entry := range f.entries() {
			if slices.ContainsFunc(entry.Aliases, func(alias string) bool { return fold(alias) == folded }) {
				return builtinFile(entry.Name, extending)
			}
		}
	}
	return nil, fmt.Errorf(`unknown machine %.60q%s ("gcnca machines" lists the chips and boards)`, name, hintFor(folded))
}

// hintFor words what an unknown machine's folded name may have meant.
func hintFor(folded string) string {
	var known []string
	if strings.HasPrefix(folded, "gfx") {
		for _, target := range isa.Targets() {
			known = append(known, target.Name)
		}
		return "; only " + words.And(known) + " are modelled"
	}
	for _, entry := range All() {
		known = append(known, entry.Name)
		for _, alias := range entry.Aliases {
			known = append(known, fold(alias))
		}
	}
	if near := nearest(folded, known); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}
