package reports

// The sections that say where the cycles go, and what would save some.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// The rows that each table keeps, unless Style.All is set.
const (
	mostRegions     = 40
	mostWaits       = 20
	mostOperations  = 4 // of one wait
	mostAccesses    = 12
	mostValues      = 12
	mostCarried     = 8
	mostSourceLines = 15
	mostDiagnostics = 30
	mostEvents      = 120
	mostBlockRows   = 24
	mostGraphRows   = 100 // Graphviz takes minutes over larger graphs
	mostBlocks      = 200
)

const barWidth = 20

// onePass names the pass that the focus's figures are for.
func (r *kernelReport) onePass() string {
	if r.k.Focus == 0 {
		return "per wave"
	}
	return "per " + passNoun(r.focus) + " of " + elide(r.focus.Name, nameWidth)
}

func (r *kernelReport) regions() {
	if len(r.k.Regions) < 2 {
		return
	}
	r.heading("Regions", "Cycles per pass, and a loop's per trip. Share is of the kernel's latency.")
	g := grid{columns: []column{
		{"Region", elided}, {"Kind", fixed}, {"Lines", elided}, {"Trips", elided}, {"Throughput", numeric},
		{"Latency", numeric}, {"Waits", numeric}, {"Share", numeric}, {"Matrix", numeric}, {"Bottleneck", fixed},
	}}
	kept, dropped := mostImportant(r.printer, r.k.Regions, mostRegions, func(reg **analysis.Region) float64 { return (*reg).Share })
	var marks legend
	for _, at := range kept {
		reg, trips, depth := *at, "", 1
		if reg.Loop != nil {
			if trips, depth = words.Figure(reg.Trips)+" "+string(reg.TripsFrom), reg.Depth; reg.AtMost {
				trips = "<=" + trips
			}
		}
		g.add(strings.Repeat(" ", min(max(depth-1, 0), 4))+cxxname.Short(reg.Name), regionKind(reg), lineRange(reg.FirstLine, reg.LastLine), trips,
			marks.figure(reg.Throughput, basisOf(reg)), marks.figure(reg.Latency, basisOf(reg).exact()), words.Figure(reg.WaitStall), percent(reg.Share, 1), efficiencyCell(reg), reg.Bottleneck)
	}
	r.table(&g)
	r.dropped(dropped, "regions with smaller shares")
	r.paragraph(marks.String())
	if loops := r.focus.FormulaLoops; len(loops) > 1 {
		names := make([]string, len(loops))
		for i, name := range loops {
			names[i] = elide(name, nameWidth)
		}
		r.paragraph("The latency is " + r.focus.Formula + "; its variables, in order, are the trips of " + strings.Join(names, ", ") + ".")
	}
}

func (r *kernelReport) bounds() {
	f := r.focus
	if len(f.Bounds) == 0 {
		return
	}
	r.heading("Bounds", "The cycles "+r.onePass()+" that each limit alone would set.")
	g := grid{columns: []column{{"Limit", fixed}, {"Cycles", numeric}, {"Load", numeric}, {"", fixed}, {"Mostly (cycles)", wrapped}}}
	for _, bound := range f.Bounds {
		var classes []string
		for _, c := range f.Classes {
			if c.Port == bound.Name && len(classes) < 2 && c.Cycles >= bound.Cycles/10 {
				classes = append(classes, words.Figure(c.Executions)+" x "+c.Name+" ("+words.Figure(c.Cycles)+")")
			}
		}
		if len(classes) == 0 {
			classes = append(classes, boundTitle(bound.Name))
		}
		g.add(bound.Name, words.Figure(bound.Cycles), percent(bound.Cycles, f.Throughput), bar(bound.Cycles, f.Throughput, barWidth), strings.Join(classes, ", "))
	}
	r.table(&g)
}

func (r *kernelReport) loneTime() {
	f := r.focus
	if len(f.Time) < 2 {
		return
	}
	if latency := words.CountFigure(f.Latency, "cycle"); len(f.WaveClasses) > 1 {
		r.heading("A group alone", "Where its "+latency+" of latency go, in the mean over its waves.")
	} else {
		r.heading("A wave alone", "Where its "+latency+" of latency go.")
	}
	g := grid{columns: []column{{"Reason", fixed}, {"Cycles", numeric}, {"Share", numeric}, {"The wave is", wrapped}}}
	for _, share := range f.Time {
		g.add(share.Name, words.Figure(share.Cycles), percent(share.Cycles, f.Latency), reasonTitle(share.Name))
	}
	r.table(&g)
}

