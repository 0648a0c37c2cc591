package reports

// The timeline has a row for each executed instruction and a character for each
// few cycles. One load outlasts a screen, so a stretch in which nothing starts or
// ends is folded to three characters, and a row that would pass the right edge
// starts a new strip.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

const (
	stripWidth  = 44
	longestDraw = 4 // characters; a longer idle stretch is folded
)

// A tick is one character's worth of time.
type tick struct {
	cycle int64
	fold  bool
}

// ticksOf lays out the time of some events, and returns the cycles of a tick.
func ticksOf(events []analysis.Event) (ticks []tick, step int64) {
	var times []int64
	for _, e := range events {
		times = append(times, e.Start, e.Issue, e.Held, e.End, max(e.Done, e.Held))
		if held := e.Held - e.Issue; held > 0 && (step == 0 || held < step) {
			step = held
		}
	}
	slices.Sort(times)
	times, step = slices.Compact(times), max(step, 1)
	for i, end := range times[1:] {
		start := times[i]
		if end-start > longestDraw*step {
			ticks = append(ticks, tick{start, false}, tick{start + step, true}, tick{end - step, false})
			continue
		}
		for cycle := start; cycle < end; cycle += step {
			ticks = append(ticks, tick{cycle, false})
		}
	}
	return ticks, step
}

func eventMark(e *analysis.Event, t tick, step int64) byte {
	switch {
	case t.cycle < e.Start || t.cycle >= max(e.End, e.Done):
		return ' '
	case t.fold:
		return '~'
	case t.cycle < e.Issue:
		return '='
	case t.cycle < e.Held:
		return 'I'
	case t.cycle < e.End:
		return '-'
	case t.cycle+step >= e.Done:
		return 'E'
	}
	return 'e'
}

func (r *kernelReport) timeline() {
	t, rows := r.k.Timeline, r.k.Regions[0].Rows
	if t == nil || len(t.Lone) == 0 || len(rows) == 0 {
		return
	}
	events := t.Lone
	if !r.All {
		events = events[:min(len(events), mostEvents)]
	}
	ticks, step := ticksOf(events)
	r.heading("Timeline", fmt.Sprintf("One wave alone, %s to a character: = stalled, I issuing, - delayed afterwards, "+
		"e in flight, E done, ~ a folded stretch, > goes on past the edge.", words.CountFigure(float64(step), "cycle")))
	tickAt := func(cycle int64) int {
		at, _ := slices.BinarySearchFunc(ticks, cycle, func(t tick, cycle int64) int { return int(t.cycle - cycle) })
		return at
	}
	r.verbatim(words.CountFigure(float64(len(events)), "instruction")+" against time", func() {
		first := -1
		for i := range events {
			e := &events[i]
			if first < 0 || tickAt(e.End) > first+stripWidth {
				first = tickAt(e.Start)
				r.line(r.paint(inkFaint, fmt.Sprintf("%7s %7s %-*s Instruction", "Line", "Issue", stripWidth+1, "|cycle "+words.Figure(float64(e.Start)))))
			}
			marks := make([]byte, 0, stripWidth+1)
			for _, t := range ticks[first:min(first+stripWidth, len(ticks))] {
				marks = append(marks, eventMark(e, t, step))
			}
			if tickAt(max(e.End, e.Done)) > first+stripWidth {
				marks = append(marks, '>')
			}
			line := fmt.Sprintf("%7d %7d %-*s ", rows[e.Row].Line, e.Issue, stripWidth+1, marks)
			cause := strings.TrimSpace(e.Reason + " " + e.Delay)
			if cause != "" {
				cause = "  <- " + cause
			}
			text, room := instructionText(&rows[e.Row]), max(pageWidth-len(line)-len(cause), len("s_..."))
			if displayWidth(text) > room {
				text = text[:fittingBytes(text, room-len("..."))] + "..."
			}
			r.line(line, text, cause)
		}
	})
	r.dropped(len(t.Lone)-len(events), "instructions")
	if t.LoneCut {
		r.paragraph("The timeline ends after " + whole(len(t.Lone)) + " instructions; --region or --range picks a later part.")
	}
	if t.Shortened {
		r.paragraph("Loops may run fewer trips here than in the figures.")
	}
}
