package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

// mostBreaches is how many broken budgets are spelt out.
const mostBreaches = 200

// budgetFlags are --max-cycles, --min-waves and --fail-on, with what has broken them.
type budgetFlags struct {
	maxCycles, minWaves *float64
	failOn              []string

	breaches []string
	broken   int
}

func (b *budgetFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("max-cycles", "budget: at most `N` throughput cycles for each kernel, or for --region", limitFlag(&b.maxCycles))
	flags.Func("min-waves", "budget: an occupancy of at least `N` waves per SIMD", limitFlag(&b.minWaves))
	flags.Func("fail-on", "budget: no diagnostic with this `CODE`; \"warning\" means any warning (may be repeated)", b.addCodes)
	complete(cmd, "fail-on", cobra.FixedCompletions(diag.Names(), cobra.ShellCompDirectiveNoFileComp))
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
		b.failOn = append(b.failOn, code)
	}
	return nil
}

func isFunction(k *analysis.Kernel) bool { return k.Stage == kernel.Function }

// check notes each budget that the kernels break. A function has no occupancy of its
// own and its cycles count in its callers, so where its file has a kernel, only its
// diagnostics and a selected region are checked.
func (b *budgetFlags) check(kernels []*analysis.Kernel) {
	hasKernel := map[string]bool{}
	for _, k := range kernels {
		hasKernel[k.File] = hasKernel[k.File] || !isFunction(k)
	}
	for _, k := range kernels {
		inCallers := isFunction(k) && hasKernel[k.File]
		if k.Focus > 0 {
			b.checkCycles(k, k.Regions[1:]) // a name may stand for several
		} else if !inCallers {
			b.checkCycles(k, k.Regions[:1])
		}
		if o := &k.Occupancy; b.minWaves != nil && o.WavesPerSIMD < *b.minWaves && !inCallers {
			b.breach(k.ListingName(), k.Regions[0].FirstLine, 1, "%s has %v waves per SIMD (limiter: %s), under --min-waves %v", k.Name, o.WavesPerSIMD, o.Limiter, *b.minWaves)
		}
		for _, d := range k.Diagnostics {
			if budget := b.failsOn(d); budget != "" && d.Line > 0 {
				b.breach(k.ListingName(), d.Line, d.Column, "%s [--fail-on %s]", d.Message, budget)
			} else if budget != "" {
				b.breach(k.File, 0, 0, "%s [--fail-on %s]", d.Message, budget)
			}
		}
	}
}

func (b *budgetFlags) checkCycles(k *analysis.Kernel, regions []*analysis.Region) {
	for _, r := range regions {
		if b.maxCycles != nil && r.Throughput > *b.maxCycles {
			name := k.Name
			if r.Kind != analysis.KernelRegion {
				name = "region " + r.Name + " of " + k.Name
			}
			b.breach(k.ListingName(), r.FirstLine, 1, "%s takes %s cycles, over --max-cycles %s", name, words.Exact(r.Throughput), words.Exact(*b.maxCycles))
		}
	}
}

// failsOn names the --fail-on budget that d breaks, or is "".
func (b *budgetFlags) failsOn(d kernel.Diagnostic) string {
	switch {
	case slices.Contains(b.failOn, d.Code):
		return d.Code
	case d.Severity != kernel.SeverityNote && slices.Contains(b.failOn, string(kernel.SeverityWarning)):
		return "warning: " + d.Code
	}
	return ""
}

// breach notes one broken budget, in the form that editors read, and once however
// many kernels or machines share it. Line 0 is no place.
func (b *budgetFlags) breach(file string, line, column int, format string, args ...any) {
	if line > 0 {
		file = fmt.Sprintf("%s:%d:%d", file, line, cmp.Or(column, 1))
	}
	message := safetext.Line(file + ": error: " + fmt.Sprintf(format, args...))
	if slices.Contains(b.breaches, message) {
		return
	}
	if b.broken++; b.broken <= mostBreaches {
		b.breaches = append(b.breaches, message)
	}
}

// err returns nil if every budget held, and else an error of status 1 that lists the rest.
func (b *budgetFlags) err() error {
	if b.broken == 0 {
		return nil
	}
	message := strings.Join(b.breaches, "\n")
	if b.broken > mostBreaches {
		message += fmt.Sprintf("\nnote: and %d more broken budgets", b.broken-mostBreaches)
	}
	return failed("%s", message)
}
