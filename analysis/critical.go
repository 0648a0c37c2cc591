package analysis

import (
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/sched"
)

// markCritical sets tally.critical for the instructions on the lone wave's
// critical path. Going back from the end, it leads from each instruction to the one
// before, but from a stalled wait straight to the operation that it stalled for.
func (m *measure) markCritical() {
	u := m.timing.unit
	for s := range m.stretches() {
		clear(u.tally.critical[s.first:s.end])
	}
	p := &u.path
	events := u.chain[:0]
	m.samples(p, true, func() {
		events = events[:0]
		m.play(p, func(e *sched.Event) {
			link := chainLink{index: int32(e.Op), back: 1}
			if note := p.notes[e.Span]; note.weight == 0 {
				link.index = kernel.None
			} else if note.call != kernel.None {
				link.index = note.call
			}
			if e.Blame >= 0 && e.BlameNumber < e.Number {
				link.back = int32(e.Number - e.BlameNumber)
			}
			events = append(events, link)
		})
		for at := len(events) - 1; at >= 0; at -= int(events[at].back) {
			if index := events[at].index; index != kernel.None {
				u.tally.critical[index] = true
			}
		}
	})
	u.chain = events
}

// A chainLink is an event of a lone run, with how many events back its cause lies.
type chainLink struct{ index, back int32 }
