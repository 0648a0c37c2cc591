package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

const factTitleWidth = 12

// fact writes one entry of the headline.
func (r *kernelReport) fact(title, s, ink string) {
	if r.markdown {
		r.item("- **"+title+":** ", s, "")
	} else {
		r.item(fmt.Sprintf("%-*s", factTitleWidth, title), s, ink)
	}
}

// headline is the answer, in about ten lines. What may take several lines comes last.
func (r *kernelReport) headline() {
	k, m, name := r.k, &r.k.Machine, cxxname.Short(r.k.Name)
	const room = pageWidth - factTitleWidth
	size := ": " + words.CountFigure(float64(k.Instructions), "instruction") + ", " + words.CountFigure(float64(k.CodeBytes), "byte")
	if k.Stage != kernel.Compute && k.Stage != "" && string(k.Stage) != k.Name {
		size = " (" + string(k.Stage) + ")" + size
	}
	if r.markdown {
		r.line("## ", escapeMarkdown(name), "\n")
	}
	names := room - len(size) - len(" in ")
	file := k.File
	if displayWidth(name)+displayWidth(file) > names {
		file = file[strings.LastIndexAny(file, `/\`)+1:]
	}
	name = elide(name, max(names/2, names-displayWidth(file)))
	r.fact("Kernel", name+" in "+elide(file, names-displayWidth(name))+size, "")
	if k.Demangled != "" {
		r.fact("Symbol", elide(k.Name, room), "")
	}
	machine := fmt.Sprintf("%s (%s): %s at %s MHz", k.ASIC, m.Board, words.CountFigure(float64(m.ComputeUnits), "compute unit"), words.Figure(m.ClockMHz))
	if len(m.Overrides) > 0 {
		machine += ", changed"
	}
	r.fact("Machine", elide(machine, room), "")
	r.fact("Resources", r.resources(), "")
	r.fact("Occupancy", r.occupancy(), "")
	if k.Focus == 0 {
		r.matrixFacts()
	}
	r.expectedFact()
	if k.Focus > 0 {
		r.fact("Region", regionTitle(r.focus)+", lines "+lineRange(r.focus.FirstLine, r.focus.LastLine), "")
		r.matrixFacts()
	}
	r.fact("Throughput", r.throughput(), inkBold)
	r.fact("Bottleneck", r.bottleneck(), inkBold)
	r.fact("Latency", r.latency(), "")
	if classes := r.focus.WaveClasses; len(classes) > 1 && (!r.Short || differMuch(classes)) {
		r.fact("Waves", waveClassesText(classes), "")
	}
	r.measuredFact()
	if basisOf(r.focus).showsError() && !r.Short {
		r.fact("Noise", errorNote, "")
	}
	r.assumedFact()
	if len(m.Overrides) > 0 {
		r.fact("Changed", r.someOf(m.Overrides), "")
	}
	r.dispatchFact()
	if slices.ContainsFunc(k.Diagnostics, func(d kernel.Diagnostic) bool { return d.Code == "pasted-listing" }) {
		r.fact("Input", "the listing in the file's comment; the source was not compiled (--source-kind)", "")
	}
	var codes []string
	for _, d := range k.Diagnostics {
		if d.Severity != kernel.SeverityNote && !slices.Contains(codes, d.Code) {
			codes = append(codes, d.Code)
		}
	}
	if len(codes) > 0 {
		r.fact("Warnings", r.someOf(codes)+" (see Diagnostics)", inkAlert)
	}
}

// someOf joins names, and in a short report counts those past the first few.
func (r *kernelReport) someOf(names []string) string {
	const most = 6
	if r.Short && len(names) > most {
		return words.AndMore(names, most)
	}
	return strings.Join(names, ", ")
}

// assumedFact gives each assumption of the headline a line, or joins them if they are many.
func (r *kernelReport) assumedFact() {
	const mostLines, mostJoinedLines, room = 8, 12, pageWidth - factTitleWidth
	var briefs, lines, joined []string
	for _, a := range r.k.Assumptions {
		if !a.Headline || slices.Contains(briefs, a.Brief) {
			continue
		}
		briefs = append(briefs, a.Brief)
		brief := elide(a.Brief, room)
		line, short := brief, brief
		if flag, _, _ := strings.Cut(a.Flag, " "); flag != "" {
			example, _, _ := strings.Cut(a.Flag, " or ")
			if line, short = brief+" ("+example+")", brief+" ("+flag+")"; displayWidth(line) > room && !r.markdown {
				line = short
			} else if r.markdown {
				short = line
			}
		}
		lines, joined = append(lines, line), append(joined, short)
	}
	if len(lines) > 0 && (r.markdown || len(lines) > mostLines) {
		lines = []string{r.briefs(joined, mostJoinedLines*room)}
	}
	title := "Assumes"
	for _, line := range lines {
		r.fact(title, line, "")
		title = ""
	}
}

// briefs joins assumptions, and in a short report counts those past a width.
func (r *kernelReport) briefs(all []string, width int) string {
	for i, brief := range all {
		if width -= displayWidth(brief) + len("; "); r.Short && width < 0 {
			return strings.Join(append(all[:i:i], whole(len(all)-i)+" more (--details)"), "; ")
		}
	}
	return strings.Join(all, "; ")
}

// resources names each origin once, after the last of a run of figures that share it.
func (r *kernelReport) resources() string {
	res := &r.k.Resources
	gloss := " allocated"
	allocated := func(used, allocated int, noun string) string {
		s := words.CountFigure(float64(used), noun)
		if used != allocated {
			s, gloss = fmt.Sprintf("%s (%d%s)", s, allocated, gloss), ""
		}
		return s
	}
	lds, group := "no LDS", whole(res.GroupSize)
	if res.LDSBytes > 0 {
		lds = whole(res.LDSBytes) + " B of LDS"
	}
	if shape := res.GroupShape; shape[2] > 1 {
		group = joinInts(shape[:], "x")
	} else if shape[1] > 1 {
		group = joinInts(shape[:2], "x")
	}
	vector := allocated(res.VGPRs, res.AllocatedVGPRs, "VGPR")
	if res.AGPRs > 0 { // AllocatedVGPRs covers both kinds
		vector, gloss = fmt.Sprintf("%s and %s (%d allocated)", words.CountFigure(float64(res.VGPRs), "VGPR"),
			words.CountFigure(float64(res.AGPRs), "AGPR"), res.AllocatedVGPRs), ""
	}
	type part struct {
		text string
		from occupancy.Origin
	}
	parts := []part{
		{vector + ", " + allocated(res.SGPRs, res.AllocatedSGPRs, "SGPR"), res.RegistersFrom},
		{lds, res.LDSFrom}, {"groups of " + group, res.GroupSizeFrom},
	}
	if stage := r.k.Stage; res.GroupSizeFrom == occupancy.FromDefault && (stage == kernel.Pixel || stage == kernel.Vertex) {
		parts = parts[:2] // these run in no groups
	}
	var b strings.Builder
	for i, part := range parts {
		if b.WriteString(part.text); i+1 < len(parts) && parts[i+1].from == part.from {
			b.WriteString(", ")
			continue
		}
		from := string(part.from)
		if part.from == occupancy.FromCode {
			from = "counted"
		}
		b.WriteString(" [" + from + "]; ")
	}
	if res.ScratchBytes > 0 {
		b.WriteString(whole(res.ScratchBytes) + " B of scratch; ")
	}
	if res.SpilledVGPRs > 0 {
		b.WriteString(words.CountFigure(float64(res.SpilledVGPRs), "spilled VGPR") + "; ")
	}
	if res.SpilledSGPRs > 0 {
		b.WriteString(words.CountFigure(float64(res.SpilledSGPRs), "spilled SGPR"))
	}
	return strings.TrimSuffix(b.String(), "; ")
}

func (r *kernelReport) occupancy() string {
	o := &r.k.Occupancy
	s := words.CountFigure(o.WavesPerSIMD, "wave") + " per SIMD"
	if o.Limiter == occupancy.None && o.Headroom.VGPRs == 0 {
		return s + ", the most that fit; one more VGPR would cost a wave"
	}
	if o.Limiter == occupancy.None {
		return s + ", the most that fit; " + words.CountFigure(float64(o.Headroom.VGPRs), "more VGPR") + " would cost no wave"
	}
	s += ", limited by " + words.Resource(o.Limiter)
	for _, tied := range o.Tied {
		s += " and " + words.Resource(tied)
	}
	if o.Next != nil {
		s += "; " + o.Next.Text
	}
	return s
}

func (r *kernelReport) throughput() string {
	f := r.focus
	pass := passNoun(f)
	if r.k.Focus == 0 && r.k.Stage == kernel.Function {
		pass = "call"
	}
	b := basisOf(f)
	s := fmt.Sprintf("%s cycles per %s (lower is better) at %s per SIMD", b.phrase(words.Figure(f.Throughput))+b.plusMinus(), pass, words.CountFigure(f.Waves, "wave"))
	if r.Short {
		return s
	}
	if rate := r.k.WavesPerSecond; pass == "wave" && rate >= 1e6 {
		s += "; chip: " + b.ratePhrase(words.Figure(rate/1e6)) + "M waves/s"
	} else if pass == "wave" && rate >= 1 {
		s += "; chip: " + b.ratePhrase(words.Figure(rate)) + " waves/s"
	}
	return s
}

func (r *kernelReport) bottleneck() string {
	f := r.focus
	s, next := f.Bottleneck+" ("+boundTitle(f.Bottleneck)+")", ""
	if f.Bottleneck == "latency" {
		if s = "latency: too few waves to hide the stalls"; len(f.WaveClasses) > 1 {
			s = "latency: too few groups to hide their slowest waves"
		}
		if f.InFlight {
			s = "latency: a compute unit cannot have more loads in flight"
		}
	}
	for _, bound := range f.Bounds {
		switch {
		case bound.Name == f.Bottleneck && bound.Name != "latency":
			s += ", busy " + percent(bound.Cycles, f.Throughput) + " of the time"
		case bound.Name != f.Bottleneck && next == "":
			next = "; next is " + bound.Name + " at " + words.CountFigure(bound.Cycles, "cycle")
		}
	}
	return s + next
}

func (r *kernelReport) latency() string {
	f := r.focus
	b := basisOf(f).exact()
	s := b.phrase(words.CountFigure(f.Latency, "cycle"))
	if f.Kind != analysis.KernelRegion {
		s += " per " + passNoun(f)
	}
	if len(f.WaveClasses) > 1 {
		s += " for a group's slowest wave"
	} else {
		s += " for a wave alone"
	}
	if f.Formula != "" && !r.Short {
		s += ": " + elide(f.Formula, 60)
		if len(f.FormulaLoops) == 1 {
			s += " for N trips of " + r.loopName(f.FormulaLoops[0])
		}
	}
	if f.Shortest < f.Latency {
		s += "; shortest path " + b.phrase(words.Figure(f.Shortest))
	}
	return s
}

// loopName names the loop of a label by its source line, where it has one.
func (r *kernelReport) loopName(label string) string {
	for _, reg := range r.k.Regions {
		if reg.Loop != nil && reg.Name == label && !reg.Source.IsZero() {
			return sourceName(reg.Source)
		}
	}
	return elide(label, nameWidth/2)
}

// regionName gives "loop .LBB0_1 at blur.cl:14", or "the whole kernel".
func regionName(r *analysis.Region) string {
	if r.Kind == analysis.KernelRegion {
		return "the whole kernel"
	}
	name := regionKind(r) + " " + elide(r.Name, nameWidth)
	if !r.Source.IsZero() {
		name += " at " + sourceName(r.Source)
	}
	return name
}

func regionTitle(r *analysis.Region) string {
	title := regionName(r)
	if r.Loop != nil {
		title += ", " + tripCount(r.Loop) + " (" + string(r.TripsFrom) + ")"
	}
	return title
}
