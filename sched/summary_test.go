package sched

import (
	"fmt"
	"slices"
)

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}

// summary describes relative errors.
func summary(errs []float64) string {
	if len(errs) == 0 {
		return "no cases"
	}
	return fmt.Sprintf("%d cases: median %.2f%%, 95%% within %.2f%%, worst %.2f%%",
		len(errs), 100*quantile(errs, 0.5), 100*quantile(errs, 0.95), 100*quantile(errs, 1))
}
