package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

// A timedRun is what the user asks of the timed kernels.
type timedRun struct {
	folder, only string
	onlyTrips    bool
	set          []string
}

func (t *timedRun) write(ctx context.Context, w io.Writer, show string, summary bool) error {
	rows, err := timedRows()
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(r *timedRow) bool { return !strings.Contains(r.ID, t.only) || show != "" && r.ID != show })
	if len(rows) == 0 {
		return fmt.Errorf("no row is named %q", show+t.only)
	}
	cases := make([]*timedCase, len(rows))
	for i, r := range rows {
		if cases[i], err = r.open(t.folder, t.onlyTrips); err != nil {
			return fmt.Errorf("%s: %w", r.ID, err)
		}
		cases[i].set = append(cases[i].set, t.set...)
	}
	var text string
	switch {
	case show != "":
		text = cases[0].flags() + "\n"
	default:
		text, err = timedRowsTable(ctx, cases)
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

func timedRowsTable(ctx context.Context, cases []*timedCase) (string, error) {
	table := [][]string{{"Row", "Grade", "Published", "Expected", "Error", "Best case", "MHz", "DRAM MB", "Limit", "Trips"}}
	var errors []float64
	for _, c := range cases {
		k, _, err := c.analyze(ctx)
		if err != nil {
			return "", fmt.Errorf("%s: %w", c.ID, err)
		}
		e := k.Expected
		table = append(table, []string{
			c.ID, c.Grade, digits(c.Microseconds), digits(e.Microseconds), percent(c.errorOf(e.Microseconds)), digits(e.BestMicroseconds),
			fmt.Sprintf("%.0f", e.ClockMHz), digits(e.DRAMBytes / 1e6), e.Limit, tripsText(k),
		})
		if c.scored() {
			errors = append(errors, c.errorOf(e.Microseconds))
		}
	}
	return markdown(table) + fmt.Sprintf("\nA and B rows: %d. Median error and 90th percentile: %s.\n", len(errors), spreadText(errors)), nil
}

func (r *timedRow) errorOf(microseconds float64) float64 {
	return 100 * (microseconds/r.Microseconds - 1)
}

// tripsText lists the trips of the loops that run, with a question mark for those that are assumed.
func tripsText(k *analysis.Kernel) string {
	var list []string
	for _, r := range k.Regions {
		if r.Loop != nil && r.Passes > 0 {
			if list = append(list, words.Precise(r.Trips)); r.TripsFrom == analysis.Assumed {
				list[len(list)-1] += "?"
			}
		}
	}
	return strings.Join(list, " ")
}

// quantile gives the size of error that a share of some errors do not exceed.
func quantile(errors []float64, share float64) float64 {
	sizes := make([]float64, len(errors))
	for i, e := range errors {
		sizes[i] = math.Abs(e)
	}
	slices.Sort(sizes)
	below, part := math.Modf(share * float64(len(sizes)-1))
	return sizes[int(below)]*(1-part) + sizes[min(int(below)+1, len(sizes)-1)]*part
}

func spreadText(errors []float64) string {
	if len(errors) == 0 {
		return "none"
	}
	return fmt.Sprintf("%.0f%%, %.0f%%", quantile(errors, 0.5), quantile(errors, 0.9))
}
