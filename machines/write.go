package machines

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// TOML returns the machine as a complete file, which Load reads back the same.
func (m *Machine) TOML() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# A machine for gcnca's --asic. Cycles are shader clocks.\nversion = %d\n", formatVersion)
	fmt.Fprintf(&b, "name = %s\nboard = %s\nprocessor = %s\ntarget = %s\n",
		quote(m.Name), quote(m.Board), quote(m.Processor), quote(m.Target))
	if m.Arch != defaultArch {
		fmt.Fprintf(&b, "isa = %s\n", quote(m.Arch.String()))
	}
	current := ""
	for _, figure := range m.Figures() {
		section, name, _ := strings.Cut(figure.Key, ".")
		if section != current {
			fmt.Fprintf(&b, "\n[%s]\n", section)
			current = section
		}
		fmt.Fprintf(&b, "# %s", figure.Meaning)
		if figure.Unit != "" {
			fmt.Fprintf(&b, " (%s)", figure.Unit)
		}
		fmt.Fprintf(&b, "\n%s = { value = %s, grade = %s, source = %s }\n",
			name, figure.Value, quote(string(figure.Grade)), quote(figure.Source))
	}
	b.WriteString("\n[references]\n")
	for _, name := range slices.Sorted(maps.Keys(m.references)) {
		fmt.Fprintf(&b, "%s = %s\n", quote(name), quote(m.references[name]))
	}
	return b.String()
}

// quote returns a TOML string. Unlike the library's encoder it escapes every
// character that does not print, since the file often goes to a terminal.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\U%08X`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
