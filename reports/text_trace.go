package reports

// A thread trace's cycles beside the predicted ones.

import (
	"cmp"
	"math"
	"slices"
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
		for gap := range slices.Values(shown) {
			row := cmp.Or(gap.Row, &analysis.Row{
				Line: gap.Region.FirstLine, Executions: gap.Region.Passes, Text: regionName(gap.Region) + " (" + predictionError(gap.Measured, gap.Predicted) + ")",
			})
			g.add(strconv.Itoa(row.Line), sourceName(*cmp.Or(row.Source, &kernel.Position{})), words.Figure(row.Executions),
				words.Figure(gap.Measured), words.Figure(gap.Predicted), signed(gap.Total, words.Figure(gap.Total)), instructionText(row))
		}
	}
	r.table(&g)
	r.dropped(dropped, "with smaller gaps")
}
