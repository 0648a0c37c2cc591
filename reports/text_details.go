package reports

// The sections that follow the listing and refer to its lines.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// withinFocus keeps the items whose lines lie in the focus.
func withinFocus[T any](r *kernelReport, items []T, line func(*T) int) []T {
	if r.k.Focus == 0 {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		return line(&item) < r.focus.FirstLine || line(&item) > r.focus.LastLine
	})
}

func lineOrNone(line int) string {
	if line == 0 {
		return "none"
	}
	return strconv.Itoa(line)
}

func (r *kernelReport) waits() {
	waits := withinFocus(r, r.k.Waits, func(w *analysis.Wait) int { return w.Line })
	if len(waits) == 0 {
		return
	}
	r.heading("Waits", "A lone wave's stall over the whole kernel, and the part that other waves hide.")
	g := grid{columns: []column{
		{"Line", numeric}, {"Source", elided}, {"Wait", wrapped}, {"Stall", numeric}, {"Hidden", numeric}, {"Exposed", numeric},
		{"Per trip", numeric}, {"Waits for line", wrapped}, {"First use", numeric},
	}}
	// An exposed cycle costs throughput, so it outweighs many hidden ones.
	kept, dropped := mostImportant(r.printer, waits, mostWaits, func(w *analysis.Wait) float64 { return 100*w.Exposed + w.Stall })
	for _, w := range kept {
		counts, trip := w.Text, ""
		if fields := strings.Fields(w.Text); len(fields) > 1 {
			counts = strings.Join(fields[1:], " ")
		}
		if w.Loop != "" {
			trip = words.Figure(w.TripStall)
		}
		cells := []string{strconv.Itoa(w.Line), sourceName(w.Source), counts, words.Figure(w.Stall), words.Figure(w.Hidden), words.Figure(w.Exposed), trip}
		next := func(operation, use string) {
			g.add(append(cells, operation, use)...)
			cells = make([]string, len(cells))
		}
		operations, more := mostImportant(r.printer, w.Operations, mostOperations, func(o *analysis.Operation) float64 { return o.Stall })
		for _, o := range operations {
			operation := strconv.Itoa(o.Line) + " " + o.Mnemonic
			if slices.ContainsFunc(operations, func(other *analysis.Operation) bool { return other != o && other.Line == o.Line }) {
				operation += " " + o.Counter // a store is on two
			}
			if o.Source != w.Source && !o.Source.IsZero() {
				operation += " " + sourceName(o.Source)
			}
			next(operation, lineOrNone(o.FirstUse))
		}
		if len(operations) == 0 {
			next("nothing", "")
		} else if more > 0 {
			next(whole(more)+" more (--all)", "")
		}
	}
	r.table(&g)
	r.dropped(dropped, "waits that cost no more")
}

// An accessGroup is the instructions that share a mnemonic and a pattern.
type accessGroup struct {
	analysis.Access
	lines   []int
	sources []kernel.Position
}

func (r *kernelReport) accesses() {
	type kind struct {
		mnemonic, pattern, level string
		from                     analysis.Origin
		cycles                   float64
	}
	var groups []accessGroup
	index := map[kind]int{}
	for _, a := range withinFocus(r, r.k.Accesses, func(a *analysis.Access) int { return a.Line }) {
		key := kind{a.Mnemonic, a.Pattern, a.Level, a.From, a.Cycles}
		at, ok := index[key]
		if !ok {
			at, index[key], groups = len(groups), len(groups), append(groups, accessGroup{Access: a})
		}
		groups[at].lines, groups[at].sources = append(groups[at].lines, a.Line), append(groups[at].sources, a.Source)
	}
	if len(groups) == 0 {
		return
	}
	r.heading("Memory patterns", "How the lanes' addresses lie, and the port's cycles for one execution.")
	g := grid{columns: []column{{"Lines", wrapped}, {"Source", wrapped}, {"Instruction", fixed}, {"Pattern", wrapped}, {"Origin", fixed}, {"Level", fixed}, {"Cycles", numeric}}}
	kept, dropped := mostImportant(r.printer, groups, mostAccesses, func(a *accessGroup) float64 { return a.Cycles * float64(len(a.lines)) })
	for _, a := range kept {
		lines, level := someLines(a.lines), a.Level
		if r.All {
			lines = joinInts(a.lines, ", ")
		}
		if level == r.k.Memory {
			level = ""
		}
		g.add(lines, sourceList(a.sources), a.Mnemonic, a.Pattern, string(a.From), level, words.Figure(a.Cycles))
	}
	r.table(&g)
	r.dropped(dropped, "cheaper patterns")
}

