package reports

// The short report. Its sections are drafted with fewer and fewer rows until they leave
// room for a table of instructions, which then takes what is left of the 100 lines.

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

const (
	shortLines      = 100
	mostSharedLines = 12 // a report's part of the separators and the summary of its file
	leastTableLines = 22 // the other sections give way before the table has less
	mostCostliest   = 24 // rows of a kernel that does not fit, and has no hot loop
)

// shortLimits are tried in turn.
var shortLimits = [...]limits{
	{advice: 5, diagnostics: 6, matrixGaps: 4, traceGaps: 12, sourceLines: 6, regions: 8},
	{advice: 3, diagnostics: 3, matrixGaps: 3, traceGaps: 8, sourceLines: 4, regions: 4},
	{advice: 2, diagnostics: 2, traceGaps: 4, sourceLines: 2, regions: 2},
	{advice: 1, diagnostics: 1, traceGaps: 2, regions: 1},
}

// shortReports gives a function a report of its own only if the file has no kernel, or if it holds a mark.
func (p *printer) shortReports(file []*analysis.Kernel, remark string, summarize bool) {
	hasKernel := slices.ContainsFunc(file, func(k *analysis.Kernel) bool { return !isFunction(k) })
	var shown, called []*analysis.Kernel
	for _, k := range file {
		if hasKernel && isFunction(k) && k.Focus == 0 && !slices.ContainsFunc(k.Regions, isMark) {
			called = append(called, k)
		} else {
			shown = append(shown, k)
		}
	}
	lines := shortLines
	if len(shown) > 1 || p.started {
		lines -= mostSharedLines
	}
	for i, k := range shown {
		if p.err() != nil {
			return
		}
		p.separate()
		if r := p.reportOn(k); i == 0 {
			r.short(lines, remark, called)
		} else {
			r.short(lines, "", nil)
		}
	}
	if summarize && len(shown) > 1 {
		p.heading("This file", "")
		p.summaryTable(file)
	}
}

func isMark(r *analysis.Region) bool { return r.Kind == analysis.MarkedRegion }

// draft returns what write prints.
func (r *kernelReport) draft(write func(*kernelReport)) []byte {
	var text bytes.Buffer
	sketch := *r
	sketch.printer = newPrinter(&text, r.Style, r.markdown)
	write(&sketch)
	_ = sketch.Flush() // a buffer does not fail
	return text.Bytes()
}

