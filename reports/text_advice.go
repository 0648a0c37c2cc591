package reports

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

// mostItemWidth is what a short report keeps of one message: five lines.
const mostItemWidth = 5 * (pageWidth - 10)

func (r *kernelReport) advice() {
	if len(r.k.Advice) == 0 {
		if reason := cmp.Or(r.k.NoAdvice, r.whatBounds()); r.Short || r.k.NoAdvice != "" {
			r.heading("Advice", "None. "+r.abridged(strings.TrimSuffix(reason, ".")+"."))
		}
		return
	}
	r.heading("Advice", "Each change is timed alone.")
	r.listGap()
	shown := r.k.Advice[:min(len(r.k.Advice), r.most.advice)]
	for i := range shown {
		a := &shown[i]
		message := strings.TrimSuffix(a.Message, ".") + "."
		if len(a.Sources) > 0 && !strings.Contains(message, baseName(a.Sources[0].File)+":") {
			message = sourceList(a.Sources) + ": " + message
		}
		marker := strconv.Itoa(i+1) + ". "
		r.item(marker, r.saving(a)+". "+r.abridged(message), "")
		if !r.Short {
			r.edits(a.Edits, strings.Repeat(" ", len(marker))+"- ")
		}
	}
	r.dropped(len(r.k.Advice)-len(shown), "changes that save less")
}

func (r *kernelReport) abridged(message string) string {
	if r.Short {
		return clip(message, mostItemWidth)
	}
	return message
}

// whatBounds stands in where the result has no word on why there is no advice.
func (r *kernelReport) whatBounds() string {
	f := r.focus
	if f.Bottleneck == "latency" && f.InFlight {
		return "The time is set by the bytes that a compute unit can have in flight"
	}
	if f.Bottleneck == "latency" {
		return "The time is set by stalls that too few waves are there to hide"
	}
	s := "The time is set by the " + boundTitle(f.Bottleneck)
	for _, bound := range f.Bounds {
		if opcodes := costliestOpcodes(f, bound); bound.Name == f.Bottleneck && opcodes != "" {
			s += ", mostly " + opcodes
		}
	}
	return s
}

// saving gives "Saves 38% (704 -> 436 cycles per wave)".
func (r *kernelReport) saving(a *analysis.Advice) string {
	gain, after, unit := a.Gain, a.After, " cycles "+r.onePass()
	if a.Basis == analysis.OfExpected {
		gain, after, unit = a.ExpectedGain, a.ExpectedAfter, " expected"+unit
	}
	figures := words.Figure(after+gain) + " -> " + words.Figure(after) + unit
	if a.Basis == analysis.OfDispatch {
		figures = microseconds(a.GainMicroseconds) + " of the dispatch"
	}
	if a.Recompiled {
		figures += ", recompiled"
	}
	b := basisOf(r.focus).with(a.Method).and(basisOf(r.focus))
	return "Saves " + b.phrase(percent(cmp.Or(a.Share, a.Gain/r.focus.Throughput), 1)) + " (" + figures + ")"
}

func (r *kernelReport) edits(edits []analysis.ListingEdit, marker string) {
	const most = 12
	for i, e := range edits {
		line, before := strconv.Itoa(e.Line), " before line "+strconv.Itoa(e.Before)+": "+e.Text
		switch {
		case i == most && !r.All:
			r.item(marker, whole(len(edits)-i)+" more edits (--all)", "")
			return
		case e.Before == 0:
			r.item(marker, "remove line "+line, "")
		case e.Line == 0:
			r.item(marker, "insert"+before, "")
		case e.Before == e.Line:
			r.item(marker, "change line "+line+" to: "+e.Text, "")
		default:
			r.item(marker, "move line "+line+" to"+before, "")
		}
	}
}
