package reports

// A report for people is headings, paragraphs, lists, tables and blocks of fixed
// layout. A printer writes these as text or as Markdown, so each section is written
// once. Every string that it takes is plain text, and it makes that safe itself.

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// pageWidth is the most columns that a line of text takes.
const pageWidth = 100

// The colours, which do not set red against green.
const (
	inkBold  = "\x1b[1m"
	inkFaint = "\x1b[2m"
	inkAlert = "\x1b[1;33m"
	inkShape = "\x1b[36m"
	inkReset = "\x1b[0m"
)

type printer struct {
	*bufio.Writer
	Style
	markdown bool
	started  bool // a report has been written
}

func newPrinter(w io.Writer, style Style, markdown bool) *printer {
	style.Colour = style.Colour && !markdown
	return &printer{Writer: bufio.NewWriter(w), Style: style, markdown: markdown}
}

// err returns the first error of any write so far.
func (p *printer) err() error {
	_, err := p.Write(nil)
	return err
}

func (p *printer) line(parts ...string) {
	for _, part := range parts {
		_, _ = p.WriteString(part) // see err
	}
	_ = p.WriteByte('\n')
}

func (p *printer) paint(ink, s string) string {
	if !p.Colour || ink == "" {
		return s
	}
	return ink + s + inkReset
}

// heading opens a section. The remark says what its figures mean.
func (p *printer) heading(title, remark string) {
	if p.markdown {
		p.line("\n### ", escapeMarkdown(title))
		p.paragraph(remark)
		return
	}
	p.line()
	if remark == "" {
		p.line(p.paint(inkBold, title))
		return
	}
	lines := wrap(title+". "+remark, pageWidth)
	p.line(p.paint(inkBold, title+"."), strings.TrimPrefix(lines[0], title+"."))
	for _, line := range lines[1:] {
		p.line(line)
	}
}

func (p *printer) paragraph(s string) {
	if p.markdown && s != "" {
		p.line("\n", escapeMarkdown(s))
		return
	}
	for _, line := range wrap(s, pageWidth) {
		p.line(line)
	}
}

// item writes one entry of a list, with its later lines indented under the first.
func (p *printer) item(marker, s, ink string) {
	if p.markdown {
		p.line(marker, escapeMarkdown(s))
		return
	}
	for _, line := range wrap(s, pageWidth-len(marker)) {
		p.line(marker, p.paint(ink, line))
		marker = strings.Repeat(" ", len(marker))
	}
}

// listGap parts a list from what is before it, where the format needs that.
func (p *printer) listGap() {
	if p.markdown {
		p.line()
	}
}

// verbatim wraps lines of fixed layout. None may start with a user's text, which
// could end a Markdown fence.
func (p *printer) verbatim(summary string, write func()) {
	if p.markdown {
		p.line("\n<details><summary>", summary, "</summary>\n\n```text")
		defer p.line("```\n\n</details>")
	}
	write()
}

// dropped says what a cut table leaves out.
func (p *printer) dropped(n int, what string) {
	switch {
	case n == 0:
	case n == 1 && p.Short:
		p.paragraph("... and 1 more.")
	case n == 1:
		p.paragraph("... and 1 more; --all shows it.")
	case p.Short:
		p.paragraph("... and " + whole(n) + " more " + what + ".")
	default:
		p.paragraph("... and " + whole(n) + " more " + what + "; --all shows them.")
	}
}

// mostImportant keeps the n weightiest items, in their own order, and counts the rest.
func mostImportant[T any](p *printer, items []T, n int, weight func(*T) float64) (kept []*T, dropped int) {
	if p.All && !p.Short {
		n = len(items)
	}
	for i := range items {
		if len(kept) == n {
			lightest := 0
			for j := range kept {
				if weight(kept[j]) <= weight(kept[lightest]) {
					lightest = j
				}
			}
			if weight(&items[i]) <= weight(kept[lightest]) {
				continue
			}
			kept = slices.Delete(kept, lightest, lightest+1)
		}
		kept = append(kept, &items[i])
	}
	return kept, len(items) - len(kept)
}

// A fit says how a column's cells stand, and how they give way in a table that is too wide.
type fit uint8

const (
	numeric fit = iota // at the right, never cut
	fixed              // at the left, never cut
	elided             // loses its middle, unless that makes two cells the same
	wrapped            // takes more lines
	heading            // stands whole above its row
	clipped            // loses its end
)

type column struct {
	title string
	fit   fit
}

// A grid is a table. A column with no cell filled is left out.
type grid struct {
	columns  []column
	rows     [][]string
	headings []string // by row: the names that stand above it
}

func (g *grid) add(cells ...string) {
	for i := range cells {
		cells[i] = printable(cells[i])
	}
	g.rows = append(g.rows, cells)
}

