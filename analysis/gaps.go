package analysis

// Where a thread trace and the prediction differ.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcnca/gcnca/internal/words"
)

// A Gap sets a measured time beside its prediction: the throughput of a region, or, with
// a Row, one execution of an instruction by a wave among the others.
type Gap struct {
	Region              *Region
	Row                 *Row
	Measured, Predicted float64
	// Total is Predicted less Measured, over all the passes or executions of one wave.
	Total float64
}

// RegionGaps returns the regions that a thread trace measured, largest gap first.
func (k *Kernel) RegionGaps() (gaps []Gap) {
	for _, r := range k.Regions {
		if r.Measured > 0 {
			gaps = append(gaps, Gap{r, nil, r.Measured, r.Throughput, words.Round((r.Throughput - r.Measured) * r.Passes)})
		}
	}
	return largestFirst(gaps)
}

// RowGaps returns the headline's instructions that a thread trace measured, largest gap first.
func (k *Kernel) RowGaps() (gaps []Gap) {
	r := k.Headline()
	for i := range r.Rows {
		if row := &r.Rows[i]; row.Measured > 0 && row.Executions > 0 {
			measured, predicted := words.Round(float64(row.Measured)), words.Round(float64(row.Loaded))
			gaps = append(gaps, Gap{r, row, measured, predicted, words.Round((predicted - measured) * row.Executions)})
		}
	}
	return largestFirst(gaps)
}

func largestFirst(gaps []Gap) []Gap {
	slices.SortStableFunc(gaps, func(a, b Gap) int { return cmp.Compare(math.Abs(b.Total), math.Abs(a.Total)) })
	return gaps
}
