package object

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// An entry is the start of a kernel or function in a section.
type entry struct {
	name         string
	offset, size uint64
	hasHeader    bool
	typed        bool // its symbol says that it is a function
}

// entries finds the functions of each code section. Hand-written code may have
// only plain labels, or no symbol at all.
func (r *reader) entries() map[*section][]entry {
	typed, plain := map[*section][]entry{}, map[*section][]entry{}
	for i := range r.symbols {
		sym := &r.symbols[i]
		s, offset := r.place(sym)
		switch kind := elf.ST_TYPE(sym.Info); {
		case s == nil || !s.isCode(), strings.HasSuffix(sym.Name, "$local"): // LLVM's second name for a function
		case kind == elf.STT_FUNC || kind == kernelSymbol:
			typed[s] = append(typed[s], entry{sym.Name, offset, sym.Size, kind == kernelSymbol, true})
		case kind == elf.STT_NOTYPE && offset < s.Size && (offset == 0 || elf.ST_BIND(sym.Info) != elf.STB_LOCAL):
			plain[s] = append(plain[s], entry{name: sym.Name, offset: offset})
		}
	}
	for i := range r.sections {
		s := &r.sections[i]
		if !s.isCode() || s.Size == 0 {
			continue
		}
		list := slices.Concat(typed[s], plain[s], []entry{{name: "main"}})
		if len(typed[s]) > 0 {
			list = slices.Concat(typed[s], slices.DeleteFunc(plain[s], func(e entry) bool { return e.offset > 0 }))
		}
		// A function of no instructions shares its place with the next, and goes first.
		isFull := func(e entry) uint64 {
			if e.typed {
				return min(e.size, 1)
			}
			return 2
		}
		slices.SortStableFunc(list, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(isFull(a), isFull(b)))
		})
		typed[s] = nil
		for j, e := range list {
			if j == 0 || e.offset != list[j-1].offset || isFull(list[j-1]) == 0 && e.typed {
				typed[s] = append(typed[s], e)
			}
		}
		if r.stripped {
			typed[s] = r.withUnnamedFunctions(s, typed[s])
		}
	}
	return typed
}

func (r *reader) descriptors() (map[string]*meta.Descriptor, error) {
	found := map[string]*meta.Descriptor{}
	for i := range r.symbols {
		name, ok := strings.CutSuffix(r.symbols[i].Name, ".kd")
		s, offset := r.place(&r.symbols[i])
		if !ok || s == nil {
			continue
		}
		if size := uint64(len(s.bytes)); offset > size || size-offset < meta.DescriptorBytes {
			return nil, failf("the descriptor of %s, at byte %#x of %s, runs past that section's end", name, offset, s.Name)
		}
		found[name] = new(meta.ReadDescriptor((*[meta.DescriptorBytes]byte)(s.bytes[offset:])))
	}
	return found, nil
}

// A function is the code of an entry.
type function struct {
	entry
	address    uint64
	code       []byte
	descriptor *meta.Descriptor // nil unless it is a kernel
}

// isEmpty reports whether f has no instructions, as a function that cannot be reached has.
func (f *function) isEmpty() bool {
	return len(f.code) == 0 || f.typed && f.size == 0 && unpaddedSize(f.code) == 0
}

func (r *reader) findFunctions() error {
	descriptors, err := r.descriptors()
	if err != nil {
		return err
	}
	entries := r.entries()
	for i := range r.sections {
		s := &r.sections[i]
		for j, e := range entries[s] {
			end := uint64(len(s.bytes))
			if e.offset > end || e.size > end-e.offset {
				return failf("%s has %d bytes at byte %#x of %s, past that section's end", e.name, e.size, e.offset, s.Name)
			}
			if j+1 < len(entries[s]) {
				end = min(end, entries[s][j+1].offset)
			}
			if e.size > 0 {
				end = min(end, e.offset+e.size)
			}
			f := function{e, s.address + e.offset, s.bytes[e.offset:end], descriptors[e.name]}
			if e.hasHeader && f.descriptor == nil {
				if err := f.readHeader(); err != nil {
					return err
				}
			}
			r.functions = append(r.functions, f)
		}
	}
	return nil
}

