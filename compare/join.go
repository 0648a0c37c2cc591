package compare

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/kernel"
)

// A Mean is the geometric mean of one machine's ratios to another, over the tables that
// begin with that other. It leaves out functions, which count in their callers, and
// kernels whose cycles are only lower bounds.
type Mean struct {
	Label      string  `json:"label"`
	Base       string  `json:"base"`
	Kernels    int     `json:"kernels"`
	CycleRatio float64 `json:"cycle_ratio"`
	RateRatio  float64 `json:"rate_ratio"`
	// Estimated says that some throughput behind it came from the bounds.
	Estimated bool `json:"estimated,omitempty"`
}

// Join makes one comparison of those of several files, and leaves them as they are.
func Join(parts []*Comparison, failed []string) *Comparison {
	all := &Comparison{Schema: analysis.Schema, Version: version.String(), Kernels: []*analysis.Kernel{}, Tables: []*Table{}, Failed: failed}
	for _, part := range parts {
		for _, t := range part.Tables {
			table := *t
			table.Entries = nil
			for _, e := range t.Entries {
				entry := *e
				entry.Index += len(all.Kernels)
				table.Entries = append(table.Entries, &entry)
			}
			all.Tables = append(all.Tables, &table)
		}
		all.Kernels = append(all.Kernels, part.Kernels...)
	}
	all.Means = meansOf(all.Tables)
	return all
}

func meansOf(tables []*Table) (means []Mean) {
	for _, t := range tables {
		first := t.Entries[0]
		for _, e := range t.Entries[1:] {
			regions := []*analysis.Region{first.Kernel.Regions[0], first.Kernel.Headline(), e.Kernel.Regions[0], e.Kernel.Headline()}
			if e.Kernel.Stage == kernel.Function || e.CycleRatio*e.RateRatio == 0 ||
				slices.ContainsFunc(regions, func(r *analysis.Region) bool { return r.AtLeast }) {
				continue
			}
			at := slices.IndexFunc(means, func(m Mean) bool { return m.Label == e.Label && m.Base == first.Label })
			if at < 0 {
				at, means = len(means), append(means, Mean{Label: e.Label, Base: first.Label})
			}
			m := &means[at] // its ratios hold sums of logarithms until the end
			m.Kernels, m.CycleRatio, m.RateRatio = m.Kernels+1, m.CycleRatio+math.Log(e.CycleRatio), m.RateRatio+math.Log(e.RateRatio)
			m.Estimated = m.Estimated || slices.ContainsFunc(regions, func(r *analysis.Region) bool { return r.Method == analysis.Bounded })
		}
	}
	for i := range means {
		m := &means[i]
		m.CycleRatio, m.RateRatio = round(math.Exp(m.CycleRatio/float64(m.Kernels))), round(math.Exp(m.RateRatio/float64(m.Kernels)))
	}
	return means
}
