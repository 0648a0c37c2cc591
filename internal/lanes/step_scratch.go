package lanes

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

// privateMemory is a wave's scratch, as a cell for each dword that has been
// stored. A byte or a short has a cell of its own too, so that it stays known
// beside unknown neighbours.
type privateMemory struct {
	cells []slot
	// index gives one more than the place in cells, by the logarithm of a size and then by address over size.
	index [3][]int32
	// origin is the unknown part of the scalar offset, from which addresses count.
	origin ref
}

// maxPrivateBytes is how much of a lane's scratch is followed.
const maxPrivateBytes = 1 << 16

const dwordLog = 2

func slotAt(slots []slot, i int) slot {
	if i < len(slots) {
		return slots[i]
	}
	return 0
}

func (m *privateMemory) load(cells []slot) { clear(m.cells[copy(m.cells, cells):]) }

func (m *privateMemory) get(address uint32, log int) slot {
	if i := int(address >> log); i < len(m.index[log]) && m.index[log][i] > 0 {
		return m.cells[m.index[log][i]-1]
	}
	return 0
}

func (m *privateMemory) set(address uint32, log int, c slot) {
	if address >= maxPrivateBytes || c == m.get(address, log) {
		return
	}
	i := int(address >> log)
	if missing := i + 1 - len(m.index[log]); missing > 0 {
		m.index[log] = append(m.index[log], make([]int32, missing)...)
	}
	if m.index[log][i] == 0 {
		m.cells = append(m.cells, 0)
		m.index[log][i] = int32(len(m.cells))
	}
	m.cells[m.index[log][i]-1] = c
}

// forget drops the cells of one size that overlap the bytes from first to last.
func (m *privateMemory) forget(first, last uint64, log int) {
	for i := first >> log; i <= last>>log && i < uint64(len(m.index[log])); i++ {
		m.set(uint32(i<<log), log, 0)
	}
}

// withoutConstants takes a sum apart into a node and the constants that were added to it.
func (s *stepper) withoutConstants(r ref) (rest ref, sum uint32) {
	for range maxExpansions {
		if v := s.value(r); v.constant() {
			s.assumed |= v.assumed
			return unknown, sum + v.offset
		}
		n := s.nodes[r]
		if n.op != opAdd || n.mask() != noLanes {
			break
		}
		if c, known := s.constantOf(n.a); known {
			r, sum = n.b, sum+c
		} else if c, known := s.constantOf(n.b); known {
			r, sum = n.a, sum+c
		} else {
			break
		}
	}
	return r, sum
}

// accessPrivate follows an instruction that may reach private memory, and reports whether it has set the registers that it loads.
func (s *stepper) accessPrivate(in *isa.Inst, p *probe) bool {
	m := in.Memory()
	plain, offset, origin, constant := movesPlainData(in), p.operands[firstAddress], unknown, uint32(m.Offset)
	switch m.Space {
	case isa.SpaceBuffer:
		var waveBytes uint32
		origin, waveBytes = s.withoutConstants(p.operands[scalarOffset])
		l, _ := s.eval.layoutOf(in, p)
		plain = plain && !in.Has(isa.Addr64) && waveBytes%(4*isa.Lanes) == 0 && l.element == scratchLayout.element && l.period == scratchLayout.period
		if constant += uint32(int32(waveBytes) / isa.Lanes); !in.Has(isa.OffEn) {
			offset = s.constant(0)
		}
	case isa.SpaceScratch:
		offset = s.binary(opAdd, offset, p.operands[scalarOffset])
	default:
		if high := p.operands[secondAddress]; s.lanesOf(s.exec).maybe&^s.eval.privateLanes(s.value(high)) != 0 {
			if !m.Load && s.eval.sawPrivate && s.targetOf(high, maxLayers) != elsewhere {
				clear(s.private.cells)
			}
			return false
		}
	}
	if !plain || origin != s.private.origin {
		if in.Op.Has(isa.Load) {
			return false
		}
		clear(s.private.cells)
		if s.private.origin = origin; !plain || s.trial != nil || len(s.private.cells) > 0 {
			s.private.origin = -1 // states that wait hold cells of another origin
			return false
		}
	}
	return s.movePrivate(in, offset, constant)
}

// A target is what the upper word of a flat pointer shows of its memory.
type target uint8

const (
	anywhere  target = iota
	elsewhere        // than in private memory
	maybePrivate
)