func (r *kernelReport) peak() {
	peak := r.k.Peak
	if peak == nil || peak.VGPRs == 0 {
		return
	}
	remark := fmt.Sprintf("%s live at line %d", words.CountFigure(float64(peak.VGPRs), "VGPR"), peak.Line)
	if !peak.Source.IsZero() {
		remark += " (" + sourceName(peak.Source) + ")"
	}
	if peak.AGPRs > 0 {
		remark += fmt.Sprintf(" and %s at line %d", words.CountFigure(float64(peak.AGPRs), "AGPR"), peak.AGPRLine)
	}
	remark += fmt.Sprintf(", of %d allocated", r.k.Resources.AllocatedVGPRs)
	if peak.SGPRs > 0 {
		remark += fmt.Sprintf("; %s at line %d, of %d", words.CountFigure(float64(peak.SGPRs), "SGPR"), peak.SGPRLine, r.k.Resources.AllocatedSGPRs)
	}
	r.heading("Register peak", remark+".")
	r.liveValues("VGPR", peak.Values)
	r.liveValues("AGPR", peak.AGPRValues)
}

func (r *kernelReport) liveValues(kind string, values []analysis.Value) {
	if len(values) == 0 {
		return
	}
	g := grid{columns: []column{{kind, fixed}, {"Written on", wrapped}, {"Last use", numeric}}}
	kept, dropped := mostImportant(r.printer, values, mostValues, func(v *analysis.Value) float64 {
		born := r.k.Regions[0].FirstLine
		if len(v.Defined) > 0 {
			born = slices.Min(v.Defined)
		}
		return float64(v.LastUse - born)
	})
	for _, v := range kept {
		written := "input"
		if len(v.Defined) > 0 {
			written = someLines(v.Defined)
		}
		g.add(v.Register, written, lineOrNone(v.LastUse))
	}
	r.table(&g)
	r.dropped(dropped, "values with shorter lives")
}

func (r *kernelReport) carried() {
	var loops []*analysis.Region
	for _, reg := range r.k.Regions {
		if reg.Loop != nil && len(reg.Carried) > 0 {
			loops = append(loops, reg)
		}
	}
	rows := r.k.Regions[0].Rows
	if len(loops) == 0 || len(rows) == 0 {
		return
	}
	r.heading("Loop-carried values", "Each is written on one line, and read on another in the next trip.")
	g := grid{columns: []column{{"Loop", elided}, {"Register", fixed}, {"Written on", numeric}, {"Read on", numeric}}}
	kept, dropped := mostImportant(r.printer, loops, mostCarried, func(reg **analysis.Region) float64 { return (*reg).Share })
	for _, loop := range kept {
		carried, name := (*loop).Carried, elide((*loop).Name, nameWidth)
		for i, d := range carried {
			if i == mostValues && !r.All {
				g.add("", whole(len(carried)-i)+" more (--all)", "", "")
				break
			}
			g.add(name, d.Register, strconv.Itoa(rows[d.From].Line), strconv.Itoa(rows[d.To].Line))
			name = ""
		}
	}
	r.table(&g)
	r.dropped(dropped, "loops with smaller shares")
}

func (r *kernelReport) compiler() {
	c, k := r.k.Compiler, r.k
	if c == nil {
		return
	}
	listing := "which --isa FILE saves"
	if c.Listing != "" {
		listing = c.Listing
	}
	r.heading("Compiler", c.Name+". Lines count in its listing, "+listing+".")
	if len(c.Statistics) == 0 {
		return
	}
	res, all := &k.Resources, k.Regions[0]
	var marks legend
	ours := map[string]string{
		"sgprs": whole(res.AllocatedSGPRs), "vgprs": whole(res.AllocatedVGPRs), "code size": whole(k.CodeBytes),
		"instructions": whole(k.Instructions), "lds size": whole(res.LDSBytes), "scratch size": whole(res.ScratchBytes),
		"subgroups per simd": words.Figure(k.Occupancy.WavesPerSIMD), "latency": marks.figure(all.Latency, basisOf(all).exact()),
		"inverse throughput": marks.figure(all.Throughput, basisOf(all)),
	}
	g := grid{columns: []column{{"Statistic", elided}, {"Driver", numeric}, {"gcnca", numeric}}}
	for _, s := range c.Statistics {
		if name := strings.ToLower(s.Name); name != "hash" && !strings.HasSuffix(name, " hash") {
			g.add(s.Name, words.Figure(s.Value), ours[name])
		}
	}
	r.table(&g)
	r.paragraph(marks.String())
	r.paragraph("The driver guesses trips, branches and memory in its own way, so its cycles differ from these.")
}

func (r *kernelReport) assumptions() {
	if len(r.k.Assumptions) == 0 {
		return
	}
	r.heading("Assumptions", "")
	r.listGap()
	for _, a := range r.k.Assumptions {
		s := a.Message + "."
		if a.Flag != "" {
			s = a.Message + " (" + a.Flag + ")."
		}
		r.item("- ", s, "")
	}
}
