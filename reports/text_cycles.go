package reports

// The sections that say where the cycles go, and what would save some.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// The rows that each table of the whole report keeps, unless Style.All is set.
const (
	mostWaits      = 20
	mostOperations = 4 // of one wait
	mostAccesses   = 12
	mostValues     = 12
	mostCarried    = 8
	mostEvents     = 120
	mostBlockRows  = 24
	mostGraphRows  = 100 // Graphviz takes minutes over larger graphs
	mostBlocks     = 200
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
		{"Region", elided}, {"Kind", fixed}, {"Lines", elided}, {"Source", elided}, {"Trips", elided}, {"Throughput", numeric},
		{"Latency", numeric}, {"Waits", numeric}, {"Share", numeric}, {"Matrix", numeric}, {"Bottleneck", fixed},
	}}
	kept, dropped := mostImportant(r.printer, r.k.Regions, r.most.regions, func(reg **analysis.Region) float64 { return (*reg).Share })
	var marks legend
	for _, at := range kept {
		reg, trips, depth := *at, "", 1
		if reg.Loop != nil {
			if trips, depth = words.Figure(reg.Trips)+" "+string(reg.TripsFrom), reg.Depth; reg.AtMost {
				trips = "<=" + trips
			}
		}
		name, lines, source, waits := cxxname.Short(reg.Name), lineRange(reg.FirstLine, reg.LastLine), sourceName(reg.Source), words.Figure(reg.WaitStall)
		if reg.Kind == analysis.KernelRegion {
			if source = ""; displayWidth(name) > nameWidth/2 {
				name = "(all)" // the headline has its name
			}
		}
		if r.hidesListing() {
			lines = ""
		}
		if r.Short {
			waits = ""
		}
		g.add(strings.Repeat(" ", min(max(depth-1, 0), 4))+name, regionKind(reg), lines, source, trips,
			marks.figure(reg.Throughput, basisOf(reg)), marks.figure(reg.Latency, basisOf(reg).exact()), waits, percent(reg.Share, 1), efficiencyCell(reg), reg.Bottleneck)
	}
	if r.Short {
		g.giveWay("Lines", "Source")
	}
	r.table(&g)
	r.dropped(dropped, "regions with smaller shares")
	r.paragraph(marks.String())
	if loops := r.focus.FormulaLoops; len(loops) > 1 && !r.Short {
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
	g := grid{columns: []column{{"Limit", fixed}, {"Cycles", numeric}, {"Busy", numeric}, {"", fixed}, {"Costliest instructions", wrapped}}}
	for _, bound := range f.Bounds {
		g.add(bound.Name, words.Figure(bound.Cycles), percent(bound.Cycles, f.Throughput), bar(bound.Cycles, f.Throughput, barWidth),
			cmp.Or(costliestOpcodes(f, bound), boundTitle(bound.Name)))
	}
	r.table(&g)
}

// costliestOpcodes gives "128 x ds_read2_b32 (89%), 16 x ds_write_b32 (11%)" for a port.
func costliestOpcodes(r *analysis.Region, port analysis.Share) string {
	var names []string
	for _, o := range r.Opcodes {
		if o.Port == port.Name && (len(names) == 0 || len(names) == 1 && o.Cycles >= port.Cycles/10) {
			names = append(names, words.Figure(o.Executions)+" x "+o.Mnemonic+" ("+percent(o.Cycles, port.Cycles)+")")
		}
	}
	return strings.Join(names, ", ")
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
	g := grid{columns: []column{{"Reason", fixed}, {"Cycles", numeric}, {"Share", numeric}, {"What the wave does", wrapped}}}
	for _, share := range f.Time {
		g.add(share.Name, words.Figure(share.Cycles), percent(share.Cycles, f.Latency), reasonTitle(share.Name))
	}
	r.table(&g)
}

func (r *kernelReport) curve() {
	c := r.k.Curve
	if c == nil || len(c.Points) == 0 {
		return
	}
	remark := words.Count(c.Enough, "wave") + words.Form(c.Enough, " is", " are") + " enough: more would save less than 3% of the cycles."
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
	across := (pageWidth - len("Waves per SIMD")) / (width + 2)
	if across < len(c.Points) {
		across = min(across, (len(c.Points)+1)/2)
	}
	for first := 0; first < len(c.Points); first += across {
		g, cells := grid{columns: []column{{"Waves per SIMD", fixed}}}, []string{"Throughput"}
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
	s := fmt.Sprintf("%s groups, or %s, take %s with memory from %s and no launch cost. The busiest compute unit runs ",
		joinInts(d.Groups[:], "x"), words.CountFigure(d.Waves, "wave"), basisOf(r.k.Regions[0]).phrase(microseconds(d.Microseconds)), r.k.Memory)
	switch {
	case d.TailGroups == 0:
		s += words.CountFigure(d.Rounds, "full round") + "."
	case d.Rounds == 0:
		s += "only " + words.CountFigure(float64(d.TailGroups), "group") + words.Form(d.TailGroups, ", which does", ", which do") + " not fill it."
	default:
		s += fmt.Sprintf("%s, then a tail of %s in %s.", words.CountFigure(d.Rounds, "full round"), words.CountFigure(float64(d.TailGroups), "group"), microseconds(d.TailMicroseconds))
	}
	if d.DRAMMicroseconds > 0 {
		s += " If every byte went to or came from DRAM, that alone would take " + microseconds(d.DRAMMicroseconds) + "."
	}
	r.heading("Dispatch", s)
}
