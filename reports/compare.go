package reports

import (
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

const (
	compareRegions    = 12 // rows of the table of regions
	machineLabelWidth = 24
)

// ComparisonText writes a comparison for a terminal.
func ComparisonText(w io.Writer, c *compare.Comparison, style Style) error {
	return newPrinter(w, style, false).comparison(c)
}

// ComparisonMarkdown writes a comparison for a pull request.
func ComparisonMarkdown(w io.Writer, c *compare.Comparison, style Style) error {
	return newPrinter(w, style, true).comparison(c)
}

func (p *printer) comparison(c *compare.Comparison) error {
	for rest := c.Tables; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t *compare.Table) bool { return t.File != rest[0].File })
		if end < 0 {
			end = len(rest)
		}
		p.compareFile(rest[:end])
		if rest = rest[end:]; len(rest) > 0 {
			p.line()
		}
	}
	p.compareMeans(c.Means)
	p.someItems("Could not be analyzed", "files", c.Failed)
	return p.Flush()
}

// compareFile writes each kernel of one file in full, and then its functions in brief.
func (p *printer) compareFile(all []*compare.Table) {
	isFunction := func(t *compare.Table) bool { return t.Entries[0].Kernel.Stage == kernel.Function }
	tables := slices.DeleteFunc(slices.Clone(all), isFunction)
	if len(tables) == 0 || p.All {
		tables = all
	}
	for i, t := range tables {
		if i > 0 {
			p.line()
		}
		p.title(elide(cxxname.Short(t.Name), nameWidth) + " in " + t.File)
		if len(t.Sweeps) > 0 {
			p.compareSweep(t)
		} else {
			p.compareAnswer(t)
			p.compareMachines(t)
		}
		p.compareRegions(t)
		if len(t.Sweeps) == 0 {
			p.compareCauses(t)
		}
		p.compareAssumptions(t)
	}
	if len(tables) < len(all) {
		p.compareFunctions(tables[0], slices.DeleteFunc(slices.Clone(all), func(t *compare.Table) bool { return !isFunction(t) }))
	}
}

// compareFunctions gives a row to each function, under the machines of a kernel's table.
func (p *printer) compareFunctions(machines *compare.Table, functions []*compare.Table) {
	p.heading("Functions", "Throughput cycles and bottleneck; --kernel NAME gives one in full.")
	shown := firstUnlessAll(p, functions, compareRegions)
	var (
		rows  []machineRow
		marks legend
	)
	for _, t := range shown {
		row := machineRow{title: cxxname.Short(t.Name)}
		for _, machine := range machines.Entries {
			text := "-"
			if at := slices.IndexFunc(t.Entries, func(e *compare.Entry) bool { return e.Label == machine.Label }); at >= 0 {
				r := t.Entries[at].Kernel.Headline()
				text = marks.figure(r.Throughput, basisOf(r)) + " " + r.Bottleneck
			}
			row.cells = append(row.cells, text)
		}
		rows = append(rows, row)
	}
	p.machineColumns("function", machines, rows)
	p.dropped(len(functions)-len(shown), "functions")
	p.paragraph(marks.String())
}

// title opens the report of one kernel, or of a diff.
func (p *printer) title(title string) {
	if p.markdown {
		p.line("## ", escapeMarkdown(title))
		return
	}
	for _, line := range wrap(title, pageWidth) {
		p.line(p.paint(inkBold, line))
	}
}

// spacedTable writes a table after a paragraph or another table.
func (p *printer) spacedTable(g *grid) {
	p.blankLine()
	p.table(g)
}

// blankLine leaves the empty line that Markdown's blocks bring themselves.
func (p *printer) blankLine() {
	if !p.markdown {
		p.line()
	}
}

// ratioText spells a ratio, with three digits for a small one.
func ratioText(ratio float64) string {
	if ratio > 0 && ratio < 0.1 {
		return strconv.FormatFloat(ratio, 'g', 2, 64) + "x"
	}
	if ratio >= 100 {
		return words.Figure(ratio) + "x"
	}
	return strconv.FormatFloat(ratio, 'f', 2, 64) + "x"
}

// distanceFromOne says how far a ratio is from 1, either way.
func distanceFromOne(ratio float64) float64 { return math.Abs(math.Log(ratio)) }

func machineLabel(e *compare.Entry) string { return elide(e.Label, machineLabelWidth) }

// A machineRow has a cell for each machine.
type machineRow struct {
	title string
	cells []string
}

