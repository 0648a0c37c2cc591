package reports

// The listing has a line for every instruction, so it is the one table that is not
// go-pretty's. One pass over the rows finds the width of each column, and a second
// builds each line in one buffer, with no allocation.
//
//	  Line Runs valu vmem Lat Stall CP  v s  Instruction
//	+- loop .LBB0_1, 16 trips (inferred): 16 cycles per trip, bound by vmem
//	|   12   16        16 120        *  3 6  buffer_load_dword v2, v1, s[0:3], 0 offen
//	|   13   16             4  1856  *  3 6  s_waitcnt vmcnt(0)  <- line 12
//	+- end of .LBB0_1

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// The listing's columns of figures. Those of the ports are numbered last, since the
// result says how many there are, but they stand between the lanes and the latency.
const (
	lineColumn = iota
	sourceColumn
	runsColumn
	lanesColumn
	latencyColumn
	stallColumn
	exposedColumn
	measuredColumn
	predictedColumn
	criticalColumn
	vgprColumn
	agprColumn
	sgprColumn
	firstPortColumn
)

// shortPortTitles replace the names of ports that are too wide for a column.
var shortPortTitles = map[string]string{"export": "exp", "branch": "br"}

// firstToGo lists, by title, the columns that give way in turn when a line is too wide.
var firstToGo = [...]string{"dram", "l2", "s", "Lanes", "br", "exp", "a", "v", "Lat", "Source", "Exposed", "Predicted", "Measured"}

const (
	deepestGutter   = 4  // the most bars drawn for the regions around a row
	leastTextWidth  = 24 // columns of figures give way before the instruction has less
	rulerTextWidth  = 40
	listingIndent   = 2 // of an instruction's later lines
	listingTextGaps = 2
)

type listing struct {
	*kernelReport
	region                *analysis.Region
	kept                  []bool    // by row of the region; nil keeps all
	mainFile              string    // the source whose lines need no file's name
	titles                []string  // by column
	widths                []int     // by column; 0 for one that is not shown
	figures               []float64 // by column, of the row at hand
	leftToRight           []int     // the columns
	gutter                int       // the width of the bars at the left
	textColumn, textWidth int
	rulers                []rulerFile
	open                  []*analysis.Region // around the row at hand, outermost first
	unopened              []*analysis.Region // still to come
	buffer                []byte
}

// A rulerFile is the part of the ruler for one kind of register.
type rulerFile struct {
	letter byte
	marks  []string // by row of the kernel
	drawn  int      // how many registers
}

func (r *kernelReport) listing() { r.regionTable(r.focus, nil, "") }

// regionTable writes the rows of a region, or the kept ones, after a remark on what they are.
func (r *kernelReport) regionTable(region *analysis.Region, kept []bool, remark string) {
	if len(region.Rows) == 0 {
		return
	}
	l := &listing{kernelReport: r, region: region, kept: kept, mainFile: mainSourceFile(region)}
	if region.Kind == analysis.KernelRegion && kept == nil {
		l.unopened = r.k.Regions[1:]
	}
	if ruler := r.k.Ruler; ruler != nil && !r.Short {
		l.rulers = slices.DeleteFunc([]rulerFile{{'v', ruler.VGPRs, 0}, {'a', ruler.AGPRs, 0}, {'s', ruler.SGPRs, 0}},
			func(file rulerFile) bool { return file.marks == nil })
	}
	l.nameColumns()
	leftOut := l.layOut()
	r.heading("Listing", remark+l.legend()+leftOut)
	r.verbatim(words.CountFigure(float64(len(region.Rows)), "instruction"), func() {
		l.header()
		for index, row := range l.rows() {
			l.closeRegions(index)
			l.openRegions(index)
			if row.Label != "" && kept == nil && (index > 0 || !r.Short) {
				l.start()
				l.padTo(l.textColumn - 1)
				l.buffer = append(append(l.buffer, elide(row.Label, l.textWidth)...), ':')
				l.finish()
			}
			l.row(index, row)
		}
		l.closeRegions(math.MaxInt)
		if r.Short {
			l.row(0, l.total())
		}
	})
}

