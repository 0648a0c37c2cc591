package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// fullTable gives Markdown. With mca empty, the last two columns are left out. A
// failure of llvm-mca costs only its own cells, and its cause goes to log.
func fullTable(ctx context.Context, all []*prediction, log io.Writer, mca string) string {
	rows := [][]string{{"Row", "Kind", "Role", "Unit", "Published", "gcnca", "Error"}}
	if mca != "" {
		rows[0] = append(rows[0], "llvm-mca, one wave", "llvm-mca, no stall")
	}
	for _, p := range all {
		row := []string{p.ID, p.suite.Kind, p.Role, p.Unit, digits(p.Published), digits(p.value), percent(p.errorOf(p.value))}
		if mca != "" {
			if f, err := p.askMCA(ctx, mca); err != nil {
				cause, _, _ := strings.Cut(err.Error(), "\n")
				fmt.Fprintf(log, "accuracy: %s: %s\n", p.ID, cause)
				row = append(row, "failed", "failed")
			} else {
				row = append(row, digits(f.simulated), digits(f.throughput))
			}
		}
		rows = append(rows, row)
	}
	return markdown(rows)
}

// summaryTable scores the rows by their kind.
func summaryTable(all []*prediction) string {
	var scores []score
	for _, p := range all {
		scores = append(scores, score{p.suite.Kind, []float64{p.errorOf(p.value)}})
	}
	slices.SortStableFunc(scores, func(a, b score) int { return strings.Compare(a.group, b.group) })
	return scoreTable(scores, "", "Microbenchmarks", "Rows", "gcnca")
}

func percent(x float64) string {
	return strings.Replace(fmt.Sprintf("%+.1f%%", x), "-0.0%", "+0.0%", 1)
}

// digits keeps three decimals of a small figure, and fewer as it grows past four digits.
func digits(x float64) string {
	return strconv.FormatFloat(x, 'f', min(max(3-int(math.Log10(x)), 0), 3), 64)
}

// markdown pads the cells, so that the table reads in a terminal too.
func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var b strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(&b, "| %-*s ", widths[i], cell)
		}
		b.WriteString("|\n")
	}
	return b.String()
}
