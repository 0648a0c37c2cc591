package timing

import (
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// A chainLink is an event of a lone run, with how many events back its cause lies.
type chainLink struct{ index, back int32 }

// Critical marks, by row, the instructions on a lone wave's critical path. Going back
// from the end, that path leads from each instruction to the one before, but from a
// stalled wait straight to the operation that it stalled for.
// Where waves differ, it is the slowest one's.
func (m *Measure) Critical() []bool {
	t := m.timer()
	for b := range m.Pass.Blocks() {
		clear(t.tally.critical[b.First:b.End])
	}
	m.classes[m.slowest()].markCritical()
	return byRow(m.Pass, t.tally.critical)
}

func (m *classMeasure) markCritical() {
	t := m.function.timer
	p := &t.path
	m.samples(p, true, func() {
		t.chain = t.chain[:0]
		m.play(p, func(e *sched.Event) {
			link := chainLink{index: int32(p.instructionOf(e)), back: 1}
			if p.notes[e.Span].weight == 0 {
				link.index = kernel.None
			}
			if e.Blame >= 0 && e.BlameNumber < e.Number {
				link.back = int32(e.Number - e.BlameNumber)
			}
			t.chain = append(t.chain, link)
		})
		for at := len(t.chain) - 1; at >= 0; at -= int(t.chain[at].back) {
			if index := t.chain[at].index; index != kernel.None {
				t.tally.critical[index] = true
			}
		}
	})
}