// total stands for the whole region at the foot of its table.
func (l *listing) total() *analysis.Row {
	return &analysis.Row{Ports: &l.region.Ports, Text: "in all, per " + passNoun(l.region)}
}

// rows yields the rows to show, each with its index among the kernel's.
func (l *listing) rows() iter.Seq2[int, *analysis.Row] {
	return func(yield func(int, *analysis.Row) bool) {
		at := 0
		for index, row := range regionRows(l.k, l.region) {
			if at++; (l.kept == nil || l.kept[at-1]) && !yield(index, row) {
				return
			}
		}
	}
}

// regionRows yields the rows of a region, each with its index among the kernel's.
func regionRows(k *analysis.Kernel, region *analysis.Region) iter.Seq2[int, *analysis.Row] {
	return func(yield func(int, *analysis.Row) bool) {
		all, index := k.Regions[0].Rows, region.First
		for i := range region.Rows {
			row := &region.Rows[i]
			for index < len(all)-1 && (all[index].Line != row.Line || all[index].Offset != row.Offset) {
				index++
			}
			if !yield(index, row) {
				return
			}
			index++
		}
	}
}

// nameColumns makes the columns, with one for each port of the result.
func (l *listing) nameColumns() {
	l.titles = []string{"Line", "Source", "Runs", "Lanes", "Lat", "Stall", "Exposed", "Measured", "Predicted", "CP", "v", "a", "s"}
	l.leftToRight = []int{lineColumn, sourceColumn, runsColumn, lanesColumn}
	for port := range l.region.Ports.All() {
		l.leftToRight = append(l.leftToRight, len(l.titles))
		l.titles = append(l.titles, cmp.Or(shortPortTitles[port.Name], port.Name))
	}
	l.leftToRight = append(l.leftToRight, latencyColumn, stallColumn, exposedColumn, measuredColumn, predictedColumn, criticalColumn, vgprColumn, agprColumn, sgprColumn)
	l.widths, l.figures = make([]int, len(l.titles)), make([]float64, len(l.titles))
}

// rowFigures returns a row's figures by column. They are good until the next call.
func (l *listing) rowFigures(row *analysis.Row) []float64 {
	clear(l.figures)
	copy(l.figures, []float64{
		lineColumn: float64(row.Line), runsColumn: row.Executions, lanesColumn: float64(row.ActiveLanes),
		latencyColumn: float64(row.Latency), stallColumn: row.Stall, exposedColumn: row.Exposed,
		vgprColumn: float64(row.LiveVGPRs), agprColumn: float64(row.LiveAGPRs), sgprColumn: float64(row.LiveSGPRs),
	})
	if row.Measured > 0 {
		l.figures[measuredColumn], l.figures[predictedColumn] = float64(row.Measured), float64(row.Loaded)
	}
	if row.Critical {
		l.figures[criticalColumn] = 1
	}
	if row.Ports != nil {
		column := firstPortColumn
		for port := range row.Ports.All() {
			l.figures[column] = port.Cycles
			column++
		}
	}
	return l.figures
}

// appendCell spells a figure of the listing, in at most 7 characters but for a line.
func appendCell(b []byte, column int, x float64) []byte {
	switch {
	case column == criticalColumn:
		return append(b, '*')
	case column == lineColumn, x >= 0 && x < 1e6 && (x >= 9.95 || x == math.Trunc(x)):
		return strconv.AppendInt(b, int64(x+0.5), 10)
	case x >= 0.995 && x < 9.95:
		return strconv.AppendFloat(b, x, 'f', 1, 64)
	case x >= 0.005 && x < 0.995:
		return strconv.AppendFloat(b, x, 'f', 2, 64)
	case x > 0 && x < 0.005:
		return append(b, "<.01"...)
	}
	return words.AppendExponent(b, x, 1)
}

