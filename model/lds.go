package model

// The local data share: each access's time on the port and in the banks, and bank conflicts.

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
)

func (m *Model) addLDS() {
	machine := m.machine
	issue := machine.Cycles.MemoryIssue
	lds := func(class isa.Class, port, unit int) {
		c := holding(IssueLDS, issue)
		c.PairPort, c.Pipe = uint16(port), float32(unit)
		m.classes[class] = c
	}
	l := &machine.LDS
	lds(isa.ClassLDSRead32, l.Read32Port, l.Read32)
	lds(isa.ClassLDSRead64, l.Read64Port, l.Read64)
	lds(isa.ClassLDSRead2x64, l.Read128Port, l.Read128)
	lds(isa.ClassLDSWrite32, l.Write32Port, l.Write32)
	lds(isa.ClassLDSWrite2x32, l.Write2x32Port, l.Write2x32)
	lds(isa.ClassLDSWrite64, l.Write64Port, l.Write64)
	lds(isa.ClassLDSWrite2x64, l.Write2x64Port, l.Write2x64)
	lds(isa.ClassLDSExchange2x64, l.Write2x64Port, l.Exchange2x64)
	lds(isa.ClassLDSSrc2x32, l.Source2x32Port, l.Source2x32)
	lds(isa.ClassLDSSrc2x64, l.Source2x64Port, l.Source2x64)
	lds(isa.ClassLDSRead128, l.ReadB128Port, l.ReadB128)
	lds(isa.ClassLDSWrite96, l.WriteB96Port, l.WriteB96)
	lds(isa.ClassLDSWrite128, l.WriteB128Port, l.WriteB128)
	lds(isa.ClassLDSPermute, l.PermutePort, l.Permute)
	lds(isa.ClassGDS, l.Write32Port, l.Write32)
}

func (m *Model) dataShare(c *Cost, in *isa.Inst, access *Access) {
	lds := &m.machine.LDS
	latency := m.machine.Latency.LDS + int(m.machine.Latency.LDSWidth*float64(max(int(c.PairPort)-lds.Read32Port, 0)))
	if lds.WritesHoldWave && (in.Op.Has(isa.Store|isa.Atomic) || in.Op.Class() == isa.ClassLDSPermute) {
		c.Hold = max(c.Hold, c.PairPort)
	}
	if lds.Phase64 != 0 && in.Op.Has(isa.Load) { // one class holds reads with different phases
		first, _ := m.firstPhase(in)
		c.Pipe = max(c.Pipe, float32(addressesOf(in)*isa.Lanes/bits.OnesCount64(first)))
	}
	if in.Space() == isa.SpaceGDS {
		latency = m.machine.Latency.GDS
		c.Category, c.Port, c.PairPort = IssueExport, Export, 0
	}
	// The banks work while the port moves data, so only the excess shows.
	conflict := 0
	if access.Pattern.Ways > 1 {
		conflict = max(int(access.Pattern.BankCycles)-int(c.Pipe), 0)
	}
	c.Pipe += float32(conflict)
	c.Latency = int32(latency + conflict)
}

func addressesOf(in *isa.Inst) int {
	if in.Op.Has(isa.TwoAddress) {
		return 2
	}
	return 1
}

// addressedBytes gives how much lies at each address of a lane.
func addressedBytes(in *isa.Inst) int {
	if dwords := in.Op.Dwords() / addressesOf(in); dwords > 1 && !in.Op.Has(isa.Atomic) {
		return 4 * dwords
	}
	return in.Op.ElementBytes()
}

// elementWords gives the banks that an element spans, a power of two: 96 bits are aligned as 128 are.
func (m *Model) elementWords(in *isa.Inst) int {
	return 1 << bits.Len(uint(max(ceilDiv(addressedBytes(in), m.machine.LDS.BankBytes), 1)-1))
}

// firstPhase gives the first of the sets of lanes that the banks serve together, and how
// many of their elements the banks hold side by side.
func (m *Model) firstPhase(in *isa.Inst) (lanes uint64, slots int) {
	lds, words := &m.machine.LDS, m.elementWords(in)
	var mask int64
	switch read := in.Op.Has(isa.Load) && !in.Op.Has(isa.Store|isa.Atomic|isa.TwoAddress); {
	case words == 1:
	case words == 2 && read:
		mask = lds.PhaseReadB64
	case words == 2:
		mask = lds.Phase64
	case !read:
		mask = lds.Phase128
	case addressedBytes(in) < words*lds.BankBytes:
		mask = lds.PhaseReadB96
	default:
		mask = lds.PhaseReadB128
	}
	if mask == 0 {
		return 1<<lds.ConflictLanes - 1, max(lds.Banks/words, 1)
	}
	return uint64(mask), bits.OnesCount64(uint64(mask)) // a phase has just the lanes that fill the banks
}

// Banks returns how many LDS banks an access sees. On some chips wide reads see more than the rest.
func (m *Model) Banks(in *isa.Inst) int {
	_, slots := m.firstPhase(in)
	return slots * m.elementWords(in)
}

// bankPattern finds the busiest bank for each set of lanes that the hardware
// checks together. The addresses of a two-address form are served one after the
// other; their offsets move every lane alike, so both have the same conflicts.
func (m *Model) bankPattern(p *Pattern, in *isa.Inst, offset uint32, lanes *Lanes) {
	words := m.elementWords(in)
	shift := bits.TrailingZeros(uint(words * m.machine.LDS.BankBytes))
	if in.Op.Has(isa.TwoAddress) {
		offset = 0
	}
	first, slots := m.firstPhase(in)
	var buffer [isa.Lanes]uint64
	worst, total := 0, 0
	for left := ^uint64(0); left != 0; {
		leader, elements := bits.TrailingZeros64(left), buffer[:0]
		for rest := first; rest != 0; rest &= rest - 1 {
			lane := leader ^ bits.TrailingZeros64(rest)
			if left &^= 1 << lane; lanes.Active>>lane&1 != 0 {
				elements = append(elements, uint64((uint32(lanes.Address[lane])+offset)>>shift))
			}
		}
		if !in.Op.Has(isa.Atomic) { // reads of one element are broadcast, and of writes one wins
			elements = distinct(elements)
		}
		var depth [isa.Lanes]uint8
		for _, element := range elements {
			depth[element&uint64(slots-1)]++
		}
		deepest := int(slices.Max(depth[:slots]))
		worst, total = max(worst, deepest), total+deepest
	}
	if m.machine.LDS.Phase64 == 0 { // the lanes of a wide access then need several rounds at best
		worst = ceilDiv(worst, words)
	}
	p.Ways = uint8(max(worst, 1))
	p.BankCycles = uint16(total * addressesOf(in))
}