// layout returns each column's width, 0 for an empty one, and the space between columns.
func (g *grid) layout() (widths []int, gap int) {
	const narrowest = 10
	widths = make([]int, len(g.columns))
	for _, row := range g.rows {
		for i, cell := range row {
			if cell != "" {
				widths[i] = max(widths[i], len(g.columns[i].title), min(displayWidth(cell), pageWidth))
			}
		}
	}
	total, shown := 0, 0
	for _, width := range widths {
		total, shown = total+width, shown+min(width, 1)
	}
	for gap = 2; total+gap*(shown-1) > pageWidth; total-- {
		widest := -1
		for i, c := range g.columns {
			if c.fit >= elided && widths[i] > max(narrowest, len(c.title)) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		switch {
		case gap == 2 && (widest < 0 || widths[widest] <= 2*narrowest):
			gap, total = 1, total+1
		case widest < 0:
			return widths, gap
		default:
			widths[widest]--
		}
	}
	return widths, gap
}

// giveWay empties one column if the cells of another would be cut.
func (g *grid) giveWay(yielding, favoured string) {
	at := func(title string) int {
		return slices.IndexFunc(g.columns, func(c column) bool { return c.title == title })
	}
	widths, _ := g.layout()
	if kept := at(favoured); slices.ContainsFunc(g.rows, func(row []string) bool { return displayWidth(row[kept]) > widths[kept] }) {
		for _, row := range g.rows {
			row[at(yielding)] = ""
		}
	}
}

// keepApart wraps a column in which eliding would make two different names look the same.
func (g *grid) keepApart(widths []int) {
	for i := range g.columns {
		spelt := map[string]string{}
		for _, row := range g.rows {
			if g.columns[i].fit != elided || displayWidth(row[i]) <= widths[i] {
				continue
			}
			short := elide(row[i], widths[i])
			if other, ok := spelt[short]; ok && other != row[i] {
				g.columns[i].fit = wrapped
			}
			spelt[short] = row[i]
		}
	}
}

// liftHeadings moves the names of a row above it, if one of them is too wide for its column.
func (g *grid) liftHeadings(widths []int) {
	for at, row := range g.rows {
		var names []string
		fits := true
		for i, c := range g.columns {
			if c.fit == heading && row[i] != "" {
				names, fits = append(names, row[i]), fits && displayWidth(row[i]) <= widths[i]
			}
		}
		if fits {
			continue
		}
		if g.headings == nil {
			g.headings = make([]string, len(g.rows))
		}
		g.headings[at] = strings.Join(names, "  ")
		for i, c := range g.columns {
			if c.fit == heading {
				row[i] = ""
			}
		}
	}
}

func (p *printer) table(g *grid) {
	widths, gap := g.layout()
	if !p.markdown { // which cuts nothing
		g.keepApart(widths)
		g.liftHeadings(widths)
	}
	var heights []int // of the rows, in lines
	t := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.Options{SeparateHeader: true, SeparateColumns: true}
	style.Format.Header = text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "", ""
	style.Box.MiddleVertical = strings.Repeat(" ", gap)
	style.Box.MiddleSeparator = style.Box.MiddleVertical
	t.SetStyle(style)
	var (
		header  table.Row
		configs []table.ColumnConfig
	)
	for i, c := range g.columns {
		if widths[i] > 0 {
			header = append(header, c.title)
			if c.fit == numeric {
				configs = append(configs, table.ColumnConfig{Number: len(header), Align: text.AlignRight, AlignHeader: text.AlignRight})
			}
		}
	}
	t.AppendHeader(header)
	t.SetColumnConfigs(configs)
	for _, cells := range g.rows {
		row, height := make(table.Row, 0, len(header)), 1
		for i, cell := range cells {
			switch {
			case widths[i] == 0:
			case p.markdown:
				// The library escapes the bars itself.
				row = append(row, strings.ReplaceAll(escapeMarkdown(cell), `\|`, "|"))
			case g.columns[i].fit == clipped:
				row = append(row, clip(cell, widths[i]))
			case g.columns[i].fit == wrapped:
				lines := wrap(cell, widths[i])
				row, height = append(row, strings.Join(lines, "\n")), max(height, len(lines))
			default:
				row = append(row, elide(cell, widths[i]))
			}
		}
		t.AppendRow(row)
		heights = append(heights, height)
	}
	if p.markdown {
		p.line("\n", t.RenderMarkdown())
		return
	}
	const titleLines = 2
	row, nextRowAt := 0, titleLines
	for number, line := range slices.Collect(strings.Lines(t.Render())) {
		if number == nextRowAt && row < len(g.headings) {
			for _, part := range wrap(g.headings[row], pageWidth) {
				p.line(part)
			}
			row, nextRowAt = row+1, nextRowAt+heights[row]
		}
		ink := ""
		if number < titleLines {
			ink = inkFaint
		}
		p.line(p.paint(ink, strings.TrimRight(line, " \n")))
	}
}

// escapeMarkdown keeps text from becoming markup, HTML or a link.
func escapeMarkdown(s string) string {
	runes := []rune(printable(s))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	entities := map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"}
	var b strings.Builder
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]|~$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || i == 0 && strings.ContainsRune("#+-=", r) {
			b.WriteByte('\\')
		}
		b.WriteString(cmp.Or(entities[r], string(r)))
	}
	return b.String()
}
