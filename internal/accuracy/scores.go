package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A score is the errors of several methods on one measurement, in percent. NaN stands for no answer.
type score struct {
	group  string
	errors []float64
}

func errorOf(predicted, measured float64) float64 { return 100 * (predicted/measured - 1) }

// scoreTable gives a row for each run of scores of one group, and a last row for all if it has a name.
func scoreTable(scores []score, all string, headings ...string) string {
	table := [][]string{headings}
	add := func(name string, some []score) {
		row := []string{name, strconv.Itoa(len(some))}
		for method := range some[0].errors {
			var errors []float64
			for _, s := range some {
				errors = append(errors, s.errors[method])
			}
			row = append(row, spreadText(errors))
		}
		table = append(table, row)
	}
	for rest := scores; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(s score) bool { return s.group != rest[0].group })
		if end < 0 {
			end = len(rest)
		}
		add(rest[0].group, rest[:end])
		rest = rest[end:]
	}
	if all != "" && len(scores) > 0 {
		add(all, scores)
	}
	return markdown(table)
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

// spreadText gives the median and the 90th percentile, and how many answers they are of if some are missing.
func spreadText(errors []float64) string {
	answered := slices.DeleteFunc(slices.Clone(errors), math.IsNaN)
	if len(answered) == 0 {
		return "none"
	}
	text := fmt.Sprintf("%.0f, %.0f", quantile(answered, 0.5), quantile(answered, 0.9))
	if len(answered) < len(errors) {
		text += fmt.Sprintf(" (of %d)", len(answered))
	}
	return text
}