// machineColumns writes a column for each machine, in as many tables as the page needs.
func (p *printer) machineColumns(corner string, t *compare.Table, rows []machineRow) {
	titleWidth := len(corner)
	for _, row := range rows {
		titleWidth = max(titleWidth, min(displayWidth(row.title), machineLabelWidth+2))
	}
	for first, end := 0, 0; first < len(t.Entries); first = end {
		g := &grid{columns: []column{{corner, elided}}}
		for used := titleWidth; end < len(t.Entries); end++ {
			title := machineLabel(t.Entries[end])
			if len(t.Sweeps) == 1 {
				title = sweptValue(t.Entries[end])
			}
			width := len(title)
			for _, row := range rows {
				width = max(width, displayWidth(row.cells[end]))
			}
			if used += 2 + width; used > pageWidth && end > first && !p.markdown {
				break
			}
			if p.markdown {
				title = strings.ReplaceAll(escapeMarkdown(title), `\|`, "|")
			}
			g.columns = append(g.columns, column{title, numeric})
		}
		for _, row := range rows {
			g.add(append([]string{row.title}, row.cells[first:end]...)...)
		}
		if first == 0 && corner != "" {
			p.table(g)
		} else {
			p.spacedTable(g)
		}
	}
}

func compareOccupancy(k *analysis.Kernel) string {
	if k.Occupancy.Limiter == occupancy.None {
		return words.Figure(k.Occupancy.WavesPerSIMD)
	}
	return words.Figure(k.Occupancy.WavesPerSIMD) + " (" + words.Resource(k.Occupancy.Limiter) + ")"
}

// rateUnit chooses the unit in which the slowest chip's rate keeps three digits.
func rateUnit(t *compare.Table) (scale float64, word string) {
	if slices.ContainsFunc(t.Entries, func(e *compare.Entry) bool { return e.Kernel.WavesPerSecond < 1e6 }) {
		return 1e3, "thousand"
	}
	return 1e6, "million"
}

// expectedTime gives what analyze leads with: the dispatch's time if it has one, and else a wave's cycles.
func expectedTime(k *analysis.Kernel) (time float64, limit string) {
	e := k.Expected
	if e.ExpectedDispatch != nil {
		return e.Microseconds, e.Limit
	}
	return e.Throughput, e.Bottleneck
}

// expectedUnit names the unit of a table's expected times, or is "" if they would add nothing.
func expectedUnit(t *compare.Table) string {
	misses := false
	for _, e := range t.Entries {
		if e.Kernel.Expected == nil {
			return ""
		}
		misses = misses || e.Kernel.Expected.Throughput > e.Kernel.Expected.BestThroughput
	}
	switch {
	case t.Entries[0].Kernel.Expected.ExpectedDispatch != nil:
		return "microseconds"
	case misses && t.Entries[0].Kernel.Focus == 0:
		return "cycles"
	}
	return ""
}

func (p *printer) compareMachines(t *compare.Table) {
	var rows []machineRow
	add := func(title string, always bool, cell func(e *compare.Entry) string) {
		row := machineRow{title: title}
		for _, e := range t.Entries {
			row.cells = append(row.cells, cell(e))
		}
		if always || slices.ContainsFunc(row.cells, func(c string) bool { return c != row.cells[0] }) {
			rows = append(rows, row)
		}
	}
	var marks legend
	first := t.Entries[0].Kernel
	add("board", true, func(e *compare.Entry) string {
		return elide(strings.TrimPrefix(e.Kernel.Machine.Board, "Radeon "), machineLabelWidth)
	})
	add("units x MHz", true, func(e *compare.Entry) string {
		return whole(e.Kernel.Machine.ComputeUnits) + " x " + words.Figure(e.Kernel.Machine.ClockMHz)
	})
	add("instructions", false, func(e *compare.Entry) string { return whole(e.Kernel.Instructions) })
	add("VGPRs", false, func(e *compare.Entry) string { return whole(e.Kernel.Resources.VGPRs) })
	add("AGPRs", false, func(e *compare.Entry) string { return whole(e.Kernel.Resources.AGPRs) })
	add("SGPRs", false, func(e *compare.Entry) string { return whole(e.Kernel.Resources.SGPRs) })
	add("scratch bytes", false, func(e *compare.Entry) string { return whole(e.Kernel.Resources.ScratchBytes) })
	add("waves per SIMD", true, func(e *compare.Entry) string { return compareOccupancy(e.Kernel) })
	add("latency cycles", true, func(e *compare.Entry) string {
		return marks.figure(e.Kernel.Headline().Latency, basisOf(e.Kernel.Headline()).exact())
	})
	add("throughput cycles", true, func(e *compare.Entry) string {
		r := e.Kernel.Headline()
		return marks.figure(r.Throughput, basisOf(r)) + basisOf(r).plusMinus()
	})
	add("cycles to the first", true, func(e *compare.Entry) string { return cycleRatioCell(t, e) })
	add("bottleneck", true, func(e *compare.Entry) string { return e.Kernel.Headline().Bottleneck })
	if hot := first.MatrixRegion(); hot != nil {
		where := ""
		if hot != first.Headline() {
			where = "loop's "
		}
		add(where+"matrix efficiency", true, func(e *compare.Entry) string { return efficiencyCell(e.Kernel.MatrixRegion()) })
		add(where+"TFLOPS", true, func(e *compare.Entry) string {
			if r := e.Kernel.MatrixRegion(); r != nil {
				return basisOf(r).rateCell(tflops(r))
			}
			return ""
		})
	}
	scale, prefix := rateUnit(t)
	add("chip, "+prefix+" waves/s", true, func(e *compare.Entry) string { return marks.rate(e.Kernel, scale) })
	add("rate to the first", true, func(e *compare.Entry) string { return rateRatioCell(t, e) })
	if unit := expectedUnit(t); unit != "" {
		add("expected "+unit, true, func(e *compare.Entry) string {
			time, _ := expectedTime(e.Kernel)
			return basisOf(e.Kernel.Regions[0]).cell(words.Figure(time))
		})
		add("expected limit", true, func(e *compare.Entry) string {
			_, limit := expectedTime(e.Kernel)
			return limit
		})
	}
	p.machineColumns("", t, rows)
	p.paragraph(marks.String())
	if slices.ContainsFunc(t.Entries, func(e *compare.Entry) bool { return basisOf(e.Kernel.Headline()).showsError() }) {
		p.paragraph(errorNote + ".")
	}
}

