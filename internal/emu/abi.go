package emu

// What each driver puts in registers and memory before a kernel starts.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// AMD's names for what its compiler asks to find in user SGPRs.
const (
	constantBuffer      = "IMM_CONST_BUFFER"
	constantBufferTable = "PTR_CONST_BUFFER_TABLE"
	uav                 = "IMM_UAV"
	uavTable            = "PTR_UAV_TABLE"
	scratchBuffer       = "IMM_SCRATCH_BUFFER"
)

// userSGPRs returns what the file declares, or else its convention's usual list.
func (b *builder) userSGPRs() []kernel.UserSGPR {
	if len(b.k.ABI.UserSGPRs) > 0 {
		return b.k.ABI.UserSGPRs
	}
	switch {
	case b.k.Stage == kernel.Function:
		return []kernel.UserSGPR{{Kind: kernel.ScratchDescriptor, Count: 4}}
	case !b.isCompute():
		return nil
	case b.convention == kernel.Catalyst:
		return []kernel.UserSGPR{
			{Kind: uavTable, First: 2, Count: 2},
			{Kind: constantBuffer, Slot: 0, First: 4, Count: 4},
			{Kind: constantBuffer, Slot: 1, First: 8, Count: 4},
		}
	case b.convention == kernel.OldMesa:
		return []kernel.UserSGPR{{Kind: kernel.KernargPointer, Count: 2}}
	case b.convention == kernel.AMDHSA || b.convention == kernel.Mesa3D:
		return []kernel.UserSGPR{{Kind: kernel.ScratchDescriptor, Count: 4}, {Kind: kernel.KernargPointer, First: 4, Count: 2}}
	}
	return nil
}

func (b *builder) isCompute() bool { return b.k.Stage == kernel.Compute || b.k.Stage == "" }

func (b *builder) setDriverState() {
	s := &b.start.s
	if b.unset() {
		for i := range isa.NumSGPRs {
			s[i] = seeded(b.Seed, uint64(i))
		}
		s[isa.M0] = unbounded
	}
	// Where a kernel's own header sets up all it needs, a read of the rest is a
	// compiler's copy of an undefined value.
	described := b.k.ABI.HasRSRC2 && (b.convention == kernel.AMDHSA || b.convention == kernel.Mesa3D)
	if !b.unset() && !described && b.k.Stage != kernel.Function {
		b.start.unwritten = math.MaxUint64
	}
	end := 0
	for _, user := range b.userSGPRs() {
		if user.First >= 0 && user.Count >= 0 && user.First+user.Count <= isa.NumSGPRs {
			given := copy(s[user.First:][:user.Count], b.userData(user))
			b.start.unwritten &^= (1<<given - 1) << user.First
			end = max(end, user.First+user.Count)
		}
	}
	if b.k.Stage == kernel.Function {
		const link, stack = 30, 32 // by LLVM's calling convention
		copy(s[link:], pointerWords(returnAddress))
		s[stack], s[stack+1] = 0, 0
	}
	if b.isCompute() {
		b.setSystemValues(end)
	}
}

// setSystemValues gives a compute wave its ids. Without RSRC2 it gets all three
// local ids, and the group's ids after the user SGPRs, if those are known.
func (b *builder) setSystemValues(userSGPRs int) {
	rsrc2 := []uint32{b.k.ABI.RSRC2}
	if !b.k.ABI.HasRSRC2 {
		rsrc2UserSGPRs.set(rsrc2, uint32(userSGPRs))
		rsrc2GroupIDs.set(rsrc2, pick[uint32](userSGPRs > 0, 7, 0))
		rsrc2LocalIDs.set(rsrc2, 2)
	}
	next := isa.Reg(rsrc2UserSGPRs.of(rsrc2))
	give := func(which launch.System) {
		b.start.registers = append(b.start.registers, launch.Register{First: next, Count: 1, System: which})
		next++
	}
	enabled := rsrc2GroupIDs.of(rsrc2) | rsrc2GroupInfo.of(rsrc2)<<3 | rsrc2Scratch.of(rsrc2)<<4
	for i, which := range []launch.System{launch.GroupX, launch.GroupY, launch.GroupZ, launch.GroupInfo, launch.ScratchOffset} {
		if enabled>>i&1 != 0 {
			give(which)
		}
	}
	next = isa.V0
	for _, which := range []launch.System{launch.LocalX, launch.LocalY, launch.LocalZ}[:min(rsrc2LocalIDs.of(rsrc2), 2)+1] {
		give(which)
	}
}

