package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// mostBreaches is how many broken budgets are spelt out.
const mostBreaches = 200

// Budgets are limits on results, with what has broken them. A nil limit is none.
type Budgets struct {
	MaxCycles, MinWaves *float64
	MaxRegression       *float64 // in percent of the throughput
	FailOn              []string // codes of diagnostics, or "warning" for any warning

	breaches []string // the first mostBreaches
	broken   int
}

// IsFunction reports whether k is called by kernels, and not launched.
func IsFunction(k *analysis.Kernel) bool { return k.Stage == kernel.Function }

// Check notes each budget that the kernels break. A function has no occupancy of its
// own and its cycles count in its callers, so where its file has a kernel, only its
// diagnostics and a selected region are checked.
func (b *Budgets) Check(kernels []*analysis.Kernel) {
	hasKernel := map[string]bool{}
	for _, k := range kernels {
		hasKernel[k.File] = hasKernel[k.File] || !IsFunction(k)
	}
	for _, k := range kernels {
		inCallers := IsFunction(k) && hasKernel[k.File]
		if k.Focus > 0 {
			b.checkCycles(k, k.Regions[1:]) // a name may stand for several
		} else if !inCallers {
			b.checkCycles(k, k.Regions[:1])
		}
		if o := &k.Occupancy; b.MinWaves != nil && o.WavesPerSIMD < *b.MinWaves && !inCallers {
			b.breach(k.ListingName(), k.Regions[0].FirstLine, 1, "%s has %v waves per SIMD (limiter: %s), under --min-waves %v", k.Name, o.WavesPerSIMD, o.Limiter, *b.MinWaves)
		}
		for _, d := range k.Diagnostics {
			if budget := b.FailsOn(d); budget != "" && d.Line > 0 {
				b.breach(k.ListingName(), d.Line, d.Column, "%s [--fail-on %s]", d.Message, budget)
			} else if budget != "" {
				b.breach(k.File, 0, 0, "%s [--fail-on %s]", d.Message, budget)
			}
		}
	}
}

func (b *Budgets) checkCycles(k *analysis.Kernel, regions []*analysis.Region) {
	for _, r := range regions {
		if b.MaxCycles != nil && r.Throughput > *b.MaxCycles {
			name := k.Name
			if r.Kind != analysis.KernelRegion {
				name = "region " + r.Name + " of " + k.Name
			}
			b.breach(k.ListingName(), r.FirstLine, 1, "%s takes %s cycles, over --max-cycles %s", name, words.Exact(r.Throughput), words.Exact(*b.MaxCycles))
		}
	}
}

// FailsOn names the --fail-on budget that d breaks, or is "".
func (b *Budgets) FailsOn(d kernel.Diagnostic) string {
	switch {
	case slices.Contains(b.FailOn, d.Code):
		return d.Code
	case d.Severity != kernel.SeverityNote && slices.Contains(b.FailOn, string(kernel.SeverityWarning)):
		return "warning: " + d.Code
	}
	return ""
}

// breach notes one broken budget, in the form that editors read, and once however
// many kernels or machines share it. Line 0 is no place.
func (b *Budgets) breach(file string, line, column int, format string, args ...any) {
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

// Err returns nil if every budget held, and else an error that lists the broken ones.
func (b *Budgets) Err() error {
	if b.broken == 0 {
		return nil
	}
	message := strings.Join(b.breaches, "\n")
	if b.broken > mostBreaches {
		message += fmt.Sprintf("\nnote: and %d more broken budgets", b.broken-mostBreaches)
	}
	return errors.New(message)
}

// CheckRegression notes each pair that breaks MaxRegression. A budget with no pair to hold is an error.
func (b *Budgets) CheckRegression(d *compare.Diff) error {
	if b.MaxRegression == nil {
		return nil
	}
	if len(d.Pairs) == 0 {
		return fmt.Errorf("--max-regression has nothing to check: no kernel of %s matches one of %s by file and name", d.New, d.Old)
	}
	for _, p := range d.Pairs {
		regions := []*compare.RegionPair{p.Headline}
		if p.Headline.Kind != analysis.KernelRegion && slices.Contains(p.Regions, p.Headline) {
			regions = p.Regions[1:] // a name may stand for several
		}
		for _, r := range regions {
			if r.Throughput.Exceeds(*b.MaxRegression) {
				b.breach(p.New.Listing, p.New.Line, 1, "%s", b.describeRegression(p, r))
			}
		}
	}
	return nil
}

func (b *Budgets) describeRegression(p *compare.Pair, r *compare.RegionPair) string {
	name, c := p.New.Name, r.Throughput
	if r.Kind != analysis.KernelRegion {
		name = "region " + r.NewName + " of " + name
	}
	text := fmt.Sprintf("%s went from %s to %s cycles (%+.2f%%), over --max-regression %s",
		name, words.Exact(c.Old), words.Exact(c.New), c.Percent, words.Exact(*b.MaxRegression))
	if c.Verdict == compare.Noise {
		text += "; no bound moved, so this may be the scheduler's noise"
	} else if r == p.Headline && len(p.Causes) > 0 {
		text += "; " + p.Causes[0].Message
	}
	for _, warning := range p.Warnings {
		text += "; " + warning.Message
	}
	return text
}
