package reports

// What a report says in the lines of the user's source.

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// hidesListing reports whether the listing's lines would tell the reader nothing: the short
// report has source lines for a listing that was compiled and not saved.
func (r *kernelReport) hidesListing() bool {
	return r.Short && r.k.Compiler != nil && r.k.Compiler.Listing == "" && len(r.k.SourceLines) > 0
}

func baseName(file string) string { return file[strings.LastIndexAny(file, `/\`)+1:] }

// mainSourceFile returns the file that most of a region's instructions come from.
func mainSourceFile(region *analysis.Region) (main string) {
	counts := map[string]int{}
	for i := range region.Rows {
		if source := region.Rows[i].Source; source != nil {
			if counts[source.File]++; counts[source.File] > counts[main] {
				main = source.File
			}
		}
	}
	return main
}

// rowsOn returns the kernel's rows on a range of the listing's lines.
func (r *kernelReport) rowsOn(first, last int) []analysis.Row {
	rows := r.k.Regions[0].Rows
	rows = rows[sort.Search(len(rows), func(i int) bool { return rows[i].Line >= first }):]
	return rows[:sort.Search(len(rows), func(i int) bool { return rows[i].Line > last })]
}

func (r *kernelReport) sourcesOf(first, last int) (sources []kernel.Position) {
	for _, row := range r.rowsOn(first, last) {
		if row.Source != nil {
			sources = append(sources, *row.Source)
		}
	}
	return sources
}

// awaited gives ways to name the operations that a wait is for, fullest first.
func (r *kernelReport) awaited(lines []int) []string {
	var sources []kernel.Position
	var opcodes []string
	for _, line := range lines {
		if rows := r.rowsOn(line, line); len(rows) == 1 { // a macro's line holds more
			sources = append(sources, *cmp.Or(rows[0].Source, &kernel.Position{}))
			opcodes = append(opcodes, printable(mnemonicOf(&rows[0])))
		}
	}
	what := strings.Join(slices.Compact(slices.Sorted(slices.Values(opcodes))), ", ")
	source, own := sourceList(sources), words.Form(len(lines), "line ", "lines ")+someLines(lines)
	switch {
	case what == "":
		return nil
	case source == "":
		return []string{own + ": " + what, own}
	case r.hidesListing():
		return []string{what + " at " + source, source}
	}
	return []string{own + ": " + what + " at " + source, own + " (" + source + ")", own}
}

// sourceText returns a line of the source without its indent, or "" if it is not at hand.
func sourceText(k *analysis.Kernel, source kernel.Position) string {
	lines := k.SourceText[source.File]
	if source.Line < 1 || source.Line > len(lines) {
		return ""
	}
	line := lines[source.Line-1]
	return strings.Join(strings.Fields(line[:fittingBytes(line, 4*pageWidth)]), " ")
}

// unplacedCode names the costliest instruction of no source line, and the next line, which it most likely prepares for.
func (r *kernelReport) unplacedCode() string {
	rows, costliest, most := r.k.Regions[0].Rows, -1, 0.0
	for i := range rows {
		if cycles := rows[i].Executions * float64(rows[i].Issue); rows[i].Source == nil && cycles > most {
			costliest, most = i, cycles
		}
	}
	if costliest < 0 {
		return ""
	}
	text := "chiefly " + mnemonicOf(&rows[costliest])
	if next := slices.IndexFunc(rows[costliest:], func(row analysis.Row) bool { return row.Source != nil }); next >= 0 {
		text += " before line " + strconv.Itoa(rows[costliest+next].Source.Line)
	}
	return text
}

// sourceLines lists the hottest lines, by the larger of their two shares.
func (r *kernelReport) sourceLines() {
	all := r.k.Regions[0]
	if len(r.k.SourceLines) == 0 || r.most.sourceLines == 0 {
		return
	}
	heat := func(s *analysis.SourceLine) float64 {
		return max(busiestPort(&s.Ports).Cycles/all.Throughput, s.Latency/all.Latency)
	}
	r.heading("Source lines", "Busy: of the time, on the line's main port. Latency: its share of a lone wave's.")
	g := grid{columns: []column{
		{"Source", elided}, {"Port", fixed}, {"Busy", numeric}, {"Latency", numeric}, {"Stall", numeric}, {"Instructions", numeric}, {"Code", clipped},
	}}
	kept, dropped := mostImportant(r.printer, r.k.SourceLines, r.most.sourceLines, heat)
	slices.SortStableFunc(kept, func(a, b *analysis.SourceLine) int { return cmp.Compare(heat(b), heat(a)) })
	const leastHeat = 0.02
	for i, s := range kept {
		source, port := kernel.Position{File: s.File, Line: s.Line}, busiestPort(&s.Ports)
		busy, stall, instructions := "", unlessZero(s.Stall), whole(s.Instructions)
		if port.Cycles > 0 {
			busy = percent(port.Cycles, all.Throughput)
		}
		if r.Short {
			if stall, instructions = "", ""; i > 0 && heat(s) < leastHeat {
				break
			}
		}
		name, code := sourceName(source), sourceText(r.k, source)
		if name == "" {
			name, code = "(no line)", r.unplacedCode()
		}
		g.add(name, port.Name, busy, percent(s.Latency, all.Latency), stall, instructions, code)
	}
	if r.table(&g); !r.Short {
		r.dropped(dropped, "cheaper lines")
	}
}
