package analysis

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/sched"
)

// The most events that a timeline holds: of a lone wave, and of all waves.
const (
	loneEvents = 2000
	fullEvents = 20_000
)

func drawTimeline(s *study) (t *Timeline, err error) {
	if s.setup.opts.Detail&WithTimeline == 0 {
		return nil, nil
	}
	m := s.focus.measure
	t = &Timeline{Lone: []Event{}, Full: []Event{}}
	t.Shortened, t.FullCut, err = m.TraceWaves(s.load, fullEvents, func(row int, e *sched.Event) { t.Full = append(t.Full, eventOf(row, e)) })
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(t.Full, func(a, b Event) int { return cmp.Compare(a.Wave, b.Wave) })
	t.LoneCut = m.TraceLone(loneEvents, func(row int, e *sched.Event) { t.Lone = append(t.Lone, eventOf(row, e)) })
	return t, nil
}

func eventOf(row int, e *sched.Event) Event {
	out := Event{
		Wave: e.Wave, SIMD: e.SIMD, Row: row, Start: e.Start, Issue: e.Issue,
		Held: e.Issue + e.Held, End: e.Start + e.Held + e.Stall, Done: e.Ready,
	}
	var before, after int64
	for reason, cycles := range e.Reasons() {
		late := out.End > out.Held && (reason == sched.Branch || reason == sched.Barrier || reason == sched.Drain)
		if late && cycles > after {
			after, out.Delay = cycles, reason.String()
		} else if !late && cycles > before {
			before, out.Reason = cycles, reason.String()
		}
	}
	if out.Reason == "" && out.Issue > out.Start { // one reason both stalls it and delays it
		out.Reason = out.Delay
	}
	return out
}