// userData returns the contents of some user SGPRs, or nil for those that only
// a launch file can fill.
func (b *builder) userData(user kernel.UserSGPR) []uint32 {
	const queueBytes, uavs, constantBuffers = 256, 1024, 16
	switch user.Kind {
	case kernel.ScratchDescriptor, scratchBuffer:
		return scratchDescriptor()
	case kernel.DispatchPointer:
		return pointerWords(b.placeLow("the dispatch packet", b.dispatchPacket()))
	case kernel.QueuePointer:
		return pointerWords(b.placeLow("the queue", make([]byte, queueBytes)))
	case kernel.KernargPointer:
		base := b.placeLow("the kernel's arguments", b.kernargs())
		if b.convention == kernel.Mesa3D && !b.unset() {
			b.watchMesaTail(base)
		}
		return pointerWords(base)
	case kernel.DispatchID, kernel.FlatScratchInit:
		return []uint32{0, 0}
	case kernel.ScratchSize:
		return []uint32{uint32(b.scratchBytes())}
	case constantBuffer:
		return b.constantBuffer(user.Slot)
	case constantBufferTable:
		var table []uint32
		for slot := range constantBuffers {
			table = append(table, b.constantBuffer(slot)...)
		}
		return pointerWords(b.placeLow("the table of constant buffers", bytesOf(table...)))
	case uav:
		return b.heap()
	case uavTable:
		entry := bytesOf(append(b.heap(), 0, 0, 0, 0)...)
		return pointerWords(b.placeLow("the table of UAVs", slices.Repeat(entry, uavs)))
	}
	return nil
}

// watchMesaTail marks where clang 19 looks for the group's size when it lays out
// Mesa's hidden arguments as those of code object 5. The x and y sizes would lie
// on the global offset in z, which a kernel of three dimensions may truly want.
func (b *builder) watchMesaTail(kernargs uint64) {
	_, end := b.launch.Layout(b.k)
	tail := kernargs + uint64(alignUp(end, 4))
	b.misread = [2]uint64{tail + pick[uint64](b.dimensions() < 3, 12, 16), tail + 18}
}

// heap returns the descriptor into which all of Catalyst's pointers are offsets.
// Without a launch it is left unset, since a UAV may as well be an image.
func (b *builder) heap() []uint32 {
	if b.unset() {
		return make([]uint32, 4)
	}
	return bufferDescriptor(0, unbounded, 0, texel.Dwords(1))
}

func (b *builder) constantBuffer(slot int) []uint32 {
	var bytes []byte
	switch {
	case slot == 0:
		l := b.launch
		bytes = make([]byte, 256)
		copy(bytes, bytesOf(append(b.gridSize(), b.dimensions())...))
		copy(bytes[16:], bytesOf(wordsOf(l.GroupSize)...))
		copy(bytes[32:], bytesOf(wordsOf(l.Groups)...))
		copy(bytes[96:], bytesOf(wordsOf(l.GlobalOffset)...))
	case slot == 1 && !b.unset():
		bytes = b.kernargs()
	default:
		return b.heap()
	}
	return bufferDescriptor(b.placeLow("a constant buffer", bytes), uint32(len(bytes)), 0, texel.Dwords(1))
}

func wordsOf(box [3]int) []uint32 { return []uint32{uint32(box[0]), uint32(box[1]), uint32(box[2])} }

func (b *builder) gridSize() []uint32 {
	size := wordsOf(b.launch.GroupSize)
	for i := range size {
		size[i] *= uint32(b.launch.Groups[i])
	}
	return size
}

func (b *builder) dimensions() uint32 {
	size := b.gridSize()
	return pick[uint32](size[2] > 1, 3, pick[uint32](size[1] > 1, 2, 1))
}

func (b *builder) dispatchPacket() []byte {
	size := wordsOf(b.launch.GroupSize)
	words := append([]uint32{b.dimensions() << 16, size[0] | size[1]<<16, size[2]}, b.gridSize()...)
	words = append(words, uint32(b.scratchBytes()), uint32(b.tally.LDSBytes))
	return append(bytesOf(words...), make([]byte, 32)...)
}

// hiddenBytes is the room after the explicit arguments, as in code object 5.
const hiddenBytes = 256