func lineCount(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// short writes the report in so many lines, with a remark on its file and the warnings of the functions that get none.
func (r *kernelReport) short(lines int, remark string, called []*analysis.Kernel) {
	var head []byte
	foot := r.draft((*kernelReport).closing)
	room := 0
	for _, r.most = range shortLimits {
		head = r.draft(func(r *kernelReport) {
			if r.headline(); remark != "" {
				r.fact("File", remark, "")
			}
			r.traceGaps()
			r.advice()
			r.diagnosticsWith(called)
			r.matrixGaps()
			r.sourceLines()
			r.regions()
		})
		if room = lines - lineCount(head) - lineCount(foot); room >= leastTableLines {
			break
		}
	}
	_, _ = r.Write(head) // see printer.err
	if r.k.Focus > 0 {
		r.regionTable(r.focus, nil, tableRemark(r.focus))
	} else {
		_, _ = r.Write(r.hotTable(room))
		for _, region := range r.k.Regions {
			if isMark(region) {
				r.regionTable(region, nil, tableRemark(region))
			}
		}
	}
	_, _ = r.Write(foot)
}

// closing says what else is assumed, and where the rest is.
func (r *kernelReport) closing() {
	var usual []string
	for _, a := range r.k.Assumptions {
		if !a.Headline && a.Brief != "" && !slices.Contains(usual, a.Brief) {
			usual = append(usual, a.Brief)
		}
	}
	if !r.markdown {
		r.line()
	}
	if len(usual) > 0 {
		r.paragraph("Also assumed: " + r.briefs(usual, mostItemWidth) + ".")
	}
	if basisOf(r.focus).showsError() {
		r.paragraph(errorNote + ".")
	}
	s := "--details gives every instruction, wait and assumption."
	if c := r.k.Compiler; c != nil && c.Listing == "" || r.k.Regions[0].Measured > 0 {
		s += " --isa FILE saves the listing."
	}
	r.paragraph(s)
}

func tableRemark(region *analysis.Region) string {
	if region.Kind == analysis.KernelRegion {
		return "The whole kernel. "
	}
	return "One " + passNoun(region) + " of " + regionName(region) + ": " +
		basisOf(region).phrase(words.Figure(region.Throughput)) + " cycles, bound by " + region.Bottleneck + ". "
}

// hotTable drafts the most telling table that fits so many lines: the whole kernel, or else its
// hot loop, or else the costliest instructions of that loop or of the kernel.
func (r *kernelReport) hotTable(room int) []byte {
	regions := r.k.Regions[:1:1]
	if hot := r.k.HotLoop(); hot != nil && len(hot.Rows) > 0 {
		regions = append(regions, hot)
	}
	for _, region := range regions {
		if len(region.Rows) < room {
			if table := r.draft(func(r *kernelReport) { r.regionTable(region, nil, tableRemark(region)) }); lineCount(table) <= room {
				return table
			}
		}
	}
	region := regions[len(regions)-1]
	most := room
	if region.Kind == analysis.KernelRegion {
		most = min(room, mostCostliest)
	}
	ranked := costliestRows(region, most)
	for n := len(ranked); n > 0; {
		kept := make([]bool, len(region.Rows))
		for _, at := range ranked[:n] {
			kept[at] = true
		}
		remark := tableRemark(region) + "Of its " + words.CountFigure(float64(len(kept)), "instruction") + ", these " + whole(n) + " cost most, repeats aside"
		if region.Kind == analysis.LoopRegion {
			remark += "; --region " + elide(region.Name, nameWidth) + " shows all"
		}
		table := r.draft(func(r *kernelReport) { r.regionTable(region, kept, remark+". ") })
		if lineCount(table) <= room {
			return table
		}
		n -= lineCount(table) - room
	}
	return nil
}

// costliestRows returns at most n of a region's rows by their place in it, costliest first. A row costs
// the time of its busiest port and its stall, or what a trace measured. Of many that are alike, a few stand for all.
func costliestRows(region *analysis.Region, n int) []int {
	const mostAlike = 6
	type kind struct {
		mnemonic string
		cost     float64
	}
	type ranked struct {
		at   int
		cost float64
	}
	var best []ranked
	alike := map[kind]int{}
	for at := range region.Rows {
		row := &region.Rows[at]
		cost := row.Exposed + row.Stall/max(region.Waves, 1)
		if row.Ports != nil {
			cost += busiestPort(row.Ports).Cycles * row.Executions
		}
		if region.Measured > 0 {
			cost = float64(row.Measured) * row.Executions
		}
		if cost == 0 || len(best) >= n && (n <= 0 || cost <= best[n-1].cost) {
			continue
		}
		key := kind{mnemonicOf(row), cost}
		if alike[key]++; alike[key] > mostAlike {
			continue
		}
		place, _ := slices.BinarySearchFunc(best, cost, func(r ranked, cost float64) int { return cmp.Or(cmp.Compare(cost, r.cost), -1) })
		best = slices.Insert(best, place, ranked{at, cost})
		best = best[:min(len(best), n)]
	}
	places := make([]int, len(best))
	for i, r := range best {
		places[i] = r.at
	}
	return places
}

func busiestPort(ports *analysis.Ports) (busiest analysis.Share) {
	for port := range ports.All() {
		if port.Cycles > busiest.Cycles {
			busiest = port
		}
	}
	return busiest
}

func mnemonicOf(row *analysis.Row) string {
	if end := strings.IndexAny(row.Text, " \t"); end >= 0 {
		return row.Text[:end]
	}
	return row.Text
}