// layOut sets the widths. It returns a sentence on any columns that had to give way.
func (l *listing) layOut() string {
	widest := make([]float64, len(l.widths))
	var ends []int // of the regions around the row
	regions, runsDiffer := l.unopened, false
	widen := func(row *analysis.Row) {
		for c, x := range l.rowFigures(row) {
			// Among whole numbers below a million, the largest is the widest.
			if x > widest[c] || x != math.Trunc(x) || widest[c] >= 1e6 && x > 0 {
				l.buffer = appendCell(l.buffer[:0], c, x)
				l.widths[c], widest[c] = max(l.widths[c], len(l.buffer), len(l.titles[c])), max(widest[c], x)
			}
		}
	}
	for index, row := range l.rows() {
		if widen(row); row.Source != nil {
			l.buffer = l.appendSource(l.buffer[:0], row.Source)
			l.widths[sourceColumn] = max(l.widths[sourceColumn], len(l.buffer), len(l.titles[sourceColumn]))
		}
		runsDiffer = runsDiffer || row.Executions != 1 || row.ActiveLanes > 0
		for ; len(regions) > 0 && regions[0].First <= index && l.gutter < deepestGutter; regions = regions[1:] {
			ends = append(slices.DeleteFunc(ends, func(end int) bool { return end <= index }), regions[0].End)
			l.gutter = max(l.gutter, len(ends))
		}
		for i, file := range l.rulers {
			l.rulers[i].drawn = max(file.drawn, len(file.marks[index]))
		}
	}
	l.widths[lineColumn] = max(l.widths[lineColumn], len(l.titles[lineColumn]))
	if l.widths[runsColumn] = max(l.widths[runsColumn], len(l.titles[runsColumn])); !runsDiffer {
		l.widths[runsColumn] = 0
	}
	if l.Short {
		widen(l.total())
		l.dropForShort()
	}
	if l.rulers != nil { // it takes the room of the costs
		clear(l.widths[firstPortColumn:])
		l.widths[latencyColumn], l.widths[exposedColumn], l.widths[criticalColumn] = 0, 0, 0
	}
	var leftOut []string
	for _, title := range firstToGo {
		c := slices.Index(l.titles, title)
		if l.placeText(); l.textWidth < leastTextWidth && c >= 0 && l.widths[c] > 0 {
			l.widths[c], leftOut = 0, append(leftOut, title)
		}
	}
	if l.placeText(); l.rulers != nil {
		l.textWidth = rulerTextWidth
	}
	if l.textWidth = max(l.textWidth, leastTextWidth/2); len(leftOut) > 0 {
		return " There is no room for " + strings.Join(leftOut, ", ") + "; --format csv --table rows has every column."
	}
	return ""
}

// dropForShort leaves out the columns that a first reading can do without.
func (l *listing) dropForShort() {
	for _, c := range [...]int{latencyColumn, vgprColumn, agprColumn, sgprColumn, slices.Index(l.titles, "l2"), slices.Index(l.titles, "dram")} {
		if l.titles[c] != l.region.Bottleneck {
			l.widths[c] = 0
		}
	}
	if l.hidesListing() && l.widths[sourceColumn] > 0 {
		l.widths[lineColumn] = 0
	}
	if l.widths[measuredColumn] > 0 { // a trace's times take the place of a lone wave's
		l.widths[stallColumn], l.widths[exposedColumn], l.widths[criticalColumn] = 0, 0, 0
	}
	const wanted, least, slight = 52, 40, 0.1 // widths that most instructions fit, and few do; a port's share of the throughput
	column := firstPortColumn
	for port := range l.region.Ports.All() {
		l.placeText()
		if cramped := l.textWidth < least || l.textWidth < wanted && (port.Name == "smem" || port.Name == "branch"); cramped && port.Cycles < slight*l.region.Throughput {
			l.widths[column] = 0
		}
		column++
	}
}

// appendSource spells a source line by its number, after its file's name unless that is the main one.
func (l *listing) appendSource(b []byte, source *kernel.Position) []byte {
	const widest = 16
	if source.File == l.mainFile {
		return strconv.AppendInt(b, int64(source.Line), 10)
	}
	return append(b, strings.Map(asciiOnly, elide(source.Short(), widest))...)
}

// asciiOnly keeps a cell's length in bytes equal to its width.
func asciiOnly(r rune) rune {
	if r > '~' {
		return '?'
	}
	return r
}

