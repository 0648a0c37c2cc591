package lanes

// What each driver tells a kernel of its launch, and where.

import (
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/callconv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A launchValue is a number that a driver gives along each axis, by the name of its hidden argument.
type launchValue string

const (
	groupSize    launchValue = "hidden_group_size_"
	groupCount   launchValue = "hidden_block_count_"
	gridSize     launchValue = "hidden_grid_size_"
	remainder    launchValue = "hidden_remainder_"
	globalOffset launchValue = "hidden_global_offset_"
	groupID      launchValue = "group_id_"
)

// A triple is the three axes of a launchValue in memory.
type triple struct {
	value        launchValue
	offset, size int
}

var (
	dispatchPacket = []triple{{groupSize, 4, 2}, {gridSize, 12, 4}}
	// catalystConstants is the first constant buffer of AMD's compiler. The second has the arguments.
	catalystConstants = []triple{{gridSize, 0, 4}, {groupSize, 16, 4}, {groupCount, 32, 4}, {globalOffset, 96, 4}}
)

const (
	dispatchReservedOffset = 10   // of 16 zero bits, which code loads with the size along z
	queueApertureOffset    = 0x40 // of the shared aperture, and then the private one
	descriptorAddressBytes = 6
	// unreadOffset is where hidden arguments are put if the explicit ones have no known end.
	unreadOffset = 1 << 24
)

var apertureArguments = map[string]uint64{"hidden_shared_base": sharedAperture, "hidden_private_base": privateAperture}

// A memoryFiller makes the knownMemory of a launch.
type memoryFiller struct {
	knownMemory
	k *kernel.Kernel
	*launch
}

func knownMemoryOf(k *kernel.Kernel, l *launch) *knownMemory {
	m := &memoryFiller{k: k, launch: l}
	if k.Module != nil {
		for _, segment := range k.Module.Data {
			if !strings.HasPrefix(segment.Name, ".data") && !strings.HasPrefix(segment.Name, ".bss") {
				m.regions = append(m.regions, region{address: moduleBase + segment.Address, bytes: segment.Bytes})
			}
		}
	}
	for _, a := range l.arguments {
		if a.Given {
			m.put(a.address(), a.Size, a.Value, 0)
		}
	}
	if m.fillShader(); l.compute {
		m.fillCompute()
	}
	return &m.knownMemory
}

// FindsArguments reports whether it is known where a kernel finds its block of arguments.
func FindsArguments(k *kernel.Kernel) bool {
	return slices.ContainsFunc(launchOf(k, Options{}).memory.pointers, func(p pointer) bool { return p.address>>32 == argumentBase>>32 })
}

func (a *Argument) address() uint64 { return blockBase(a.Block) + uint64(a.Offset) }

func blockBase(block int) uint64 {
	if block == 0 {
		return argumentBase
	}
	return uniformBase + uint64(block)<<32
}

func (m *memoryFiller) point(sgpr int, address uint64, form pointerForm) {
	if sgpr >= 0 && sgpr < isa.NumSGPRs {
		m.pointers = append(m.pointers, pointer{isa.Reg(sgpr), address, form})
		m.hasNarrow, m.hasBuffers = m.hasNarrow || form == narrowPointer, m.hasBuffers || form == descriptor
	}
}

func (m *memoryFiller) fillShader() {
	source := &m.k.SourceArgs
	if source.PushPointer != 0 {
		m.point(source.PushPointer, argumentBase, narrowPointer)
	}
	for _, offset := range slices.Sorted(maps.Keys(source.PushSGPRs)) {
		m.point(source.PushSGPRs[offset], argumentBase+uint64(offset), loadedWord)
	}
	for i, block := range source.Uniforms {
		table := tableBase + uint64(block.TableSGPR)<<32
		m.point(block.TableSGPR, table, narrowPointer)
		m.put(table+uint64(block.Descriptor), descriptorAddressBytes, blockBase(i+1), 0)
		m.hasBuffers = true
	}
}

func (m *memoryFiller) fillCompute() {
	entry := m.k.Entry()
	m.putTriples(groupBase, []triple{{groupID, 0, 4}})
	for _, user := range entry.UserSGPRs {
		switch {
		case user.Kind == kernel.DispatchPointer:
			m.point(user.First, dispatchBase, widePointer)
			m.putTriples(dispatchBase, dispatchPacket)
			m.put(dispatchBase+dispatchReservedOffset, 2, 0, 0)
		case user.Kind == kernel.QueuePointer:
			m.point(user.First, queueBase, widePointer)
			m.put(queueBase+queueApertureOffset, 8, sharedAperture|privateAperture<<32, 0)
			m.hasApertures = true
		case user.Kind == kernel.KernargPointer:
			m.point(user.First, argumentBase, widePointer)
			m.putHiddenArguments()
		case user.Kind == callconv.ConstantBuffer && user.Slot == 0:
			m.point(user.First, dispatchBase, descriptor)
			m.putTriples(dispatchBase, catalystConstants)
		case user.Kind == callconv.ConstantBuffer && user.Slot == 1:
			m.point(user.First, argumentBase, descriptor)
		}
	}
}

func (m *memoryFiller) putHiddenArguments() {
	end := unreadOffset
	if args := m.k.ExplicitArgs(); len(args) > 0 {
		end = args[len(args)-1].Offset + args[len(args)-1].Size
	}
	for _, arg := range m.k.HiddenArgs(m.k.ABI.Convention, end) {
		address, stem := argumentBase+uint64(arg.Offset), len(arg.Kind)-1
		if aperture, ok := apertureArguments[arg.Kind]; ok {
			m.put(address, arg.Size, aperture, 0)
			m.hasApertures = true
		} else if axis := strings.IndexByte("xyz", arg.Kind[stem]); axis >= 0 {
			m.putValue(address, arg.Size, launchValue(arg.Kind[:stem]), axis)
		}
	}
}

func (m *memoryFiller) putTriples(base uint64, triples []triple) {
	for _, t := range triples {
		for axis := range 3 {
			m.putValue(base+uint64(t.offset+axis*t.size), t.size, t.value, axis)
		}
	}
}

// putValue adds a launchValue, or a gap where the launch leaves it open.
func (m *memoryFiller) putValue(address uint64, size int, which launchValue, axis int) {
	var number int
	var wants want
	switch which {
	case groupSize:
		number, wants = m.shape[axis], wantsSize
	case groupCount:
		number, wants = m.groups[axis], wantsGroups
	case gridSize:
		number, wants = m.shape[axis]*m.groups[axis], wantsSize|wantsGroups
	case remainder:
		wants = wantsGroups
	case globalOffset, groupID:
		if wants = wantsGroup; m.group != nil && which == groupID {
			number = m.group[axis]
		}
	default:
		return
	}
	switch missing := wants &^ m.given(); {
	case missing != 0:
		m.gaps = append(m.gaps, gap{address, size, missing})
	case wants&wantsSize != 0 && !m.stated:
		m.put(address, size, uint64(number), AssumedShape)
	default:
		m.put(address, size, uint64(number), 0)
	}
}

func (l *launch) given() (given want) {
	if l.sizeStated {
		given |= wantsSize
	}
	if l.groups[0] > 0 {
		given |= wantsGroups
	}
	if l.group != nil {
		given |= wantsGroup
	}
	return given
}
