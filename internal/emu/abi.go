package emu

// What each driver puts in registers and memory before a kernel starts.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func (b *builder) setDriverState() {
	s := &b.start.s
	if b.hasNoLaunch() {
		for i := range isa.NumSGPRs {
			s[i] = seeded(b.Seed, uint64(i))
		}
		s[isa.M0] = unbounded
	}
	// Where a kernel's own header sets up all it needs, a read of the rest is a
	// compiler's copy of an undefined value.
	described := b.k.ABI.HasRSRC2 && (b.convention == kernel.AMDHSA || b.convention == kernel.Mesa3D)
	if !b.hasNoLaunch() && !described && b.k.Stage != kernel.Function {
		b.start.unwritten = math.MaxUint64
	}
	for _, user := range b.entry.UserSGPRs {
		if user.First >= 0 && user.Count >= 0 && user.First+user.Count <= isa.NumSGPRs {
			given := copy(s[user.First:][:user.Count], b.userData(user))
			b.start.unwritten &^= (1<<given - 1) << user.First
		}
	}
	b.preloadArguments()
	if b.k.Stage == kernel.Function {
		copy(s[callconv.ReturnAddress:], pointerWords(returnAddress))
		s[callconv.StackPointer], s[callconv.FramePointer] = 0, 0
	}
	if first, ok := b.k.Arch.FlatScratch(); b.entry.FlatScratchSet {
		b.start.flatScratch = kernel.Place{Reg: first, Bits: 64}
	} else if ok && (b.k.Stage == kernel.Function || b.hasNoLaunch()) {
		copy(s[first:], b.rules.flatScratch(b.scratchBytes()))
	}
	b.start.system = systemValuesOf(&b.entry)
	if b.rules.mergedStages && (b.k.Stage == kernel.Hull || b.k.Stage == kernel.Geometry) {
		b.start.system = append(b.start.system, systemValue{launch.MergedWaveInfo, kernel.Place{Reg: 3, Bits: 32}})
	}
}

// preloadArguments copies arguments to SGPRs, and starts past the header that would load them.
func (b *builder) preloadArguments() {
	p := b.entry.Preload
	for i := range min(p.Dwords, isa.NumSGPRs-int(p.First)) {
		r, bytes := p.First+isa.Reg(i), b.kernargs()
		b.start.s[r] = uint32(getInteger(bytes[min(p.Offset+4*i, len(bytes)):]))
		b.start.unwritten &^= 1 << r
	}
	b.start.pc = len(b.k.Code) - len(b.k.FromEntry().Code)
}

// A systemValue is an id or an offset that the chip gives each wave, and where.
type systemValue struct {
	which launch.System
	kernel.Place
}

func systemValuesOf(e *kernel.Entry) []systemValue {
	return slices.DeleteFunc([]systemValue{
		{launch.GroupX, e.GroupID[0]}, {launch.GroupY, e.GroupID[1]}, {launch.GroupZ, e.GroupID[2]},
		{launch.GroupInfo, e.GroupInfo}, {launch.ScratchOffset, e.ScratchOffset},
		{launch.LocalX, e.LocalID[0]}, {launch.LocalY, e.LocalID[1]}, {launch.LocalZ, e.LocalID[2]},
	}, func(v systemValue) bool { return !v.Given() })
}

