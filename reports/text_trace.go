package reports

// A thread trace's cycles beside the predicted ones.

import (
	"cmp"
	"math"
	"strconv"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

func signed(x float64, text string) string {
	if x > 0 {
		return "+" + text
	}
	return text
}

// predictionError spells by how much the prediction is over the measured time.
func predictionError(measured, predicted float64) string {
	share := math.Round(1000*(predicted/measured-1)) / 10
	return signed(share, words.Figure(share)) + "%"
}

func (r *kernelReport) measuredFact() {
	if f := r.focus; f.Measured > 0 {
		r.fact("Measured", words.CountFigure(f.Measured, "cycle")+" per "+passNoun(f)+" in the trace; the predicted throughput differs by "+
			predictionError(f.Measured, f.Throughput), inkBold)
	}
}

func (r *kernelReport) traceGaps() {
	regions := r.k.RegionGaps()
	if len(regions) == 0 || r.most.traceGaps == 0 {
		return
	}
	r.heading("Measured and predicted", "Largest gap first. Cycles are for one pass or run; Gap is predicted less measured, over all of a wave's runs.")
	g := grid{columns: []column{
		{"Line", numeric}, {"Source", elided}, {"Runs", numeric}, {"Measured", numeric}, {"Predicted", numeric}, {"Gap", numeric}, {"Region or instruction", clipped},
	}}
	dropped := 0
	for _, gaps := range [...][]analysis.Gap{regions, r.k.RowGaps()} {
		shown := gaps
		if !r.All || r.Short {
			shown = gaps[:min(len(gaps), r.most.traceGaps)]
		}
		dropped += len(gaps) - len(shown)
		for _, gap := range shown {
			row := gap.Row
			if row == nil {
				row = regionAsRow(gap)
			}
			g.add(strconv.Itoa(row.Line), sourceName(*cmp.Or(row.Source, &kernel.Position{})), words.Figure(row.Executions),
				words.Figure(gap.Measured), words.Figure(gap.Predicted), signed(gap.Total, words.Figure(gap.Total)), instructionText(row))
		}
	}
	r.table(&g)
	r.dropped(dropped, "with smaller gaps")
}

// regionAsRow gives the gap of a region the cells of an instruction's.
func regionAsRow(gap analysis.Gap) *analysis.Row {
	r := gap.Region
	row := &analysis.Row{Line: r.FirstLine, Executions: r.Passes, Text: regionName(r)}
	if r.Kind != analysis.KernelRegion {
		row.Text, row.Source = regionKind(r)+" "+elide(r.Name, nameWidth/2), &r.Source
	}
	row.Text += " (" + predictionError(gap.Measured, gap.Predicted) + ")"
	return row
}
