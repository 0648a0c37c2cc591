package isa

import "strings"

// The opcode table. Each call of add names a run of opcodes with consecutive
// numbers that share a format, operand types, cost class and traits; "-" skips
// a number, and "a=b" gives opcode a the older spelling b. Another generation
// would be another table, filled by the same calls with its own numbers.

const (
	maxOps    = 1024
	hashSlots = 4096
)

type table struct {
	rows   [maxOps]row
	count  Op
	byCode [EXP + 1][512]Op
	names  []spelling
	slots  [hashSlots]uint16 // open addressing: an index in names, plus 1
}

type spelling struct {
	name string
	op   Op
}

var gfx6 table

func init() { gfx6.fill() }

func (t *table) fill() {
	t.count = 1
	t.names = make([]spelling, 0, maxOps)
	t.addScalar()
	t.addProgramControl()
	t.addVector()
	t.addCompares()
	t.addScalarMemory()
	t.addLDS()
	t.addBuffers()
	t.addImages()
	for _, name := range [...]string{"v_qsad_u8", "buffer_atomic_rsub", "buffer_atomic_rsub_x2"} {
		t.rows[t.find(name)].traits |= notInLLVM
	}
	for _, name := range [...]string{"buffer_load_dwordx3", "buffer_store_dwordx3"} {
		t.rows[t.find(name)].traits |= NotOnChip
	}
}

// add appends a run of opcodes, and returns their rows.
func (t *table) add(enc Encoding, code int, f form, class Class, traits Trait, names string) []row {
	if enc >= VOP1 && traits&(LaneSelect|Invalidate) == 0 {
		traits |= ReadsExec
	}
	first := t.count
	for spellings := range strings.SplitSeq(names, " ") {
		if spellings != "-" {
			name, _, _ := strings.Cut(spellings, "=")
			t.rows[t.count] = row{name: name, enc: enc, code: uint16(code), form: f, class: class, traits: traits}
			t.byCode[enc][code] = t.count
			for name := range strings.SplitSeq(spellings, "=") {
				t.spell(name, t.count)
			}
			t.count++
		}
		code++
	}
	return t.rows[first:t.count]
}

func (t *table) spell(name string, op Op) {
	t.names = append(t.names, spelling{name, op})
	slot := hashFolded(name)
	for t.slots[slot] != 0 {
		slot = (slot + 1) % hashSlots
	}
	t.slots[slot] = uint16(len(t.names))
}

func (t *table) find(name string) Op {
	for slot := hashFolded(name); t.slots[slot] != 0; slot = (slot + 1) % hashSlots {
		if s := &t.names[t.slots[slot]-1]; s.name == name || is(name, s.name) {
			return s.op
		}
	}
	return 0
}

// hashFolded is FNV-1a without regard to case. A Go map would need a lower-case
// copy of each mnemonic.
func hashFolded(name string) uint32 {
	h := uint32(2166136261)
	for i := range len(name) {
		h = (h ^ uint32(name[i]|0x20)) * 16777619
	}
	return (h ^ h>>16) % hashSlots
}

// is reports whether word is the lower-case ASCII name, in any case.
func is(word, name string) bool {
	if len(word) != len(name) {
		return false
	}
	for i := range len(word) {
		if lower(word[i]) != name[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// to is the form of an operation that makes a dst from its sources.
func to(dst Type, src ...Type) form {
	f := form{dst: dst}
	copy(f.src[:], src)
	return f
}

// masked adds a lane mask as a second result.
func (f form) masked() form {
	f.sdst = LaneMask
	return f
}