// rate spells the whole chip's rate, in units of scale.
func (l *legend) rate(k *analysis.Kernel, scale float64) string {
	return l.note(basisOf(k.Regions[0])).rateCell(words.Figure(k.WavesPerSecond / scale))
}

func cycleRatioCell(t *compare.Table, e *compare.Entry) string {
	return basisOf(e.Kernel.Headline()).and(basisOf(t.Entries[0].Kernel.Headline())).cell(ratioText(e.CycleRatio))
}

func rateRatioCell(t *compare.Table, e *compare.Entry) string {
	return basisOf(e.Kernel.Regions[0]).and(basisOf(t.Entries[0].Kernel.Regions[0])).cell(ratioText(e.RateRatio))
}

func (p *printer) compareRegions(t *compare.Table) {
	if len(t.Regions) == 1 {
		return
	}
	p.heading("Regions", "Throughput cycles and bottleneck; a loop's are for one trip.")
	shares := map[string]float64{}
	for _, r := range t.Entries[0].Kernel.Regions {
		shares[r.Name] = max(shares[r.Name], r.Share)
	}
	kept, dropped := mostImportant(p, t.Regions, compareRegions, func(r *compare.RegionRow) float64 { return shares[r.Name] })
	var (
		rows  []machineRow
		marks legend
	)
	for _, r := range kept {
		row := machineRow{title: elide(cxxname.Short(r.Name), machineLabelWidth+2)}
		for _, cell := range r.Cells {
			text := "-"
			if cell != nil {
				text = marks.figure(cell.Throughput, basis(cell.Basis)) + " " + cell.Bottleneck
			}
			row.cells = append(row.cells, text)
		}
		rows = append(rows, row)
	}
	p.machineColumns("region", t, rows)
	p.dropped(dropped, "regions")
	p.paragraph(marks.String())
}

// compareAssumptions states once what any machine's headline rests on.
func (p *printer) compareAssumptions(t *compare.Table) {
	var items, briefs []string
	add := func(item string) {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	warnings := 0
	for _, e := range t.Entries {
		for _, override := range e.Kernel.Machine.Overrides {
			if len(t.Sweeps) == 0 || !strings.HasPrefix(override, t.Sweeps[0].Key+"=") {
				add("Every machine has --set " + override + ".")
			}
		}
		// Each chip's code has lines of its own, so one assumption may come with many flags.
		earlier := briefs
		for _, a := range e.Kernel.Assumptions {
			if a.Headline && (a.Topic != "machine" || len(e.Kernel.Machine.Overrides) == 0) && !slices.Contains(earlier, a.Brief) {
				add(compareAssumption(a))
				briefs = append(briefs, a.Brief)
			}
		}
		warnings = max(warnings, warningCount(e.Kernel))
	}
	if len(items) > 0 {
		p.heading("Assumed", "")
		p.listGap()
	}
	for _, item := range items {
		p.item("- ", item, "")
	}
	if warnings > 0 {
		p.blankLine()
		p.paragraph("The kernel has " + words.CountFigure(float64(warnings), "warning") + ", which gcnca analyze prints.")
	}
}

func compareAssumption(a analysis.Assumption) string {
	if a.Flag == "" {
		return a.Brief
	}
	return a.Brief + " (" + a.Flag + ")"
}
