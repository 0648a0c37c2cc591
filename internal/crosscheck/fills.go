package crosscheck

// A load into LDS holds no register, but the bytes that it fills. Its own wave may
// read them once a wait has proved it done. Another wave may only if that wait
// came before a barrier that both have passed.

import (
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/isa"
)

// A fill is the LDS that a load writes: some bytes at each active lane's address.
type fill struct {
	place
	first, end uint64 // around all of them
	spans      [][2]uint64
}

// fillOf returns nil unless the step is a load into LDS.
func fillOf(at place, m *emu.Memory) *fill {
	if m.FillBytes == 0 || m.Lanes == 0 {
		return nil
	}
	f := &fill{place: at, first: ^uint64(0)}
	for lane := range isa.Lanes {
		if m.Lanes>>lane&1 == 0 {
			continue
		}
		first, end := m.Second[lane], m.Second[lane]+uint64(m.FillBytes)
		if last := len(f.spans) - 1; last >= 0 && f.spans[last][1] == first {
			f.spans[last][1] = end
		} else {
			f.spans = append(f.spans, [2]uint64{first, end})
		}
		f.first, f.end = min(f.first, first), max(f.end, end)
	}
	return f
}

// holds reports whether the fill writes any of some bytes.
func (f *fill) holds(address uint64, bytes int) bool {
	end := address + uint64(bytes)
	if end <= f.first || f.end <= address {
		return false
	}
	for _, span := range f.spans {
		if span[0] < end && address < span[1] {
			return true
		}
	}
	return false
}

// appendFills appends those that are in flight.
func (ops *pendingOps) appendFills(fills []*fill) []*fill {
	for _, op := range ops.queues[isa.VMCnt][emu.VectorQueue] {
		if op.fill != nil {
			fills = append(fills, op.fill)
		}
	}
	return fills
}

// groupFills are the fills that waves had in flight at a barrier. The simulator runs
// each wave to its next barrier, so the latest two barriers are kept.
type groupFills struct {
	seen      bool // the run has had a fill
	atBarrier [2][]wavesFills
	own       []*fill
}

type wavesFills struct {
	barrier int // how many the wave had reached, this one included
	fills   []*fill
}

func (c *checker) followFills(w *wave, at place, s *emu.Step) {
	g, m := &c.fills, &s.Memory
	if g.seen = g.seen || m.FillBytes > 0; s.Barrier {
		w.barriers++
	}
	switch {
	case !g.seen:
	case s.Barrier:
		waves := &g.atBarrier[w.barriers%2]
		for len(*waves) <= s.Wave.InGroup {
			*waves = append(*waves, wavesFills{})
		}
		kept := &(*waves)[s.Wave.InGroup]
		*kept = wavesFills{w.barriers, w.pending.appendFills(kept.fills[:0])}
	case m.Space == emu.LDSSpace && m.Loads:
		g.own = w.pending.appendFills(g.own[:0])
		c.readLDS(at, m, g.own, "may still be filling it (vmcnt)")
		for other, kept := range g.atBarrier[w.barriers%2] {
			if other != s.Wave.InGroup && kept.barrier == w.barriers {
				c.readLDS(at, m, kept.fills, "may still be filling it in another wave, which did not wait for it before the barrier")
			}
		}
	}
}

func (c *checker) readLDS(at place, m *emu.Memory, fills []*fill, state string) {
	for _, f := range fills {
		for lane := range isa.Lanes {
			if m.Lanes>>lane&1 == 0 || !f.holds(m.Address[lane], m.Bytes) && (!m.Paired || !f.holds(m.Second[lane], m.Bytes)) {
				continue
			}
			switch isSure := c.opts.Run.Launch != nil || at.hasExactAddress(); {
			case !c.isNew(inFlightCheck, at, f.index, isSure):
			case isSure:
				c.fail(inFlightCheck, at, f.place, "%s reads LDS while the %s on line %d %s", at.mnemonic(), f.mnemonic(), f.line(), state)
			default:
				c.note(inFlightCheck, at, "%s reads LDS while the %s on line %d %s; the made-up data may be the cause, so try a launch",
					at.mnemonic(), f.mnemonic(), f.line(), state)
			}
			break
		}
	}
}
