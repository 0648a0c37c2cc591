package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

// A timedRun is what the user asks of the timed kernels.
type timedRun struct {
	folder, only   string
	onlyTrips, fit bool
	set            []string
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
	case t.fit:
		text, err = fitTable(ctx, cases)
	case summary:
		text, err = timedSummary(ctx, cases, findMCA())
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
	var scored, heldOut []float64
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
			scored = append(scored, c.errorOf(e.Microseconds))
		} else if c.heldOut() {
			heldOut = append(heldOut, c.errorOf(e.Microseconds))
		}
	}
	return markdown(table) + fmt.Sprintf("\nMedian error and 90th percentile, in percent: %s for the %d A and B rows, and %s for the %d held out.\n",
		spreadText(scored), len(scored), spreadText(heldOut), len(heldOut)), nil
}

func (r *timedRow) errorOf(microseconds float64) float64 {
	return errorOf(microseconds, r.Microseconds)
}

// timedSummary scores the A and B rows by generation. With mca empty, llvm-mca gives no answers.
func timedSummary(ctx context.Context, cases []*timedCase, mca string) (string, error) {
	figures, err := unfittedFigures()
	if err != nil {
		return "", err
	}
	var scores []score
	for _, c := range cases {
		if !c.scored() {
			continue
		}
		c.opts.Detail = analysis.WithRows
		k, m, err := c.analyze(ctx)
		if err != nil {
			return "", fmt.Errorf("%s: %w", c.ID, err)
		}
		unfitted, _, err := c.analyze(ctx, figures...)
		if err != nil {
			return "", fmt.Errorf("%s: %w", c.ID, err)
		}
		spellOut(k.Regions[0].Rows, c.opts.Kernels[0])
		f := askIfThere(ctx, mca, c.ID, m, k.Regions[0])
		scores = append(scores, score{m.Arch.String(), []float64{
			c.errorOf(k.Expected.Microseconds), c.errorOf(unfitted.Expected.Microseconds), c.errorOf(c.Roofline),
			c.errorOf(dispatchTime(m, k.Dispatch, f.simulated)), c.errorOf(dispatchTime(m, k.Dispatch, f.throughput)),
		}})
	}
	return scoreTable(scores, "all", "Timed kernels", "Rows", "gcnca", "Family left out", "Roofline", "llvm-mca, one wave", "llvm-mca, no stall"), nil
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
