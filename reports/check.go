package reports

// A project against its baseline.

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// checkRows is how many kernels a check lists, without Style.All.
const checkRows = 30

// checkOrder puts what needs a look first.
var checkOrder = []compare.Status{compare.Slower, compare.Faster, compare.Changed, compare.New, compare.Gone, compare.NotChecked, compare.Unchanged}

// CheckText writes what changed since a project's baseline. Broken budgets are only counted.
func CheckText(w io.Writer, c *compare.Check, style Style) error {
	return newPrinter(w, style, false).check(c)
}

// CheckMarkdown is CheckText for a pull request, and lists the broken budgets.
func CheckMarkdown(w io.Writer, c *compare.Check, style Style) error {
	return newPrinter(w, style, true).check(c)
}

func (p *printer) check(c *compare.Check) error {
	var counts []string
	for _, status := range checkOrder {
		if n := c.Count(status); n > 0 {
			counts = append(counts, whole(n)+" "+string(status))
		}
	}
	p.title(strings.TrimSuffix(c.Project+": "+words.Count(len(c.Lines), "kernel")+", "+strings.Join(counts, ", "), ", "))
	p.paragraph(checkAnswer(c))
	for _, w := range c.Warnings {
		p.paragraph("Warning: " + w.Message + ".")
	}
	assumed := 0
	for _, l := range c.Lines {
		if l.New != nil && l.New.AssumedTrips {
			assumed++
		}
	}
	if assumed > 0 {
		p.paragraph("Trips are assumed in " + words.Count(assumed, "kernel") + " (marked ?), so a change in them would not show; the keys trips and arg set them.")
	}
	if p.markdown {
		p.someItems("Broken budgets", "budgets", c.Broken)
	}
	p.checkLines(c)
	var failed []string
	for _, f := range c.Failed {
		failed = append(failed, f.Build+": "+errorLine(f.Error))
	}
	p.someItems("Could not be analyzed", "builds", failed)
	return p.Flush()
}

func checkAnswer(c *compare.Check) string {
	answer := "No budget is broken"
	if n := len(c.Broken); n > 0 {
		answer = words.Count(n, "budget") + words.Form(n, " is", " are") + " broken"
	}
	if n := len(c.Failed); n > 0 {
		answer += ", and " + words.Count(n, "build") + " could not be analyzed"
	}
	switch current := c.Count(compare.Unchanged)+c.Count(compare.NotChecked) == len(c.Lines); {
	case c.Updated:
		return answer + ". Wrote " + c.Baseline + "."
	case !c.Found:
		return answer + ". There is no baseline; --update writes " + c.Baseline + "."
	case current && len(c.Failed) == 0:
		return answer + ". " + c.Baseline + " is up to date."
	case current:
		return answer + "."
	}
	return answer + ". --update writes these figures to " + c.Baseline + "."
}

func lineTime(l *compare.Line, byTime bool) float64 {
	if byTime {
		return l.Microseconds
	}
	return l.Cycles
}

func (p *printer) checkLines(c *compare.Check) {
	lines := slices.DeleteFunc(slices.Clone(c.Lines), func(l *compare.LineChange) bool { return l.Status == compare.Unchanged && !p.All })
	if len(lines) == 0 {
		return
	}
	slices.SortStableFunc(lines, func(a, b *compare.LineChange) int {
		return cmp.Or(slices.Index(checkOrder, a.Status)-slices.Index(checkOrder, b.Status), cmp.Compare(math.Abs(b.Judged.Percent), math.Abs(a.Judged.Percent)))
	})
	g := &grid{columns: []column{
		{"kernel", heading}, {"status", fixed}, {"old", numeric}, {"new", numeric}, {"unit", fixed}, {"change", numeric}, {"what else moved", wrapped},
	}}
	var marks legend
	shown := firstUnlessAll(p, lines, checkRows)
	for _, l := range shown {
		cell := func(side *compare.Line) string {
			if side == nil {
				return ""
			}
			text := marks.figure(lineTime(side, l.ByTime), basis(side.Basis()))
			if side.AssumedTrips {
				text += "?"
			}
			return text
		}
		unit := "cycles"
		if l.ByTime {
			unit = "µs"
		}
		g.add(l.Build+": "+cxxname.Short(l.Kernel), string(l.Status), cell(l.Old), cell(l.New), unit, diffPercent(l.Judged), strings.Join(l.Causes, ", "))
	}
	p.spacedTable(g)
	p.dropped(len(lines)-len(shown), "kernels")
	p.paragraph(marks.String())
}

// CheckCSV writes a line for each kernel of the project or its baseline.
func CheckCSV(w io.Writer, c *compare.Check) error {
	s := &sheet{out: csv.NewWriter(w)}
	for _, l := range c.Lines {
		s.text("build", l.Build)
		s.text("name", l.Kernel)
		s.text("status", string(l.Status))
		s.numberIf(l.Old != nil && l.New != nil, "percent", l.Judged.Percent)
		s.baselineLine("old_", l.Old)
		s.baselineLine("new_", l.New)
		s.end()
	}
	s.out.Flush()
	return s.out.Error()
}

func (s *sheet) baselineLine(side string, line *compare.Line) {
	l, start := cmp.Or(line, &compare.Line{}), len(s.cells)
	s.numberIf(l.Microseconds > 0, side+"microseconds", l.Microseconds)
	s.number(side+"throughput_cycles", l.Cycles)
	s.text(side+"bottleneck", l.Bottleneck)
	s.number(side+"waves_per_simd", l.Waves)
	s.number(side+"vgprs", float64(l.VGPRs))
	s.number(side+"sgprs", float64(l.SGPRs))
	s.number(side+"lds_bytes", float64(l.LDS))
	s.number(side+"scratch_bytes", float64(l.Scratch))
	if line == nil {
		clear(s.cells[start:])
	}
}
