package reports

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// The rows of a diff's tables, without Style.All.
const (
	diffRegions = 12
	diffClasses = 8
)

// DiffText writes a diff for a terminal: the totals and the largest movers where
// it has several kernels, and with details each kernel that changed.
func DiffText(w io.Writer, d *compare.Diff, style Style, details bool) error {
	return newPrinter(w, style, false).diff(d, details)
}

// DiffMarkdown is DiffText for a pull request.
func DiffMarkdown(w io.Writer, d *compare.Diff, style Style, details bool) error {
	return newPrinter(w, style, true).diff(d, details)
}

func (p *printer) diff(d *compare.Diff, details bool) error {
	for _, w := range d.Warnings {
		p.paragraph("Warning: " + w.Message + ".")
		p.line()
	}
	oneFile := len(d.Pairs) > 0 && !slices.ContainsFunc(d.Pairs, func(pair *compare.Pair) bool { return pair.New.File != d.Pairs[0].New.File })
	lone := len(d.Pairs) == 1 && len(d.Added)+len(d.Removed)+len(d.Failed) == 0
	if lone || details && oneFile {
		p.diffPairs(d, true)
		p.diffUnpaired(d)
		return p.Flush()
	}
	p.diffTotals(d)
	if !details {
		p.diffMovers(d)
	}
	p.diffUnpaired(d)
	if details {
		p.diffPairs(d, false)
	}
	return p.Flush()
}

// diffPairs writes each pair that changed, functions last. At the top of a report it writes the
// first pair if none did, and names those that it leaves out.
func (p *printer) diffPairs(d *compare.Diff, top bool) {
	var same []string
	first, quiet := top, top && !slices.ContainsFunc(d.Pairs, hasChanged)
	isFunction := func(pair *compare.Pair) bool { return pair.New.Stage == kernel.Function }
	kernels := slices.DeleteFunc(slices.Clone(d.Pairs), isFunction)
	functions := slices.DeleteFunc(slices.Clone(d.Pairs), func(pair *compare.Pair) bool { return !isFunction(pair) })
	for _, pair := range slices.Concat(kernels, functions) {
		if !hasChanged(pair) && !p.All && (!quiet || !first) {
			same = append(same, elide(cxxname.Short(pair.New.Name), nameWidth))
			continue
		}
		if !first {
			p.line()
		}
		p.diffPair(pair)
		first = false
	}
	if top && len(same) > 0 {
		p.heading("No figure changed", "")
		shown := firstUnlessAll(p, same, diffPlaces)
		p.paragraph(strings.Join(shown, ", "))
		p.dropped(len(same)-len(shown), "kernels")
	}
}

func hasChanged(pair *compare.Pair) bool {
	return len(pair.Causes)+len(pair.Classes)+len(pair.AssumedTrips) > 0 || pair.Time != nil && (pair.Verdict != compare.Same || pair.Time.Waves.Verdict != compare.Same) ||
		slices.ContainsFunc(pair.Warnings, func(w compare.Remark) bool { return w.Kind != "calls" }) ||
		slices.ContainsFunc(pair.Metrics, func(m compare.Metric) bool { return m.Verdict != compare.Same }) ||
		slices.ContainsFunc(pair.Regions, func(r *compare.RegionPair) bool { return r.Throughput.Verdict != compare.Same })
}

// oldToNew writes a name once if both versions have it.
func oldToNew(old, now string) string {
	if old == now || old == "" || now == "" {
		return cmp.Or(now, old)
	}
	return old + " -> " + now
}

func diffPercent(c compare.Change) string {
	switch size := math.Abs(c.Percent); {
	case c.Old == c.New || c.Verdict == compare.Added || c.Verdict == compare.Removed:
		return ""
	case c.Old == 0:
		return "from 0"
	case size >= 1000:
		return signedFigure(c.Percent) + "%"
	case size < 0.1:
		return fmt.Sprintf("%+.1g%%", c.Percent)
	}
	return fmt.Sprintf("%+.1f%%", c.Percent)
}

func diffVerdict(c compare.Change) string {
	if c.Verdict == compare.Same {
		return ""
	}
	return string(c.Verdict)
}

func changeText(c compare.Change) string { return oldToNew(words.Figure(c.Old), words.Figure(c.New)) }

// remarkTexts marks the minor remarks that follow a major one. With none to follow, they are all that changed.
func remarkTexts(remarks []compare.Remark) []string {
	texts, led := make([]string, len(remarks)), false
	for i, r := range remarks {
		if texts[i] = r.Message; r.Minor && led {
			texts[i] = "also: " + r.Message
		}
		led = led || !r.Minor
	}
	return texts
}

