package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/finding"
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

	Findings
}

// Findings are the budgets that broke, and those that held but show less than they seem to.
type Findings struct {
	breaches, doubts []finding.Finding
	seen             map[string]bool // the lines of the breaches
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
			b.breach(finding.MinWaves, finding.AtRegion(k, k.Regions[0]), "%s has %v waves per SIMD (limiter: %s), under --min-waves %v", k.Name, o.WavesPerSIMD, o.Limiter, *b.MinWaves)
		}
		for _, d := range k.Diagnostics {
			if budget := b.FailsOn(d); budget != "" {
				b.breach(d.Code, finding.In(k, d.Line, d.Column, d.Source), "%s [--fail-on %s]", d.Message, budget)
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
		limit, at := words.Exact(*b.MaxCycles), finding.AtRegion(k, r)
		takes := regionName(k.Name, r.Name, r.Kind) + " takes " + cyclesText(r.Throughput, compare.Basis{Method: r.Method, Error: r.Error, AtLeast: r.AtLeast}) + " cycles"
		switch {
		case r.Throughput > *b.MaxCycles:
			b.breach(finding.MaxCycles, at, "%s, over --max-cycles %s", takes, limit)
		case r.AtLeast:
			b.doubt(finding.MaxCycles, at, "%s, as a call could not be timed, so --max-cycles %s proves nothing", takes, limit)
		case r.Method == analysis.Bounded:
			b.doubt(finding.MaxCycles, at, "%s, so --max-cycles %s holds only by that estimate; --full schedules it", takes, limit)
		case r.Throughput+r.Error > *b.MaxCycles:
			b.doubt(finding.MaxCycles, at, "%s, so --max-cycles %s holds by less than the noise", takes, limit)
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
	const leastShownError = 0.01
	text := words.Exact(cycles)
	if b.Method == analysis.Bounded {
		text = "an estimated " + text
	} else if b.Error >= leastShownError && !b.AtLeast {
		text += " ± " + words.Figure(b.Error)
	}
	if b.AtLeast {
		text = "at least " + text
	}
	return text
}

// doubt notes a budget that held, but shows less than it seems to.
func (b *Findings) doubt(rule string, at finding.Place, format string, args ...any) {
	b.doubts = append(b.doubts, finding.Finding{Rule: rule, Severity: kernel.SeverityWarning, Message: fmt.Sprintf(format, args...), Place: at})
}

// All lists the broken budgets, and then the doubts.
func (b *Findings) All() []finding.Finding { return slices.Concat(b.breaches, b.doubts) }

// Merge adds the findings of other budgets.
func (b *Findings) Merge(other *Findings) {
	for _, f := range other.breaches {
		b.breach(f.Rule, f.Place, "%s", f.Message)
	}
	b.doubts = append(b.doubts, other.doubts...)
}

// Doubts returns lines on what the budgets did not cover, or covered in doubt.
func (b *Findings) Doubts() (lines []string) {
	for _, doubt := range b.doubts[:min(len(b.doubts), mostDoubts)] {
		lines = append(lines, doubt.String())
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

// breach notes one broken budget, once however many kernels or machines share it.
func (b *Findings) breach(rule string, at finding.Place, format string, args ...any) {
	f := finding.Finding{Rule: rule, Severity: kernel.SeverityError, Message: fmt.Sprintf(format, args...), Place: at}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	if line := f.String(); !b.seen[line] {
		b.seen[line], b.breaches = true, append(b.breaches, f)
	}
}

// Err returns nil if every budget held, and else an error that lists the broken ones, in the form that editors read.
func (b *Findings) Err() error {
	if len(b.breaches) == 0 {
		return nil
	}
	var lines []string
	for _, f := range b.breaches[:min(len(b.breaches), mostBreaches)] {
		lines = append(lines, f.String())
	}
	if more := len(b.breaches) - mostBreaches; more > 0 {
		lines = append(lines, fmt.Sprintf("note: and %d more broken budgets", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}
