package object

import (
	"maps"
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// An Index is a code object whose functions are decoded on demand.
type Index struct {
	reader *reader
	named  map[string][]int // the functions of each name; local ones may share it
}

// A Function is a kernel or a function of an Index.
type Function struct {
	Name     string
	IsKernel bool
	Bytes    int
}

// NewIndex reads all of an object but its code. It returns nil for one whose
// functions cannot be read apart: its code must tell the target, or its
// resources go by the order of the code.
func NewIndex(name string, data []byte, c meta.Choice) (*Index, error) {
	r := newReader(name, c.Archs[0], c)
	if _, err := inFile(name, r.Program, r.prepare(data)); err != nil {
		return nil, err
	}
	if !r.named || r.file.OSABI != osABIHSA || slices.ContainsFunc(r.sections, func(s section) bool { return s.Name == configSection }) {
		return nil, nil //nolint:nilnil // Nothing is wrong.
	}
	x := &Index{reader: r, named: make(map[string][]int, len(r.functions))}
	for i, f := range r.functions {
		if !f.isEmpty() {
			// A call to a function that is not decoded then has its name.
			x.named[f.name], r.externals[f.address] = append(x.named[f.name], i), f.name
		}
	}
	if len(x.named) == 0 {
		_, err := inFile(name, r.Program, errNoFunction())
		return nil, err
	}
	return x, nil
}

// Target returns the chip that the object names.
func (x *Index) Target() string { return x.reader.Module.Target }

// Functions lists the kernels and functions in the order of their code.
func (x *Index) Functions() (list []Function) {
	for _, f := range x.reader.functions {
		if !f.isEmpty() {
			list = append(list, Function{f.name, f.descriptor != nil, len(f.code)})
		}
	}
	return list
}

// Decode reads the functions of some names, and all that they may call. Its lines
// follow those of the program before, which may be nil.
func (x *Index) Decode(names []string, before *Program) (*Program, error) {
	wanted := map[int]bool{}
	want := func(name string) {
		for _, i := range x.named[name] {
			wanted[i] = true
		}
	}
	for _, name := range names {
		want(name)
	}
	for depth := 0; ; depth++ {
		const deepest = 8 // after which one pass over all functions costs less
		var functions []function
		for _, i := range slices.Sorted(maps.Keys(wanted)) {
			functions = append(functions, x.reader.functions[i])
		}
		r, module := *x.reader, *x.reader.Module
		r.Program = &Program{Module: &module, externals: r.externals, named: true}
		if err := r.decode(functions); err != nil {
			return inFile(module.File, r.Program, err)
		}
		anywhere := depth == deepest
		for _, k := range module.Kernels {
			for _, call := range k.Calls {
				want(call.Symbol)
			}
			anywhere = anywhere || slices.ContainsFunc(k.Calls, func(c kernel.Call) bool { return c.Symbol == "" && c.Callee == nil })
		}
		for i := 0; anywhere && i < len(r.functions); i++ {
			if f := &r.functions[i]; f.descriptor == nil && !f.isEmpty() {
				wanted[i] = true
			}
		}
		if len(wanted) == len(functions) {
			r.follow(before)
			return r.Program, r.list(nil)
		}
	}
}