// userData returns the contents of some user SGPRs, or nil for those that only
// a launch file can fill.
func (b *builder) userData(user kernel.UserSGPR) []uint32 {
	const uavs, constantBuffers = 1024, 16
	switch user.Kind {
	case kernel.ScratchDescriptor, callconv.ScratchBuffer:
		return b.rules.scratchDescriptor()
	case kernel.DispatchPointer:
		return pointerWords(b.placeLow("the dispatch packet", b.dispatchPacket()))
	case kernel.QueuePointer:
		return pointerWords(b.queue())
	case kernel.KernargPointer:
		base := b.placeLow("the kernel's arguments", b.kernargs())
		if b.convention == kernel.Mesa3D && !b.hasNoLaunch() {
			b.watchMesaTail(base)
		}
		return pointerWords(base)
	case kernel.DispatchID:
		return []uint32{0, 0}
	case kernel.FlatScratchInit:
		// Before gfx9 the kernel swaps the two, and adds its wave's offset.
		words := b.rules.flatScratch(b.scratchBytes())
		return pick(b.rules.scratchIsAddress, words, []uint32{words[1], words[0]})
	case kernel.ScratchSize:
		return []uint32{uint32(b.scratchBytes())}
	case callconv.ConstantBuffer:
		return b.constantBuffer(user.Slot)
	case callconv.ConstantBufferTable:
		var table []uint32
		for slot := range constantBuffers {
			table = append(table, b.constantBuffer(slot)...)
		}
		return pointerWords(b.placeLow("the table of constant buffers", bytesOf(table...)))
	case callconv.UAV:
		return b.heap()
	case callconv.UAVTable:
		entry := bytesOf(append(b.heap(), 0, 0, 0, 0)...)
		return pointerWords(b.placeLow("the table of UAVs", slices.Repeat(entry, uavs)))
	}
	return nil
}

// queue returns the address of the queue, in which code finds the apertures' top halves.
func (b *builder) queue() uint64 {
	const queueBytes, apertures = 256, 0x40
	if b.queueAddress == 0 {
		bytes := make([]byte, queueBytes)
		copy(bytes[apertures:], bytesOf(sharedAperture>>32, privateAperture>>32))
		b.queueAddress = b.placeLow("the queue", bytes)
	}
	return b.queueAddress
}

// watchMesaTail marks where clang 19 looks for the group's size when it lays out
// Mesa's hidden arguments as those of code object 5. The x and y sizes would lie
// on the global offset in z, which a kernel of three dimensions may truly want.
func (b *builder) watchMesaTail(kernargs uint64) {
	_, end := b.launch.Layout(b.k)
	tail := kernargs + uint64(alignUp(end, 4))
	b.misreadSpan = [2]uint64{tail + pick[uint64](b.dimensions() < 3, 12, 16), tail + 18}
}

// heap returns the descriptor into which all of Catalyst's pointers are offsets.
// Without a launch it is left unset, since a UAV may as well be an image.
func (b *builder) heap() []uint32 {
	if b.hasNoLaunch() {
		return make([]uint32, 4)
	}
	return b.rules.bufferDescriptor(0, unbounded, 0, texel.Dwords(1))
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
	case slot == 1 && !b.hasNoLaunch():
		bytes = b.kernargs()
	default:
		return b.heap()
	}
	return b.rules.bufferDescriptor(b.placeLow("a constant buffer", bytes), uint32(len(bytes)), 0, texel.Dwords(1))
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
	if b.arguments == nil {
		b.arguments = b.layOutArguments()
	}
	return b.arguments
}

func (b *builder) layOutArguments() []byte {
	places, end := b.launch.Layout(b.k)
	if b.hasNoLaunch() && len(b.k.ABI.Args) == 0 {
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
	if b.hasNoLaunch() {
		fillSeeded(bytes[:end], b.Seed, 0)
	}
	for i, place := range places {
		switch {
		case !b.hasNoLaunch():
			put(place.Offset, place.Size, b.argument(i))
		case place.Kind == launch.BufferArgument:
			put(place.Offset, place.Size, bytesOf(pointerWords(b.nextHigh())...))
		case place.Kind == launch.LocalArgument:
			put(place.Offset, place.Size, make([]byte, 8))
		}
	}
	for _, arg := range b.k.HiddenArgs(b.convention, end) {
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
	case "hidden_private_base":
		return privateAperture >> 32
	case "hidden_shared_base":
		return sharedAperture >> 32
	case "hidden_queue_ptr":
		return b.queue()
	case "hidden_dynamic_lds_size":
		return uint64(max(b.tally.LDSBytes-b.k.Declared.LDSBytes, 0))
	}
	return 0
}
