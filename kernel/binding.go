package kernel

import "slices"

// BindingAt returns the resource that Code[index] reads or writes, or the zero Binding.
func (k *Kernel) BindingAt(index int) Binding {
	if at, ok := slices.BinarySearchFunc(k.Bindings, index, func(b Binding, index int) int { return b.Index - index }); ok {
		return k.Bindings[at]
	}
	return Binding{}
}
