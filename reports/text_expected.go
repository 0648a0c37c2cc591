package reports

// The expected figure and the cache model's shares, in text and Markdown.

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// expectedFact gives the whole kernel's expected time, its range and its best case.
func (r *kernelReport) expectedFact() {
	e := r.k.Expected
	if e == nil {
		return
	}
	time, best, unit, limit := e.Throughput, e.BestThroughput, " cycles per "+wholePassNoun(r.k), e.Bottleneck
	if d := e.ExpectedDispatch; d != nil {
		time, best, unit, limit = d.Microseconds, d.BestMicroseconds, " microseconds", d.Limit
	}
	b := basisOf(r.k.Regions[0]).with(e.Method)
	s := b.phrase(words.Figure(time)) + unit
	if !b.AtLeast {
		s += " (" + words.Figure(max(best, time*(1-e.UnknownShare))/e.Spread) + " to " + words.Figure(time*e.Spread) + ")"
	}
	if s += ", bound by " + limit; e.Served != nil {
		s += "; best case, all hits: " + words.Figure(best)
	}
	r.fact("Expected", s, inkBold)
}

func wholePassNoun(k *analysis.Kernel) string {
	if k.Stage == kernel.Function {
		return "call"
	}
	return "wave"
}

// dispatchFact says which dispatch the expected time is for.
func (r *kernelReport) dispatchFact() {
	if d, e := r.k.Dispatch, r.k.Expected; d != nil && e != nil && e.ExpectedDispatch != nil {
		r.fact("Dispatch", joinInts(d.Groups[:], "x")+" groups, which move "+bytesText(e.DRAMBytes)+" to and from DRAM", "")
	}
}

func bytesText(bytes float64) string {
	for _, unit := range [...]string{"B", "kB", "MB"} {
		if bytes < 1000 {
			return words.Figure(bytes) + " " + unit
		}
		bytes /= 1000
	}
	return words.Figure(bytes) + " GB"
}

// expected explains the expected figure, access by access.
func (r *kernelReport) expected() {
	e := r.k.Expected
	if e == nil || e.Served == nil && e.ExpectedDispatch == nil {
		return
	}
	var s []string
	if d := e.ExpectedDispatch; d != nil {
		s = append(s, fmt.Sprintf("Of %s at %s MHz, the launch takes %s, the cold start %s and the last, partial round %s.",
			microseconds(d.Microseconds), words.Figure(d.ClockMHz), microseconds(d.LaunchMicroseconds), microseconds(d.ColdMicroseconds), microseconds(d.TailMicroseconds)))
	}
	if e.Served != nil {
		s = append(s, fmt.Sprintf("A %s moves %s through L2 and %s through DRAM. Its throughput is %s cycles, and its latency %s.",
			wholePassNoun(r.k), bytesText(e.WaveL2Bytes), bytesText(e.WaveDRAMBytes), words.Figure(e.Throughput), words.Figure(e.Latency)))
	}
	r.heading("Expected", strings.Join(s, " "))
	if e.Served != nil {
		r.servedTable(e.Served.LastLevel > 0)
	}
}

// A servedGroup is the accesses that have one mnemonic and the same shares, as they are printed.
type servedGroup struct {
	cells   []string
	lines   []int
	sources []kernel.Position
	bytes   float64
}

func (r *kernelReport) servedTable(withLastLevel bool) {
	var groups []servedGroup
	index := map[string]int{}
	for _, a := range r.k.Accesses {
		t := a.Traffic
		if t == nil {
			continue
		}
		cells := []string{a.Mnemonic, shareText(t.Served.L1), shareText(t.Served.L2), "", shareText(t.Served.DRAM), t.From}
		if withLastLevel {
			cells[3] = shareText(t.Served.LastLevel)
		}
		key := strings.Join(cells, "\n")
		at, ok := index[key]
		if !ok {
			at, index[key], groups = len(groups), len(groups), append(groups, servedGroup{cells: cells})
		}
		groups[at].lines, groups[at].bytes = append(groups[at].lines, a.Line), groups[at].bytes+t.L2Bytes+t.DRAMBytes
		groups[at].sources = append(groups[at].sources, a.Source)
	}
	g := grid{columns: []column{
		{"Lines", wrapped}, {"Source", wrapped}, {"Instruction", fixed}, {"L1", numeric}, {"L2", numeric}, {"Last level", numeric}, {"DRAM", numeric}, {"Addresses", fixed},
	}}
	kept, dropped := mostImportant(r.printer, groups, mostAccesses, func(g *servedGroup) float64 { return g.bytes })
	for _, group := range kept {
		lines := someLines(group.lines)
		if r.All {
			lines = joinInts(group.lines, ", ")
		}
		g.add(append([]string{lines, sourceList(group.sources)}, group.cells...)...)
	}
	r.table(&g)
	r.dropped(dropped, "accesses that move less")
}

func shareText(share float64) string {
	if share == 0 {
		return "-"
	}
	return percent(share, 1)
}