func (l *listing) placeText() {
	l.textColumn = l.gutter + listingTextGaps
	for _, width := range l.widths {
		if width > 0 {
			l.textColumn += width + 1
		}
	}
	l.textWidth = pageWidth - l.textColumn
}

func (l *listing) legend() string {
	var b strings.Builder
	if l.rulers == nil {
		b.WriteString("Ports: busy cycles for one run. ")
	}
	for _, entry := range [...]struct {
		column int
		text   string
	}{
		{sourceColumn, "Source: in " + elide(baseName(l.mainFile), nameWidth) + ". "},
		{latencyColumn, "Lat: the time to the result. "},
		{lanesColumn, "Lanes: the mean active in the run. "},
		{stallColumn, "Stall: a lone wave's, over all runs; <- says why. "},
		{exposedColumn, "Exposed: the part that no other wave hides. "},
		{measuredColumn, "Measured, Predicted: one run among the other waves. "},
		{criticalColumn, "CP: on the critical path. "},
		{vgprColumn, "v, s: live registers. "},
		{agprColumn, "a: live AGPRs. "},
	} {
		if l.widths[entry.column] > 0 {
			b.WriteString(entry.text)
		}
	}
	if l.rulers != nil {
		b.WriteString("The ruler has a column for each register: ^ written, v read, x both, : live.")
	}
	return strings.TrimSpace(b.String())
}

func (l *listing) header() {
	var tens, units []byte
	for _, file := range l.rulers {
		if file.drawn == 0 {
			continue
		}
		tens, units = append(tens, bytes.Repeat([]byte{' '}, max(0, len(units)+2-len(tens)))...), append(units, " |"...)
		for reg := range file.drawn {
			if reg%10 == 0 && len(tens) <= len(units) {
				tens = append(tens, bytes.Repeat([]byte{' '}, len(units)-len(tens))...)
				tens = strconv.AppendInt(append(tens, file.letter), int64(reg), 10)
			}
			units = append(units, byte('0'+reg%10))
		}
	}
	if len(tens) > 0 {
		l.line(strings.Repeat(" ", l.textColumn+l.textWidth), l.paint(inkFaint, string(tens)))
	}
	l.start()
	for _, c := range l.leftToRight {
		if width := l.widths[c]; width > 0 {
			l.padTo(len(l.buffer) + width + 1 - len(l.titles[c]))
			l.buffer = append(l.buffer, l.titles[c]...)
		}
	}
	l.padTo(l.textColumn)
	if l.buffer = append(l.buffer, "Instruction"...); len(units) > 0 {
		l.padTo(l.textColumn + l.textWidth)
		l.buffer = append(l.buffer, units...)
	}
	l.line(l.paint(inkFaint, string(l.buffer)))
	l.line(l.paint(inkFaint, strings.Repeat("-", max(len(l.buffer), l.textColumn+l.textWidth))))
}

// start begins a line with a bar for each open region.
func (l *listing) start() {
	l.buffer = append(l.buffer[:0], "||||"[:min(len(l.open), l.gutter)]...)
	l.padTo(l.gutter)
}

func (l *listing) padTo(column int) {
	const spaces = "                                "
	for len(l.buffer) < column {
		l.buffer = append(l.buffer, spaces[:min(len(spaces), column-len(l.buffer))]...)
	}
}

func (l *listing) finish() {
	l.buffer = append(bytes.TrimRight(l.buffer, " "), '\n')
	_, _ = l.Write(l.buffer) // see printer.err
}

func (l *listing) regionLine(s string) {
	bars := "||||"[:min(len(l.open), l.gutter-1)]
	l.line(bars, l.paint(inkShape, "+- "+elide(s, pageWidth-len(bars)-len("+- "))))
}

func (l *listing) openRegions(index int) {
	for ; len(l.unopened) > 0 && l.unopened[0].First <= index; l.unopened = l.unopened[1:] {
		r := l.unopened[0]
		l.regionLine(regionTitle(r) + ": " + basisOf(r).phrase(words.Figure(r.Throughput)) + " cycles per " + passNoun(r) + ", bound by " + r.Bottleneck)
		l.open = append(l.open, r)
	}
}

