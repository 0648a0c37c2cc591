// Package finding holds remarks on inputs in one form, whether they are diagnostics,
// advice, broken budgets or errors, and writes them as lines for editors or as SARIF.
package finding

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

// The rules that are neither a diagnostic's code nor advice.
const (
	MaxCycles     = "max-cycles"
	MinWaves      = "min-waves"
	MaxRegression = "max-regression"
	BadInput      = "bad-input"

	advicePrefix = "advice/"
)

// A Finding is one remark on an input.
type Finding struct {
	Rule     string
	Severity kernel.Severity
	Message  string
	Place
}

// A Place is a line of an input, or with no Line the whole of it.
type Place struct {
	File string
	// Line and Column count in Listing, which is File unless that is source.
	Listing      string
	Line, Column int
	// Unwritten says that no file holds the listing: it was compiled or disassembled.
	Unwritten bool
	Source    kernel.Position
	Kernel    string
}

// In returns a line of k's listing, with its source if that is known.
func In(k *analysis.Kernel, line, column int, source kernel.Position) Place {
	unwritten := k.Compiler != nil && k.Compiler.Listing == "" || slices.Contains([]string{"elf", "raw", "hex"}, k.Dialect)
	return Place{k.File, k.ListingName(), line, column, unwritten, source, cmp.Or(k.Demangled, k.Name)}
}

// AtRegion returns the start of one of k's regions.
func AtRegion(k *analysis.Kernel, r *analysis.Region) Place { return In(k, r.FirstLine, 1, r.Source) }

// AtKernel returns the start of a kernel of a diff.
func AtKernel(k compare.Place) Place {
	return Place{k.File, k.Listing, k.Line, 1, k.Listing != k.File, k.Source, cmp.Or(k.Demangled, k.Name)}
}

// String gives the finding in the form that editors read.
func (f Finding) String() string {
	place := f.File
	switch {
	case f.Listing != f.File && !f.Source.IsZero():
		place = f.Source.String() + ":1"
	case f.Line > 0:
		place = fmt.Sprintf("%s:%d:%d", f.Listing, f.Line, cmp.Or(f.Column, 1))
	}
	return safetext.Line(place + ": " + string(f.Severity) + ": " + f.Message)
}

// Identity is equal for findings that a reader would take for repeats. Those of one rule on
// one line of source are, since unrolled code and other builds word them with other figures.
func (f Finding) Identity() string {
	if f.Listing != f.File && !f.Source.IsZero() && !strings.HasPrefix(f.Rule, advicePrefix) {
		f.Message = f.Rule
	}
	return f.String()
}

// OfKernel lists k's advice, and those of its diagnostics that keep accepts.
func OfKernel(k *analysis.Kernel, keep func(kernel.Diagnostic) bool) (all []Finding) {
	seen := map[string]bool{}
	for _, d := range k.Diagnostics {
		if f := (Finding{d.Code, d.Severity, d.Message, In(k, d.Line, d.Column, d.Source)}); keep(d) && !seen[f.Identity()] {
			all, seen[f.Identity()] = append(all, f), true
		}
	}
	for _, a := range k.Advice {
		place := AtRegion(k, k.Headline())
		if len(a.Lines) > 0 {
			place.Line = a.Lines[0]
		}
		if len(a.Sources) > 0 {
			place.Source = a.Sources[0]
		}
		gain := words.Figure(a.Gain) + " cycles"
		if a.Share > 0 {
			gain = words.Rough(100*a.Share) + "% of the time"
		}
		message := fmt.Sprintf("%s. On %s that saves %s.", strings.TrimSuffix(a.Message, "."), k.ASIC, gain)
		all = append(all, Finding{advicePrefix + a.Kind, kernel.SeverityNote, message, place})
	}
	return all
}

// OfError is the finding for an input that could not be analyzed. File stands in where err names none.
func OfError(file string, err error) Finding {
	f := Finding{BadInput, kernel.SeverityError, err.Error(), Place{File: file, Listing: file}}
	if placed, ok := errors.AsType[*kernel.Error](err); ok && placed.File != "" && (file == "" || placed.File == file) {
		f.Place = Place{File: placed.File, Listing: placed.File, Line: placed.Line}
	}
	return f
}