func (p *printer) diffCauses(causes []compare.Remark) {
	p.listGap()
	for i, text := range remarkTexts(causes) {
		ink := ""
		if causes[i].Minor {
			ink = inkFaint
		}
		p.item("- ", text, ink)
	}
}

func diffSide(k compare.Place) string { return strings.TrimSpace(k.File + " " + k.Flags) }

// throughputText is changeText with the doubts of each side.
func throughputText(r *compare.RegionPair) string {
	return oldToNew(basis(r.OldBasis).phrase(words.Figure(r.Throughput.Old)), basis(r.NewBasis).phrase(words.Figure(r.Throughput.New)))
}

// metricBases says how firm a metric is on each side.
func metricBases(r *compare.RegionPair, key string) (old, now basis) {
	switch old, now = basis(r.OldBasis), basis(r.NewBasis); key {
	case "throughput_cycles":
		return old, now
	case "latency_cycles":
		return old.exact(), now.exact()
	}
	return basis{}, basis{}
}

func (p *printer) diffPair(pair *compare.Pair) {
	p.title(oldToNew(elide(cxxname.Short(pair.Old.Name), nameWidth), elide(cxxname.Short(pair.New.Name), nameWidth)) + " on " + oldToNew(pair.Old.ASIC, pair.New.ASIC))
	p.diffSides(diffSide(pair.Old), diffSide(pair.New))
	if pair.Time != nil {
		p.diffTime(pair)
	} else {
		p.paragraph(diffAnswer(pair) + sameDataText(pair) + assumedTripsText(pair))
	}
	p.diffMatrix(pair.Matrix)
	p.diffCauses(pair.Causes)
	for _, w := range pair.Warnings {
		p.item("- ", "warning: "+w.Message, inkAlert)
	}
	g := &grid{columns: []column{{"", fixed}, {"old", numeric}, {"new", numeric}, {"change", numeric}, {"", fixed}}}
	var marks legend
	addTimeRows(g, pair.Time, &marks)
	for _, m := range pair.Metrics {
		if m.Old != 0 || m.New != 0 || m.Key == "scratch_bytes" {
			old, now := metricBases(pair.Headline, m.Key)
			g.add(m.Label, marks.figure(m.Old, old), marks.figure(m.New, now), old.and(now).cell(diffPercent(m.Change)), metricVerdict(pair, m))
		}
	}
	g.add("occupancy limiter", pair.OldLimiter, pair.NewLimiter, "", "")
	g.add("bottleneck", pair.Headline.OldBottleneck, pair.Headline.NewBottleneck, "", "")
	p.spacedTable(g)
	p.paragraph(marks.String())
	p.diffRegions(pair)
	p.diffClasses(pair)
	if len(pair.Assumptions) > 0 {
		p.heading("Assumed", "")
		p.listGap()
	}
	for _, a := range pair.Assumptions {
		p.item("- ", compareAssumption(a), "")
	}
}

// metricVerdict passes no judgement on the cycles of waves that do different work.
func metricVerdict(pair *compare.Pair, m compare.Metric) string {
	if strings.HasSuffix(m.Key, "_cycles") && (pair.WorkDiffers() || pair.Time != nil && pair.Time.Waves.Verdict != compare.Same) {
		return ""
	}
	return diffVerdict(m.Change)
}

func diffAnswer(pair *compare.Pair) string {
	r := pair.Headline
	c, unit := r.Throughput, "cycles per wave"
	if r.Kind != analysis.KernelRegion {
		unit = "cycles per " + passNoun(&analysis.Region{Kind: r.Kind}) + " of " + elide(r.NewName, nameWidth)
	}
	cycles, change, doubt := throughputText(r)+" "+unit, diffPercent(c), verdictDoubt(pair, r.OldBasis, r.NewBasis)
	if noise := (basis{Error: r.Noise}).plusMinus(); noise != "" {
		change += "; the noise is" + noise + " cycles"
	}
	switch {
	case !hasChanged(pair):
		return "No figure changed: " + cycles + "."
	case pair.WorkDiffers() && c.Verdict == compare.Hurt:
		return "More cycles, for different work" + doubt + ": " + cycles + " (" + change + ")."
	case pair.WorkDiffers() && c.Verdict == compare.Helped:
		return "Fewer cycles, for different work" + doubt + ": " + cycles + " (" + change + ")."
	case c.Verdict == compare.Same:
		return "The same throughput" + doubt + ": " + cycles + "."
	case c.Verdict == compare.Noise:
		return "Within the noise" + tripsDoubt(pair) + ": " + cycles + " (" + change + ")."
	case c.Verdict == compare.Helped:
		return "Faster" + doubt + ": " + cycles + " (" + change + ")."
	}
	return "Slower" + doubt + ": " + cycles + " (" + change + ")."
}

