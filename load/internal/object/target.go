package object

import (
	"fmt"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// processorsByMachine names the values of EF_AMDGPU_MACH for GCN and CDNA.
var processorsByMachine = map[byte]string{
	0x20: "gfx600", 0x21: "gfx601", 0x3a: "gfx602",
	0x22: "gfx700", 0x23: "gfx701", 0x24: "gfx702", 0x25: "gfx703", 0x26: "gfx704", 0x3b: "gfx705",
	0x28: "gfx801", 0x29: "gfx802", 0x2a: "gfx803", 0x3c: "gfx805", 0x2b: "gfx810",
	0x2c: "gfx900", 0x2d: "gfx902", 0x2e: "gfx904", 0x2f: "gfx906", 0x31: "gfx909", 0x32: "gfx90c", 0x51: "gfx9-generic",
	0x30: "gfx908", 0x3f: "gfx90a", 0x40: "gfx940", 0x4b: "gfx941", 0x4c: "gfx942", 0x4f: "gfx950", 0x5f: "gfx9-4-generic",
}

// setMachine reads the EF_AMDGPU_MACH field of the header's flags.
func (r *reader) setMachine(mach byte) error {
	evidence := fmt.Sprintf("its ELF header names machine %#x", mach)
	if processor, ok := processorsByMachine[mach]; ok {
		return r.setTarget(processor, evidence+", "+processor)
	}
	family := "gfx10 or later"
	switch {
	case mach == 0:
		return nil
	case mach < 0x20:
		family = "VLIW"
	case mach >= 0x33 && mach <= 0x39, mach == 0x3d, mach == 0x3e, mach == 0x42, mach == 0x45:
		family = "gfx10"
	case mach == 0x41, mach == 0x43, mach == 0x44, mach == 0x46, mach == 0x47, mach == 0x4a:
		family = "gfx11"
	case mach == 0x48, mach == 0x4e:
		family = "gfx12"
	}
	return meta.OtherGeneration(family, evidence)
}

// readFeatures reads XNACK and SRAM ECC from the header's flags. Code object 2 has
// one bit, code object 3 a bit for each, and later ones two bits for each.
func (r *reader) readFeatures(flags uint32) {
	byBit := [...]kernel.Feature{kernel.Off, kernel.On}
	byPair := [...]kernel.Feature{kernel.AnySetting, kernel.AnySetting, kernel.Off, kernel.On} // the first is "not supported"
	switch m := r.Module; {
	case r.file.OSABI != osABIHSA: // As code object 3, but a set bit may mean "either".
	case r.file.ABIVersion == 0:
		m.XNACK = byBit[flags&1|flags>>8&1]
	case r.file.ABIVersion == 1:
		m.XNACK, m.SRAMECC = byBit[flags>>8&1], byBit[flags>>9&1]
	default:
		m.XNACK, m.SRAMECC = byPair[flags>>8&3], byPair[flags>>10&3]
	}
}

// setTarget takes the processor that the header or a note names. The first one counts.
func (r *reader) setTarget(processor, evidence string) error {
	switch t := r.choice.Named(processor); {
	case t.Generation == "":
	case !t.Among(r.choice.Archs):
		return meta.OtherGeneration(t.Generation, evidence)
	case r.named && t.Arch.Generation() != r.Module.Arch.Generation():
		return failf("the file is for %s, but %s", r.Module.Arch, evidence)
	default:
		if !r.named {
			r.Module.Arch, r.named = t.Arch, true
		}
		if t.Record(r.Module); t.Processor == "" && !meta.IsDefault(t.Arch) && r.Module.Target == "" {
			r.Module.Target = t.ProcessorOrOldest()
		}
	}
	return nil
}
