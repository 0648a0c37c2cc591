package lanes

import (
	"encoding/binary"

	"github.com/gcnca/gcnca/isa"
)

// Memory whose contents are known gets an address of our own choosing, so that
// pointers into it are constants and pass through any arithmetic.
const (
	moduleBase   = 0x7d15 << 32 // plus an address in the module
	dispatchBase = 0x7d16 << 32
	argumentBase = 0x7d17 << 32
	queueBase    = 0x7d18 << 32
	groupBase    = 0x7d1b << 32 // the group's ids
	tableBase    = 0x7d20 << 32 // a table of descriptors, plus its SGPR in the upper word
	uniformBase  = 0x7d80 << 32 // a uniform block, plus its number in the upper word
)

// The upper words of the flat addresses of LDS and of private memory, also of our choosing.
const (
	sharedAperture  = 0x7d19 << 16
	privateAperture = 0x7d1a << 16
)

// knownMemory is what loads are known to find: the module's constant data, the
// arguments that were given, and what a driver tells a kernel of its launch.
type knownMemory struct {
	regions  []region
	gaps     []gap
	pointers []pointer

	hasApertures bool
	hasBuffers   bool // some is read through descriptors
	hasNarrow    bool // some is read through pointers of one word
}

type region struct {
	address uint64
	bytes   []byte
	assumed Assumptions
}

// A gap is a number that is not known, for want of some options.
type gap struct {
	address uint64
	size    int
	wants   want
}

// A want is a set of things that Options may leave open, other than arguments.
type want uint8

const (
	wantsGroups want = 1 << iota
	wantsSize
	wantsGroup // one group's place in the dispatch, which only a sample has
)

// A pointer is user SGPRs that lead to known memory.
type pointer struct {
	reg     isa.Reg
	address uint64
	form    pointerForm
}

type pointerForm uint8

const (
	widePointer   pointerForm = iota
	narrowPointer             // the low word alone, which code completes with a constant
	descriptor
	loadedWord // the SGPR holds what lies at the address
)

// put adds a number of some bytes, which rests on an assumption.
func (m *knownMemory) put(address uint64, size int, number uint64, assumed Assumptions) {
	m.regions = append(m.regions, region{address, binary.LittleEndian.AppendUint64(nil, number)[:min(max(size, 0), 8)], assumed})
}

// widened gives the address that a narrow pointer stands for, and any other as it is.
func (m *knownMemory) widened(address uint64) uint64 {
	if low := uint64(uint32(address)); m.hasNarrow && address>>40 != moduleBase>>40 {
		return low>>narrowShift<<32 | low&(1<<narrowShift-1)
	}
	return address
}

// read returns up to size bytes from an address, and how many are known from the lowest on.
func (m *knownMemory) read(address uint64, size int) (word uint32, known int, assumed Assumptions) {
	address = m.widened(address)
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
