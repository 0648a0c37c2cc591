package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

// budgetFlags are --max-cycles, --min-waves, --fail-on and --max-regression.
type budgetFlags struct{ driver.Budgets }

func (b *budgetFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("max-cycles", "budget: at most `N` throughput cycles for each kernel, or for --region", limitFlag(&b.MaxCycles))
	flags.Func("min-waves", "budget: an occupancy of at least `N` waves per SIMD", limitFlag(&b.MinWaves))
	flags.Func("fail-on", "budget: no diagnostic with this `CODE`; \"warning\" means any warning (may be repeated)", b.addCodes)
	complete(cmd, "fail-on", cobra.FixedCompletions(diag.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// registerRegression is for the commands that have an older version to count from.
func (b *budgetFlags) registerRegression(cmd *cobra.Command) {
	cmd.Flags().Func("max-regression", "budget: the time of each kernel, or of --region, rises by at most `PERCENT`", func(text string) error {
		return limitFlag(&b.MaxRegression)(strings.TrimSuffix(text, "%"))
	})
}

func limitFlag(limit **float64) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || !(n >= 0) || math.IsInf(n, 0) {
			return errors.New("want a number, 0 or more")
		}
		*limit = &n
		return nil
	}
}

// addCodes refuses an unknown code, which would make a gate that cannot close.
func (b *budgetFlags) addCodes(list string) error {
	for code := range strings.SplitSeq(list, ",") {
		code = strings.ToLower(strings.TrimSpace(code))
		if code != string(kernel.SeverityWarning) && !slices.Contains(diag.Names(), code) {
			return fmt.Errorf("no diagnostic has the code %q; give \"warning\" or one of: %s", code, strings.Join(diag.Names(), ", "))
		}
		b.FailOn = append(b.FailOn, code)
	}
	return nil
}

func (b *budgetFlags) verdict(stderr io.Writer) error { return budgetVerdict(stderr, &b.Findings) }

// budgetVerdict prints the doubts, and is nil if every budget held.
func budgetVerdict(stderr io.Writer, b *driver.Findings) error {
	for _, doubt := range b.Doubts() {
		fmt.Fprintln(stderr, doubt)
	}
	return failed(b.Err())
}
