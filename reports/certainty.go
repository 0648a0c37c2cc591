package reports

// How firm a figure is: scheduled with an error, estimated from the bounds, or only
// a lower bound. Sentences say so in words, and tables with a mark and a legend.

import (
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/words"
)

const (
	estimateNote = "~ marks an estimate from the bounds; --full schedules it."
	atLeastNote  = ">= marks a lower bound, which leaves out a call that could not be timed."
	errorNote    = "± is the noise of gcnca's own sampling; a real chip may differ by far more"
)

// A basis says how firm a figure is.
type basis compare.Basis

func basisOf(r *analysis.Region) basis { return basis{r.Method, r.Error, r.AtLeast} }

func estimatedIf(estimated bool) basis {
	if estimated {
		return basis{Method: analysis.Bounded}
	}
	return basis{}
}

// with gives the basis of a side figure of the same region.
func (b basis) with(method analysis.Method) basis { return basis{Method: method, AtLeast: b.AtLeast} }

// exact gives the basis of a lone wave's time, which needs no schedule of all waves.
func (b basis) exact() basis { return b.with("") }

// and gives the basis of a gap or a ratio between two figures. Of lower bounds, it is no bound.
func (b basis) and(other basis) basis { return estimatedIf(b.estimated() || other.estimated()) }

func (b basis) estimated() bool { return b.Method == analysis.Bounded }

func (b basis) mark(text, estimate, atLeast string) string {
	if b.estimated() && text != "" {
		text = estimate + text
	}
	if b.AtLeast && text != "" {
		text = atLeast + text
	}
	return text
}

// cell marks a time in a table, and rateCell a rate, which a lower bound on the time caps.
func (b basis) cell(text string) string     { return b.mark(text, "~", ">=") }
func (b basis) rateCell(text string) string { return b.mark(text, "~", "<=") }

// phrase and ratePhrase do the same within a sentence.
func (b basis) phrase(text string) string     { return b.mark(text, "an estimated ", "at least ") }
func (b basis) ratePhrase(text string) string { return b.mark(text, "an estimated ", "at most ") }

// plusMinus spells the error with two digits, to follow its figure.
func (b basis) plusMinus() string {
	if !b.showsError() {
		return ""
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(b.Error, 'g', 2, 64), 64)
	return " ± " + words.Figure(short)
}

func (b basis) showsError() bool { return b.Error >= 0.01 && !b.estimated() && !b.AtLeast }

// A legend remembers which marks a table has used.
type legend struct{ estimated, atLeast bool }

func (l *legend) note(b basis) basis {
	l.estimated, l.atLeast = l.estimated || b.estimated(), l.atLeast || b.AtLeast
	return b
}

func (l *legend) figure(x float64, b basis) string { return l.note(b).cell(words.Figure(x)) }

func (l *legend) String() string {
	var notes []string
	if l.estimated {
		notes = append(notes, estimateNote)
	}
	if l.atLeast {
		notes = append(notes, atLeastNote)
	}
	return strings.Join(notes, " ")
}

// waveClassesText says in one sentence how the waves of a group differ.
func waveClassesText(classes []analysis.WaveClass) string {
	own := func(c analysis.WaveClass) string { return words.Figure(c.Latency) }
	slowest, fastest, all := classes[0], classes[len(classes)-1], 0
	for _, c := range classes {
		all += len(c.Waves)
	}
	rest := own(fastest)
	if own(classes[1]) != rest {
		rest += " to " + own(classes[1])
	}
	return whole(len(slowest.Waves)) + " of " + whole(all) + words.Form(len(slowest.Waves), " takes ", " take ") + own(slowest) +
		" cycles, the rest " + rest + "; throughput is the mean, latency the slowest's"
}

// differMuch reports whether the slowest and the fastest waves of a group are far enough apart to mention.
func differMuch(classes []analysis.WaveClass) bool {
	const least = 1.02
	return classes[0].Latency > least*classes[len(classes)-1].Latency
}