// readHeader moves the amd_kernel_code_t that opens f's code to its descriptor.
func (f *function) readHeader() error {
	if len(f.code) < meta.KernelCodeBytes {
		return failf("%s ends inside its amd_kernel_code_t", f.name)
	}
	d := meta.ReadKernelCode((*[meta.KernelCodeBytes]byte)(f.code))
	if d.EntryOffset < meta.KernelCodeBytes || d.EntryOffset > int64(len(f.code)) {
		return failf("the amd_kernel_code_t of %s puts its code at byte %#x, outside it", f.name, d.EntryOffset)
	}
	f.address, f.code, f.descriptor = f.address+uint64(d.EntryOffset), f.code[d.EntryOffset:], &d
	return nil
}

func errNoFunction() error { return failf("the ELF file holds no code") }

func (r *reader) readKernels(functions []function) (err error) {
	programs := make([]*kernel.Kernel, len(functions)) // with nil for one that is empty
	for i := range functions {
		if f := &functions[i]; !f.isEmpty() {
			if programs[i], err = r.readKernel(f); err != nil {
				return err
			}
		}
	}
	if len(r.bodies) == 0 {
		return errNoFunction()
	}
	r.readConfig(programs)
	return nil
}

func (r *reader) readKernel(f *function) (*kernel.Kernel, error) {
	k := &kernel.Kernel{Name: f.name, Address: f.address}
	if err := r.add(k, f.code, f.size > 0); err != nil {
		return nil, err
	}
	if r.attachLines(k); f.descriptor != nil {
		f.descriptor.Apply(k)
	} else {
		k.Stage = meta.InferStage(k.Code, true)
	}
	switch r.file.OSABI {
	case osABIHSA:
		k.ABI.Convention, k.ABI.CodeObjectVersion = kernel.AMDHSA, int(r.file.ABIVersion)+2
	case osABIMesa:
		k.ABI.Convention = kernel.Mesa3D
	}
	return k, nil
}

const configSection = ".AMDGPU.config"

// readConfig deals out .AMDGPU.config, whose runs of pairs follow the order of the code.
func (r *reader) readConfig(programs []*kernel.Kernel) {
	var runs [][]byte
	for _, s := range r.sections {
		for at, start := 0, 0; s.Name == configSection && at+8 <= len(s.bytes); at += 8 {
			if at == 0 || meta.StageOfConfig(dword(s.bytes, at)) != "" {
				runs, start = append(runs, nil), at
			}
			runs[len(runs)-1] = s.bytes[start : at+8]
		}
	}
	// Some versions of LLVM write none for functions.
	isEmpty := func(k *kernel.Kernel) bool { return k == nil }
	isFunction := func(k *kernel.Kernel) bool { return k != nil && k.Stage == kernel.Function }
	kernels := programs
	for _, lacksRun := range [...]func(*kernel.Kernel) bool{isFunction, isEmpty} {
		if len(runs) != len(kernels) {
			kernels = slices.DeleteFunc(kernels, lacksRun)
		}
	}
	if len(runs) > 0 && len(runs) != len(kernels) {
		r.Module.Diagnostics = append(r.Module.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.UnmatchedConfig.String(),
			Message: fmt.Sprintf(".AMDGPU.config describes %d programs and the code holds %d, so it was not used", len(runs), len(kernels))})
		return
	}
	for i, run := range runs {
		k := kernels[i]
		switch {
		case k == nil || k.ABI.HasRSRC1:
			continue
		case k.Stage == kernel.Function: // Only the counts of its spills are filled in.
			var filled kernel.Kernel
			meta.ApplyConfig(&filled, run)
			k.Declared.SpilledVGPRs, k.Declared.SpilledSGPRs = filled.Declared.SpilledVGPRs, filled.Declared.SpilledSGPRs
			continue
		}
		meta.ApplyConfig(k, run)
		if k.ABI.Convention == kernel.Unstated && k.Stage == kernel.Compute {
			k.ABI.Convention = kernel.OldMesa
		}
	}
}
