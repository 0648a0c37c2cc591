package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// ComparisonSummary writes a row for each kernel of a comparison, after its means.
func ComparisonSummary(w io.Writer, c *compare.Comparison, style Style) error {
	return newPrinter(w, style, false).comparisonSummary(c)
}

// ComparisonMarkdownSummary is ComparisonSummary for a pull request.
func ComparisonMarkdownSummary(w io.Writer, c *compare.Comparison, style Style) error {
	return newPrinter(w, style, true).comparisonSummary(c)
}

func (p *printer) comparisonSummary(c *compare.Comparison) error {
	if len(c.Tables) == 0 {
		return nil
	}
	var kernels []*analysis.Kernel
	for _, t := range c.Tables {
		kernels = append(kernels, t.Entries[0].Kernel)
	}
	folder, title := sharedFolder(kernels), kernelCount(kernels)
	if folder != "" {
		title += " under " + elide(folder, 60)
	}
	p.title(title + " compared" + settingsText(kernels))
	p.compareMeans(c.Means)
	var (
		marks legend
		notes summaryNotes
	)
	// Files of different generations have different machines, and so a table each.
	for rest := slices.Clone(c.Tables); len(rest) > 0; {
		first := rest[0]
		var rows []machineRow
		rest = slices.DeleteFunc(rest, func(t *compare.Table) bool {
			alike := slices.EqualFunc(t.Entries, first.Entries, func(a, b *compare.Entry) bool { return a.Label == b.Label })
			if alike {
				rows = append(rows, summaryRow(t, folder, &marks, &notes))
			}
			return alike
		})
		pass := p.reportOn(first.Entries[0].Kernel).onePass()
		p.heading("Kernels", "Throughput cycles "+pass+", and bottleneck; --details says why they differ.")
		p.machineColumns("kernel", first, rows)
	}
	p.paragraph(marks.String())
	p.paragraph(notes.legend())
	p.someItems("Could not be analyzed", "files", c.Failed)
	return p.Flush()
}

func summaryRow(t *compare.Table, folder string, marks *legend, notes *summaryNotes) machineRow {
	row := machineRow{title: strings.TrimPrefix(t.File, folder) + ": " + cxxname.Short(t.Name)}
	var kernels []*analysis.Kernel
	for _, e := range t.Entries {
		r := e.Kernel.Headline()
		row.cells = append(row.cells, marks.figure(r.Throughput, basisOf(r))+" "+r.Bottleneck)
		kernels = append(kernels, e.Kernel)
	}
	if letters := notes.of(kernels...); letters != "" {
		row.title += " (" + letters + ")"
	}
	return row
}

func (p *printer) compareMeans(means []compare.Mean) {
	if len(means) == 0 {
		return
	}
	p.heading("Means", "Geometric, over the kernels that could be timed in full.")
	g := &grid{columns: []column{{"machine", elided}, {"against", elided}, {"kernels", numeric}, {"cycles", numeric}, {"whole chip's rate", numeric}}}
	for _, m := range means {
		b := estimatedIf(m.Estimated)
		g.add(m.Label, m.Base, words.Figure(float64(m.Kernels)), b.cell(ratioText(m.CycleRatio)), b.cell(ratioText(m.RateRatio)))
	}
	p.table(g)
}