func (r *kernelReport) advice() {
	if len(r.k.Advice) == 0 {
		return
	}
	r.heading("Advice", "Each change alone, by the throughput cycles "+r.onePass()+" that it saves.")
	g := grid{columns: []column{{"Saves", numeric}, {"Share", numeric}, {"Leaves", numeric}, {"Change", wrapped}}}
	var marks legend
	for _, a := range r.k.Advice {
		after := basisOf(r.focus).with(a.Method)
		gain := after.and(basisOf(r.focus))
		g.add(marks.figure(a.Gain, gain), gain.cell(percent(a.Gain, r.focus.Throughput)), marks.figure(a.After, after), a.Message)
	}
	r.table(&g)
	r.paragraph(marks.String())
}

func (r *kernelReport) curve() {
	c := r.k.Curve
	if c == nil || len(c.Points) == 0 {
		return
	}
	remark := fmt.Sprintf("Throughput against waves per SIMD: %d come within 3%% of the best.", c.Enough)
	if c.Enough == 1 {
		remark = "Throughput against waves per SIMD: one comes within 3% of the best."
	}
	if c.Estimated {
		remark = strings.TrimSuffix(remark, ".") + ", by an estimate."
	}
	r.heading("Waves", remark)
	var marks legend
	cell := func(p analysis.Point) string { return marks.figure(p.Throughput, basisOf(r.focus).with(p.Method)) }
	width := 2
	for _, point := range c.Points {
		width = max(width, len(cell(point)))
	}
	across := (pageWidth - len("Cycles")) / (width + 2)
	if across < len(c.Points) {
		across = min(across, (len(c.Points)+1)/2)
	}
	for first := 0; first < len(c.Points); first += across {
		g, cells := grid{columns: []column{{"Waves", fixed}}}, []string{"Cycles"}
		for _, point := range c.Points[first:min(first+across, len(c.Points))] {
			g.columns = append(g.columns, column{strconv.Itoa(point.Waves), numeric})
			cells = append(cells, cell(point))
		}
		g.add(cells...)
		r.table(&g)
	}
	r.paragraph(marks.String())
}

func (r *kernelReport) levels() {
	f := r.focus
	if len(r.k.Levels) == 0 || f.MemoryBytes == 0 {
		return
	}
	r.heading("Memory", fmt.Sprintf("%s moved and %s done %s: %s for each byte.", words.CountFigure(f.MemoryBytes, "byte"),
		words.CountFigure(f.Operations, "lane operation"), r.onePass(), words.Figure(f.Operations/f.MemoryBytes)))
	g := grid{columns: []column{{"Served from", fixed}, {"Throughput", numeric}, {"Latency", numeric}, {"Bottleneck", fixed}, {"", fixed}}}
	var marks legend
	for _, level := range r.k.Levels {
		used := ""
		if level.Name == r.k.Memory {
			used = "(this report)"
		}
		b := basisOf(f).with(level.Method)
		g.add(level.Name, marks.figure(level.Throughput, b), marks.figure(level.Latency, b.exact()), level.Bottleneck, used)
	}
	r.table(&g)
	r.paragraph(marks.String())
}

func (r *kernelReport) dispatch() {
	d := r.k.Dispatch
	if d == nil {
		return
	}
	s := fmt.Sprintf("%s groups, or %s, take %s microseconds with memory from %s and no launch cost. The busiest compute unit runs ",
		joinInts(d.Groups[:], "x"), words.CountFigure(d.Waves, "wave"), basisOf(r.k.Regions[0]).phrase(words.Figure(d.Microseconds)), r.k.Memory)
	switch {
	case d.TailGroups == 0:
		s += words.CountFigure(d.Rounds, "full round") + "."
	case d.Rounds == 0:
		s += "only " + words.CountFigure(float64(d.TailGroups), "group") + ", which do not fill it."
	default:
		s += fmt.Sprintf("%s, then a tail of %s in %s microseconds.", words.CountFigure(d.Rounds, "full round"), words.CountFigure(float64(d.TailGroups), "group"), words.Figure(d.TailMicroseconds))
	}
	if d.DRAMMicroseconds > 0 {
		s += " If every byte went to or came from DRAM, that alone would take " + words.Figure(d.DRAMMicroseconds) + " microseconds."
	}
	r.heading("Dispatch", s)
}
