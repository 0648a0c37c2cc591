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

// How many broken budgets, and how many doubts, are spelt out.
const (
	mostBreaches = 200
	mostDoubts   = 20
)

// Budgets are limits on results, with what has broken them. A nil limit is none.
type Budgets struct {
	MaxCycles, MinWaves *float64
	MaxRegression       *float64 // in percent of the throughput
	FailOn              []string // codes of diagnostics, or "warning" for any warning

	breaches []string // the first mostBreaches
	broken   int
	doubts   []string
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

// CheckComparison is Check for each kernel on each machine.
func (b *Budgets) CheckComparison(c *compare.Comparison) {
	var labelled []*analysis.Kernel
	for _, t := range c.Tables {
		for _, e := range t.Entries {
			k := *e.Kernel
			k.Name += " on " + e.Label
			labelled = append(labelled, &k)
		}
	}
	b.Check(labelled)
}

func (b *Budgets) checkCycles(k *analysis.Kernel, regions []*analysis.Region) {
	for _, r := range regions {
		if b.MaxCycles == nil {
			return
		}
		limit := words.Exact(*b.MaxCycles)
		takes := regionName(k.Name, r.Name, r.Kind) + " takes " + cyclesText(r.Throughput, compare.Basis{Method: r.Method, Error: r.Error, AtLeast: r.AtLeast}) + " cycles"
		switch {
		case r.Throughput > *b.MaxCycles:
			b.breach(k.ListingName(), r.FirstLine, 1, "%s, over --max-cycles %s", takes, limit)
		case r.AtLeast:
			b.doubt(k.ListingName(), r.FirstLine, "%s, as a call could not be timed, so --max-cycles %s proves nothing", takes, limit)
		case r.Method == analysis.Bounded:
			b.doubt(k.ListingName(), r.FirstLine, "%s, so --max-cycles %s holds only by that estimate; --full schedules it", takes, limit)
		case r.Throughput+r.Error > *b.MaxCycles:
			b.doubt(k.ListingName(), r.FirstLine, "%s, so --max-cycles %s holds by less than the noise", takes, limit)
		}
	}
}

func regionName(kernel, region string, kind analysis.RegionKind) string {
	if kind == analysis.KernelRegion {
		return kernel
	}
	return "region " + region + " of " + kernel
}

// cyclesText spells a throughput with what it rests on.
func cyclesText(cycles float64, b compare.Basis) string {
	text := words.Exact(cycles)
	if b.Method == analysis.Bounded {
		text = "an estimated " + text
	} else if b.Error > 0 && !b.AtLeast {
		text += " ± " + words.Figure(b.Error)
	}
	if b.AtLeast {
		text = "at least " + text
	}
	return text
}

// doubt notes a budget that held, but shows less than it seems to.
func (b *Budgets) doubt(file string, line int, format string, args ...any) {
	b.doubts = append(b.doubts, fmt.Sprintf("%s:%d:1: warning: ", file, line)+fmt.Sprintf(format, args...))
}

// Doubts returns lines on what the budgets did not cover, or covered in doubt.
func (b *Budgets) Doubts() (lines []string) {
	for _, doubt := range b.doubts[:min(len(b.doubts), mostDoubts)] {
		lines = append(lines, safetext.Line(doubt))
	}
	if more := len(b.doubts) - mostDoubts; more > 0 {
		lines = append(lines, fmt.Sprintf("note: and %d more on the budgets", more))
	}
	return lines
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