// kernargs returns the block of arguments.
func (b *builder) kernargs() []byte {
	places, end := b.launch.Layout(b.k)
	if b.unset() && len(b.k.ABI.Args) == 0 {
		const unknownArguments, mesaTail = 4096, 16
		end = pick(b.convention == kernel.Mesa3D && b.k.ABI.KernargBytes > 0, max(b.k.ABI.KernargBytes-mesaTail, 0), unknownArguments)
	}
	end = min(end, launch.MaxArgumentBytes)
	bytes := make([]byte, alignUp(end, 16)+hiddenBytes)
	put := func(at, size int, value []byte) {
		if at >= 0 && at < len(bytes) && size >= 0 {
			copy(bytes[at:], value[:min(size, len(value))])
		}
	}
	if b.unset() {
		fillSeeded(bytes[:end], b.Seed, 0)
	}
	for i, place := range places {
		switch {
		case !b.unset():
			put(place.Offset, place.Size, b.argument(i))
		case place.Kind == launch.BufferArgument:
			put(place.Offset, place.Size, bytesOf(pointerWords(b.nextHigh())...))
		case place.Kind == launch.LocalArgument:
			put(place.Offset, place.Size, make([]byte, 8))
		}
	}
	for _, arg := range b.hiddenArguments(end) {
		put(arg.Offset, arg.Size, binary.LittleEndian.AppendUint64(nil, b.hiddenValue(arg.Kind)))
	}
	return bytes
}

func (b *builder) argument(i int) []byte {
	switch arg := &b.launch.Args[i]; {
	case arg.LocalBytes > 0:
		return bytesOf(uint32(b.locals[i]))
	case arg.Pointer != nil:
		return bytesOf(pointerWords(b.addresses[arg.Pointer])...)
	case arg.Descriptor != nil:
		// An image's descriptor is followed by its channel type and order, left zero.
		words := b.words(&arg.Value, arg.Dwords())
		return bytesOf(pointerWords(b.placeLow("the descriptor of "+arg.Descriptor.Name, append(bytesOf(words...), make([]byte, 16)...)))...)
	default:
		return arg.Bytes
	}
}

// hiddenArguments lists what the driver adds to explicit arguments that end at end.
func (b *builder) hiddenArguments(end int) (args []kernel.Arg) {
	triple := func(stem string, at, size int) {
		for i, axis := range []string{"_x", "_y", "_z"} {
			args = append(args, kernel.Arg{Kind: "hidden_" + stem + axis, Offset: at + i*size, Size: size})
		}
	}
	switch abi := &b.k.ABI; {
	case b.convention == kernel.Catalyst:
	case b.convention == kernel.OldMesa:
		triple("block_count", 0, 4)
		triple("grid_size", 12, 4)
		triple("group_size", 24, 4)
		fallthrough
	case b.convention == kernel.Mesa3D:
		args = append(args, kernel.Arg{Kind: "hidden_grid_dims", Offset: alignUp(end, 4), Size: 4})
		triple("global_offset", alignUp(end, 4)+4, 4)
	case len(abi.Args) > 0:
		return slices.DeleteFunc(slices.Clone(abi.Args), func(arg kernel.Arg) bool { return !launch.Hidden(arg) })
	case abi.CodeObjectVersion >= 5:
		end = alignUp(end, 8)
		triple("block_count", end, 4)
		triple("group_size", end+12, 2)
		triple("global_offset", end+40, 8)
		args = append(args, kernel.Arg{Kind: "hidden_grid_dims", Offset: end + 64, Size: 2})
	default:
		triple("global_offset", alignUp(end, 8), 8)
	}
	return args
}

// hiddenValue returns a hidden argument. Those of services, such as printf, are null.
func (b *builder) hiddenValue(kind string) uint64 {
	for stem, values := range map[string][]uint32{
		"hidden_block_count_":   wordsOf(b.launch.Groups),
		"hidden_group_size_":    wordsOf(b.launch.GroupSize),
		"hidden_global_offset_": wordsOf(b.launch.GlobalOffset),
		"hidden_grid_size_":     b.gridSize(),
	} {
		if axis, ok := strings.CutPrefix(kind, stem); ok && slices.Contains([]string{"x", "y", "z"}, axis) {
			return uint64(values[axis[0]-'x'])
		}
	}
	switch kind {
	case "hidden_grid_dims":
		return uint64(b.dimensions())
	case "hidden_dynamic_lds_size":
		return uint64(max(b.tally.LDSBytes-b.k.Declared.LDSBytes, 0))
	}
	return 0
}
