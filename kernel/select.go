package kernel

import "strings"

// Select returns the kernels with code that a user's name stands for: all of them
// for "", else those of that name, else those of that stage or of that name in another case.
func (m *Module) Select(name string) []*Kernel {
	var named, alike []*Kernel
	for _, k := range m.Kernels {
		switch {
		case len(k.Code) == 0:
		case name == "" || k.Name == name:
			named = append(named, k)
		case strings.EqualFold(k.Name, name) || strings.EqualFold(string(k.Stage), name):
			alike = append(alike, k)
		}
	}
	if len(named) > 0 {
		return named
	}
	return alike
}