func sameDataText(pair *compare.Pair) string {
	if pair.SameData == "" {
		return ""
	}
	return " For the same data, the new code is " + pair.SameData + "."
}

// verdictDoubt qualifies a verdict by what its figures rest on.
func verdictDoubt(pair *compare.Pair, old, now compare.Basis) (doubt string) {
	if old.AtLeast || now.AtLeast {
		doubt = " in what could be timed"
	} else if basis(old).and(basis(now)).estimated() {
		doubt = " by an estimate"
	}
	return doubt + tripsDoubt(pair)
}

func tripsDoubt(pair *compare.Pair) string {
	if len(pair.AssumedTrips) == 0 {
		return ""
	}
	return ", with assumed trips"
}

func assumedTripsText(pair *compare.Pair) string {
	if len(pair.AssumedTrips) == 0 || pair.Guessed { // which has its own warning
		return ""
	}
	return " The code changed, and no figure would show a change in the trips of " + words.AndMore(pair.AssumedTrips, 3) + "; --trips or --arg sets them."
}

func diffTrips(trips float64, from analysis.Origin) string {
	switch from {
	case "":
		return ""
	case analysis.Assumed:
		return words.Figure(trips) + "?"
	}
	return words.Figure(trips)
}

func (p *printer) diffRegions(pair *compare.Pair) {
	regions := pair.Regions[1:]
	if len(regions) == 0 {
		return
	}
	kept, dropped := mostImportant(p, regions, diffRegions, func(r **compare.RegionPair) float64 {
		return math.Abs((*r).Throughput.New - (*r).Throughput.Old)
	})
	g := &grid{columns: []column{
		{"region", elided}, {"source", elided}, {"trips", numeric}, {"old", numeric}, {"new", numeric}, {"change", numeric}, {"", fixed}, {"bottleneck", elided},
	}}
	remark := "Throughput cycles; a loop's are for one trip."
	var marks legend
	for _, pointer := range kept {
		r := *pointer
		if r.OldTripsFrom == analysis.Assumed || r.NewTripsFrom == analysis.Assumed {
			remark = "Throughput cycles; a loop's are for one trip, and ? marks assumed trips."
		}
		old, now := marks.figure(r.Throughput.Old, basis(r.OldBasis)), marks.figure(r.Throughput.New, basis(r.NewBasis))
		switch r.Throughput.Verdict {
		case compare.Added:
			old = "-"
		case compare.Removed:
			now = "-"
		}
		g.add(oldToNew(r.OldName, r.NewName), sourceName(cmp.Or(r.NewSource, r.OldSource)), oldToNew(diffTrips(r.OldTrips, r.OldTripsFrom), diffTrips(r.NewTrips, r.NewTripsFrom)),
			old, now, basis(r.OldBasis).and(basis(r.NewBasis)).cell(diffPercent(r.Throughput)), diffVerdict(r.Throughput), oldToNew(r.OldBottleneck, r.NewBottleneck))
	}
	p.heading("Regions", remark)
	p.table(g)
	p.dropped(dropped, "regions")
	p.paragraph(marks.String())
}

func (p *printer) diffClasses(pair *compare.Pair) {
	moved := pair.Moved()
	if len(moved) == 0 {
		return
	}
	p.heading("Instructions that moved", "Executions, and cycles on their port, in one pass.")
	g := &grid{columns: []column{{"instruction", elided}, {"port", elided}, {"executions", numeric}, {"cycles", numeric}, {"change", numeric}}}
	shown := firstUnlessAll(p, moved, diffClasses)
	for _, c := range shown {
		g.add(c.Name, c.Port, changeText(c.Executions), changeText(c.Cycles), signedFigure(c.Cycles.New-c.Cycles.Old))
	}
	p.table(g)
	p.dropped(len(moved)-len(shown), "instructions")
}

func firstUnlessAll[T any](p *printer, items []T, n int) []T {
	if p.All {
		return items
	}
	return items[:min(len(items), n)]
}

func (p *printer) diffSides(old, now string) {
	if p.listGap(); p.markdown {
		p.item("- old: ", old, "")
		p.item("- new: ", now, "")
		return
	}
	p.item("old: ", old, "")
	p.item("new: ", now, "")
	p.line()
}
