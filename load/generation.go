package load

import (
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// archs returns the instruction sets that the input may be in, oldest first.
func (o Options) archs() []isa.Arch {
	if archs := o.Archs.Archs(); len(archs) > 0 {
		return archs
	}
	return []isa.Arch{isa.GFX6}
}

// choice returns the instruction sets and the chip that the options allow.
func (o Options) choice(name string) (meta.Choice, error) {
	c := meta.Choice{Archs: o.archs(), Chosen: meta.ParseTarget(o.Chip)}
	switch {
	case o.Chip == "":
	case !c.Chosen.Readable:
		return c, &kernel.Error{File: name, Cause: fmt.Sprintf("%q is not a chip whose code can be read", o.Chip)}
	case !slices.Contains(c.Archs, c.Chosen.Arch):
		c.Archs = isa.ArchSetOf(append(c.Archs, c.Chosen.Arch)...).Archs()
	}
	return c, nil
}

// moveToChosenChip makes code for one chip that of the chosen one, if they are of one
// generation. Code of another is left as it is, for the machine to refuse.
func moveToChosenChip(m *kernel.Module, c meta.Choice) error {
	arch := c.Chosen.Arch
	if !c.Chosen.Readable || arch.Generation() != m.Arch.Generation() {
		return nil
	}
	if m.Target == "" && !meta.IsDefault(arch) {
		m.Target = c.Chosen.Chip
	}
	if arch == m.Arch {
		return nil
	}
	if k, i := meta.FirstMisfit(m, arch); k != nil {
		in := &k.Code[i]
		others := slices.DeleteFunc(isa.Archs(), func(a isa.Arch) bool { return !in.RunsOn(a) })
		return &kernel.Error{File: m.File, Line: int(in.Line), Origin: k.Origin(i), Source: in.Text,
			Cause:      fmt.Sprintf("%s does not have this instruction; it is in %s", c.Chosen.ProcessorOrOldest(), meta.TargetNames(others)),
			Suggestion: "choose one of those with --asic, or compile for this chip"}
	}
	m.Arch = arch
	for _, k := range m.Kernels {
		k.Arch = arch
		for i := range k.Code {
			k.Code[i].Arch = arch
		}
	}
	return nil
}

// checkGeneration refuses code that is not of the chosen chip's generation.
func checkGeneration(m *kernel.Module, opts Options) error {
	if chosen := meta.ParseTarget(opts.Chip); chosen.Readable && chosen.Arch.Generation() != m.Arch.Generation() {
		return &kernel.Error{File: m.File, Cause: fmt.Sprintf("the code is for %s, but %s runs %s", m.Arch.Generation(), opts.Chip, chosen.Generation)}
	}
	return nil
}
