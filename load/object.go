package load

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
	"github.com/gcnca/gcnca/load/internal/object"
)

// A batch has about batchBytes of code. An object with no more than that, in no more than
// fewSymbols, is decoded whole, so that a kernel has the same lines however it is picked.
const batchBytes, fewSymbols = 1 << 20, 64

// An Object is a code object, a listing or raw code. Its methods may run at the same time.
type Object struct {
	// Name is the File of its modules: the input's name, to which a container adds the
	// target and any bundle's number but the first's, as in "app[gfx942]" and "app[2:gfx942]".
	Name     string
	Target   string   // as in its modules
	Symbols  []Symbol // in the order of the code
	From, To float64  // its place in the input, from 0 to 1, for showing progress

	source source
	choice meta.Choice
	whole  *kernel.Module // if it has been read whole
	index  *object.Index  // if not
}

// A Symbol is a kernel, a shader stage or a function.
type Symbol struct {
	Name  string
	Stage kernel.Stage // "" if only its code tells, which is not decoded yet
	Bytes int
}

// A Batch is some kernels of an Object. Their module also has what they call.
type Batch struct {
	Module  *kernel.Module
	Kernels []*kernel.Kernel
}

// open decodes nothing of a code object that is not small.
func (s source) open() (o *Object, err error) {
	o = &Object{Name: s.name, From: s.from, To: s.to, source: s}
	if o.choice, err = s.opts.choice(s.name); err != nil {
		return nil, err
	}
	if object.IsELF(s.data) && !s.opts.Raw {
		if o.index, err = object.NewIndex(s.name, s.data, o.choice); err != nil {
			return nil, err
		}
	}
	if o.index != nil {
		o.Target = o.index.Target()
		for _, f := range o.index.Functions() {
			symbol := Symbol{Name: f.Name, Bytes: f.Bytes}
			if f.IsKernel {
				symbol.Stage = kernel.Compute
			}
			o.Symbols = append(o.Symbols, symbol)
		}
		if len(o.Symbols) > fewSymbols || len(o.split(nil)) > 1 {
			return o, nil
		}
		// If the whole cannot be read, the kernel that is asked for still may be.
		if o.whole, _ = o.Load(); o.whole == nil {
			return o, nil
		}
	} else if o.whole, err = s.loadWhole(); err != nil {
		return nil, err
	}
	o.Target, o.Symbols, o.index = o.whole.Target, nil, nil
	for _, k := range o.whole.Kernels {
		last := &k.Code[len(k.Code)-1]
		o.Symbols = append(o.Symbols, Symbol{k.Name, k.Stage, int(last.Offset) + last.Size()})
	}
	return o, nil
}

func (s source) loadWhole() (*kernel.Module, error) {
	m, comments, err := decodeAny(s.name, s.data, s.opts)
	if err != nil {
		return nil, err
	}
	if err := finish(m, comments); err != nil {
		return nil, err
	}
	return m, nil
}

// Load returns a module with the symbols of some names, or with all for none, and with
// what they call. A listing and a small object come whole, and are the same module each time.
func (o *Object) Load(names ...string) (*kernel.Module, error) {
	if err := o.check(names); err != nil || o.whole != nil {
		return o.whole, err
	}
	p, err := o.decode(slices.Concat(o.split(names)...), nil)
	if err == nil {
		err = finish(p.Module, nil)
	}
	if err != nil {
		return nil, err
	}
	return p.Module, nil
}

// Batches is Load in bounded memory. Each named symbol is among the Kernels of
// one batch. After an error it goes on with the next batch.
func (o *Object) Batches(names ...string) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		if err := o.check(names); err != nil {
			yield(Batch{}, err)
			return
		}
		if o.whole != nil {
			yield(batchOf(o.whole, nameFilter(names)), nil)
			return
		}
		var before *object.Program
		isSymbol := nameFilter(slices.Concat(o.split(nil)...))
		for _, part := range o.split(names) {
			var batch Batch
			p, err := o.decode(part, before)
			if err == nil {
				before, err = p, finish(p.Module, nil)
			}
			if inPart := nameFilter(part); err == nil {
				// Subroutines have no symbol, and go with their hosts.
				batch = batchOf(p.Module, func(name string) bool { return inPart(name) || len(names) == 0 && !isSymbol(name) })
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}

// Disassemble writes the listing in which the lines of Batches count, given the same names.
func (o *Object) Disassemble(w io.Writer, names ...string) (err error) {
	if err := o.check(names); err != nil {
		return err
	}
	if o.whole != nil {
		return o.source.disassemble(w)
	}
	var p *object.Program
	for _, part := range o.split(names) {
		if p, err = o.decode(part, p); err != nil {
			return err
		}
		if err := cmp.Or(checkGeneration(p.Module, o.source.opts), p.Disassemble(w)); err != nil {
			return err
		}
	}
	return nil
}

func (o *Object) decode(names []string, before *object.Program) (*object.Program, error) {
	p, err := o.index.Decode(names, before)
	if err != nil {
		return nil, err
	}
	return p, moveToChosenChip(p.Module, o.choice)
}

// check refuses a name that no symbol has.
func (o *Object) check(names []string) error {
	known := make(map[string]bool, len(o.Symbols))
	for _, s := range o.Symbols {
		known[s.Name] = true
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !known[name] }); i >= 0 {
		return &kernel.Error{File: o.Name, Cause: fmt.Sprintf("it has no kernel or function named %q", names[i])}
	}
	return nil
}

// split deals the named symbols into batches. Symbols that share a name share a batch.
func (o *Object) split(names []string) (batches [][]string) {
	wanted, dealt, size := nameFilter(names), map[string]bool{}, 0
	for _, s := range o.Symbols {
		if !wanted(s.Name) || dealt[s.Name] {
			continue
		}
		if size += s.Bytes; size > batchBytes || batches == nil {
			batches, size = append(batches, nil), s.Bytes
		}
		batches[len(batches)-1], dealt[s.Name] = append(batches[len(batches)-1], s.Name), true
	}
	return batches
}

// nameFilter accepts the given names, or all if there are none.
func nameFilter(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return func(name string) bool { return len(set) == 0 || set[name] }
}

func batchOf(m *kernel.Module, wanted func(name string) bool) Batch {
	return Batch{m, slices.DeleteFunc(slices.Clone(m.Kernels), func(k *kernel.Kernel) bool { return !wanted(k.Name) })}
}