// targetOf traces the upper word of a pointer to its base, which an offset is taken not to
// leave. A scalar that the kernel is given cannot point to private memory.
func (s *stepper) targetOf(high ref, depth int) target {
	n, v := s.nodes[high], s.value(high)
	switch {
	case v.exact() && s.eval.privateLanes(v) != 0:
		return maybePrivate
	case v.exact() && depth == maxLayers, n.uniform && (n.op == opUnknown || n.op == opLoad):
		return elsewhere
	case depth == 0 || v.exact():
	case n.op == opAdd:
		return max(s.targetOf(n.a, depth-1), s.targetOf(n.b, depth-1))
	case n.op == opSelect && (s.targetOf(n.a, depth-1) != elsewhere || s.targetOf(n.b, depth-1) != elsewhere):
		return maybePrivate
	case n.op == opSelect:
		return elsewhere
	}
	return anywhere
}

// movePrivate loads or stores at a constant plus each lane's offset.
func (s *stepper) movePrivate(in *isa.Inst, offset ref, constant uint32) bool {
	v := s.value(offset)
	if !v.exact() {
		if in.Op.Has(isa.Store) {
			s.storeSomewhere(in, offset, constant)
		}
		return false
	}
	s.assumed |= v.assumed
	for rest := s.lanesOf(s.exec).maybe; rest != 0; {
		here, lanes := s.eval.lane(v, bits.TrailingZeros64(rest)), s.exec
		same := everyLane
		if v.pattern != flat {
			same = 0
			for l := range isa.Lanes {
				if s.eval.lane(v, l) == here {
					same |= 1 << l
				}
			}
			lanes = s.and(lanes, s.leaf(same))
			s.spent += in.Op.Dwords()
		}
		rest &^= same
		s.moveAt(in, here+constant, lanes)
	}
	return true
}

// storeSomewhere forgets, in the active lanes, all that a store with an unknown offset may reach.
func (s *stepper) storeSomewhere(in *isa.Inst, offset ref, constant uint32) {
	rest, sum := s.withoutConstants(offset)
	first := uint64(constant + sum)
	last := first + uint64(s.value(rest).bits) + 4*uint64(in.Op.Dwords()) - 1
	if last > uint64(allBits) {
		first = 0
	}
	m := &s.private
	for at := first &^ 3; at <= last && at < 4*uint64(len(m.index[dwordLog])); at += 4 {
		m.set(uint32(at), dwordLog, s.written(m.get(uint32(at), dwordLog), unknown, s.exec))
	}
	m.forget(first&^3, last, 0)
	m.forget(first&^3, last, 1)
	s.spent += len(m.index[dwordLog]) / mergeSteps
}

func (s *stepper) moveAt(in *isa.Inst, address uint32, lanes mask) {
	m, log := &s.private, bits.TrailingZeros(uint(min(in.Op.ElementBytes(), 4)))
	aligned := address%(1<<log) == 0
	for i := range isa.Reg(in.Op.Dwords()) {
		at := address + 4*uint32(i)
		if in.Op.Has(isa.Load) {
			loaded := slot(0)
			if aligned {
				loaded = s.loadedFrom(in, at, log, lanes)
			}
			if in.Op.Has(isa.HalfData) {
				word := s.intoHalf(in, s.valueIn(loaded, lanes, s.layers), in.Op.Has(isa.HighHalf))
				loaded = s.newCell(cell{value: word, lanes: allLanes})
			}
			s.set(in.Dst.Reg+i, s.copied(s.get(in.Dst.Reg+i), loaded, lanes))
			continue
		}
		data := s.namedCell(in.Memory().Data[0].Reg + i)
		if in.Op.Has(isa.HighHalf) {
			data = s.newCell(cell{value: s.with(opShiftRight, s.valueIn(data, lanes, s.layers), 16), lanes: allLanes})
		}
		for other := range m.index {
			switch {
			case !aligned:
				m.forget(uint64(at&^3), uint64(at)+3, other)
			case other == log:
				m.set(at, log, s.copied(m.get(at, log), data, lanes))
			case other == dwordLog:
				field, shift := lowBits(8<<log), at%4*8
				kept := s.with(opAnd, s.valueIn(m.get(at, other), lanes, s.layers), ^(field << shift))
				word := s.binary(opOr, kept, s.with(opShiftLeft, s.with(opAnd, s.valueIn(data, lanes, s.layers), field), shift))
				m.set(at, other, s.written(m.get(at, other), word, lanes))
			default:
				m.forget(uint64(at), uint64(at)+1<<log-1, other)
			}
		}
	}
}

func (s *stepper) loadedFrom(in *isa.Inst, address uint32, log int, lanes mask) slot {
	dword := s.private.get(address, dwordLog)
	if log == dwordLog {
		return dword
	}
	word := s.valueIn(s.private.get(address, log), lanes, s.layers)
	if !s.value(word).exact() {
		if part := s.with(opShiftRight, s.valueIn(dword, lanes, s.layers), address%4*8); word == unknown || s.value(part).exact() {
			word = part
		}
	}
	return s.newCell(cell{value: s.low(word, 8<<log, in.Op.Has(isa.SignExtends)), lanes: allLanes})
}