func (l *listing) closeRegions(index int) {
	for i := len(l.open) - 1; i >= 0; i-- {
		if r := l.open[i]; r.End <= index {
			l.open = slices.Delete(l.open, i, i+1)
			l.regionLine("end of " + elide(r.Name, nameWidth))
		}
	}
}

func (l *listing) row(index int, row *analysis.Row) {
	var cell [24]byte
	figures := l.rowFigures(row)
	l.start()
	end := l.gutter
	for _, c := range l.leftToRight {
		width := l.widths[c]
		if width == 0 {
			continue
		}
		spelt := cell[:0]
		if c == sourceColumn && row.Source != nil {
			spelt = l.appendSource(spelt, row.Source)
		} else if figures[c] != 0 || row.Line > 0 && (c == runsColumn || c == vgprColumn || c == agprColumn || c == sgprColumn) {
			spelt = appendCell(spelt, c, figures[c])
		}
		if end += width + 1; len(spelt) > 0 {
			l.padTo(end - len(spelt))
			l.buffer = append(l.buffer, spelt...)
		}
	}
	l.padTo(l.textColumn)
	text := instructionText(row)
	if l.kept != nil {
		text = clip(text, l.textWidth)
	}
	text, rest := cutLine(text, l.textWidth)
	l.buffer = append(l.buffer, text...)
	hidden := len(text) - displayWidth(text) // bytes that take no column
	if rest == "" {
		l.appendCause(row, hidden)
	}
	for _, file := range l.rulers {
		l.padTo(l.textColumn + l.textWidth + hidden)
		l.appendRuler(file.marks[index], file.drawn)
	}
	if l.Colour && row.Exposed >= max(1, l.region.Throughput/100) {
		l.buffer = append(slices.Insert(bytes.TrimRight(l.buffer, " "), l.gutter, []byte(inkAlert)...), inkReset...)
	}
	l.finish()
	for rest != "" {
		l.start()
		l.padTo(l.textColumn + listingIndent)
		text, rest = cutLine(rest, l.textWidth-listingIndent)
		l.buffer = append(l.buffer, text...)
		l.finish()
	}
}

// instructionText drops the padding of dialects that align their operands.
func instructionText(row *analysis.Row) string {
	text := printable(row.Text)
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// appendCause adds what a wait is for, or the main reason of another stall, if it fits.
func (l *listing) appendCause(row *analysis.Row, hidden int) {
	before := len(l.buffer)
	if len(row.WaitsFor) > 0 && l.Short {
		for _, cause := range l.awaited(row.WaitsFor) {
			if before-hidden+len("  <- ")+displayWidth(cause) <= l.textColumn+l.textWidth {
				l.buffer = append(append(l.buffer, "  <- "...), cause...)
				return
			}
		}
	}
	switch n := len(row.WaitsFor); {
	case n == 1:
		l.buffer = strconv.AppendInt(append(l.buffer, "  <- line "...), int64(row.WaitsFor[0]), 10)
	case n > 1:
		l.buffer = append(l.buffer, "  <- "...)
		if l.buffer = append(l.buffer, someLines(row.WaitsFor)...); len(l.buffer)-hidden > l.textColumn+l.textWidth {
			l.buffer = append(l.buffer[:before], "  <- "+strconv.Itoa(n)+" lines"...)
		}
	case len(row.Reasons) > 0 && l.Short:
		l.buffer = append(append(l.buffer, "  <- "...), briefReason(row.Reasons[0].Name)...)
	case len(row.Reasons) > 0:
		l.buffer = append(append(l.buffer, "  <- "...), row.Reasons[0].Name...)
	}
	if len(l.buffer)-hidden > l.textColumn+l.textWidth {
		l.buffer = l.buffer[:before]
	}
}

func (l *listing) appendRuler(marks string, width int) {
	if width > 0 {
		l.buffer = append(append(l.buffer, " |"...), marks...)
		l.padTo(len(l.buffer) + width - len(marks))
	}
}
