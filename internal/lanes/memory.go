package lanes

import (
	"encoding/binary"
	"strings"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Memory whose contents are known gets an address of our own choosing, so that
// pointers into it are constants and pass through any arithmetic.
const (
	moduleBase   = 0x7d15 << 32 // plus an address in the module
	dispatchBase = 0x7d16 << 32
	argumentBase = 0x7d17 << 32
	queueBase    = 0x7d18 << 32
)

// The upper words of the flat addresses of LDS and of private memory, also of our choosing.
const (
	sharedAperture  = 0x7d19 << 16
	privateAperture = 0x7d1a << 16
)

// knownMemory is what loads are known to find: the module's constant data, and the
// group's size and the apertures in the dispatch packet, the queue and the hidden arguments.
type knownMemory struct {
	regions      []region
	pointers     []pointer
	hasApertures bool
}

type region struct {
	address uint64
	bytes   []byte
	assumed Assumptions
}

// A pointer is a pair of user SGPRs that leads to known memory.
type pointer struct {
	reg     isa.Reg
	address uint64
}

// Where drivers put the group's size along x, which y and z follow.
const (
	dispatchSizeOffset = 4  // in 16-bit numbers, of which a fourth is zero
	oldMesaSizeOffset  = 24 // in 32-bit numbers
)

// queueApertureOffset is where the queue holds the shared aperture, and then the private one.
const queueApertureOffset = 0x40

func knownMemoryOf(k *kernel.Kernel, l *launch, sizeStated bool) *knownMemory {
	m := &knownMemory{}
	if k.Module != nil {
		for _, segment := range k.Module.Data {
			if !strings.HasPrefix(segment.Name, ".data") && !strings.HasPrefix(segment.Name, ".bss") {
				m.regions = append(m.regions, region{address: moduleBase + segment.Address, bytes: segment.Bytes})
			}
		}
	}
	if !l.compute {
		return m
	}
	sizes := m.putter(AssumedShape)
	if l.stated {
		sizes = m.putter(0)
	} else if !sizeStated {
		sizes = func(uint64, int, uint64) {}
	}
	for _, user := range k.Entry().UserSGPRs {
		before, base := len(m.regions), uint64(argumentBase)
		switch {
		case user.Kind == kernel.DispatchPointer:
			base = dispatchBase
			sizes(base+dispatchSizeOffset, 8, uint64(l.shape[0])|uint64(l.shape[1])<<16|uint64(l.shape[2])<<32)
		case user.Kind == kernel.QueuePointer:
			base = queueBase
			m.hasApertures = true
			m.putter(0)(base+queueApertureOffset, 8, sharedAperture|privateAperture<<32)
		case user.Kind != kernel.KernargPointer:
		case k.ABI.Convention == kernel.OldMesa:
			for axis, extent := range l.shape {
				sizes(base+oldMesaSizeOffset+4*uint64(axis), 4, uint64(extent))
			}
		default:
			for _, arg := range k.ABI.Args {
				if axis, ok := sizeArguments[arg.Kind]; ok {
					sizes(base+uint64(arg.Offset), arg.Size, uint64(l.shape[axis]))
				} else if aperture, ok := apertureArguments[arg.Kind]; ok {
					m.hasApertures = true
					m.putter(0)(base+uint64(arg.Offset), arg.Size, aperture)
				}
			}
		}
		if len(m.regions) > before {
			m.pointers = append(m.pointers, pointer{isa.Reg(user.First), base})
		}
	}
	return m
}

var (
	sizeArguments     = map[string]int{"hidden_group_size_x": 0, "hidden_group_size_y": 1, "hidden_group_size_z": 2}
	apertureArguments = map[string]uint64{"hidden_shared_base": sharedAperture, "hidden_private_base": privateAperture}
)

// putter returns a function that adds a number of some bytes, which rests on an assumption.
func (m *knownMemory) putter(assumed Assumptions) func(address uint64, size int, number uint64) {
	return func(address uint64, size int, number uint64) {
		m.regions = append(m.regions, region{address, binary.LittleEndian.AppendUint64(nil, number)[:min(max(size, 0), 8)], assumed})
	}
}

// read returns up to size bytes from an address, and how many are known from the lowest on.
func (m *knownMemory) read(address uint64, size int) (word uint32, known int, assumed Assumptions) {
	for found := true; found && known < size; {
		found = false
		for _, r := range m.regions {
			for at := address + uint64(known) - r.address; at < uint64(len(r.bytes)) && known < size; at++ {
				word |= uint32(r.bytes[at]) << (8 * known)
				known, assumed, found = known+1, assumed|r.assumed, true
			}
		}
	}
	return word, known, assumed
}

// load evaluates an opLoad.
func (e *evaluator) load(n *node) value {
	lo, hi, size := e.word(n.a), e.word(n.b), int(n.c)
	possible := allBits
	if !n.flag {
		possible = lowBits(uint8(8 * size))
	}
	assumed := (lo.assumed | hi.assumed) & AssumedShape
	if !lo.exact() || !hi.exact() {
		return varying(possible)
	}
	var lanes pattern
	for l := range lanes {
		address := uint64(e.lane(hi, l))<<32 | uint64(e.lane(lo, l))
		word, known, rests := e.launch.memory.read(address, size)
		if n.flag {
			word = apply(opSignExtend, false, word, uint32(8*size))
		}
		lanes[l], assumed, e.sawPrivate = word, assumed|rests, e.sawPrivate || word == privateAperture
		switch alike := lo.pattern == flat && hi.pattern == flat; {
		case address%uint64(size) != 0 || known < size && !alike:
			return varying(possible)
		case known < size:
			return withShapeAssumption(value{offset: word, bits: possible, align: uint8(8 * known)}, assumed)
		case alike:
			return withShapeAssumption(exactly(word), assumed)
		}
	}
	return withShapeAssumption(e.intern(&lanes), assumed)
}
