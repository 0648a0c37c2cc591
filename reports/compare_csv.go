package reports

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/compare"
)

// ComparisonCSV writes a line for each region on each machine. The occupancy, the
// rate and the causes are the kernel's, and stand on its own line only.
func ComparisonCSV(w io.Writer, c *compare.Comparison) error {
	s := &sheet{out: csv.NewWriter(w)}
	for _, t := range c.Tables {
		for column, e := range t.Entries {
			for i, r := range t.Regions {
				cell := r.Cells[column]
				if cell == nil {
					continue
				}
				s.text("file", t.File)
				s.text("name", t.Name)
				s.text("machine", e.Label)
				s.text("asic", e.Kernel.ASIC)
				s.text("region", r.Name)
				s.text("kind", string(r.Kind))
				s.number("throughput_cycles", cell.Throughput)
				s.number("latency_cycles", cell.Latency)
				s.text("bottleneck", cell.Bottleneck)
				s.numberIf(r.Cells[0] != nil, "cycle_ratio", cell.Ratio)
				s.compareKernel(e, i == 0)
				s.basis("", cell.Basis)
				s.matrix(cell.Matrix)
				s.end()
			}
		}
	}
	s.out.Flush()
	return s.out.Error()
}

func (s *sheet) basis(side string, b compare.Basis) {
	s.text(side+"throughput_from", string(b.Method))
	s.number(side+"throughput_error_cycles", b.Error)
	s.flag(side+"at_least", b.AtLeast)
}

func (s *sheet) numberIf(present bool, title string, x float64) {
	if s.number(title, x); !present {
		s.cells[len(s.cells)-1] = ""
	}
}

func (s *sheet) compareKernel(e *compare.Entry, shown bool) {
	k, start := e.Kernel, len(s.cells)
	s.number("waves_per_simd", k.Occupancy.WavesPerSIMD)
	s.text("limiter", string(k.Occupancy.Limiter))
	s.number("waves_per_second", k.WavesPerSecond)
	s.number("rate_ratio", e.RateRatio)
	if k.Dispatch != nil {
		s.number("microseconds", k.Dispatch.Microseconds)
	} else {
		s.cell("microseconds", "")
	}
	var causes []string
	for _, c := range e.Causes {
		causes = append(causes, c.Name+": "+ratioText(c.RateFactor)+" rate")
	}
	s.text("causes", strings.Join(causes, "; "))
	if !shown {
		clear(s.cells[start:])
	}
}

// DiffCSV writes a line for each kernel, those that came or went included.
func DiffCSV(w io.Writer, d *compare.Diff) error {
	s := &sheet{out: csv.NewWriter(w)}
	for _, p := range d.Pairs {
		s.diffKernel(d, p, p.Judged().Verdict)
	}
	for _, k := range d.Added {
		s.diffKernel(d, &compare.Pair{New: k, Headline: &compare.RegionPair{}}, compare.Added)
	}
	for _, k := range d.Removed {
		s.diffKernel(d, &compare.Pair{Old: k, Headline: &compare.RegionPair{}}, compare.Removed)
	}
	s.out.Flush()
	return s.out.Error()
}

// firstMetrics is how many metrics the first release had. Later ones come last, so that no column moves.
const firstMetrics = 12

func (s *sheet) diffKernel(d *compare.Diff, p *compare.Pair, verdict compare.Verdict) {
	paired := len(p.Metrics) > 0
	s.text("old_file", p.Old.File)
	s.text("old_name", p.Old.Name)
	s.text("old_asic", p.Old.ASIC)
	s.text("new_file", p.New.File)
	s.text("new_name", p.New.Name)
	s.text("new_asic", p.New.ASIC)
	s.text("region", p.Headline.NewName)
	s.text("verdict", string(verdict))
	s.numberIf(paired, "throughput_percent", p.Headline.Throughput.Percent)
	metrics := func(first, end int) {
		for i := first; i < end; i++ {
			var m compare.Metric
			if paired {
				m = p.Metrics[i]
			}
			s.numberIf(paired, "old_"+d.Totals[i].Key, m.Old)
			s.numberIf(paired, "new_"+d.Totals[i].Key, m.New)
		}
	}
	early := min(firstMetrics, len(d.Totals))
	metrics(0, early)
	s.text("old_bottleneck", p.Headline.OldBottleneck)
	s.text("new_bottleneck", p.Headline.NewBottleneck)
	s.text("causes", joinRemarks(p.Causes))
	s.text("warnings", joinRemarks(slices.Concat(p.Warnings, d.Warnings)))
	start := len(s.cells)
	s.number("noise_cycles", p.Headline.Noise)
	s.basis("old_", p.Headline.OldBasis)
	s.basis("new_", p.Headline.NewBasis)
	if !paired {
		clear(s.cells[start:])
	}
	metrics(early, len(d.Totals))
	matrix := cmp.Or(p.Matrix, &compare.MatrixChange{})
	s.numberIf(p.Matrix != nil, "old_matrix_efficiency", matrix.Efficiency.Old)
	s.numberIf(p.Matrix != nil, "new_matrix_efficiency", matrix.Efficiency.New)
	time := cmp.Or(p.Time, &compare.TimeChange{}).Microseconds
	s.numberIf(p.Time != nil, "old_microseconds", time.Old)
	s.numberIf(p.Time != nil, "new_microseconds", time.New)
	s.numberIf(p.Time != nil, "microseconds_percent", time.Percent)
	s.text("assumed_trips", strings.Join(p.AssumedTrips, "; "))
	s.end()
}

func joinRemarks(remarks []compare.Remark) string { return strings.Join(remarkTexts(remarks), "; ") }
