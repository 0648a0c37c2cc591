package kernel

import (
	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
)

// IsCompute reports whether k is launched in groups that its user sizes. A
// kernel with no Stage counts as one.
func (k *Kernel) IsCompute() bool { return k.Stage == Compute || k.Stage == "" }

// A Place is the run of bits in a register in which a wave finds a value. The
// zero Place says that the wave is not given the value.
type Place struct {
	Reg         isa.Reg
	Shift, Bits uint8
}

// Given reports whether the wave gets the value.
func (p Place) Given() bool { return p.Bits != 0 }

// A Preload is a run of SGPRs that holds the arguments from a byte offset on.
type Preload struct {
	First          isa.Reg
	Dwords, Offset int
}

// An Entry is the state in which a wave starts.
type Entry struct {
	UserSGPRs []UserSGPR
	Preload   Preload
	// The system values, along x, y and z. Only a compute kernel has them.
	GroupID, LocalID [3]Place
	GroupInfo        Place // the wave's place in its group, and the group's waves
	ScratchOffset    Place // of the wave's share of scratch memory
	// FlatScratchSet says that the chip aims flat_scratch at that share, and gives no ScratchOffset.
	FlatScratchSet bool

	FloatMode       uint8 // rounding and denormals: the low byte of the MODE register
	DX10Clamp, IEEE bool
	TrapHandler     bool
}

// Entry decodes k.ABI. Where the file states no user SGPRs, RSRC1 or RSRC2, it
// gives what is usual under the kernel's convention.
func (k *Kernel) Entry() Entry {
	abi := &k.ABI
	e := Entry{UserSGPRs: abi.UserSGPRs, FlatScratchSet: k.Arch.SetsFlatScratch()}
	if len(e.UserSGPRs) == 0 {
		e.UserSGPRs = k.usualUserSGPRs()
	}
	if abi.PreloadDwords > 0 {
		e.Preload = Preload{First: isa.Reg(endOf(e.UserSGPRs)), Dwords: abi.PreloadDwords, Offset: 4 * abi.PreloadOffset}
	}
	if abi.HasRSRC1 {
		e.FloatMode = uint8(rsrc.FloatMode.Get(abi.RSRC1))
		e.DX10Clamp, e.IEEE = rsrc.DX10Clamp.Get(abi.RSRC1) != 0, rsrc.IEEEMode.Get(abi.RSRC1) != 0
	} else {
		e.FloatMode, e.DX10Clamp = rsrc.UsualFloatMode, true
		e.IEEE = abi.Convention == AMDHSA || abi.Convention == Mesa3D || abi.Convention == OldMesa
		if e.IEEE {
			e.FloatMode = rsrc.OpenCLFloatMode(k.Arch.Major())
		}
	}
	switch {
	case !k.IsCompute():
	case abi.HasRSRC2:
		e.placeSystemValues(abi.RSRC2)
		e.TrapHandler = k.Stage == Compute && rsrc.TrapHandler.Get(abi.RSRC2) != 0
	default:
		e.placeSystemValues(usualRSRC2(endOf(e.UserSGPRs) + e.Preload.Dwords))
	}
	if k.Arch.PacksLocalIDs() {
		e.packLocalIDs()
	}
	return e
}

func (k *Kernel) usualUserSGPRs() []UserSGPR {
	switch convention := k.ABI.Convention; {
	case k.Stage == Function && !k.Arch.SetsFlatScratch():
		return []UserSGPR{{Kind: ScratchDescriptor, First: callconv.ScratchDescriptor, Count: 4}}
	case !k.IsCompute():
		return nil
	case convention == Catalyst:
		return []UserSGPR{
			{Kind: callconv.UAVTable, First: 2, Count: 2},
			{Kind: callconv.ConstantBuffer, Slot: 0, First: 4, Count: 4},
			{Kind: callconv.ConstantBuffer, Slot: 1, First: 8, Count: 4},
		}
	case convention == OldMesa, convention == AMDHSA && k.Arch.SetsFlatScratch():
		return []UserSGPR{{Kind: KernargPointer, Count: 2}}
	case convention == AMDHSA || convention == Mesa3D:
		return []UserSGPR{{Kind: ScratchDescriptor, Count: 4}, {Kind: KernargPointer, First: 4, Count: 2}}
	}
	return nil
}

var groupIDFields = [...]rsrc.Field{rsrc.GroupIDX, rsrc.GroupIDY, rsrc.GroupIDZ}

// endOf returns the first SGPR after the user SGPRs.
func endOf(users []UserSGPR) (end int) {
	for _, user := range users {
		if user.First >= 0 && user.Count >= 0 && user.First+user.Count <= isa.NumSGPRs {
			end = max(end, user.First+user.Count)
		}
	}
	return end
}

// usualRSRC2 asks for all three work-item ids, and for the group's ids after the
// user SGPRs, if any of those is known.
func usualRSRC2(end int) (rsrc2 uint32) {
	rsrc.UserSGPRCount.Set(&rsrc2, int64(end))
	rsrc.LocalIDs.Set(&rsrc2, 2)
	if end > 0 {
		for _, field := range groupIDFields {
			field.Set(&rsrc2, 1)
		}
	}
	return rsrc2
}

// placeSystemValues gives each value that RSRC2 enables the next SGPR after the
// user SGPRs, and each work-item id a VGPR from v0.
func (e *Entry) placeSystemValues(rsrc2 uint32) {
	next := isa.Reg(rsrc.UserSGPRCount.Get(rsrc2))
	take := func(enable rsrc.Field) Place {
		if enable.Get(rsrc2) == 0 {
			return Place{}
		}
		next++
		return Place{Reg: next - 1, Bits: 32}
	}
	for axis, field := range groupIDFields {
		e.GroupID[axis] = take(field)
	}
	e.GroupInfo = take(rsrc.GroupInfo)
	if !e.FlatScratchSet {
		e.ScratchOffset = take(rsrc.ScratchEnable)
	}
	for axis := range min(rsrc.LocalIDs.Get(rsrc2)+1, len(e.LocalID)) {
		e.LocalID[axis] = Place{Reg: isa.V0 + isa.Reg(axis), Bits: 32}
	}
}

func (e *Entry) packLocalIDs() {
	const bits = 10
	for axis, place := range e.LocalID {
		if place.Given() {
			e.LocalID[axis] = Place{Reg: isa.V0, Shift: uint8(bits * axis), Bits: bits}
		}
	}
}
