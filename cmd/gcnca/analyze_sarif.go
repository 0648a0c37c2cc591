package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/finding"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

// writeSARIF is analyze for a log of findings. That also holds the faults of inputs
// and the broken budgets, so it is written last, and even if no input was good.
func (c *analyzeCommand) writeSARIF(cmd *cobra.Command, p *driver.Pipeline, batch *driver.Batch, bar *fileProgress) error {
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	var found []finding.Finding
	tally := bar.newTally(stderr)
	tally.OnFileFault = func(path string, err error) { found = append(found, finding.OfError(path, err)) }
	for k := range c.kernels(p.AnalyzeAll(ctx, batch, tally), bar, stderr) {
		found = append(found, finding.OfKernel(k, func(d kernel.Diagnostic) bool { return c.budgets.FailsOn(d) == "" })...)
	}
	if onlyFaults := tally.Analyzed == 0 && len(found) > 0 && ctx.Err() == nil; !onlyFaults {
		if err := cmp.Or(reasonForNoReport(ctx, batch, tally), c.baseline.check(&c.budgets)); err != nil {
			return err
		}
	}
	if err := c.view.out.write(cmd, func(w io.Writer) error { return finding.WriteSARIF(w, slices.Concat(c.budgets.All(), found)) }); err != nil {
		return err
	}
	return statusOfBatch(stderr, batch.Files, tally, c.budgets.verdict(stderr))
}
