package link

import (
	"github.com/gcnca/gcnca/kernel"
)

// DriverSymbol returns the value of a symbol that the driver of the target with
// no OS patches in: the scratch descriptor's first words. They turn swizzling
// on, and give the base at which the simulator has scratch.
func DriverSymbol(name string) (value uint32, ok bool) {
	switch name {
	case "SCRATCH_RSRC_DWORD0":
		return 0, true
	case "SCRATCH_RSRC_DWORD1":
		return 0x80007000, true
	}
	return 0, false
}

// An LDSVariable is one whose address the compiler leaves to the driver. The
// LDS that a kernel declares does not include it.
type LDSVariable struct {
	Name         string
	Bytes, Align int
}

// An LDSUse is an instruction whose literal is an offset into a variable.
type LDSUse struct {
	Kernel   *kernel.Kernel
	Index    int
	Variable LDSVariable
}

// PlaceLDS puts the variables that each kernel uses after the LDS that it
// declares, and makes addresses of the literals. Arrays of no stated size go last.
func PlaceLDS(uses []LDSUse) {
	type key struct {
		kernel *kernel.Kernel
		name   string
	}
	addresses := map[key]int{}
	for _, unsized := range [...]bool{false, true} {
		for _, use := range uses {
			k, v := use.Kernel, use.Variable
			if (v.Bytes == 0) != unsized {
				continue
			}
			address, placed := addresses[key{k, v.Name}]
			if align := max(v.Align, 1); !placed {
				address = (k.Declared.LDSBytes + align - 1) / align * align
				addresses[key{k, v.Name}], k.Declared.LDSBytes = address, address+v.Bytes
			}
			k.Code[use.Index].Literal += uint32(address)
		}
	}
}
