package meta

import (
	"encoding/binary"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/kernel"
)

// The sizes of the two binary forms of a Descriptor.
const (
	DescriptorBytes = 64  // the ".kd" symbol of code object 3 and later
	KernelCodeBytes = 256 // amd_kernel_code_t, which stands before the code
)

// The bits of the properties that say DynamicStack, in each form.
const (
	usesDynamicStack   = 1 << 11
	isDynamicCallStack = 1 << 20
)

// A Descriptor tells a driver how to start a compute kernel.
type Descriptor struct {
	EntryOffset                          int64 // from the descriptor to the code
	RSRC1, RSRC2, RSRC3                  uint32
	Preload                              uint32
	Properties                           uint32 // bit i enables UserSGPRs[i]
	LDSBytes, ScratchBytes, KernargBytes int
	VGPRs, SGPRs                         int  // only amd_kernel_code_t has them
	DynamicStack                         bool // ScratchBytes leaves out a stack of unknown size
}

// UserSGPRs are those that a descriptor can enable, in the order of their registers.
var UserSGPRs = [...]kernel.UserSGPR{
	{Kind: kernel.ScratchDescriptor, Count: 4},
	{Kind: kernel.DispatchPointer, Count: 2},
	{Kind: kernel.QueuePointer, Count: 2},
	{Kind: kernel.KernargPointer, Count: 2},
	{Kind: kernel.DispatchID, Count: 2},
	{Kind: kernel.FlatScratchInit, Count: 2},
	{Kind: kernel.ScratchSize, Count: 1},
}

// FixedSGPRs is what every program must allocate on a chip that HasSGPRInitBug.
const FixedSGPRs = 96

// HasSGPRInitBug reports whether a chip sets up a wave's SGPRs wrongly unless it has FixedSGPRs.
func HasSGPRInitBug(t Target) bool { return t.Processor == "gfx802" || t.Processor == "gfx805" }

// ReadDescriptor decodes a kernel descriptor.
func ReadDescriptor(b *[DescriptorBytes]byte) Descriptor {
	le := binary.LittleEndian
	return Descriptor{
		LDSBytes:     int(le.Uint32(b[0:])),
		ScratchBytes: int(le.Uint32(b[4:])),
		KernargBytes: int(le.Uint32(b[8:])),
		EntryOffset:  int64(le.Uint64(b[16:])),
		RSRC3:        le.Uint32(b[44:]),
		Preload:      uint32(le.Uint16(b[58:])),
		RSRC1:        le.Uint32(b[48:]),
		RSRC2:        le.Uint32(b[52:]),
		Properties:   uint32(le.Uint16(b[56:])),
		DynamicStack: le.Uint16(b[56:])&usesDynamicStack != 0,
	}
}

// ReadKernelCode decodes an amd_kernel_code_t.
func ReadKernelCode(b *[KernelCodeBytes]byte) Descriptor {
	le := binary.LittleEndian
	return Descriptor{
		EntryOffset:  int64(le.Uint64(b[16:])),
		RSRC1:        le.Uint32(b[48:]),
		RSRC2:        le.Uint32(b[52:]),
		Properties:   le.Uint32(b[56:]),
		ScratchBytes: int(le.Uint32(b[60:])),
		LDSBytes:     int(le.Uint32(b[64:])),
		KernargBytes: int(le.Uint32(b[72:])),
		SGPRs:        int(le.Uint16(b[84:])),
		VGPRs:        int(le.Uint16(b[86:])),
		DynamicStack: le.Uint32(b[56:])&isDynamicCallStack != 0,
	}
}

// EnabledSGPRs lays out the user SGPRs that the descriptor enables.
func (d *Descriptor) EnabledSGPRs() (enabled []kernel.UserSGPR, count int) {
	for bit, user := range UserSGPRs {
		if d.Properties>>bit&1 != 0 {
			user.First = count
			count += user.Count
			enabled = append(enabled, user)
		}
	}
	return enabled, count
}

// Apply makes k a compute kernel with the descriptor's resources and registers.
// It leaves k.ABI.Convention to the caller.
func (d *Descriptor) Apply(k *kernel.Kernel) {
	k.Stage = kernel.Compute
	k.Declared.LDSBytes, k.Declared.ScratchBytes = d.LDSBytes, d.ScratchBytes
	if d.VGPRs != 0 || d.SGPRs != 0 {
		k.Declared.VGPRs, k.Declared.SGPRs, k.Declared.From = d.VGPRs, d.SGPRs, "amd_kernel_code_t"
	}
	SetRSRC1(k, d.RSRC1)
	SetRSRC2(k, d.RSRC2)
	k.ABI.UserSGPRs, _ = d.EnabledSGPRs()
	k.ABI.KernargBytes = d.KernargBytes
	if k.Arch.UnifiesRegisters() {
		k.Declared.AccumOffset = (rsrc.AccumBlocks.Get(d.RSRC3) + 1) * rsrc.AccumBlock
		k.ABI.GroupSplit = rsrc.GroupSplit.Get(d.RSRC3) != 0
	}
	if k.Arch.PreloadsKernargs() {
		k.ABI.PreloadDwords, k.ABI.PreloadOffset = rsrc.PreloadDwords.Get(d.Preload), rsrc.PreloadOffset.Get(d.Preload)
	}
	if d.DynamicStack {
		k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{
			Severity: kernel.SeverityNote, Code: diag.DynamicStack.String(),
			Message: "the compiler could not size this kernel's stack (recursion, an unknown callee or an array of variable length), so it may need more scratch than it declares",
		})
	}
}
