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
)

// knownMemory is what loads are known to find: the module's constant data, and
// the group's size in the dispatch packet and among the hidden arguments.
type knownMemory struct {
	regions  []region
	pointers []pointer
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

func knownMemoryOf(k *kernel.Kernel, l *launch, sizeStated bool) *knownMemory {
	m := &knownMemory{}
	if k.Module != nil {
		for _, segment := range k.Module.Data {
			if !strings.HasPrefix(segment.Name, ".data") && !strings.HasPrefix(segment.Name, ".bss") {
				m.regions = append(m.regions, region{address: moduleBase + segment.Address, bytes: segment.Bytes})
			}
		}
	}
	if !l.compute || !sizeStated {
		return m
	}
	put := func(address uint64, size, number int) {
		r := region{address: address, bytes: binary.LittleEndian.AppendUint64(nil, uint64(number))[:min(max(size, 0), 8)]}
		if !l.stated {
			r.assumed = AssumedShape
		}
		m.regions = append(m.regions, r)
	}
	for _, user := range k.Entry().UserSGPRs {
		before, base := len(m.regions), uint64(argumentBase)
		switch {
		case user.Kind == kernel.DispatchPointer:
			base = dispatchBase
			put(base+dispatchSizeOffset, 8, l.shape[0]|l.shape[1]<<16|l.shape[2]<<32)
		case user.Kind != kernel.KernargPointer:
		case k.ABI.Convention == kernel.OldMesa:
			for axis, extent := range l.shape {
				put(base+oldMesaSizeOffset+4*uint64(axis), 4, extent)
			}
		default:
			for _, arg := range k.ABI.Args {
				if axis, ok := sizeArguments[arg.Kind]; ok {
					put(base+uint64(arg.Offset), arg.Size, l.shape[axis])
				}
			}
		}
		if len(m.regions) > before {
			m.pointers = append(m.pointers, pointer{isa.Reg(user.First), base})
		}
	}
	return m
}

var sizeArguments = map[string]int{"hidden_group_size_x": 0, "hidden_group_size_y": 1, "hidden_group_size_z": 2}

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
		lanes[l], assumed = word, assumed|rests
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
