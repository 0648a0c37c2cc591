package machines

// A figure with the tag added:"true" came after the first release, so stored
// files do not state it. Its default, with a grade and a source, is what the
// built-in file of the machine's family states. A generation whose family leaves
// it out has no use for it: such a machine neither prints nor accepts it.

import (
	"fmt"
	"slices"
	"strings"
)

// has reports whether the machine's generation uses a figure.
func (m *Machine) has(f *field) bool {
	return !f.added || m.origins != nil && m.origins[f.index] != origin{}
}

func (m *Machine) unusedFigure() string {
	return fmt.Sprintf("a %s machine has no such figure", m.Arch)
}

// takeDefaults leaves m with just the added figures that its generation uses.
// Those that it lacked get their defaults.
func (m *Machine) takeDefaults() error {
	fields := schema().fields
	if !slices.ContainsFunc(fields, func(f field) bool { return f.added }) {
		return nil
	}
	family, err := familyOf(m.Arch)
	if err != nil {
		return err
	}
	for i := range fields {
		f := &fields[i]
		if m.has(f) == family.has(f) {
			continue
		}
		f.in(m).Set(f.in(family))
		m.origins[i] = family.origins[i]
		for name, reference := range family.references {
			if _, known := m.references[name]; !known && strings.Contains(m.origins[i].source, name) {
				m.references[name] = reference
			}
		}
	}
	return nil
}
